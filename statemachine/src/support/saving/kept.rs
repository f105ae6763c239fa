//! The kept events, and beside them how long each has waited, in a machine that has `defer … for`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::LoadError;
use super::values::{Each, serialize_list};
use crate::__private::buffer::Wait;
use crate::__private::{Buffer, Clock, Ring};
use crate::Time;

/// Where a machine keeps its events.
pub trait SaveKept {
    fn events(&self) -> impl Serialize;

    fn waits(&self) -> Option<impl Serialize>;
}

struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_list(serializer, &self.0)
    }
}

impl<Event: Serialize, const N: usize> SaveKept for Ring<Event, N> {
    fn events(&self) -> impl Serialize {
        List(|| self.iter())
    }

    fn waits(&self) -> Option<impl Serialize> {
        None::<()>
    }
}

impl<Event: Serialize, T: Time<Sum: Serialize>, const N: usize> SaveKept
    for Buffer<Event, Clock<T>, N>
{
    fn events(&self) -> impl Serialize {
        List(|| self.iter())
    }

    fn waits(&self) -> Option<impl Serialize> {
        Some(List(|| self.0.iter().map(|(_, wait)| wait)))
    }
}

/// A list of the time waited and then the limit, if there is one: not every format has `None` in a list.
impl<C: Serialize> Serialize for Wait<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_list(serializer, || [&self.waited].into_iter().chain(&self.limit))
    }
}

impl<'de, C: Deserialize<'de>> Deserialize<'de> for Wait<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const EXPECTED: &str = "the wait of a kept event is a list of one or two times";
        let mut times = Ring::<C, 2>::new();
        let read = Each::new(|time| times.push(time).map_or(Ok(()), |_| Err(EXPECTED)));
        serde::de::DeserializeSeed::deserialize(read, deserializer)?;
        let waited = times.pop().ok_or_else(|| serde::de::Error::custom(EXPECTED))?;
        Ok(Self { waited, limit: times.pop() })
    }
}

/// Events from a save without waits have only just been sent.
pub fn buffer<Event, T: Time, const N: usize>(
    mut events: Ring<Event, N>,
    mut waits: Ring<Wait<Clock<T>>, N>,
) -> Result<Buffer<Event, Clock<T>, N>, LoadError> {
    if !waits.is_empty() && waits.len() != events.len() {
        return Err(LoadError::Waits);
    }
    let mut buffer = Buffer::new();
    while let Some(event) = events.pop() {
        buffer.0.push((event, waits.pop().unwrap_or(Wait::NEW)));
    }
    Ok(buffer)
}
