//! Grants, starts, updates and ends the abilities of entities.

use std::mem;
use std::time::Duration;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use statemachine::abilities::{Effects, Notice, Refusal, Tag, UnknownName};

use super::caster::{
    AllCasters, AllTargets, Casters, Components, Granted, Setup, Stage, WorldOf, is_busy,
};
use super::commands::Delivery;
use super::events::{Action, Request};
use super::{AbilityNotice, HeldTags, target_of};
use crate::TimeScale;
use crate::disabling::Seeing;
use crate::misuse::name_of;
use crate::timing::Clocks;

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
    mut casters: ParamSet<(AllGranted<P>, AllCasters<P>)>,
) {
    let entity = discarded.entity;
    if !casters.p0().query.get(entity).is_ok_and(is_busy) {
        return;
    }
    let visited = casters.p1().visit(entity, |stage, components, world| {
        stage.act(components, world, |actor| {
            actor.cancel_all();
            actor.effects().clear();
        })
    });
    if let Err(lack) = visited {
        log::error!("the abilities of {entity} could not be cancelled: {lack}");
    }
}

/// They are in a set because the world of the bodies may write to what the others read.
type Updated<'w, 's, P> = (
    (Clocks<'w>, Query<'w, 's, (Entity, &'static TimeScale), With<HeldTags>>),
    Query<'w, 's, (Entity, &'static mut HeldTags), Without<Granted<P>>>,
    (Casters<'w, 's, P, <P as Setup>::Context, false>, Query<'w, 's, Entity, With<Granted<P>>>),
);

pub(super) fn update<P: Setup>(
    mut parameters: ParamSet<Updated<P>>,
    mut of_scaled: Local<EntityHashMap<Option<Duration>>>,
) -> Result {
    let (clocks, scaled) = parameters.p0();
    let (elapsed, mut scaling) = (clocks.delta()?, Ok(()));
    of_scaled.clear();
    for (entity, scale) in &scaled {
        let own = elapsed.map_or(Ok(None), |elapsed| scale.apply(elapsed, entity));
        of_scaled.insert(entity, own.map_err(|error| scaling = Err(error)).unwrap_or(None));
    }
    let dt_of = |entity| of_scaled.get(&entity).unwrap_or(&elapsed).map(|own| own.as_secs_f32());

    // An actor runs the timers of its own tags.
    for (entity, mut tags) in parameters.p1().iter_mut().filter(|(_, tags)| has_timers(tags)) {
        if let Some(dt) = dt_of(entity) {
            tags.update(dt);
        }
    }

    let (mut casters, holders) = parameters.p2();
    casters.lender.report_incomplete(&holders);
    let is_reloaded = casters.stage.registry.is_changed();
    casters.lender.lend_to_each(
        |Components::<P> { held: granted, also: (tags, stats, _), .. }| {
            let is_behind = granted.is_new || stats.as_ref().is_some_and(Mut::is_changed);
            is_reloaded || is_behind || has_timers(tags) || is_busy(granted)
        },
        |mut components, world| {
            components.held.bypass_change_detection().is_new = false;
            if let Some(dt) = dt_of(components.entity) {
                return casters.stage.act(components, world, |actor| actor.update(dt));
            }
            casters.stage.affect(components, catch_up);
            false
        },
    )?;
    casters.queue_what_follows();
    scaling
}

fn catch_up(effects: &mut Effects) {
    effects.__catch_up();
}

fn has_timers(tags: &HeldTags) -> bool {
    tags.iter().any(|(tag, _)| tags.time_left(tag).is_some())
}
