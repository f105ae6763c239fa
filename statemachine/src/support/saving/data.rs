//! The `data` of a state in a draft.
//!
//! serde's derive reads a twin of its struct, in which each field that must be there may be missing.

use core::fmt;

use serde::de::value::{self, MapDeserializer};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::findings::{Cause, Reading};
use super::parts::Slot;
use super::{ByName, SavedState, name};
use crate::__private::given;

pub struct Field<T>(pub Option<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Field<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::of)
    }
}

impl<T> Field<T> {
    pub fn of(value: T) -> Self {
        Self(Some(value))
    }

    pub fn missing() -> Self {
        Self(None)
    }

    /// The same, but an `Option` is `None`, as in any derived type.
    pub fn absent<'de>() -> Self
    where
        T: Deserialize<'de>,
    {
        Self(T::deserialize(Absent).ok())
    }
}

struct Absent;

impl<'de> Deserializer<'de> for Absent {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom(""))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_none()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

/// The twin.
pub trait Partial {
    type Whole;

    /// The first field that is missing; with `is_hopeless`, the first that has no `= value` either.
    fn gap(&self, is_hopeless: bool) -> Option<&'static str>;

    /// It has no gap.
    fn whole(self) -> Self::Whole;
}

pub struct MissingField(&'static str);

impl fmt::Display for MissingField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "missing field `{}`", self.0)
    }
}

pub fn whole<P: Partial>(partial: P) -> Result<P::Whole, MissingField> {
    match partial.gap(false) {
        Some(field) => Err(MissingField(field)),
        None => Ok(partial.whole()),
    }
}

pub struct Data<P>(Option<P>);

impl<P> Default for Data<P> {
    fn default() -> Self {
        Self(None)
    }
}

impl<P: Partial> Data<P> {
    pub fn partial(&mut self) -> &mut P {
        given(self.0.as_mut())
    }

    pub fn take(&mut self) -> P::Whole {
        given(self.0.take()).whole()
    }
}

impl<'de, S: SavedState, T, P: Partial + Deserialize<'de>> Slot<'de, S, T> for Data<P> {
    fn read<A: MapAccess<'de>>(
        &mut self,
        _: Option<S>,
        map: &mut A,
        _: &mut Reading,
    ) -> Result<(), A::Error> {
        map.next_value().map(|ByName(data)| self.0 = Some(data))
    }

    /// A state that has gained its first fields has none of them in the save.
    fn finish(&mut self, state: Option<S>, reading: &mut Reading) {
        let is_new = self.0.is_none();
        if is_new {
            self.0 = P::deserialize(MapDeserializer::<_, value::Error>::new(core::iter::empty::<(
                (),
                (),
            )>()))
            .ok();
        }
        let Some(data) = &self.0 else { return reading.gap::<S>(Cause::NoData(name(state)), true) };
        match data.gap(!reading.is_strict()) {
            Some(_) if is_new && reading.is_strict() => {
                reading.gap::<S>(Cause::NoData(name(state)), true);
            }
            Some(field) => reading.gap::<S>(Cause::NoField { state: name(state), field }, true),
            None => {}
        }
    }
}
