//! What abilities are paid from.

use super::lookup::find_sorted;
use super::room::{Roomy, clone_by_field};
use super::stats::Shaping;
use super::{Names, Tag};

/// A character's stats, such as mana. [`Amounts<f32>`] is the default, and `()` has none.
///
/// ```
/// # use statemachine::abilities::{Names, Stats, Tag};
/// struct Mana(f32);
///
/// impl Stats for Mana {
///     fn amount(&self, stat: Tag, names: &Names) -> f32 {
///         if names.find("Mana") == Some(stat) { self.0 } else { 0.0 }
///     }
///     fn add(&mut self, stat: Tag, change: f32, names: &Names) {
///         if names.find("Mana") == Some(stat) {
///             self.0 += change;
///         }
///     }
/// }
/// ```
pub trait Stats {
    /// How much of `stat` there is to spend. NaN counts as nothing.
    fn amount(&self, stat: Tag, names: &Names) -> f32;

    /// Changes `stat`. A commit passes the negated cost, once it has found that every cost is met.
    fn add(&mut self, stat: Tag, change: f32, names: &Names);

    /// The [`Amounts`] that has all of these stats, if there is one. Bounds and lasting modifiers need
    /// it, while instant and periodic effects can also go through [`add`](Self::add).
    fn as_amounts(&self) -> Option<&Amounts<f32>> {
        None
    }

    /// The same as [`as_amounts`](Self::as_amounts). Implement both or neither.
    fn as_amounts_mut(&mut self) -> Option<&mut Amounts<f32>> {
        None
    }
}

/// A character's items, counted by type. [`Amounts<u32>`] is the default, and `()` has none.
pub trait Inventory {
    /// How many of `item` there are to spend.
    fn count(&self, item: Tag, names: &Names) -> u32;

    /// Takes items out. A commit calls this once it has found that every cost is met.
    fn remove(&mut self, item: Tag, count: u32, names: &Names);

    /// Puts items in. Only bodies call this.
    fn add(&mut self, item: Tag, count: u32, names: &Names);
}

/// A number for each tag, zero unless it was set: the default [`Stats`] and [`Inventory`].
///
/// A stat has a base, which [`set`](Self::set) writes, and a current value, which [`get`](Self::get)
/// reads. They differ while a lasting [`Effect`](super::Effect) modifies the stat.
///
/// The hierarchy plays no part here: an `Item.Grenade.Smoke` does not pay for an `Item.Grenade`.
#[derive(Debug, Default)]
pub struct Amounts<N> {
    pub(super) sorted: Roomy<Amount<N>>,
    pub(super) shaping: Shaping<N>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Amount<N> {
    pub kind: Tag,
    /// `None` until it is set.
    pub base: Option<N>,
    pub current: N,
}

impl<N: Copy + Default> Amounts<N> {
    /// Zero of everything.
    #[must_use]
    pub const fn new() -> Self {
        Self { sorted: Roomy::new(), shaping: Shaping::new() }
    }

    /// How much of `kind` there is now.
    #[inline]
    #[must_use]
    pub fn get(&self, kind: Tag) -> N {
        self.find(kind).map(|amount| amount.current).unwrap_or_default()
    }

    /// Sets the base of `kind`. Only the first time for a kind may allocate.
    pub fn set(&mut self, kind: Tag, amount: N) {
        let is_first = self.write(kind, amount);
        if let Some(follow) = self.shaping.follow_write {
            follow(self, kind, is_first);
        }
    }

    /// The kinds that have been set, and how much of each there is now.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, N)> {
        self.sorted.iter().filter_map(|amount| amount.base.map(|_| (amount.kind, amount.current)))
    }

    /// Heeds no bounds or modifiers, and tells whether `kind` had never been set.
    pub(super) fn write(&mut self, kind: Tag, amount: N) -> bool {
        let entry = self.entry(kind);
        entry.current = amount;
        entry.base.replace(amount).is_none()
    }

    pub(super) fn entry(&mut self, kind: Tag) -> &mut Amount<N> {
        let place = find_sorted(&self.sorted, kind, |amount| amount.kind).unwrap_or_else(|| {
            let place = self.sorted.partition_point(|amount| amount.kind < kind);
            self.sorted.insert(place, Amount { kind, base: None, current: N::default() });
            place
        });
        &mut self.sorted[place]
    }

    #[inline]
    pub(super) fn find(&self, kind: Tag) -> Option<&Amount<N>> {
        find_sorted(&self.sorted, kind, |amount| amount.kind).map(|place| &self.sorted[place])
    }
}

impl Amounts<f32> {
    /// The value of `stat` without the lasting effects on it.
    #[must_use]
    pub fn base(&self, stat: Tag) -> f32 {
        self.find(stat).and_then(|amount| amount.base).unwrap_or_default()
    }

    /// The stats that have been set, and their bases: what to save of them.
    pub fn bases(&self) -> impl Iterator<Item = (Tag, f32)> {
        self.sorted.iter().filter_map(|amount| Some((amount.kind, amount.base?)))
    }
}

/// A stat as a number to reckon with or to save. NaN counts as nothing, and JSON has no infinity.
pub(super) fn finite(amount: f32) -> f32 {
    if amount.is_nan() { 0.0 } else { amount.clamp(f32::MIN, f32::MAX) }
}

/// What a cost can be paid from. A lasting bonus is not, since paying would not use it up.
#[inline]
pub(super) fn spendable(stats: &(impl Stats + ?Sized), stat: Tag, names: &Names) -> f32 {
    let Some(amounts) = stats.as_amounts() else { return stats.amount(stat, names) };
    match amounts.find(stat) {
        Some(&Amount { base: Some(base), current, .. }) => {
            if current < base {
                current
            } else {
                base
            }
        }
        _ => 0.0,
    }
}

impl<N: Clone> Clone for Amounts<N> {
    clone_by_field!(sorted, shaping);
}

impl<N: Default + PartialEq> PartialEq for Amounts<N> {
    fn eq(&self, other: &Self) -> bool {
        let is_used = |amount: &&Amount<N>| amount.base.is_some() || amount.current != N::default();
        self.sorted.iter().filter(is_used).eq(other.sorted.iter().filter(is_used))
            && self.shaping.unheard().eq(other.shaping.unheard())
    }
}

impl Stats for Amounts<f32> {
    #[inline]
    fn amount(&self, stat: Tag, _: &Names) -> f32 {
        self.get(stat)
    }

    fn add(&mut self, stat: Tag, change: f32, _: &Names) {
        self.set(stat, self.base(stat) + change);
    }

    #[inline]
    fn as_amounts(&self) -> Option<&Amounts<f32>> {
        Some(self)
    }

    #[inline]
    fn as_amounts_mut(&mut self) -> Option<&mut Amounts<f32>> {
        Some(self)
    }
}

impl Inventory for Amounts<u32> {
    #[inline]
    fn count(&self, item: Tag, _: &Names) -> u32 {
        self.get(item)
    }

    fn remove(&mut self, item: Tag, count: u32, _: &Names) {
        self.set(item, self.get(item).saturating_sub(count));
    }

    fn add(&mut self, item: Tag, count: u32, _: &Names) {
        self.set(item, self.get(item).saturating_add(count));
    }
}

impl Stats for () {
    fn amount(&self, _: Tag, _: &Names) -> f32 {
        0.0
    }

    fn add(&mut self, _: Tag, _: f32, _: &Names) {}
}

impl Inventory for () {
    fn count(&self, _: Tag, _: &Names) -> u32 {
        0
    }

    fn remove(&mut self, _: Tag, _: u32, _: &Names) {}

    fn add(&mut self, _: Tag, _: u32, _: &Names) {}
}
