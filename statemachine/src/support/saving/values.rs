//! How the runtime's own types, and the names of states, are written and read.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, DeserializeSeed, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::SavedState;
use crate::__private::{Clock, LastDelay, Mounted, Timer, index_of};
use crate::{History, Time};

/// Reads a string without keeping it. `parse` refuses one with `None`.
pub(super) struct Text<F> {
    expected: &'static str,
    parse: F,
}

impl<T, F: FnOnce(&str) -> Option<T>> Text<F> {
    pub(super) fn new(expected: &'static str, parse: F) -> Self {
        Self { expected, parse }
    }
}

impl<'de, T, F: FnOnce(&str) -> Option<T>> DeserializeSeed<'de> for Text<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Option<T>> Visitor<'_> for Text<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        (self.parse)(text)
            .ok_or_else(|| E::custom(format_args!("`{text}` is not {}", self.expected)))
    }
}

/// Reads a list, and hands each item to `take`, which may refuse it with a message.
pub(super) struct Each<T, F>(F, PhantomData<T>);

impl<T, M, F: FnMut(T) -> Result<(), M>> Each<T, F> {
    pub(super) fn new(take: F) -> Self {
        Self(take, PhantomData)
    }
}

impl<'de, T: Deserialize<'de>, M: fmt::Display, F: FnMut(T) -> Result<(), M>> DeserializeSeed<'de>
    for Each<T, F>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: Deserialize<'de>, M: fmt::Display, F: FnMut(T) -> Result<(), M>> Visitor<'de>
    for Each<T, F>
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(item) = list.next_element()? {
            (self.0)(item).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

/// Writes what `items` yields as a list. It runs twice, since some formats want the length first.
pub(super) fn serialize_list<S: Serializer, I: Iterator<Item: Serialize>>(
    serializer: S,
    items: impl Fn() -> I,
) -> Result<S::Ok, S::Error> {
    let mut list = serializer.serialize_seq(Some(items().count()))?;
    items().try_for_each(|item| list.serialize_element(&item))?;
    list.end()
}

/// A state by its name.
#[derive(Clone, Copy)]
pub(super) struct Named<S>(pub S);

impl<S: SavedState> Serialize for Named<S> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        serializer.serialize_str(S::NAMES[index_of(self.0)])
    }
}

impl<'de, S: SavedState> Deserialize<'de> for Named<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let find = |text: &str| {
            let mut names = S::NAMES
                .iter()
                .copied()
                .zip(S::ALL.iter().copied())
                .chain(S::ALIASES.iter().copied());
            Some(names.find(|(name, _)| *name == text).map(|(_, state)| Self(state)).ok_or_else(|| {
                de::Error::custom(format_args!(
                    "machine `{}` has no state `{text}`; if it was renamed, give it `#[serde(alias = \"{text}\")]`",
                    S::MACHINE
                ))
            }))
        };
        Text::new("the name of a state", find).deserialize(deserializer)?
    }
}

pub fn serialize_state<S: SavedState, Z: Serializer>(
    state: S,
    serializer: Z,
) -> Result<Z::Ok, Z::Error> {
    Named(state).serialize(serializer)
}

pub fn deserialize_state<'de, S: SavedState, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<S, D::Error> {
    Named::deserialize(deserializer).map(|Named(state)| state)
}

impl<T: Time<Sum: Serialize>> Serialize for Clock<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: Time<Sum: Deserialize<'de>>> Deserialize<'de> for Clock<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let clock = Self(Deserialize::deserialize(deserializer)?);
        if clock.time().is_step() {
            Ok(clock)
        } else {
            Err(de::Error::custom(format_args!("the time {clock:?} is negative or not finite")))
        }
    }
}

impl<T: Time<Sum: Serialize>> Serialize for LastDelay<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: Time<Sum: Deserialize<'de>>> Deserialize<'de> for LastDelay<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Clock::deserialize(deserializer).map(Self)
    }
}

const TIMERS: [(&str, Timer); 3] =
    [("waiting", Timer::Waiting), ("held back", Timer::HeldBack), ("fired", Timer::Fired)];

impl Serialize for Timer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(TIMERS[*self as usize].0)
    }
}

impl<'de> Deserialize<'de> for Timer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let find =
            |text: &str| TIMERS.iter().find(|(name, _)| *name == text).map(|(_, timer)| *timer);
        Text::new("`waiting`, `held back` or `fired`", find).deserialize(deserializer)
    }
}

impl<M: Serialize> Serialize for Mounted<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.get().serialize(serializer)
    }
}

/// A list of pairs of a state and a time, oldest first.
impl<S: Copy + Serialize, T: Time<Sum: Serialize>, const N: usize> Serialize for History<S, T, N> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        let entries = || (1..=self.len()).rev().filter_map(|steps| self.entry(steps));
        serialize_list(serializer, || {
            entries().map(|(state, spent)| (state, Clock::<T>(spent.add_to(T::NOTHING))))
        })
    }
}

impl<'de, S: Copy + Deserialize<'de>, T: Time<Sum: Deserialize<'de>>, const N: usize>
    Deserialize<'de> for History<S, T, N>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut history = Self::new();
        let record = |(state, spent): (S, Clock<T>)| {
            let has_room = history.len() < N;
            history.record(state, spent.time());
            has_room
                .then_some(())
                .ok_or(super::LoadError::RingFull { owner: "History", capacity: N })
        };
        Each::new(record).deserialize(deserializer)?;
        Ok(history)
    }
}
