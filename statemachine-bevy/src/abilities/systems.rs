//! Grants, starts and ends the abilities of entities.

use bevy_ecs::prelude::*;
use statemachine::abilities::{Effects, Notice, Refusal, Tag, UnknownName};

use super::caster::{
    AllCasters, AllTargets, Caster, Common, Granted, Setup, WorldOf, is_busy, is_running,
};
use super::commands::Delivery;
use super::components::Fit;
use super::events::{Action, Request};
use super::{AbilityNotice, HeldTags, target_of};
use crate::disabling::Seeing;
use crate::misuse::name_of;

pub(super) fn take_in_inserted<P: Setup>(
    inserted: On<Insert<(Granted<P>, HeldTags)>>,
    mut targets: AllTargets<P>,
) -> Result {
    let mut granting = Ok(());
    // An entity may have tags alone.
    _ = targets.visit(inserted.entity, |common, mut caster, ()| {
        if caster.held.fit != Fit::Loaded {
            granting = common.take_in(&mut caster);
            common.affect(caster, catch_up);
        }
        false
    });
    Ok(granting?)
}

pub(super) fn answer<P: Setup, R: Request>(request: On<R>, mut casters: AllCasters<P>) -> Result {
    let request = request.event();
    let (entity, ability) = (request.event_target(), request.ability());
    let mut answer = Ok(());
    let visited = casters.visit(entity, |common, caster, world| {
        perform(request.action(), ability, common, caster, world).unwrap_or_else(|unknown| {
            answer = Err(unknown);
            false
        })
    });
    if let Err(lack) = visited {
        let path = casters.common.registry.names().path(ability);
        lack.log_dropped(format_args!("a `{}` of `{path}`", name_of::<R>()), entity);
    }
    Ok(answer?)
}

/// Tells whether a body may have run. Refusals and endings go out as notices, so only a grant can fail.
fn perform<P: Setup>(
    action: Action,
    ability: Tag,
    common: &mut Common<P>,
    mut caster: Caster<P>,
    world: &mut WorldOf<'_, P>,
) -> Result<bool, UnknownName> {
    Ok(match (action, caster.held.run_of(ability)) {
        (Action::Grant, _) => {
            let tags = caster.also.0.bypass_change_detection();
            caster.held.abilities.grant(ability, &common.registry, tags)?;
            false
        }
        (Action::Try, _) => common.act(caster, world, |actor| _ = actor.try_start(ability)),
        (Action::TryAt(target), _) => {
            common.act(caster, world, |actor| _ = actor.try_start_at(ability, target_of(target)))
        }
        (Action::Revoke, _) => {
            caster.held.set_changed();
            common.act(caster, world, |actor| _ = actor.revoke(ability))
        }
        (Action::Commit, Some(run)) => common.act(caster, world, |actor| _ = actor.commit(run)),
        (Action::End, Some(run)) => common.act(caster, world, |actor| _ = actor.finish(run)),
        (Action::Cancel, Some(run)) => common.act(caster, world, |actor| _ = actor.cancel(run)),
        (Action::Commit, None) => {
            let notice = Notice::Refused(ability, Refusal::NotRunning);
            common.notices.0.push(AbilityNotice { entity: caster.entity, notice });
            false
        }
        (Action::End | Action::Cancel, None) => false,
    })
}

pub(super) fn call<P: Setup>(mut delivery: On<Delivery<P::Context>>, mut casters: AllCasters<P>) {
    let entity = delivery.entity;
    let Some(call) = delivery.call.take() else { return };
    let visited = casters.visit(entity, |common, mut caster, world| {
        caster.held.set_changed();
        common.act(caster, world, call)
    });
    if let Err(lack) = visited {
        lack.log_dropped("a call for its abilities", entity);
    }
}

type AllGranted<'w, 's, P> = Seeing<'w, 's, &'static Granted<P>, true>;

pub(super) fn cancel_all<P: Setup>(
    discarded: On<Discard<(Granted<P>, HeldTags)>>,
    mut casters: ParamSet<(AllGranted<P>, AllCasters<P>, AllTargets<P>)>,
) {
    let entity = discarded.entity;
    let visited = match casters.p0().query.get(entity).map(|it| (is_running(it), is_busy(it))) {
        Ok((true, _)) => casters.p1().visit(entity, |common, caster, world| {
            common.act(caster, world, |actor| {
                actor.cancel_all();
                actor.effects().clear();
            })
        }),
        Ok((false, true)) => casters.p2().affect(entity, clear),
        _ => Ok(()),
    };
    if let Err(lack) = visited {
        log::error!("the abilities of {entity} could not be cancelled: {lack}");
    }
}

pub(super) fn catch_up(effects: &mut Effects) {
    effects.__catch_up();
}

fn clear(effects: &mut Effects) {
    effects.clear();
}
