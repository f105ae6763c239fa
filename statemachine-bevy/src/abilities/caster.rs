//! Puts an actor together from the components of an entity, and marks those that it has changed.

use std::mem;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use statemachine::abilities::{
    ActiveEffects, Actor, Amounts, Effects, Inventory, Notice, Stats, Tags, UnknownName,
};

use super::amounts::{Purse, StatPurse};
use super::components::Fit;
use super::effects::Landing;
use super::events::Notices;
use super::{AbilityNotice, AbilityRegistry, EntityBody, GrantedAbilities, HeldTags, target_of};
use crate::EntityContext;
use crate::lender::{Borrower, Lender};
use crate::misuse::Lack;

/// The plugin's three parameters as one.
pub(super) trait Setup: 'static {
    type Context: EntityContext;
    type Stats: Component<Mutability = Mutable> + Stats;
    type Inventory: Component<Mutability = Mutable> + Inventory;
}

pub(super) type Granted<P> = GrantedAbilities<<P as Setup>::Context>;
pub(super) type WorldOf<'a, P> = <<P as Setup>::Context as EntityContext>::Item<'a>;
pub(super) type Caster<'a, P> = Borrower<'a, Granted<P>, Belongings<P>>;
pub(super) type Belongings<P> = (
    &'static mut HeldTags,
    Option<&'static mut <P as Setup>::Stats>,
    Option<&'static mut <P as Setup>::Inventory>,
);

/// A disabled entity is not updated, but its abilities start and end.
pub(super) type AllCasters<'w, 's, P> = Casters<'w, 's, P, <P as Setup>::Context, true>;
/// Effects need no world, so an entity that lacks a part of it can take them.
pub(super) type AllTargets<'w, 's, P> = Casters<'w, 's, P, (), true>;

#[derive(SystemParam)]
pub(super) struct Casters<'w, 's, P: Setup, C: EntityContext, const SEES_DISABLED: bool> {
    pub lender: Lender<'w, 's, Granted<P>, Belongings<P>, C, SEES_DISABLED>,
    pub common: Common<'w, 's, P>,
}

/// What all the entities share.
#[derive(SystemParam)]
pub(super) struct Common<'w, 's, P: Setup> {
    pub registry: Res<'w, AbilityRegistry<<P as Setup>::Context>>,
    pub notices: ResMut<'w, Notices>,
    before: Local<'s, Before>,
}

/// Copies of an entity's parts, which tell afterwards whether a call has changed them.
#[derive(Default)]
pub(super) struct Before {
    tags: Tags,
    stats: Amounts<f32>,
    effects: Option<ActiveEffects>,
}

impl<P: Setup, C: EntityContext, const SEES_DISABLED: bool> Casters<'_, '_, P, C, SEES_DISABLED> {
    /// `visit` tells whether it may have written to the world.
    pub fn visit(
        &mut self,
        entity: Entity,
        visit: impl FnOnce(&mut Common<P>, Caster<P>, &mut C::Item<'_>) -> bool,
    ) -> Result<(), Lack> {
        self.lender.lend_to(entity, |caster, world| visit(&mut self.common, caster, world))?;
        self.queue_what_follows();
        Ok(())
    }

    pub fn affect(
        &mut self,
        entity: Entity,
        affect: impl FnOnce(&mut Effects),
    ) -> Result<(), Lack> {
        self.visit(entity, |common, caster, _| {
            common.affect(caster, affect);
            false
        })
    }

    pub fn queue_what_follows(&mut self) {
        self.lender.queue_delivery::<Notices>(&mut self.common.notices.0, false);
    }
}

impl<P: Setup> Common<'_, '_, P> {
    /// Makes the first grants, and brings the tags in line with the abilities. One unknown ability does not
    /// hold up the others.
    pub fn take_in(&self, caster: &mut Caster<P>) -> Result<(), UnknownName> {
        let (granted, tags) = (&mut *caster.held, &mut caster.also.0);
        granted.fit = Fit::Known;
        let first_grants = mem::take(&mut granted.first_grants).into_iter();
        let grants =
            first_grants.map(|ability| granted.abilities.grant(ability, &self.registry, tags));
        let granting = grants.fold(Ok(()), Result::and);
        granted.abilities.__rejoin(&self.registry, tags);
        granting
    }

    /// Tells whether a body may have run.
    pub fn act<'w>(
        &mut self,
        caster: Caster<P>,
        world: &mut WorldOf<'w, P>,
        act: impl FnOnce(&mut Actor<EntityBody<P::Context>, WorldOf<'w, P>>),
    ) -> bool {
        self.track(caster, |registry, granted, tags, stats, inventory, report| {
            let actor = Actor::new(registry, &mut granted.abilities, tags, stats, inventory, world);
            act(&mut actor.observed_by(report));
        })
    }

    pub fn affect(&mut self, caster: Caster<P>, affect: impl FnOnce(&mut Effects)) {
        self.track(caster, |registry, granted, tags, stats, _, report| {
            affect(&mut granted.abilities.effects(registry, tags, stats).observed_by(report));
        });
    }

    fn track(
        &mut self,
        mut caster: Caster<P>,
        call: impl FnOnce(
            &AbilityRegistry<P::Context>,
            &mut Granted<P>,
            &mut Tags,
            &mut dyn Stats,
            &mut dyn Inventory,
            &mut dyn FnMut(Notice),
        ),
    ) -> bool {
        if caster.held.fit != Fit::Known
            && let Err(unknown) = self.take_in(&mut caster)
        {
            log::error!("{} could not be granted an ability: {unknown}", caster.entity);
        }
        let Borrower { entity, held: mut granted, also: (mut tags, stats, inventory), .. } = caster;
        let before = &mut *self.before;
        before.tags.clone_from(&tags);
        let effects = before.effects.get_or_insert_with(|| granted.active_effects().clone());
        effects.clone_from(granted.active_effects());
        let mut has_run = is_running(&granted);

        let mut stats = StatPurse::new(stats, &mut before.stats);
        let mut report = |notice| {
            has_run |= matches!(notice, Notice::Started(_));
            self.notices.0.push(AbilityNotice { entity, notice });
        };
        let (own, held) = (granted.bypass_change_detection(), tags.bypass_change_detection());
        call(&self.registry, own, held, &mut stats, &mut Purse(inventory), &mut report);
        while let Some((target, application)) = own.abilities.next_outgoing(target_of(entity)) {
            if let Some(landing) = Landing::on(target, application) {
                self.notices.0.commands.push(move |world: &mut World| world.trigger(landing));
            }
        }

        stats.mark_if_changed();
        if tags.0 != before.tags {
            tags.set_changed();
        }
        if has_run || granted.active_effects() != effects {
            granted.set_changed();
        }
        has_run
    }
}

pub(super) fn is_running<C: EntityContext>(granted: &GrantedAbilities<C>) -> bool {
    granted.iter().any(|ability| ability.run().is_some())
}

/// Whether it has a run or a lasting effect.
pub(super) fn is_busy<C: EntityContext>(granted: &GrantedAbilities<C>) -> bool {
    is_running(granted) || granted.active_effects().iter().len() > 0
}
