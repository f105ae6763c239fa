//! Grants, starts, updates and ends the abilities of entities.

use std::mem;

use bevy_ecs::component::Mutable;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryFilter, QueryItem};
use bevy_ecs::system::SystemParam;
use bevy_time::Time;
use statemachine::abilities::{Actor, Inventory, Notice, Refusal, Stats, Tag, UnknownName};

use super::amounts::Purse;
use super::commands::Delivery;
use super::events::{Action, Request};
use super::{AbilityNotice, AbilityRegistry, EntityBody, GrantedAbilities, HeldTags};
use crate::lender::Lender;
use crate::misuse::{Lack, name_of};
use crate::outbox::Outbox;
use crate::{EntityContext, timing};

/// The plugin's three parameters as one.
pub(super) trait Setup: 'static {
    type Context: EntityContext;
    type Stats: Component<Mutability = Mutable> + Stats;
    type Inventory: Component<Mutability = Mutable> + Inventory;
}

type Granted<P> = GrantedAbilities<<P as Setup>::Context>;
type WorldOf<'a, P> = <<P as Setup>::Context as EntityContext>::Item<'a>;
type Belongings<P> = (
    &'static mut HeldTags,
    Option<&'static mut <P as Setup>::Stats>,
    Option<&'static mut <P as Setup>::Inventory>,
);

#[derive(SystemParam)]
pub(super) struct Casters<'w, 's, P: Setup, F: QueryFilter + 'static> {
    /// Comes before the lender's commands, so that a body that despawns its entity cuts off no notice.
    commands: Commands<'w, 's>,
    lender: Lender<'w, 's, Granted<P>, Belongings<P>, <P as Setup>::Context, F>,
    registry: Res<'w, AbilityRegistry<<P as Setup>::Context>>,
    outbox: ResMut<'w, Outbox<AbilityNotice>>,
}

/// A disabled entity is not updated, but its abilities start and end.
type AllCasters<'w, 's, P> = Casters<'w, 's, P, Allow<Disabled>>;
type Components<'w, 's, P> = Query<'w, 's, &'static Granted<P>, Allow<Disabled>>;

/// One entity's parts, with all that an actor needs beside the world.
struct Caster<'a, P: Setup> {
    entity: Entity,
    granted: &'a mut Granted<P>,
    tags: &'a mut HeldTags,
    stats: Purse<'a, P::Stats>,
    inventory: Purse<'a, P::Inventory>,
    registry: &'a AbilityRegistry<P::Context>,
    outbox: &'a mut Outbox<AbilityNotice>,
}

pub(super) fn make_first_grants<C: EntityContext>(
    inserted: On<Insert<GrantedAbilities<C>>>,
    mut casters: Query<(&mut GrantedAbilities<C>, &mut HeldTags), Allow<Disabled>>,
    registry: Res<AbilityRegistry<C>>,
) -> Result {
    let (mut granted, mut tags) = casters.get_mut(inserted.entity)?;
    let first_grants = mem::take(&mut granted.first_grants).into_iter();
    let grants = first_grants.map(|ability| granted.abilities.grant(ability, &registry, &mut tags));
    // One mistake does not hold up the other grants.
    Ok(grants.fold(Ok(()), Result::and)?)
}

pub(super) fn answer<P: Setup, R: Request>(request: On<R>, mut casters: AllCasters<P>) -> Result {
    let (entity, ability) = (request.event().event_target(), request.event().ability());
    let mut answer = Ok(());
    let visited =
        casters.visit(entity, |caster, world| answer = caster.answer(R::ACTION, ability, world));
    if let Err(lack) = visited {
        let path = casters.registry.names().path(ability);
        lack.log_dropped(format_args!("a `{}` of `{path}`", name_of::<R>()), entity);
    }
    Ok(answer?)
}

pub(super) fn call<P: Setup>(mut delivery: On<Delivery<P::Context>>, mut casters: AllCasters<P>) {
    let entity = delivery.entity;
    if let Some(call) = delivery.call.take()
        && let Err(lack) = casters.visit(entity, |caster, world| caster.act(world, call))
    {
        lack.log_dropped("a call for its abilities", entity);
    }
}

pub(super) fn cancel_all<P: Setup>(
    discarded: On<Discard<(Granted<P>, HeldTags)>>,
    mut casters: ParamSet<(Components<P>, AllCasters<P>)>,
) {
    let entity = discarded.entity;
    if !casters.p0().get(entity).is_ok_and(is_busy) {
        return;
    }
    let visited = casters.p1().visit(entity, |caster, world| caster.cancel_all(world));
    if let Err(lack) = visited {
        log::error!("the abilities of {entity} could not be cancelled: {lack}");
    }
}

pub(super) fn update<P: Setup>(
    mut casters: Casters<P, ()>,
    mut bystanders: Query<&mut HeldTags, Without<Granted<P>>>,
    time: Option<Res<Time>>,
) -> Result {
    casters.lender.report_incomplete();
    let Some(dt) = timing::delta(time)?.map(|delta| delta.as_secs_f32()) else { return Ok(()) };

    // An actor runs the timers of its own tags.
    for mut tags in bystanders.iter_mut().filter(|tags| holds_any(tags)) {
        tags.update(dt);
    }

    let (registry, outbox) = (&*casters.registry, &mut *casters.outbox);
    casters.lender.lend_to_each(
        |granted, (tags, ..)| holds_any(tags) || is_busy(granted),
        |entity, granted, belongings, world| {
            Caster::<P>::new(entity, granted, belongings, registry, outbox)
                .act(world, |actor| actor.update(dt));
        },
    )?;
    casters.outbox.queue_delivery(&mut casters.commands);
    Ok(())
}

/// Whether it has a run or a lasting effect.
fn is_busy<C: EntityContext>(granted: &GrantedAbilities<C>) -> bool {
    granted.iter().any(|ability| ability.run().is_some())
        || granted.active_effects().iter().len() > 0
}

/// Tags that hold nothing have no timers, and need not count as changed.
fn holds_any(tags: &HeldTags) -> bool {
    tags.iter().next().is_some()
}

impl<P: Setup, F: QueryFilter> Casters<'_, '_, P, F> {
    fn visit(
        &mut self,
        entity: Entity,
        visit: impl FnOnce(Caster<P>, &mut WorldOf<'_, P>),
    ) -> Result<(), Lack> {
        let (registry, outbox) = (&*self.registry, &mut *self.outbox);
        self.lender.lend_to(entity, |granted, belongings, world| {
            visit(Caster::new(entity, granted, belongings, registry, outbox), world);
        })?;
        self.outbox.queue_delivery(&mut self.commands);
        Ok(())
    }
}

impl<'a, P: Setup> Caster<'a, P> {
    fn new(
        entity: Entity,
        granted: Mut<'a, Granted<P>>,
        (tags, stats, inventory): QueryItem<'a, '_, Belongings<P>>,
        registry: &'a AbilityRegistry<P::Context>,
        outbox: &'a mut Outbox<AbilityNotice>,
    ) -> Self {
        let (granted, tags) = (granted.into_inner(), tags.into_inner());
        let (stats, inventory) = (Purse(stats), Purse(inventory));
        Self { entity, granted, tags, stats, inventory, registry, outbox }
    }

    /// Refusals and endings go out as notices, so only a grant has anything to return.
    fn answer(
        self,
        action: Action,
        ability: Tag,
        world: &mut WorldOf<'_, P>,
    ) -> Result<(), UnknownName> {
        match (action, self.granted.run_of(ability)) {
            (Action::Grant, _) => {
                self.granted.abilities.grant(ability, self.registry, self.tags)?;
            }
            (Action::Try, _) => self.act(world, |actor| _ = actor.try_start(ability)),
            (Action::Revoke, _) => self.act(world, |actor| _ = actor.revoke(ability)),
            (Action::Commit, Some(run)) => self.act(world, |actor| _ = actor.commit(run)),
            (Action::End, Some(run)) => self.act(world, |actor| _ = actor.finish(run)),
            (Action::Cancel, Some(run)) => self.act(world, |actor| _ = actor.cancel(run)),
            (Action::Commit, None) => {
                let notice = Notice::Refused(ability, Refusal::NotRunning);
                self.outbox.push(AbilityNotice { entity: self.entity, notice });
            }
            (Action::End | Action::Cancel, None) => {}
        }
        Ok(())
    }

    fn cancel_all(self, world: &mut WorldOf<'_, P>) {
        self.act(world, |actor| {
            actor.cancel_all();
            actor.effects().clear();
        });
    }

    fn act<'w>(
        self,
        world: &mut WorldOf<'w, P>,
        act: impl FnOnce(&mut Actor<EntityBody<P::Context>, WorldOf<'w, P>>),
    ) {
        let Self { entity, granted, tags, mut stats, mut inventory, registry, outbox } = self;
        let mut report = |notice| outbox.push(AbilityNotice { entity, notice });
        let actor =
            Actor::new(registry, &mut granted.abilities, tags, &mut stats, &mut inventory, world);
        act(&mut actor.observed_by(&mut report));
    }
}
