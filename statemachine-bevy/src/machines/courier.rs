//! Takes the calls of commands to their machines.
//!
//! Only a system can borrow a context. To run one directly costs much less than to trigger an observer, and
//! lets it borrow the call, which so needs no box.

use bevy_ecs::change_detection::CheckChangeTicks;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{BoxedSystem, SystemInput};

use super::runner::Runner;
use super::{ContextOf, EntityMachine, SignalSink, StateMachine};
use crate::misuse::{Lack, name_of};

/// The system is made for the first call, and is away during each.
#[derive(Resource)]
pub(super) struct Courier<M: EntityMachine>(Option<BoxedSystem<Errand<'static, M>, Delivered>>);

struct Delivered(Result<(), Lack>);

struct Errand<'a, M: EntityMachine> {
    entity: Entity,
    call: &'a mut dyn FnMut(&mut M, &mut ContextOf<'_, M>, &mut SignalSink<M>) -> bool,
}

impl<M: EntityMachine> SystemInput for Errand<'_, M> {
    type Param<'i> = Errand<'i, M>;
    type Inner<'i> = Errand<'i, M>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

impl<M: EntityMachine> Courier<M> {
    pub fn install(world: &mut World) {
        world.insert_resource(Self(None));
        // Schedules do this for their own systems.
        world.add_observer(|check: On<CheckChangeTicks>, mut courier: ResMut<Self>| {
            courier.0.iter_mut().for_each(|system| system.check_change_tick(*check));
        });
    }

    fn run(errand: Errand<M>, world: &mut World) -> Result<(), Lack> {
        let no_machine = || Lack::Receiver(name_of::<StateMachine<M>>());
        let idle = world.get_resource_mut::<Self>().ok_or_else(no_machine)?.0.take();
        let mut system = idle.unwrap_or_else(|| Self::new_system(world));
        let delivered = system.run_without_applying_deferred(errand, world);
        system.queue_deferred(world.into());
        world.resource_mut::<Self>().0 = Some(system);
        delivered.map_or_else(|_| Err(no_machine()), |delivered| delivered.0)
    }

    #[cold]
    fn new_system(world: &mut World) -> BoxedSystem<Errand<'static, M>, Delivered> {
        fn call<M: EntityMachine>(errand: Errand<M>, mut runner: Runner<M, true>) -> Delivered {
            Delivered(runner.call(errand.entity, errand.call))
        }

        let mut system = IntoSystem::into_system(call::<M>);
        system.initialize(world);
        Box::new(system)
    }
}

/// A machine that cannot start yet keeps the call. That tells whether it may have changed anything.
pub(super) fn deliver<M: EntityMachine>(
    entity: Entity,
    call: impl FnOnce(&mut M, &mut ContextOf<'_, M>, &mut SignalSink<M>) -> bool + Send + Sync + 'static,
    world: &mut World,
) {
    let mut call = Some(call);
    let errand = Errand {
        entity,
        call: &mut |machine, cx, signals| {
            call.take().is_some_and(|call| call(machine, cx, signals))
        },
    };
    let Err(lack) = Courier::run(errand, world) else { return };
    let mut component = world.get_mut::<StateMachine<M>>(entity);
    match component.as_mut().and_then(|it| it.bypass_change_detection().waiting_calls()).zip(call) {
        Some((calls, call)) => {
            calls.push(Box::new(|machine, cx, signals| _ = call(machine, cx, signals)))
        }
        None => log_dropped::<M>(&lack, entity),
    }
}

pub(super) fn log_dropped<M>(lack: &Lack, entity: Entity) {
    lack.log_dropped(format_args!("an event or call for `{}`", name_of::<M>()), entity);
}
