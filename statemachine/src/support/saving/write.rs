//! Writes a machine.

use core::convert::Infallible;

use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use super::kept::SaveKept;
use super::values::{Named, serialize_list};
use super::{ORDER_KEY, SavedState, VERSION, WAITS_KEY};
use crate::__private::Stack;

/// What one state stores, as a nested list: `("clock", &clock, ("data", …, ()))`.
pub trait Parts {
    const LEN: usize;

    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error>;
}

impl Parts for () {
    const LEN: usize = 0;

    fn write<M: SerializeMap>(&self, _: &mut M) -> Result<(), M::Error> {
        Ok(())
    }
}

impl<Value: Serialize, Rest: Parts> Parts for (&str, Value, Rest) {
    const LEN: usize = 1 + Rest::LEN;

    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry(self.0, &self.1)?;
        self.2.write(map)
    }
}

struct PartMap<P>(P);

impl<P: Parts> Serialize for PartMap<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(P::LEN))?;
        self.0.write(&mut map)?;
        map.end()
    }
}

/// Takes active states in written order.
pub trait Sink<S> {
    type Error;

    fn write_state(&mut self, state: S, parts: impl Parts) -> Result<(), Self::Error>;
}

/// A cell of a machine, which gives a sink the states that have a variant in it or below it.
pub trait SaveCell<S> {
    fn save<K: Sink<S>>(&self, sink: &mut K) -> Result<(), K::Error>;
}

impl<S> Sink<S> for usize {
    type Error = Infallible;

    fn write_state(&mut self, _: S, _: impl Parts) -> Result<(), Infallible> {
        *self += 1;
        Ok(())
    }
}

struct Entries<M>(M);

impl<S: SavedState, M: SerializeMap> Sink<S> for Entries<M> {
    type Error = M::Error;

    fn write_state(&mut self, state: S, parts: impl Parts) -> Result<(), M::Error> {
        self.0.serialize_entry(&Named(state), &PartMap(parts))
    }
}

/// Adds the states that have no variant, so that a save does not show the layout.
struct WithAncestors<'a, S, K> {
    sink: &'a mut K,
    latest: Option<S>,
}

impl<S: SavedState, K: Sink<S>> Sink<S> for WithAncestors<'_, S, K> {
    type Error = K::Error;

    fn write_state(&mut self, state: S, parts: impl Parts) -> Result<(), K::Error> {
        let ancestors = || core::iter::successors(state.parent(), |state| state.parent());
        while let Some(outermost) =
            ancestors().take_while(|&outer| Some(outer) > self.latest).last()
        {
            self.sink.write_state(outermost, ())?;
            self.latest = Some(outermost);
        }
        self.latest = Some(state);
        self.sink.write_state(state, parts)
    }
}

/// The active states below `owner`.
struct States<'a, S, C> {
    owner: Option<S>,
    cell: &'a C,
}

impl<S: SavedState, C: SaveCell<S>> States<'_, S, C> {
    fn write<K: Sink<S>>(&self, sink: &mut K) -> Result<(), K::Error> {
        self.cell.save(&mut WithAncestors { sink, latest: self.owner })
    }

    fn count(&self) -> usize {
        let mut count = 0_usize;
        let Ok(()) = self.write(&mut count);
        count
    }
}

impl<S: SavedState, C: SaveCell<S>> Serialize for States<'_, S, C> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        let mut entries = Entries(serializer.serialize_map(Some(self.count()))?);
        self.write(&mut entries)?;
        entries.0.end()
    }
}

/// Their names alone, in a list.
struct Order<Of>(Of);

impl<S: SavedState, L: SerializeSeq> Sink<S> for Order<L> {
    type Error = L::Error;

    fn write_state(&mut self, state: S, _: impl Parts) -> Result<(), L::Error> {
        self.0.serialize_element(&Named(state))
    }
}

impl<S: SavedState, C: SaveCell<S>> Serialize for Order<States<'_, S, C>> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        let mut names = Order(serializer.serialize_seq(Some(self.0.count()))?);
        self.0.write(&mut names)?;
        names.0.end()
    }
}

/// The stack of a state, or of the machine.
pub struct Frames<'a, S, C, const N: usize>(pub Option<S>, pub &'a Stack<C, N>);

impl<S: SavedState, C: SaveCell<S>, const N: usize> Serialize for Frames<'_, S, C, N> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        serialize_list(serializer, || self.1.frames().map(|cell| States { owner: self.0, cell }))
    }
}

/// A state whose history is used, and its record, which is all `None` before it first exits.
type Record<'a, S> = (S, &'a [Option<S>]);

struct Histories<'a, S> {
    records: &'a [Record<'a, S>],
    is_deep: bool,
}

impl<S: SavedState> Histories<'_, S> {
    fn recorded(&self) -> impl Iterator<Item = &Record<'_, S>> {
        self.records.iter().filter(|(_, states)| states.iter().any(Option::is_some))
    }
}

struct Recorded<'a, S>(&'a Record<'a, S>, bool);

impl<S: SavedState> Serialize for Histories<'_, S> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        let mut map = serializer.serialize_map(Some(self.recorded().count()))?;
        self.recorded().try_for_each(|record| {
            map.serialize_entry(&Named(record.0), &Recorded(record, self.is_deep))
        })?;
        map.end()
    }
}

impl<S: SavedState> Serialize for Recorded<'_, S> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        let Self(&(owner, states), is_deep) = *self;
        // A parallel stands in the record for itself, and for the regions below it.
        let is_named = |state: &&S| **state != owner && !(is_deep && S::PARALLELS.contains(state));
        serialize_list(serializer, || {
            states.iter().flatten().filter(is_named).map(|&state| Named(state))
        })
    }
}

pub fn save<Z: Serializer, S: SavedState>(
    serializer: Z,
    time: &'static str,
    own: impl Parts,
    active: &impl SaveCell<S>,
    [shallow, deep]: [&[Record<'_, S>]; 2],
    kept: &impl SaveKept,
) -> Result<Z::Ok, Z::Error> {
    let waits = kept.waits();
    let mut map = serializer.serialize_map(Some(8 + usize::from(waits.is_some())))?;
    map.serialize_entry("version", &VERSION)?;
    map.serialize_entry("time", time)?;
    map.serialize_entry(ORDER_KEY, &Order(States { owner: None, cell: active }))?;
    map.serialize_entry("machine", &PartMap(own))?;
    map.serialize_entry("states", &States { owner: None, cell: active })?;
    map.serialize_entry("history", &Histories { records: shallow, is_deep: false })?;
    map.serialize_entry("deep history", &Histories { records: deep, is_deep: true })?;
    map.serialize_entry("kept", &kept.events())?;
    if let Some(waits) = &waits {
        map.serialize_entry(WAITS_KEY, waits)?;
    }
    map.end()
}

pub fn refuse_interrupted<Z: Serializer>(machine: &str) -> Result<Z::Ok, Z::Error> {
    Err(serde::ser::Error::custom(format_args!(
        "machine `{machine}` cannot be saved: {}",
        crate::FaultKind::Interrupted
    )))
}
