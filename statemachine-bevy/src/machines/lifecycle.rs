//! Starts and stops a machine as its component comes and goes.

use bevy_ecs::prelude::*;

use super::hub::{Hub, MachineLender};
use super::{EntityMachine, StateMachine};
use crate::disabling::Seeing;
use crate::misuse::name_of;

type AllMachines<'w, 's, M> = Seeing<'w, 's, &'static mut StateMachine<M>, true>;

pub(super) fn start<M: EntityMachine, const AT_ONCE: bool>(
    inserted: On<Insert<StateMachine<M>>>,
    mut lender: MachineLender<M, true>,
    hub: Res<Hub<M>>,
) {
    let (entity, audience) = (inserted.entity, &mut hub.lock().audience);
    let component = lender.get(entity);
    let was_waiting = component.is_some_and(StateMachine::is_waiting);
    // The rest of the context may come with the next command. If it does not, the tick says so.
    let is_called = AT_ONCE
        && !component.is_some_and(StateMachine::waits_for_its_scene)
        && audience.call(&mut lender, entity, |_, _, _| false).is_ok();
    if !(is_called && was_waiting) {
        audience.queue_markers(entity, &mut lender);
    }
}

/// Bevy discards a component while the entity still has all of them, in a despawn too.
pub(super) fn stop<M: EntityMachine>(
    discarded: On<Discard<StateMachine<M>>>,
    mut machines: ParamSet<(AllMachines<M>, MachineLender<M, true>)>,
    hub: Res<Hub<M>>,
) {
    let entity = discarded.entity;
    let mut all = machines.p0();
    let Ok(mut component) = all.query.get_mut(entity) else { return };
    component.drop_waiting_calls(entity);
    let is_running = component.get().is_some();

    let (mut lender, audience) = (machines.p1(), &mut hub.lock().audience);
    let may_return = discarded.trigger().new_archetype.is_some();
    if !is_running {
        audience.queue_markers(entity, &mut lender);
    } else if let Err(lack) = audience.visit(&mut lender, entity, |component, cx, signals| {
        component.stop(may_return, cx, signals);
        true
    }) {
        log::error!(
            "`{}` of {entity} was dropped without its `exit` hooks: {lack}",
            name_of::<M>()
        );
        audience.queue_markers(entity, &mut lender);
    }
    audience.watchers.remove(entity);
}
