use std::any::TypeId;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bevy_app::{
    App, FixedFirst, FixedLast, FixedMain, FixedPostUpdate, FixedPreUpdate, FixedUpdate, Plugin,
    Update,
};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, InternedSystemSet, ScheduleLabel};

use super::commands::send_now;
use super::courier::Courier;
use super::hub::Hub;
use super::markers::{Marker, Markers};
use super::pace::Pace;
use super::sweeps::{self, Sweep};
use super::watchers::{MakeWatcher, Watchers};
use super::{EntityMachine, EventFor, StateMachine, lifecycle, ticking};
use crate::misuse::{explain_conflicts, name_of};
use crate::outbox::Sender;
use crate::{EntityContext, SharedParam};

/// Starts, ticks and stops every [`StateMachine<M>`].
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
    tracks_states: bool,
    pace: Pace<M>,
    splits_at_timers: bool,
    sweep: Sweep<M>,
    starts_at_once: bool,
    make_watcher: Option<MakeWatcher<M::State>>,
    extras: Vec<Extra>,
}

/// A part of the set-up that has bounds of its own.
type Extra = Box<dyn Fn(&mut App) + Send + Sync>;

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
            tracks_states: false,
            pace: Pace { unit: Duration::from_millis(1), one: None, is_on_real_time: false },
            splits_at_timers: false,
            sweep: sweeps::in_turn,
            starts_at_once: true,
            make_watcher: None,
            extras: Vec::new(),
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

    /// Keeps [`ActiveStates<M>`](super::ActiveStates) on each entity, so that `Changed<ActiveStates<M>>` limits a query to the
    /// entities whose state has changed.
    pub fn track_states(mut self) -> Self {
        self.tracks_states = true;
        self
    }

    /// Starts each machine with its first tick or event, and not as it is inserted. What is added to the
    /// entity in between is there by then, so `spawn(machine).observe(…)` hears the first state being entered.
    pub fn start_on_first_tick(mut self) -> Self {
        self.starts_at_once = false;
        self
    }

    /// Passes Bevy's event `E` on to the machine of its entity, as the event that `convert` makes of it. So
    /// whatever triggers `E` need not know which machines the entity has, if any.
    pub fn forward<E: EntityEvent, Own: EventFor<M>>(
        mut self,
        convert: impl Fn(&E) -> Own + Send + Sync + 'static,
    ) -> Self {
        let convert = Arc::new(convert);
        self.extras.push(Box::new(move |app| {
            let convert = Arc::clone(&convert);
            app.add_observer(move |heard: On<E>, all: EntitiesWith<M>, mut commands: Commands| {
                let entity = heard.event().event_target();
                if all.query.get(entity) == Ok(true) {
                    let event = convert(heard.event());
                    commands.queue(move |world: &mut World| send_now(entity, event, world));
                }
            });
        }));
        self
    }

    /// Registers the machine for Bevy's scenes and inspectors, and has the entities in its data remapped when
    /// it is loaded or cloned.
    #[cfg(feature = "reflect")]
    pub fn reflect(mut self) -> Self
    where
        M: super::ReflectableMachine,
    {
        self.extras.push(Box::new(|app| {
            app.register_type::<StateMachine<M>>()
                .register_type::<super::ActiveStates<M>>()
                .register_type::<crate::TimeScale>();
        }));
        self
    }

    /// Spreads the ticks over Bevy's threads, which takes its feature `multi_threaded` and its
    /// `TaskPoolPlugin`. With [`watch`](Self::watch), they stay on one thread.
    ///
    /// The order of signals and commands does not depend on the threads.
    pub fn in_parallel(mut self) -> Self
    where
        <M::Context as EntityContext>::Resources: SharedParam,
    {
        self.sweep = sweeps::in_parallel;
        self
    }

    /// Passes a `dt` of one each time that the schedule runs, for a machine that counts frames. There are no
    /// ticks in a pause, unless the plugin is also [`on_real_time`](Self::on_real_time).
    pub fn one_unit_per_tick(mut self) -> Self
    where
        M::Time: From<u8>,
    {
        self.pace.one = Some(1.into());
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
        self.pace.unit = unit;
        self
    }

    /// Ticks by `Time<Real>`, which knows no pause or speed: for a menu. That is the time of a frame,
    /// so a fixed schedule refuses it.
    pub fn on_real_time(mut self) -> Self {
        self.pace.is_on_real_time = true;
        self
    }

    /// Passes each frame's time by [`Advance`](statemachine::ticking::Advance) and not by one `tick`, so
    /// that timers fire in the same order at any frame rate.
    #[doc(alias = "advance")]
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
        let Pace { is_on_real_time, one, .. } = self.pace;
        assert!(
            !(is_on_real_time && one.is_none() && is_fixed(self.schedule)),
            "{}",
            Pace::<M>::refusal(&format!("`{:?}`", self.schedule))
        );
        let tick = ticking::system(self.pace.clone(), self.splits_at_timers, self.sweep);
        let tick = self.sets.iter().fold(tick, |tick, &set| tick.in_set(set));

        let markers =
            Markers { all: self.markers.as_slice().into(), tracks_states: self.tracks_states };
        Hub::<M>::new(Watchers::new(self.make_watcher.clone()), markers).install(app);
        explain_conflicts::<M::Context>(&format!("the `{}`", name_of::<StateMachine<M>>()), || {
            app.add_observer(lifecycle::stop::<M>);
        });
        app.add_observer(Courier::<M>::check_change_tick)
            .add_systems(self.schedule, tick.in_set(MachineSystems));
        if self.starts_at_once {
            app.add_observer(lifecycle::start::<M, true>);
        } else {
            app.add_observer(lifecycle::start::<M, false>);
        }
        #[cfg(feature = "reflect")]
        super::reflection::expect_registration::<M>(app);
        self.extras.iter().for_each(|extra| extra(app));
    }
}

type EntitiesWith<'w, 's, M> = crate::disabling::Seeing<'w, 's, Has<StateMachine<M>>, true>;

/// The tick finds out about a fixed schedule of the game's own.
fn is_fixed(schedule: InternedScheduleLabel) -> bool {
    let fixed = [
        FixedMain.intern(),
        FixedFirst.intern(),
        FixedPreUpdate.intern(),
        FixedUpdate.intern(),
        FixedPostUpdate.intern(),
        FixedLast.intern(),
    ];
    fixed.contains(&schedule)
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
