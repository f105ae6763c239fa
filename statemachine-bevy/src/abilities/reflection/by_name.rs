//! A component of abilities as it stands in a scene that has been read and not yet spawned.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use bevy_reflect::serde::DeserializeWithRegistry;
use bevy_reflect::{
    ApplyError, PartialReflect, Reflect, ReflectMut, ReflectOwned, ReflectRef, ReflectSerialize,
    TypeInfo, TypePath, TypeRegistry,
};
use serde::{Deserializer, Serialize};
use statemachine::abilities::{__SavedGrants, __SavedTags};

use super::parts::Part;

#[derive(Clone, Reflect, Serialize)]
#[reflect(opaque, Clone, Serialize)]
#[serde(untagged)]
pub(super) enum ByName {
    Grants(__SavedGrants),
    Tags(__SavedTags),
    Stats(BTreeMap<String, f32>),
    Items(BTreeMap<String, u32>),
}

/// A [`ByName`] that says it is a `T`, so that Bevy hands it to the functions that insert a `T`.
#[derive(TypePath)]
pub(super) struct Unresolved<T>(ByName, PhantomData<fn() -> T>);

impl<'de, T: Part> DeserializeWithRegistry<'de> for Unresolved<T> {
    fn deserialize<D: Deserializer<'de>>(
        deserializer: D,
        _: &TypeRegistry,
    ) -> Result<Self, D::Error> {
        Ok(Self(T::read(deserializer)?, PhantomData))
    }
}

impl<T: Part> PartialReflect for Unresolved<T> {
    fn get_represented_type_info(&self) -> Option<&'static TypeInfo> {
        Some(T::type_info())
    }

    fn into_partial_reflect(self: Box<Self>) -> Box<dyn PartialReflect> {
        self
    }

    fn as_partial_reflect(&self) -> &dyn PartialReflect {
        self
    }

    fn as_partial_reflect_mut(&mut self) -> &mut dyn PartialReflect {
        self
    }

    fn try_into_reflect(self: Box<Self>) -> Result<Box<dyn Reflect>, Box<dyn PartialReflect>> {
        Err(self)
    }

    fn try_as_reflect(&self) -> Option<&dyn Reflect> {
        Some(&self.0)
    }

    fn try_as_reflect_mut(&mut self) -> Option<&mut dyn Reflect> {
        Some(&mut self.0)
    }

    fn try_apply(&mut self, value: &dyn PartialReflect) -> Result<(), ApplyError> {
        self.0.try_apply(value)
    }

    fn reflect_ref(&self) -> ReflectRef<'_> {
        ReflectRef::Opaque(self)
    }

    fn reflect_mut(&mut self) -> ReflectMut<'_> {
        ReflectMut::Opaque(self)
    }

    fn reflect_owned(self: Box<Self>) -> ReflectOwned {
        ReflectOwned::Opaque(self)
    }

    fn is_dynamic(&self) -> bool {
        true
    }
}
