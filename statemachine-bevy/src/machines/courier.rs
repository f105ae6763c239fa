//! Takes the calls of commands to their machines.
//!
//! Only a system can borrow a context. To run one directly costs much less than to trigger an observer, and
//! lets it borrow the call, which so needs no box.

use bevy_ecs::change_detection::CheckChangeTicks;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{BoxedSystem, SystemInput};

use super::hub::{Audience, Hub, MachineLender, Shared};
use super::{ContextOf, EntityMachine, SignalSink, StateMachine};
use crate::misuse::{Lack, name_of};

pub(super) struct Courier<M: EntityMachine>(BoxedSystem<Errand<'static, M>, Delivered>);

/// The box keeps the usual answer in a register.
struct Delivered(Result<(), Box<Lack>>);

type BorrowedCall<'a, M> =
    &'a mut dyn FnMut(&mut M, &mut ContextOf<'_, M>, &mut SignalSink<M>) -> bool;

struct Errand<'a, M: EntityMachine> {
    entity: Entity,
    audience: &'a mut Audience<M>,
    call: BorrowedCall<'a, M>,
}

impl<M: EntityMachine> SystemInput for Errand<'_, M> {
    type Param<'i> = Errand<'i, M>;
    type Inner<'i> = Errand<'i, M>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

impl<M: EntityMachine> Courier<M> {
    /// A schedule does this for its own systems.
    pub fn check_change_tick(check: On<CheckChangeTicks>, hub: Res<Hub<M>>) {
        hub.lock().courier.iter_mut().for_each(|courier| courier.0.check_change_tick(*check));
    }

    #[cold]
    fn new(world: &mut World) -> Self {
        fn call<M: EntityMachine>(
            errand: Errand<M>,
            mut lender: MachineLender<M, true>,
        ) -> Delivered {
            Delivered(
                errand.audience.call(&mut lender, errand.entity, errand.call).map_err(Box::new),
            )
        }

        let mut system = IntoSystem::into_system(call::<M>);
        system.initialize(world);
        Self(Box::new(system))
    }

    fn run(entity: Entity, call: BorrowedCall<M>, world: &mut World) -> Result<(), Box<Lack>> {
        let no_machine = || Box::new(Lack::Receiver(name_of::<StateMachine<M>>()));
        let hub = Hub::<M>::of(world).ok_or_else(no_machine)?;
        let mut shared = hub.lock();
        if shared.courier.is_none() {
            // Setting a system up can run observers and commands, which take the lock too.
            drop(shared);
            let courier = Self::new(world);
            shared = hub.lock();
            shared.courier = Some(courier);
        }
        let Shared { audience, courier: Some(Self(system)) } = &mut *shared else { unreachable!() };
        let delivered =
            system.run_without_applying_deferred(Errand { entity, audience, call }, world);
        system.queue_deferred(world.into());
        delivered.map_or_else(|_| Err(no_machine()), |delivered| delivered.0)
    }
}

/// A machine that cannot start yet keeps the call. That tells whether it may have changed anything.
pub(super) fn deliver<M: EntityMachine>(
    entity: Entity,
    call: impl FnOnce(&mut M, &mut ContextOf<'_, M>, &mut SignalSink<M>) -> bool + Send + Sync + 'static,
    world: &mut World,
) {
    let mut call = Some(call);
    let once = &mut |machine: &mut M, cx: &mut ContextOf<'_, M>, signals: &mut SignalSink<M>| {
        call.take().is_some_and(|call| call(machine, cx, signals))
    };
    let Err(lack) = Courier::run(entity, once, world) else { return };
    let mut component = world.get_mut::<StateMachine<M>>(entity);
    if let Some(component) = &mut component
        && let Some(calls) = component.bypass_change_detection().waiting_calls()
        && let Some(call) = call
    {
        calls.push(Box::new(|machine, cx, signals| _ = call(machine, cx, signals)));
    } else {
        log_dropped::<M>(&lack, entity);
    }
}

pub(super) fn log_dropped<M>(lack: &Lack, entity: Entity) {
    lack.log_dropped(format_args!("an event or call for `{}`", name_of::<M>()), entity);
}
