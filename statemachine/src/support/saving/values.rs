//! How the runtime's own types, and the names of states, are written and read.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::SavedState;
use super::findings::{Cause, Name, Refusal};
use crate::__private::{Clock, LastDelay, Mounted, Timer, index_of};
use crate::{History, Time};

/// Reads a string without keeping it. `parse` refuses one with `None`.
pub(crate) struct Text<F> {
    expected: &'static str,
    parse: F,
}

impl<T, F: FnOnce(&str) -> Option<T>> Text<F> {
    pub(crate) fn new(expected: &'static str, parse: F) -> Self {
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

/// Lets a map be read by a type that is generic over how the format presents it.
pub(crate) trait ReadMap<'de> {
    type Value;
    const EXPECTED: &'static str;

    fn read<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error>;
}

pub(crate) struct Map<R>(pub R);

impl<'de, R: ReadMap<'de>> DeserializeSeed<'de> for Map<R> {
    type Value = R::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<R::Value, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, R: ReadMap<'de>> Visitor<'de> for Map<R> {
    type Value = R::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(R::EXPECTED)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<R::Value, A::Error> {
        self.0.read(map)
    }
}

/// The same for a list.
pub(super) trait ReadList<'de> {
    const EXPECTED: &'static str;

    fn read<A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error>;
}

pub(super) struct List<R>(pub R);

impl<'de, R: ReadList<'de>> DeserializeSeed<'de> for List<R> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, R: ReadList<'de>> Visitor<'de> for List<R> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(R::EXPECTED)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error> {
        self.0.read(list)
    }
}

/// Reads a list, and hands each item to `take`, which may refuse it with a message.
pub(super) struct Each<T, F>(F, PhantomData<T>);

pub(super) fn each<T, M, F: FnMut(T) -> Result<(), M>>(take: F) -> List<Each<T, F>> {
    List(Each(take, PhantomData))
}

impl<'de, T: Deserialize<'de>, M: fmt::Display, F: FnMut(T) -> Result<(), M>> ReadList<'de>
    for Each<T, F>
{
    const EXPECTED: &'static str = "a list";

    fn read<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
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

/// A state, or a name that the machine does not have.
pub(super) struct Lookup<S>(pub Result<S, Name>);

impl<'de, S: SavedState> Deserialize<'de> for Lookup<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let find = |text: &str| {
            let mut names = S::NAMES
                .iter()
                .copied()
                .zip(S::ALL.iter().copied())
                .chain(S::ALIASES.iter().copied());
            Some(Self(
                names
                    .find(|(name, _)| *name == text)
                    .map(|(_, state)| state)
                    .ok_or_else(|| Name::new(text)),
            ))
        };
        Text::new("the name of a state", find).deserialize(deserializer)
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
    let Lookup(state) = Lookup::deserialize(deserializer)?;
    state.map_err(|name| {
        de::Error::custom(Refusal { machine: S::MACHINE, cause: Cause::Gone(name) })
    })
}

impl<T: Time<Sum: Serialize>> Serialize for Clock<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::finite(self.0).serialize(serializer)
    }
}

impl<'de, T: Time<Sum: Deserialize<'de>>> Deserialize<'de> for Clock<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let clock = Self(Deserialize::deserialize(deserializer)?);
        if clock.0 >= T::NOTHING && T::finite(clock.0) == clock.0 {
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
            has_room.then_some(()).ok_or(Cause::RingFull { owner: "History", capacity: N })
        };
        each(record).deserialize(deserializer)?;
        Ok(history)
    }
}
