//! The components that abilities are paid from.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::{Reflect, std_traits::ReflectDefault};
use statemachine::abilities::{Amounts, Inventory, Names, Stats, Tag};

macro_rules! amounts_component {
    ($(#[$doc:meta])* $name:ident($number:ty)) => {
        $(#[$doc])*
        #[derive(Component, Clone, Debug, Default)]
        #[cfg_attr(feature = "reflect", derive(Reflect), reflect(opaque, Clone, Debug, Default))]
        #[cfg_attr(feature = "reflect", type_path = "statemachine_bevy")]
        pub struct $name(pub Amounts<$number>);

        impl $name {
            /// These amounts, and zero of everything else.
            pub fn new(amounts: impl IntoIterator<Item = (Tag, $number)>) -> Self {
                let mut all = Amounts::new();
                amounts.into_iter().for_each(|(kind, amount)| all.set(kind, amount));
                Self(all)
            }

            /// [`Amounts::set`], which Bevy's `Reflect::set` would otherwise hide.
            pub fn set(&mut self, kind: Tag, amount: $number) {
                self.0.set(kind, amount);
            }
        }

        impl Deref for $name {
            type Target = Amounts<$number>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl DerefMut for $name {
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.0
            }
        }
    };
}

amounts_component! {
    /// The default component for an entity's [`Stats`].
    StatAmounts(f32)
}

amounts_component! {
    /// The default component for an entity's [`Inventory`].
    ItemCounts(u32)
}

impl Stats for StatAmounts {
    fn amount(&self, stat: Tag, names: &Names) -> f32 {
        self.0.amount(stat, names)
    }

    fn add(&mut self, stat: Tag, change: f32, names: &Names) {
        self.0.add(stat, change, names);
    }

    fn as_amounts(&self) -> Option<&Amounts<f32>> {
        Some(&self.0)
    }

    fn as_amounts_mut(&mut self) -> Option<&mut Amounts<f32>> {
        Some(&mut self.0)
    }
}

impl Inventory for ItemCounts {
    fn count(&self, item: Tag, names: &Names) -> u32 {
        self.0.count(item, names)
    }

    fn remove(&mut self, item: Tag, count: u32, names: &Names) {
        self.0.remove(item, count, names);
    }

    fn add(&mut self, item: Tag, count: u32, names: &Names) {
        self.0.add(item, count, names);
    }
}

/// A component to pay from, which counts as changed only when it does. Without one, there is nothing.
pub(super) struct Purse<'a, T>(pub Option<Mut<'a, T>>);

/// The same for stats. Effects borrow their amounts whole, whether or not they change any.
pub(super) struct StatPurse<'a, S> {
    stats: Option<Mut<'a, S>>,
    before: &'a mut Amounts<f32>,
    is_lent: bool,
}

impl<'a, S: Stats> StatPurse<'a, S> {
    /// `room` is for a copy of the amounts.
    pub fn new(stats: Option<Mut<'a, S>>, room: &'a mut Amounts<f32>) -> Self {
        Self { stats, before: room, is_lent: false }
    }

    pub fn mark_if_changed(self) {
        if let Some(mut stats) = self.stats
            && self.is_lent
            && stats.as_amounts() != Some(self.before)
        {
            stats.set_changed();
        }
    }
}

impl<S: Stats> Stats for StatPurse<'_, S> {
    fn amount(&self, stat: Tag, names: &Names) -> f32 {
        self.stats.as_ref().map_or(0.0, |stats| stats.amount(stat, names))
    }

    fn add(&mut self, stat: Tag, change: f32, names: &Names) {
        if let Some(stats) = &mut self.stats {
            stats.add(stat, change, names);
        }
    }

    fn as_amounts(&self) -> Option<&Amounts<f32>> {
        self.stats.as_ref()?.as_amounts()
    }

    fn as_amounts_mut(&mut self) -> Option<&mut Amounts<f32>> {
        let amounts = self.stats.as_mut()?.bypass_change_detection().as_amounts_mut()?;
        if !std::mem::replace(&mut self.is_lent, true) {
            self.before.clone_from(amounts);
        }
        Some(amounts)
    }
}

impl<I: Inventory> Inventory for Purse<'_, I> {
    fn count(&self, item: Tag, names: &Names) -> u32 {
        self.0.as_ref().map_or(0, |items| items.count(item, names))
    }

    fn remove(&mut self, item: Tag, count: u32, names: &Names) {
        if let Some(items) = &mut self.0 {
            items.remove(item, count, names);
        }
    }

    fn add(&mut self, item: Tag, count: u32, names: &Names) {
        if let Some(items) = &mut self.0 {
            items.add(item, count, names);
        }
    }
}
