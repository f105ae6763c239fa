//! What an entity can do, and the tags that it holds.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
#[cfg(feature = "reflect")]
use bevy_reflect::{Reflect, std_traits::ReflectDefault};
use statemachine::abilities::{Abilities, Tag, Tags};

use super::events::Notices;
use super::plugin::Installed;
use super::{EntityBody, entity_of, target_of};
use crate::EntityContext;
use crate::misuse::{name_of, require_plugin};

/// An entity's [`Abilities`] and their runs. It brings [`HeldTags`] with it.
///
/// Read it to see what is running or could start, and change it with events such as
/// [`TryAbility`](super::TryAbility). Every run and effect ends when this component or the tags are
/// removed or replaced, or the entity is despawned.
///
/// A clone, and a copy in a scene, has the grants and the effects. It has no runs, because a body cannot be copied.
#[derive(Component)]
#[require(HeldTags)]
#[component(on_add = require_its_plugin::<C>, map_entities = map_sources::<C, _>)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(opaque, Clone, Debug, Default, type_path = false)
)]
pub struct GrantedAbilities<C: EntityContext = ()> {
    pub(super) abilities: Abilities<EntityBody<C>>,
    pub(super) first_grants: Vec<Tag>,
    pub(super) fit: Fit,
}

/// Whether the tags and stats of the entity are known to go with its abilities. A copy of them may have what the
/// original's runs and effects held.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fit {
    Known,
    /// It is taken in as it is inserted, or else by the next call.
    New,
    /// A scene writes one component after another, and a half-loaded character could reach bounds that the
    /// saved one had not. So only the next call takes it in.
    Loaded,
}

impl<C: EntityContext> GrantedAbilities<C> {
    /// These abilities, which are granted as the component is inserted.
    pub fn new(abilities: impl IntoIterator<Item = Tag>) -> Self {
        Self::of(Abilities::new(), abilities.into_iter().collect())
    }

    pub(super) fn of(abilities: Abilities<EntityBody<C>>, first_grants: Vec<Tag>) -> Self {
        Self { abilities, first_grants, fit: Fit::New }
    }
}

impl<C: EntityContext> Clone for GrantedAbilities<C> {
    fn clone(&self) -> Self {
        Self::of(self.abilities.__without_runs(), self.first_grants.clone())
    }
}

impl<C: EntityContext> Default for GrantedAbilities<C> {
    fn default() -> Self {
        Self::new([])
    }
}

impl<C: EntityContext> Deref for GrantedAbilities<C> {
    type Target = Abilities<EntityBody<C>>;

    fn deref(&self) -> &Self::Target {
        &self.abilities
    }
}

impl<C: EntityContext> fmt::Debug for GrantedAbilities<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.abilities.fmt(f)
    }
}

/// An entity's [`Tags`]. The plugin runs their timers, whether or not the entity has abilities.
#[derive(Component, Clone, Debug, Default)]
#[component(on_add = require_any_plugin)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(opaque, Clone, Debug, Default),
    type_path = "statemachine_bevy"
)]
pub struct HeldTags(pub Tags);

impl Deref for HeldTags {
    type Target = Tags;

    fn deref(&self) -> &Tags {
        &self.0
    }
}

impl DerefMut for HeldTags {
    fn deref_mut(&mut self) -> &mut Tags {
        &mut self.0
    }
}

fn map_sources<C: EntityContext, M: EntityMapper>(
    granted: &mut GrantedAbilities<C>,
    mapper: &mut M,
) {
    granted.abilities.__map_targets(|source| {
        entity_of(source).map_or(source, |entity| target_of(mapper.get_mapped(entity)))
    });
}

fn require_its_plugin<C: EntityContext>(world: DeferredWorld, _: HookContext) {
    let plugin = || format!("AbilitiesPlugin<{}>", name_of::<C>());
    let has_other = world.contains_resource::<Notices>();
    let advice = if has_other {
        "; name the context of the app's plugin in `GrantedAbilities<C>`"
    } else {
        ""
    };
    require_plugin::<GrantedAbilities<C>, Installed<C>>(world, plugin, advice);
}

fn require_any_plugin(world: DeferredWorld, _: HookContext) {
    require_plugin::<HeldTags, Notices>(world, || "AbilitiesPlugin".into(), "");
}
