//! A machine's signals as Bevy events.

use std::fmt;

use bevy_ecs::prelude::*;
use statemachine::signals::{self, Detail, Signal};

use super::EntityMachine;
use super::watchers::Watcher;
use crate::outbox::Outbox;

/// A [`Signal`] of the machine `M` on an entity. Signals are made only while something observes them.
///
/// They are triggered in order once the call is over and the markers are set, so the machine may be
/// further on than the signal says. After a despawn, the entity is gone by then.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use statemachine::signals::Signal;
/// # use statemachine_bevy::{EntityMachine, MachineSignal};
/// # statemachine::state_machine! {
/// #     machine Spark { initial Lit; state Lit { after 1s => Out; } final Out; }
/// # }
/// # impl EntityMachine for Spark { type Context = (); }
/// # let mut app = bevy_app::App::new();
/// app.add_observer(|heard: On<MachineSignal<Spark>>, mut commands: Commands| {
///     if heard.signal == Signal::Finished {
///         commands.entity(heard.entity).despawn();
///     }
/// });
/// ```
#[derive(EntityEvent)]
#[non_exhaustive]
pub struct MachineSignal<M: EntityMachine> {
    /// The entity that has the machine.
    pub entity: Entity,
    /// What has happened.
    pub signal: Signal<M::State>,
}

impl<M: EntityMachine> Clone for MachineSignal<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: EntityMachine> Copy for MachineSignal<M> {}

impl<M: EntityMachine> fmt::Debug for MachineSignal<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { entity, signal } = self;
        f.debug_struct("MachineSignal").field("entity", entity).field("signal", signal).finish()
    }
}

/// The observer that turns the signals of a [`call`](super::MachineCommands::call) into
/// [`MachineSignal`]s.
pub struct SignalSink<'a, M: EntityMachine> {
    pub(super) entity: Entity,
    pub(super) outbox: &'a mut Outbox<MachineSignal<M>>,
    pub(super) watcher: Option<&'a mut Watcher<M::State>>,
}

impl<M: EntityMachine> signals::Observer<M::State> for SignalSink<'_, M> {
    #[inline]
    fn signal(&mut self, signal: Signal<M::State>) {
        self.outbox.push(MachineSignal { entity: self.entity, signal });
        if let Some(watcher) = &mut self.watcher {
            watcher.signal(signal);
        }
    }

    #[inline]
    fn detail(&mut self, detail: &Detail<'_>) {
        if let Some(watcher) = &mut self.watcher {
            watcher.detail(detail);
        }
    }

    #[inline]
    fn is_listening(&self) -> bool {
        self.outbox.is_heard() || self.watcher.is_some()
    }
}

impl<M: EntityMachine> fmt::Debug for SignalSink<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignalSink").field("entity", &self.entity).finish_non_exhaustive()
    }
}
