//! Makes calls on the machines of one type, from a system.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use statemachine::Outcome;

use super::markers::Markers;
use super::watchers::Watchers;
use super::{ContextOf, EntityMachine, EventFor, MachineSignal, SignalSink, StateMachine};
use crate::lender::Lender;
use crate::misuse::Lack;
use crate::outbox::Outbox;
use crate::{CallError, EntityContext};

/// A system parameter that calls the machines `M` at once, for a system that needs the outcome.
///
/// Markers, signals and the commands of hooks follow when the system's commands are applied. It borrows
/// the machines and all of their context, so other parameters for the same data go in a `ParamSet` with it.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use statemachine::Outcome;
/// # use statemachine_bevy::{EntityMachine, Machines};
/// # statemachine::state_machine! {
/// #     machine Hero { events { Jump } initial Ground; state Ground { on Jump => Air; } state Air; }
/// # }
/// # impl EntityMachine for Hero { type Context = (); }
/// # #[derive(Component)] struct Player;
/// fn jump(player: Single<Entity, With<Player>>, mut heroes: Machines<Hero>) -> Result {
///     if heroes.send(*player, HeroEvent::Jump)? == Outcome::Ignored {
///         println!("cannot jump now");
///     }
///     Ok(())
/// }
/// ```
#[derive(SystemParam)]
pub struct Machines<'w, 's, M: EntityMachine>(Runner<'w, 's, M, true>);

impl<M: EntityMachine> Machines<'_, '_, M> {
    /// Sends `event` to the machine of `entity`, and tells what became of it.
    ///
    /// # Errors
    ///
    /// If the entity is gone, or lacks the machine or a part of its context. The event is dropped then.
    pub fn send(&mut self, entity: Entity, event: impl EventFor<M>) -> Result<Outcome, CallError> {
        self.answer(entity, |machine, cx, signals| event.send_to(machine, cx, signals))
    }

    /// Lends out the machine of `entity` and its context for any other call, such as a delegate or a
    /// query. The machine counts as changed.
    ///
    /// # Errors
    ///
    /// As for [`send`](Self::send).
    pub fn call<R>(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut M, &mut <M::Context as EntityContext>::Item<'_>, &mut SignalSink<M>) -> R,
    ) -> Result<R, CallError> {
        self.answer(entity, |machine, cx, signals| (call(machine, cx, signals), true))
    }

    /// The machine of `entity`, if it has started and the entity has the components of its context.
    #[must_use]
    pub fn get(&self, entity: Entity) -> Option<&M> {
        self.0.lender.get(entity)?.get()
    }

    fn answer<R>(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut M, &mut ContextOf<'_, M>, &mut SignalSink<M>) -> (R, bool),
    ) -> Result<R, CallError> {
        let mut answer = None;
        let called =
            self.0.call(entity, |machine, cx, signals| answer.insert(call(machine, cx, signals)).1);
        let answer = called.and_then(|()| answer.ok_or(Lack::Machine));
        answer.map(|(answer, _)| answer).map_err(|lack| CallError { entity, lack })
    }
}

impl<M: EntityMachine> fmt::Debug for Machines<'_, '_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Machines").finish_non_exhaustive()
    }
}

/// A disabled entity is not ticked, but its machine starts, takes events and stops.
#[derive(SystemParam)]
pub(super) struct Runner<'w, 's, M: EntityMachine, const SEES_DISABLED: bool> {
    pub lender: Lender<'w, 's, StateMachine<M>, (), <M as EntityMachine>::Context, SEES_DISABLED>,
    pub outbox: ResMut<'w, Outbox<MachineSignal<M>>>,
    pub watchers: ResMut<'w, Watchers<M>>,
    pub markers: Res<'w, Markers<M>>,
}

impl<M: EntityMachine, const SEES_DISABLED: bool> Runner<'_, '_, M, SEES_DISABLED> {
    /// Starts the machine first if it is waiting. `call` tells whether it may have changed anything.
    #[inline]
    pub fn call(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut M, &mut ContextOf<'_, M>, &mut SignalSink<M>) -> bool,
    ) -> Result<(), Lack> {
        self.visit(entity, |component, cx, signals| {
            let starts = component.is_waiting();
            if starts {
                component.start(cx, signals);
            }
            starts | component.get_mut().is_some_and(|machine| call(machine, cx, signals))
        })
    }

    /// `visit` tells whether it may have changed anything.
    #[inline]
    pub fn visit(
        &mut self,
        entity: Entity,
        visit: impl FnOnce(&mut StateMachine<M>, &mut ContextOf<'_, M>, &mut SignalSink<M>) -> bool,
    ) -> Result<(), Lack> {
        let mut has_acted = false;
        self.lender.lend_to(entity, |mut borrower, cx| {
            let signals = &mut SignalSink {
                entity,
                outbox: self.outbox.bypass_change_detection(),
                watcher: self.watchers.bypass_change_detection().of(entity),
            };
            has_acted = visit(borrower.held.bypass_change_detection(), cx, signals);
            if has_acted {
                borrower.held.set_changed();
            }
            has_acted
        })?;
        if has_acted {
            self.markers.queue_refresh([entity], &mut self.lender.commands);
        }
        self.queue_signals_and_commands();
        Ok(())
    }

    #[inline]
    pub fn queue_signals_and_commands(&mut self) {
        self.outbox.queue_delivery(&mut self.lender.commands);
        self.lender.queue_commands_of_hooks();
    }
}
