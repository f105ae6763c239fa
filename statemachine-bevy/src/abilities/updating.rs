//! The system that passes time for abilities, effects and tags.

use std::time::Duration;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;

use super::HeldTags;
use super::caster::{Caster, Casters, Granted, Setup, is_busy};
use super::components::Fit;
use super::systems::catch_up;
use crate::timing::Clocks;
use crate::{EntityContext, GrantedAbilities, TimeScale};

/// They are in a set because the world of the bodies may write to what the others read.
type Parameters<'w, 's, P> = (
    (
        Clocks<'w>,
        Query<'w, 's, (Entity, &'static TimeScale), With<HeldTags>>,
        Query<'w, 's, (Entity, &'static Granted<P>)>,
    ),
    Query<'w, 's, (Entity, &'static mut HeldTags), Without<Granted<P>>>,
    Casters<'w, 's, P, (), false>,
    Casters<'w, 's, P, <P as Setup>::Context, false>,
);

pub(super) fn update<P: Setup>(
    mut parameters: ParamSet<Parameters<P>>,
    mut of_scaled: Local<EntityHashMap<Option<Duration>>>,
    mut suspects: Local<Vec<Entity>>,
) -> Result {
    take_in_copies(parameters.p2())?;
    let complete = parameters.p3().lender.count();
    let (clocks, scaled, all) = parameters.p0();
    let (elapsed, mut scaling) = (clocks.delta()?, Ok(()));
    of_scaled.clear();
    for (entity, scale) in &scaled {
        of_scaled
            .insert(entity, elapsed.and_then(|elapsed| scale.apply(elapsed, entity, &mut scaling)));
    }
    let dt_of = |entity| of_scaled.get(&entity).unwrap_or(&elapsed).map(|own| own.as_secs_f32());
    if all.count() != complete {
        suspects.extend(all.iter().filter(|(_, own)| has_grants(own)).map(|(entity, _)| entity));
    }

    // An actor runs the timers of its own tags.
    for (entity, mut tags) in parameters.p1().iter_mut().filter(|(_, tags)| has_timers(tags)) {
        if let Some(dt) = dt_of(entity) {
            tags.update(dt);
        }
    }

    // A mere target, such as a barrel, need not have the components of the bodies' world.
    let mut targets = parameters.p2();
    let is_reloaded = targets.common.registry.is_changed();
    targets.lender.lend_to_each(
        |caster| !has_grants(&caster.held) && (is_reloaded || is_due::<P>(caster)),
        |caster, ()| {
            match dt_of(caster.entity) {
                Some(dt) => targets.common.affect(caster, |effects| effects.__advance(dt)),
                None => targets.common.affect(caster, catch_up),
            }
            false
        },
    )?;
    targets.queue_what_follows();

    let mut casters = parameters.p3();
    casters.lender.report_incomplete(suspects.drain(..));
    casters.lender.lend_to_each(
        |caster| has_grants(&caster.held) && (is_reloaded || is_due::<P>(caster)),
        |caster, world| {
            if let Some(dt) = dt_of(caster.entity) {
                return casters.common.act(caster, world, |actor| actor.update(dt));
            }
            casters.common.affect(caster, catch_up);
            false
        },
    )?;
    casters.queue_what_follows();
    scaling
}

/// Takes in the abilities that were loaded or assigned.
pub(super) fn take_in_copies<P: Setup>(mut targets: Casters<P, (), false>) -> Result {
    targets.lender.lend_to_each(
        |caster| caster.held.fit != Fit::Known,
        |caster, ()| {
            targets.common.affect(caster, catch_up);
            false
        },
    )?;
    targets.queue_what_follows();
    Ok(())
}

fn has_grants<C: EntityContext>(granted: &GrantedAbilities<C>) -> bool {
    granted.iter().len() > 0
}

/// A stat that the game has written may have reached a bound.
fn is_due<P: Setup>(caster: &Caster<P>) -> bool {
    let (granted, (tags, stats, _)) = (&caster.held, &caster.also);
    stats.as_ref().is_some_and(Mut::is_changed) || has_timers(tags) || is_busy(granted)
}

fn has_timers(tags: &HeldTags) -> bool {
    tags.iter().any(|(tag, _)| tags.time_left(tag).is_some())
}
