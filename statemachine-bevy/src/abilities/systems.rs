//! Grants, starts and ends the abilities of entities.

use std::mem;

use bevy_ecs::prelude::*;
use statemachine::abilities::{Effects, Notice, Refusal, Tag, UnknownName};

use super::caster::{
    AllCasters, AllTargets, Components, Granted, Setup, Stage, WorldOf, is_busy, is_running,
};
use super::commands::Delivery;
use super::events::{Action, Request};
use super::{AbilityNotice, HeldTags, target_of};
use crate::disabling::Seeing;
use crate::misuse::name_of;

/// Asks that an entity's components be brought in line with each other, after one of them was loaded.
#[derive(Event)]
#[cfg(feature = "reflect")]
pub(super) struct Loaded(pub Entity);

pub(super) fn take_in_inserted<P: Setup>(
    inserted: On<Insert<(Granted<P>, HeldTags)>>,
    mut targets: AllTargets<P>,
) -> Result {
    take_in(inserted.entity, &mut targets)
}

#[cfg(feature = "reflect")]
pub(super) fn take_in_loaded<P: Setup>(loaded: On<Loaded>, mut targets: AllTargets<P>) -> Result {
    take_in(loaded.0, &mut targets)
}

/// The components may be copies, with what the original's runs and effects held.
fn take_in<P: Setup>(entity: Entity, targets: &mut AllTargets<P>) -> Result {
    let mut granting = Ok(());
    // An entity may have tags alone.
    _ = targets.visit(entity, |stage, mut components, ()| {
        let (granted, tags) = (&mut *components.held, &mut components.also.0);
        let first_grants = mem::take(&mut granted.first_grants).into_iter();
        let grants =
            first_grants.map(|ability| granted.abilities.grant(ability, &stage.registry, tags));
        // One mistake does not hold up the other grants.
        granting = grants.fold(Ok(()), Result::and);
        granted.abilities.__rejoin(&stage.registry, tags);
        stage.affect(components, catch_up);
        false
    });
    Ok(granting?)
}

pub(super) fn answer<P: Setup, R: Request>(request: On<R>, mut casters: AllCasters<P>) -> Result {
    let request = request.event();
    let (entity, ability) = (request.event_target(), request.ability());
    let mut answer = Ok(());
    let visited = casters.visit(entity, |stage, components, world| {
        let has_run = perform(request.action(), ability, stage, components, world);
        has_run.map_err(|unknown| answer = Err(unknown)).unwrap_or(false)
    });
    if let Err(lack) = visited {
        let path = casters.stage.registry.names().path(ability);
        lack.log_dropped(format_args!("a `{}` of `{path}`", name_of::<R>()), entity);
    }
    Ok(answer?)
}

/// Tells whether a body may have run. Refusals and endings go out as notices, so only a grant can fail.
fn perform<P: Setup>(
    action: Action,
    ability: Tag,
    stage: &mut Stage<P>,
    mut components: Components<P>,
    world: &mut WorldOf<'_, P>,
) -> Result<bool, UnknownName> {
    Ok(match (action, components.held.run_of(ability)) {
        (Action::Grant, _) => {
            let tags = components.also.0.bypass_change_detection();
            components.held.abilities.grant(ability, &stage.registry, tags)?;
            false
        }
        (Action::Try, _) => stage.act(components, world, |actor| _ = actor.try_start(ability)),
        (Action::TryAt(target), _) => {
            stage.act(components, world, |actor| _ = actor.try_start_at(ability, target_of(target)))
        }
        (Action::Revoke, _) => {
            components.held.set_changed();
            stage.act(components, world, |actor| _ = actor.revoke(ability))
        }
        (Action::Commit, Some(run)) => stage.act(components, world, |actor| _ = actor.commit(run)),
        (Action::End, Some(run)) => stage.act(components, world, |actor| _ = actor.finish(run)),
        (Action::Cancel, Some(run)) => stage.act(components, world, |actor| _ = actor.cancel(run)),
        (Action::Commit, None) => {
            let notice = Notice::Refused(ability, Refusal::NotRunning);
            stage.notices.0.push(AbilityNotice { entity: components.entity, notice });
            false
        }
        (Action::End | Action::Cancel, None) => false,
    })
}

pub(super) fn call<P: Setup>(mut delivery: On<Delivery<P::Context>>, mut casters: AllCasters<P>) {
    let entity = delivery.entity;
    let Some(call) = delivery.call.take() else { return };
    let visited = casters.visit(entity, |stage, mut components, world| {
        components.held.set_changed();
        stage.act(components, world, call)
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
        Ok((true, _)) => casters.p1().visit(entity, |stage, components, world| {
            stage.act(components, world, |actor| {
                actor.cancel_all();
                actor.effects().clear();
            })
        }),
        Ok((false, true)) => casters.p2().affect(entity, |effects| effects.clear()),
        _ => Ok(()),
    };
    if let Err(lack) = visited {
        log::error!("the abilities of {entity} could not be cancelled: {lack}");
    }
}

pub(super) fn catch_up(effects: &mut Effects) {
    effects.__catch_up();
}
