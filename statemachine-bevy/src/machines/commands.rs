//! Events and other calls for the machine of one entity.

use bevy_ecs::prelude::*;
use statemachine::Receive;

use super::courier::{deliver, log_dropped};
use super::{ContextOf, EntityMachine, SignalSink, StateMachine};
use crate::EntityContext;
use crate::misuse::Lack;

/// Adds the calls of a machine to `EntityCommands`, and to `EntityWorldMut`, where they are made at once.
///
/// Those of `EntityCommands` are made when the commands are applied, in order, and also during a pause. One for an entity
/// that is gone, or that has no such machine, is dropped with a warning in the log. For a call that is made
/// at once and gives its outcome, see [`Machines`](super::Machines).
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use statemachine_bevy::{EntityMachine, MachineCommands, StateMachine};
/// statemachine::state_machine! {
///     machine Hero {
///         events { Jump }
///         delegates { steer(angle: f32); }
///         initial Ground;
///         state Ground { on Jump => Air; }
///         state Air { data heading: f32 = 0.0; bind steer(angle) do *heading += angle; }
///     }
/// }
/// # impl EntityMachine for Hero { type Context = (); }
///
/// fn control(hero: Single<Entity, With<StateMachine<Hero>>>, mut commands: Commands) {
///     commands.entity(*hero).send::<Hero>(HeroEvent::Jump).call::<Hero>(|hero, _cx, signals| {
///         hero.steer_observed(0.5, signals);
///     });
/// }
/// ```
pub trait MachineCommands: crate::sealed::Commands {
    /// Sends `event` to the entity's machine `M`.
    fn send<M: EntityMachine>(&mut self, event: impl EventFor<M>) -> &mut Self;

    /// Lends out the entity's machine `M` and its context for any other call, such as a delegate,
    /// `restart` or `sync_to`. Pass the sink to the call's `_observed` twin to have its signals heard.
    fn call<M: EntityMachine>(
        &mut self,
        call: impl FnOnce(&mut M, &mut <M::Context as EntityContext>::Item<'_>, &mut SignalSink<M>)
        + Send
        + Sync
        + 'static,
    ) -> &mut Self;

    /// Puts `machine` in the place of the entity's machine `M`, or inserts it if there is none: for a
    /// quickload or a rollback. No hook of either machine runs, and the markers follow.
    fn restore_machine<M: EntityMachine>(&mut self, machine: M) -> &mut Self;
}

// An entity command would treat an entity that is gone as an error, and panic.
impl MachineCommands for EntityCommands<'_> {
    #[inline]
    fn send<M: EntityMachine>(&mut self, event: impl EventFor<M>) -> &mut Self {
        let entity = self.id();
        self.commands_mut().queue(move |world: &mut World| send_now(entity, event, world));
        self
    }

    fn call<M: EntityMachine>(
        &mut self,
        call: impl FnOnce(&mut M, &mut <M::Context as EntityContext>::Item<'_>, &mut SignalSink<M>)
        + Send
        + Sync
        + 'static,
    ) -> &mut Self {
        let entity = self.id();
        self.commands_mut().queue(move |world: &mut World| call_now::<M>(entity, call, world));
        self
    }

    fn restore_machine<M: EntityMachine>(&mut self, machine: M) -> &mut Self {
        let entity = self.id();
        self.commands_mut().queue(move |world: &mut World| match world.get_entity_mut(entity) {
            Ok(mut entity) => StateMachine::running(machine).take_the_place_on(&mut entity),
            Err(_) => log_dropped::<M>(&Lack::Gone, entity),
        });
        self
    }
}

impl MachineCommands for EntityWorldMut<'_> {
    fn send<M: EntityMachine>(&mut self, event: impl EventFor<M>) -> &mut Self {
        apply(self, |entity, world| send_now(entity, event, world))
    }

    fn call<M: EntityMachine>(
        &mut self,
        call: impl FnOnce(&mut M, &mut <M::Context as EntityContext>::Item<'_>, &mut SignalSink<M>)
        + Send
        + Sync
        + 'static,
    ) -> &mut Self {
        apply(self, |entity, world| call_now::<M>(entity, call, world))
    }

    fn restore_machine<M: EntityMachine>(&mut self, machine: M) -> &mut Self {
        StateMachine::running(machine).take_the_place_on(self);
        self
    }
}

fn apply<'a, 'w>(
    entity: &'a mut EntityWorldMut<'w>,
    command: impl FnOnce(Entity, &mut World),
) -> &'a mut EntityWorldMut<'w> {
    let id = entity.id();
    entity.world_scope(|world| {
        command(id, world);
        world.flush();
    });
    entity
}

fn call_now<M: EntityMachine>(
    entity: Entity,
    call: impl FnOnce(&mut M, &mut ContextOf<'_, M>, &mut SignalSink<M>) + Send + Sync + 'static,
    world: &mut World,
) {
    deliver::<M>(
        entity,
        |machine, cx, signals| {
            call(machine, cx, signals);
            true
        },
        world,
    );
}

pub(super) fn send_now<M: EntityMachine>(
    entity: Entity,
    event: impl EventFor<M>,
    world: &mut World,
) {
    deliver::<M>(entity, |machine, cx, signals| event.send_to(machine, cx, signals).1, world);
}

/// An event that the machine `M` takes. Every such type that can cross threads implements this.
#[diagnostic::on_unimplemented(message = "`{M}` does not take events of type `{Self}`")]
pub trait EventFor<M: EntityMachine>: sealed::Event<M> + Send + Sync + 'static {}

impl<M, E: Send + Sync + 'static> EventFor<M> for E where
    M: EntityMachine + for<'a> Receive<E, <M::Context as EntityContext>::Item<'a>>
{
}

mod sealed {
    use statemachine::Outcome;
    use statemachine::signals::Observer as _;

    use super::{EntityContext, EntityMachine, Receive, SignalSink};
    use crate::machines::ContextOf;
    use crate::machines::activity::Activity;

    pub trait Event<M: EntityMachine> {
        /// Also tells whether anything may have changed.
        fn send_to(
            self,
            machine: &mut M,
            cx: &mut ContextOf<'_, M>,
            signals: &mut SignalSink<M>,
        ) -> (Outcome, bool);
    }

    impl<M, E> Event<M> for E
    where
        M: EntityMachine + for<'a> Receive<E, <M::Context as EntityContext>::Item<'a>>,
    {
        #[inline]
        fn send_to(
            self,
            machine: &mut M,
            cx: &mut ContextOf<'_, M>,
            signals: &mut SignalSink<M>,
        ) -> (Outcome, bool) {
            let mut activity = Activity::default();
            let outcome = if signals.is_listening() {
                machine.send_observed(self, cx, &mut (&mut activity, signals))
            } else {
                machine.send_observed(self, cx, &mut activity)
            };
            (outcome, activity.has_acted || outcome != Outcome::Ignored)
        }
    }
}
