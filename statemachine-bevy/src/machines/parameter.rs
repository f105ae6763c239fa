//! Makes calls on the machines of one type, from a system.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use statemachine::Outcome;

use super::hub::{Hub, MachineLender};
use super::{ContextOf, EntityMachine, EventFor, SignalSink};
use crate::misuse::Lack;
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
pub struct Machines<'w, 's, M: EntityMachine> {
    lender: MachineLender<'w, 's, M, true>,
    hub: Res<'w, Hub<M>>,
}

impl<M: EntityMachine> Machines<'_, '_, M> {
    /// Sends `event` to the machine of `entity`, and tells what became of it.
    ///
    /// # Errors
    ///
    /// If the entity is gone, or lacks the machine or a part of its context. The event is dropped then.
    pub fn send(&mut self, entity: Entity, event: impl EventFor<M>) -> Result<Outcome, CallError> {
        self.answer(entity, |machine, cx, signals| event.send_to(machine, cx, signals))
    }

    /// Lends out the machine of `entity` and its context for any other call, such as a delegate.
    /// The machine counts as changed.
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

    /// Lends them out for a query, such as the name of an animation. Nothing counts as changed.
    ///
    /// # Errors
    ///
    /// As for [`send`](Self::send), and if the machine has yet to start.
    pub fn ask<R>(
        &mut self,
        entity: Entity,
        ask: impl FnOnce(&M, &<M::Context as EntityContext>::Item<'_>) -> R,
    ) -> Result<R, CallError> {
        let mut answer = None;
        let visited = self.lender.lend_to(entity, |borrower, cx| {
            answer = borrower.held.get().map(|machine| ask(machine, cx));
            false
        });
        visited.and(answer.ok_or(Lack::Machine)).map_err(|lack| CallError { entity, lack })
    }

    /// The machine of `entity`, if it has started and the entity has the components of its context.
    #[must_use]
    pub fn get(&self, entity: Entity) -> Option<&M> {
        self.lender.get(entity)?.get()
    }

    fn answer<R>(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut M, &mut ContextOf<'_, M>, &mut SignalSink<M>) -> (R, bool),
    ) -> Result<R, CallError> {
        let mut answer = None;
        let called =
            self.hub.lock().audience.call(&mut self.lender, entity, |machine, cx, signals| {
                let (given, has_acted) = call(machine, cx, signals);
                answer = Some(given);
                has_acted
            });
        called.and(answer.ok_or(Lack::Machine)).map_err(|lack| CallError { entity, lack })
    }
}

impl<M: EntityMachine> fmt::Debug for Machines<'_, '_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Machines").finish_non_exhaustive()
    }
}
