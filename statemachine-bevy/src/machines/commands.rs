//! Events and other calls for the machine of one entity.

use bevy_ecs::prelude::*;
use statemachine::Receive;

use super::{Call, EntityMachine, SignalSink, StateMachine};
use crate::EntityContext;
use crate::misuse::{Lack, name_of};

/// Adds the calls of a machine to `EntityCommands`.
///
/// They are made when the commands are applied, in order, and also during a pause. One for an entity
/// that is gone, or that has no such machine, is dropped with a warning in the log.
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
    fn send<M: EntityMachine>(&mut self, event: impl EventFor<M>) -> &mut Self {
        self.call::<M>(|machine, cx, signals| event.send_to(machine, cx, signals))
    }

    /// Lends out the entity's machine `M` and its context for any other call, such as a delegate,
    /// `restart` or `sync_to`. Pass the sink to the call's `_observed` twin to have its signals heard.
    fn call<M: EntityMachine>(
        &mut self,
        call: impl FnOnce(&mut M, &mut <M::Context as EntityContext>::Item<'_>, &mut SignalSink<M>)
        + Send
        + Sync
        + 'static,
    ) -> &mut Self;
}

impl MachineCommands for EntityCommands<'_> {
    fn call<M: EntityMachine>(
        &mut self,
        call: impl FnOnce(&mut M, &mut <M::Context as EntityContext>::Item<'_>, &mut SignalSink<M>)
        + Send
        + Sync
        + 'static,
    ) -> &mut Self {
        let entity = self.id();
        // An entity command would treat an entity that is gone as an error, and panic.
        self.commands_mut().queue(move |world: &mut World| {
            if let Err(lack) = deliver::<M>(world, entity, Box::new(call)) {
                log_dropped::<M>(&lack, entity);
            }
        });
        self
    }
}

/// An event that the machine `M` takes. Every such type that can cross threads implements this.
#[diagnostic::on_unimplemented(message = "`{M}` does not take events of type `{Self}`")]
pub trait EventFor<M: EntityMachine>: sealed::Event<M> + Send + Sync + 'static {}

impl<M, E: Send + Sync + 'static> EventFor<M> for E where
    M: EntityMachine + for<'a> Receive<E, <M::Context as EntityContext>::Item<'a>>
{
}

mod sealed {
    use super::{EntityContext, EntityMachine, Receive, SignalSink};
    use crate::machines::ContextOf;

    pub trait Event<M: EntityMachine> {
        fn send_to(self, machine: &mut M, cx: &mut ContextOf<'_, M>, signals: &mut SignalSink<M>);
    }

    impl<M, E> Event<M> for E
    where
        M: EntityMachine + for<'a> Receive<E, <M::Context as EntityContext>::Item<'a>>,
    {
        fn send_to(self, machine: &mut M, cx: &mut ContextOf<'_, M>, signals: &mut SignalSink<M>) {
            machine.send_observed(self, cx, signals);
        }
    }
}

/// Takes a call to the plugin's observer, which can borrow the context. Without a call, it only
/// asks for the start.
#[derive(Event)]
pub(super) struct Delivery<M: EntityMachine> {
    pub entity: Entity,
    pub call: Option<Call<M>>,
}

fn deliver<M: EntityMachine>(world: &mut World, entity: Entity, call: Call<M>) -> Result<(), Lack> {
    let mut target = world.get_entity_mut(entity).map_err(|_| Lack::Gone)?;
    let machine = target.get_mut::<StateMachine<M>>();
    let call = machine.ok_or_else(|| Lack::Receiver(name_of::<StateMachine<M>>()))?.hold(call);
    world.trigger(Delivery { entity, call });
    Ok(())
}

pub(super) fn log_dropped<M>(lack: &Lack, entity: Entity) {
    lack.log_dropped(format_args!("an event or call for `{}`", name_of::<M>()), entity);
}
