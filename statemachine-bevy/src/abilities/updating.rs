//! The system that passes time for abilities, effects and tags.

use std::time::Duration;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;

use super::HeldTags;
use super::caster::{Casters, Components, Granted, Setup, is_busy};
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
    mut able: Local<Vec<Entity>>,
) -> Result {
    let (clocks, scaled, all) = parameters.p0();
    let (elapsed, mut scaling) = (clocks.delta()?, Ok(()));
    of_scaled.clear();
    for (entity, scale) in &scaled {
        let own = elapsed.map_or(Ok(None), |elapsed| scale.apply(elapsed, entity));
        of_scaled.insert(entity, own.map_err(|error| scaling = Err(error)).unwrap_or(None));
    }
    let dt_of = |entity| of_scaled.get(&entity).unwrap_or(&elapsed).map(|own| own.as_secs_f32());
    able.extend(all.iter().filter(|(_, granted)| has_grants(granted)).map(|(entity, _)| entity));

    // An actor runs the timers of its own tags.
    for (entity, mut tags) in parameters.p1().iter_mut().filter(|(_, tags)| has_timers(tags)) {
        if let Some(dt) = dt_of(entity) {
            tags.update(dt);
        }
    }

    // A mere target, such as a barrel, need not have the components of the bodies' world.
    let mut targets = parameters.p2();
    let is_reloaded = targets.stage.registry.is_changed();
    targets.lender.lend_to_each(
        |components| !has_grants(&components.held) && (is_reloaded || is_due::<P>(components)),
        |mut components, ()| {
            components.held.bypass_change_detection().is_new = false;
            match dt_of(components.entity) {
                Some(dt) => targets.stage.affect(components, |effects| effects.__advance(dt)),
                None => targets.stage.affect(components, catch_up),
            }
            false
        },
    )?;
    targets.queue_what_follows();

    let mut casters = parameters.p3();
    casters.lender.report_incomplete_among(able.drain(..));
    casters.lender.lend_to_each(
        |components| has_grants(&components.held) && (is_reloaded || is_due::<P>(components)),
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

fn has_grants<C: EntityContext>(granted: &GrantedAbilities<C>) -> bool {
    granted.iter().len() > 0
}

/// A stat that the game has written may have reached a bound.
fn is_due<P: Setup>(components: &Components<P>) -> bool {
    let (granted, (tags, stats, _)) = (&components.held, &components.also);
    granted.is_new
        || stats.as_ref().is_some_and(Mut::is_changed)
        || has_timers(tags)
        || is_busy(granted)
}

fn has_timers(tags: &HeldTags) -> bool {
    tags.iter().any(|(tag, _)| tags.time_left(tag).is_some())
}
