use std::any::TypeId;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bevy_app::{App, FixedUpdate, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, InternedSystemSet, ScheduleLabel};
use bevy_time::Real;

use super::markers::{Marker, Markers};
use super::watchers::{MakeWatcher, Watchers};
use super::{EntityMachine, MachineSignal, systems};
use crate::misuse::name_of;
use crate::outbox::Outbox;

/// Starts, ticks and stops every [`StateMachine<M>`](super::StateMachine).
///
/// It ticks them in `Update` by Bevy's `Time`, so they follow the speed of `Time<Virtual>`, and are not
/// ticked while it is paused.
///
/// ```
/// # use bevy_app::{App, FixedUpdate};
/// # use bevy_ecs::prelude::*;
/// # use statemachine_bevy::{EntityMachine, MachinePlugin};
/// # statemachine::state_machine! {
/// #     machine Wolf { initial Resting; state Resting { after 1s => Hunting; } state Hunting; }
/// # }
/// # impl EntityMachine for Wolf { type Context = (); }
/// #[derive(Component, Default)]
/// struct Hunting;
///
/// App::new().add_plugins(
///     MachinePlugin::<Wolf>::new().in_schedule(FixedUpdate).mark::<Hunting>(WolfState::Hunting),
/// );
/// ```
#[must_use = "a plugin does nothing until it is added to an app"]
pub struct MachinePlugin<M: EntityMachine> {
    schedule: InternedScheduleLabel,
    sets: Vec<InternedSystemSet>,
    markers: Vec<Marker<M::State>>,
    time_unit: Duration,
    is_on_real_time: bool,
    splits_at_timers: bool,
    make_watcher: Option<MakeWatcher<M::State>>,
}

/// The systems that tick machines, of whatever type.
#[derive(SystemSet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MachineSystems;

impl<M: EntityMachine> MachinePlugin<M> {
    /// Ticks in `Update`, and sets no markers.
    pub fn new() -> Self {
        Self {
            schedule: Update.intern(),
            sets: Vec::new(),
            markers: Vec::new(),
            time_unit: Duration::from_millis(1),
            is_on_real_time: false,
            splits_at_timers: false,
            make_watcher: None,
        }
    }

    /// Ticks in another schedule. In `FixedUpdate`, each `dt` is the fixed timestep.
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = schedule.intern();
        self
    }

    /// Puts the ticks in `set` as well as in [`MachineSystems`], to order them or give them a condition.
    pub fn in_set(mut self, set: impl SystemSet) -> Self {
        self.sets.push(set.intern());
        self
    }

    /// Keeps a `C` on each entity while its machine is in `state`, so that `With<C>` limits a query to
    /// those entities. A component that marks several states is there while any of them is active.
    ///
    /// Markers follow the states in which a call ends, and not those that it passes through. Two types
    /// of machine on one entity must not share a marker.
    pub fn mark<C: Component + Default>(mut self, state: M::State) -> Self {
        match self.markers.iter_mut().find(|marker| marker.component == TypeId::of::<C>()) {
            Some(marker) => marker.states.push(state),
            None => self.markers.push(Marker::new::<C>(state)),
        }
        self
    }

    /// Sets what a machine with `time u32` or `time u64` counts in; by default, milliseconds. What a
    /// frame leaves over is carried to the next.
    ///
    /// # Panics
    ///
    /// If `unit` is zero.
    #[track_caller]
    pub fn time_unit(mut self, unit: Duration) -> Self {
        assert!(!unit.is_zero(), "the time unit of `{}` must not be zero", name_of::<M>());
        self.time_unit = unit;
        self
    }

    /// Ticks by `Time<Real>`, which knows no pause or speed: for a menu. That is the time of a frame,
    /// so it does not go with `FixedUpdate`.
    pub fn on_real_time(mut self) -> Self {
        self.is_on_real_time = true;
        self
    }

    /// Passes each frame's time by [`Advance`](statemachine::ticking::Advance) and not by one `tick`, so
    /// that timers fire in the same order at any frame rate.
    pub fn split_at_timers(mut self) -> Self {
        self.splits_at_timers = true;
        self
    }

    /// Gives each entity's machine the observer that `make` returns, which hears all its calls and is dropped after
    /// it has stopped. With the inspector, that is `.watch(move |entity| inspector.watch(entity))`.
    pub fn watch<O>(mut self, make: impl Fn(Entity) -> O + Send + Sync + 'static) -> Self
    where
        O: statemachine::signals::Observer<M::State> + Send + Sync + 'static,
    {
        self.make_watcher = Some(Arc::new(move |entity| Box::new(make(entity))));
        self
    }
}

impl<M: EntityMachine> Plugin for MachinePlugin<M> {
    fn build(&self, app: &mut App) {
        assert!(
            !(self.is_on_real_time && self.schedule == FixedUpdate.intern()),
            "`{}` cannot tick on real time in `FixedUpdate`, which follows the virtual time",
            name_of::<M>()
        );
        let tick = if self.is_on_real_time {
            systems::tick::<M, Real>(self.time_unit, self.splits_at_timers)
        } else {
            systems::tick::<M, ()>(self.time_unit, self.splits_at_timers)
        };
        let tick = self.sets.iter().fold(tick, |tick, &set| tick.in_set(set));

        Outbox::<MachineSignal<M>>::install(app);
        app.insert_resource(Markers::<M>(self.markers.as_slice().into()))
            .insert_resource(Watchers::<M>::new(self.make_watcher.clone()))
            .add_observer(systems::start::<M>)
            .add_observer(systems::call::<M>)
            .add_observer(systems::stop::<M>)
            .add_systems(self.schedule, tick.in_set(MachineSystems));
    }
}

impl<M: EntityMachine> Default for MachinePlugin<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: EntityMachine> fmt::Debug for MachinePlugin<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MachinePlugin").field("schedule", &self.schedule).finish_non_exhaustive()
    }
}
