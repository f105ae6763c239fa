//! The kept events, and beside them how long each has waited, in a machine that has `defer … for`.

use serde::de::MapAccess;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::SavedState;
use super::findings::{Cause, Reading, Remedy};
use super::values::{each, serialize_list};
use crate::__private::buffer::Wait;
use crate::__private::{Buffer, Clock, Ring};
use crate::Time;

/// Where a machine keeps its events.
pub trait SaveKept {
    fn events(&self) -> impl Serialize;

    fn waits(&self) -> Option<impl Serialize>;
}

struct Items<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Items<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_list(serializer, &self.0)
    }
}

impl<Event: Serialize, const N: usize> SaveKept for Ring<Event, N> {
    fn events(&self) -> impl Serialize {
        Items(|| self.iter())
    }

    fn waits(&self) -> Option<impl Serialize> {
        None::<()>
    }
}

impl<Event: Serialize, T: Time<Sum: Serialize>, const N: usize> SaveKept
    for Buffer<Event, Clock<T>, N>
{
    fn events(&self) -> impl Serialize {
        Items(|| self.iter())
    }

    fn waits(&self) -> Option<impl Serialize> {
        Some(Items(|| self.0.iter().map(|(_, wait)| wait)))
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
        let read = each(|time| times.push(time).map_or(Ok(()), |_| Err(EXPECTED)));
        serde::de::DeserializeSeed::deserialize(read, deserializer)?;
        let waited = times.pop().ok_or_else(|| serde::de::Error::custom(EXPECTED))?;
        Ok(Self { waited, limit: times.pop() })
    }
}

/// The kept events in a draft. `WAITS` is `N` in a machine that has a buffer, and otherwise zero.
pub struct Kept<Event, T: Time, const N: usize, const WAITS: usize> {
    events: Ring<Event, N>,
    waits: Ring<Wait<Clock<T>>, WAITS>,
    /// How many of each the save has.
    counts: (usize, usize),
}

impl<Event, T: Time, const N: usize, const WAITS: usize> Kept<Event, T, N, WAITS> {
    pub fn new() -> Self {
        Self { events: Ring::new(), waits: Ring::new(), counts: (0, 0) }
    }

    pub fn ring(&mut self) -> Ring<Event, N> {
        core::mem::take(&mut self.events)
    }

    /// Events from a save without waits have only just been sent.
    pub fn buffer(&mut self) -> Buffer<Event, Clock<T>, N> {
        let mut buffer = Buffer::new();
        while let Some(event) = self.events.pop() {
            buffer.0.push((event, self.waits.pop().unwrap_or(Wait::NEW)));
        }
        buffer
    }
}

pub trait ReadKept<'de> {
    fn read_events<S: SavedState, A: MapAccess<'de>>(
        &mut self,
        map: &mut A,
        reading: &mut Reading,
    ) -> Result<(), A::Error>;

    fn read_waits<A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error>;

    fn has_odd_waits(&self) -> bool;
}

impl<
    'de,
    Event: Deserialize<'de>,
    T: Time<Sum: Deserialize<'de>>,
    const N: usize,
    const WAITS: usize,
> ReadKept<'de> for Kept<Event, T, N, WAITS>
{
    fn read_events<S: SavedState, A: MapAccess<'de>>(
        &mut self,
        map: &mut A,
        reading: &mut Reading,
    ) -> Result<(), A::Error> {
        map.next_value_seed(each(|event| {
            self.counts.0 += 1;
            let is_full = self.events.push_out(event);
            if is_full {
                reading.outdated::<S, A::Error>(Cause::QueueFull(N), Remedy::KeepNewest)
            } else {
                Ok(())
            }
        }))
    }

    fn read_waits<A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error> {
        map.next_value_seed(each(|wait| {
            self.counts.1 += 1;
            self.waits.push_out(wait);
            Ok::<(), Cause>(())
        }))
    }

    fn has_odd_waits(&self) -> bool {
        self.counts.1 != 0 && self.counts.1 != self.counts.0
    }
}
