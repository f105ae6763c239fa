//! Each component of abilities to its names, and back.

use std::collections::BTreeMap;
use std::fmt::Display;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_reflect::serde::SerializeWithRegistry;
use bevy_reflect::{FromReflect, GetTypeRegistration, Reflect, TypePath, TypeRegistry, Typed};
use serde::{Deserialize, Deserializer, Serializer};
use statemachine::abilities::{__SavedGrants, __SavedTags, Ability, Names, Tag};

use super::by_name::ByName;
use crate::{AbilityRegistry, EntityContext, GrantedAbilities, HeldTags, ItemCounts, StatAmounts};

pub(super) trait Part:
    Component<Mutability = Mutable>
    + Reflect
    + FromReflect
    + Typed
    + TypePath
    + GetTypeRegistration
    + SerializeWithRegistry
{
    /// Every tag that [`by_name`](Self::by_name) needs the name of, or one that was registered after it.
    fn tags(&self) -> impl Iterator<Item = Tag>;

    fn by_name(&self, names: &Names) -> ByName;

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ByName, D::Error>;
}

pub(super) type Report<'a> = &'a mut dyn FnMut(&dyn Display);

pub(super) trait Resolve<C: EntityContext>: Part {
    /// Registers the tags, stats and items that are new, since those need no definition.
    fn resolve(
        saved: &ByName,
        registry: &mut Mut<AbilityRegistry<C>>,
        report: Report,
    ) -> Option<Self>;
}

fn tag_of<C: EntityContext>(
    path: &str,
    registry: &mut Mut<AbilityRegistry<C>>,
    report: Report,
) -> Option<Tag> {
    registry.names().find(path).or_else(|| registry.tag(path).map_err(|why| report(&why)).ok())
}

/// An app has one plugin, so its context is no part of the name in a scene.
impl<C: EntityContext> TypePath for GrantedAbilities<C> {
    fn type_path() -> &'static str {
        "statemachine_bevy::GrantedAbilities"
    }

    fn short_type_path() -> &'static str {
        "GrantedAbilities"
    }
}

impl<C: EntityContext> Part for GrantedAbilities<C> {
    fn tags(&self) -> impl Iterator<Item = Tag> {
        let effects = self.active_effects().iter().map(|stack| stack.effect);
        self.iter().map(Ability::tag).chain(effects).chain(self.first_grants.iter().copied())
    }

    fn by_name(&self, names: &Names) -> ByName {
        ByName::Grants(__SavedGrants::new(&self.abilities, &self.first_grants, names))
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ByName, D::Error> {
        Deserialize::deserialize(deserializer).map(ByName::Grants)
    }
}

impl<C: EntityContext> Resolve<C> for GrantedAbilities<C> {
    fn resolve(
        saved: &ByName,
        registry: &mut Mut<AbilityRegistry<C>>,
        report: Report,
    ) -> Option<Self> {
        let ByName::Grants(saved) = saved else { return None };
        Some(Self::of(saved.restore(registry, |why| report(&why)), Vec::new()))
    }
}

impl Part for HeldTags {
    fn tags(&self) -> impl Iterator<Item = Tag> {
        self.iter().map(|(tag, _)| tag)
    }

    fn by_name(&self, names: &Names) -> ByName {
        ByName::Tags(__SavedTags::new(self, names))
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ByName, D::Error> {
        Deserialize::deserialize(deserializer).map(ByName::Tags)
    }
}

impl<C: EntityContext> Resolve<C> for HeldTags {
    fn resolve(
        saved: &ByName,
        registry: &mut Mut<AbilityRegistry<C>>,
        report: Report,
    ) -> Option<Self> {
        let ByName::Tags(saved) = saved else { return None };
        saved.paths().for_each(|path| _ = tag_of(path, registry, report));
        Some(Self(saved.restore(registry.names())))
    }
}

macro_rules! amounts {
    ($($component:ident: $list:ident as $variant:ident),*) => {$(
        impl Part for $component {
            fn tags(&self) -> impl Iterator<Item = Tag> {
                self.$list().map(|(kind, _)| kind)
            }

            fn by_name(&self, names: &Names) -> ByName {
                ByName::$variant(self.$list().map(|(kind, amount)| (names.path(kind).into(), amount)).collect())
            }

            fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ByName, D::Error> {
                BTreeMap::deserialize(deserializer).map(ByName::$variant)
            }
        }

        impl<C: EntityContext> Resolve<C> for $component {
            fn resolve(saved: &ByName, registry: &mut Mut<AbilityRegistry<C>>, report: Report) -> Option<Self> {
                let ByName::$variant(saved) = saved else { return None };
                Some(Self::new(saved.iter().filter_map(|(path, &amount)| Some((tag_of(path, registry, report)?, amount)))))
            }
        }
    )*};
}

amounts!(StatAmounts: bases as Stats, ItemCounts: iter as Items);

macro_rules! serialize_by_name {
    ($($component:ident $(<$context:ident>)?),*) => {$(
        impl$(<$context: EntityContext>)? SerializeWithRegistry for $component$(<$context>)? {
            fn serialize<S: Serializer>(&self, serializer: S, types: &TypeRegistry) -> Result<S::Ok, S::Error> {
                super::serialize(self, serializer, types)
            }
        }
    )*};
}

serialize_by_name!(GrantedAbilities<C>, HeldTags, StatAmounts, ItemCounts);
