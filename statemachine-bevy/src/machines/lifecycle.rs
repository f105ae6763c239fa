//! Starts and stops a machine as its component comes and goes.

use bevy_ecs::prelude::*;

use super::courier::log_dropped;
use super::hub::{Hub, MachineLender};
use super::{EntityMachine, StateMachine};
use crate::disabling::Seeing;
use crate::misuse::{Lack, name_of};

type Components<'w, 's, M> = Seeing<'w, 's, &'static mut StateMachine<M>, true>;

pub(super) fn start<M: EntityMachine, const AT_ONCE: bool>(
    inserted: On<Insert<StateMachine<M>>>,
    mut lender: MachineLender<M, true>,
    hub: Res<Hub<M>>,
) {
    let (entity, audience) = (inserted.entity, &mut hub.lock().audience);
    audience.markers.queue_refresh([entity], &mut lender.commands);
    if AT_ONCE {
        // The rest of the context may come with the next command. If it does not, the tick says so.
        _ = audience.call(&mut lender, entity, |_, _, _| false);
    }
}

/// Bevy discards a component while the entity still has all of them, in a despawn too.
pub(super) fn stop<M: EntityMachine>(
    discarded: On<Discard<StateMachine<M>>>,
    mut machines: ParamSet<(Components<M>, MachineLender<M, true>)>,
    hub: Res<Hub<M>>,
) {
    let entity = discarded.entity;
    let is_running = machines.p0().query.get_mut(entity).is_ok_and(|mut component| {
        let calls = component.bypass_change_detection().waiting_calls();
        calls
            .into_iter()
            .flat_map(|calls| calls.drain(..))
            .for_each(|_| log_dropped::<M>(&Lack::Start, entity));
        component.get().is_some()
    });

    let (mut lender, audience) = (machines.p1(), &mut hub.lock().audience);
    audience.markers.queue_refresh([entity], &mut lender.commands);
    let may_return = discarded.trigger().new_archetype.is_some();
    if is_running
        && let Err(lack) = audience.visit(&mut lender, entity, |component, cx, signals| {
            component.stop(may_return, cx, signals);
            true
        })
    {
        log::error!(
            "`{}` of {entity} was dropped without its `exit` hooks: {lack}",
            name_of::<M>()
        );
    }
    audience.watchers.remove(entity);
}
