//! Puts an actor together from the components of an entity, and marks those that it has changed.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use statemachine::abilities::{
    ActiveEffects, Actor, Amounts, Effects, Inventory, Notice, Stats, Tags,
};

use super::amounts::{Purse, StatPurse};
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
pub(super) type Components<'a, P> = Borrower<'a, Granted<P>, Belongings<P>>;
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
    pub stage: Stage<'w, 's, P>,
}

/// What all the entities share.
#[derive(SystemParam)]
pub(super) struct Stage<'w, 's, P: Setup> {
    pub registry: Res<'w, AbilityRegistry<<P as Setup>::Context>>,
    pub notices: ResMut<'w, Notices>,
    before: Local<'s, Before>,
    outgoing: Local<'s, Vec<Landing>>,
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
        visit: impl FnOnce(&mut Stage<P>, Components<P>, &mut C::Item<'_>) -> bool,
    ) -> Result<(), Lack> {
        self.lender
            .lend_to(entity, |components, world| visit(&mut self.stage, components, world))?;
        self.queue_what_follows();
        Ok(())
    }

    pub fn affect(
        &mut self,
        entity: Entity,
        affect: impl FnOnce(&mut Effects),
    ) -> Result<(), Lack> {
        self.visit(entity, |stage, components, _| {
            stage.affect(components, affect);
            false
        })
    }

    pub fn queue_what_follows(&mut self) {
        self.stage.notices.0.queue_delivery::<Notices>(&mut self.lender.commands);
        self.stage.outgoing.drain(..).for_each(|landing| self.lender.commands.trigger(landing));
        self.lender.queue_commands_of_hooks();
    }
}

impl<P: Setup> Stage<'_, '_, P> {
    /// Tells whether a body may have run.
    pub fn act<'w>(
        &mut self,
        components: Components<P>,
        world: &mut WorldOf<'w, P>,
        act: impl FnOnce(&mut Actor<EntityBody<P::Context>, WorldOf<'w, P>>),
    ) -> bool {
        self.track(components, |registry, granted, tags, stats, inventory, report| {
            let actor = Actor::new(registry, &mut granted.abilities, tags, stats, inventory, world);
            act(&mut actor.observed_by(report));
        })
    }

    pub fn affect(&mut self, components: Components<P>, affect: impl FnOnce(&mut Effects)) {
        self.track(components, |registry, granted, tags, stats, _, report| {
            affect(&mut granted.abilities.effects(registry, tags, stats).observed_by(report));
        });
    }

    fn track(
        &mut self,
        Borrower { entity, held: mut granted, also: (mut tags, stats, inventory), .. }: Components<
            P,
        >,
        call: impl FnOnce(
            &AbilityRegistry<P::Context>,
            &mut Granted<P>,
            &mut Tags,
            &mut dyn Stats,
            &mut dyn Inventory,
            &mut dyn FnMut(Notice),
        ),
    ) -> bool {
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
            self.outgoing.extend(Landing::on(target, application));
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
