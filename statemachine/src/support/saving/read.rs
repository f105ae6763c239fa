//! Reads the outermost map of a machine's save.

use core::marker::PhantomData;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess};
use serde::{Deserialize, Deserializer};

use super::configuration::{activate, check, check_children, complete};
use super::drafts::Cell;
use super::findings::{Cause, Name, Reading, Remedy};
use super::kept::ReadKept;
use super::parts::Parts;
use super::states::{Order, Scope, StatesIn};
use super::values::{Lookup, Map, ReadMap, Text, each};
use super::{ORDER_KEY, SavedState, VERSION, WAITS_KEY};
use crate::Time;

/// The places in the draft of a machine.
pub struct Root<'a, Own, Active, Kept, Record> {
    pub time: &'static str,
    pub denies_unknown_keys: bool,
    pub own: &'a mut Own,
    pub active: &'a mut Active,
    pub kept: &'a mut Kept,
    /// Notes what the history of a state holds, if it is used: its deep one or not, and the active states.
    pub record: Record,
}

pub fn read_machine<'de, S: SavedState, T: Time<Sum: Deserialize<'de>>, D: Deserializer<'de>>(
    root: Root<
        '_,
        impl Parts<'de, S, T>,
        impl Cell<'de, S, T>,
        impl ReadKept<'de>,
        impl FnMut(S, bool, &[bool]),
    >,
    deserializer: D,
    reading: &mut Reading,
) -> Result<(), D::Error> {
    Map(Whole { root, reading, types: PhantomData }).deserialize(deserializer)
}

const KEYS: [(&str, Key); 9] = [
    ("version", Key::Version),
    ("states", Key::States),
    ("time", Key::Time),
    (ORDER_KEY, Key::Order),
    ("machine", Key::Machine),
    ("history", Key::History),
    ("deep history", Key::DeepHistory),
    ("kept", Key::Kept),
    (WAITS_KEY, Key::Waits),
];

/// How many of them, from the first, a save must have.
const REQUIRED: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Version,
    States,
    Time,
    Order,
    Machine,
    History,
    DeepHistory,
    Kept,
    Waits,
}

struct Whole<'a, 'r, R, S, T> {
    root: R,
    reading: &'a mut Reading<'r>,
    types: PhantomData<(S, T)>,
}

impl<'de, S: SavedState, T: Time<Sum: Deserialize<'de>>, Own, Active, Kept, Record> ReadMap<'de>
    for Whole<'_, '_, Root<'_, Own, Active, Kept, Record>, S, T>
where
    Own: Parts<'de, S, T>,
    Active: Cell<'de, S, T>,
    Kept: ReadKept<'de>,
    Record: FnMut(S, bool, &[bool]),
{
    type Value = ();
    const EXPECTED: &'static str = "a saved state machine";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (Self { mut root, reading, .. }, map) = (self, &mut map);
        let (mut is_seen, mut order) = ([false; KEYS.len()], None);
        let find = |text: &str| {
            Some(KEYS.iter().position(|(own, _)| *own == text).ok_or_else(|| Name::new(text)))
        };
        while let Some(found) = map.next_key_seed(Text::new("a key of the save format", find))? {
            let key = match found {
                Ok(index) if core::mem::replace(&mut is_seen[index], true) => {
                    return Err(de::Error::custom(Cause::Twice(KEYS[index].0)));
                }
                Ok(index) => KEYS[index].1,
                // It may be a field of the struct that the machine is flattened into.
                Err(unknown) => {
                    if root.denies_unknown_keys {
                        reading.damaged::<S, _>(Cause::UnknownKey(unknown))?;
                    }
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
            };
            let read = match key {
                Key::Version => match map.next_value()? {
                    1..=VERSION => reading.accept_version(),
                    other => return Err(de::Error::custom(Cause::Newer(other))),
                },
                Key::Time => read_time::<S, _>(root.time, map, reading),
                Key::Order => {
                    let order = order.insert(Order::new());
                    map.next_value_seed(each(|Lookup(state)| {
                        if let Ok(state) = state {
                            order.add(state);
                        }
                        Ok::<(), Cause>(())
                    }))
                }
                Key::Machine => root.own.read(None, map, reading),
                Key::States => {
                    let scope = Scope::Machine(order.as_mut().filter(|_| !reading.is_strict()));
                    map.next_value_seed(Map(StatesIn {
                        cell: root.active,
                        scope,
                        reading,
                        time: PhantomData,
                    }))
                    .map(drop)
                }
                Key::History | Key::DeepHistory => {
                    let is_deep = key == Key::DeepHistory;
                    map.next_value_seed(Map(Histories {
                        record: &mut root.record,
                        is_deep,
                        reading,
                        states: PhantomData,
                    }))
                }
                Key::Kept => root.kept.read_events::<S, _>(map, reading),
                Key::Waits => root.kept.read_waits(map),
            };
            read.map_err(|error| reading.first_cause(error))?;
        }
        match is_seen[..REQUIRED].iter().position(|is_seen| !is_seen) {
            Some(index) => Err(de::Error::custom(Cause::Lacks(KEYS[index].0))),
            None if root.kept.has_odd_waits() => reading.damaged::<S, _>(Cause::Waits),
            None => Ok(()),
        }
    }
}

fn read_time<'de, S: SavedState, A: MapAccess<'de>>(
    own: &'static str,
    map: &mut A,
    reading: &mut Reading,
) -> Result<(), A::Error> {
    let other = |saved: &str| Some((saved != own).then(|| Name::new(saved)));
    let other = map.next_value_seed(Text::new("a kind of time", other))?;
    other.map_or(Ok(()), |saved| reading.damaged::<S, _>(Cause::OtherTime { saved, own }))
}

struct Histories<'a, 'r, S, Record> {
    record: &'a mut Record,
    is_deep: bool,
    reading: &'a mut Reading<'r>,
    states: PhantomData<S>,
}

impl<'de, S: SavedState, Record: FnMut(S, bool, &[bool])> ReadMap<'de>
    for Histories<'_, '_, S, Record>
{
    type Value = ();
    const EXPECTED: &'static str = "a map of what history holds";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(Lookup::<S>(owner)) = map.next_key()? {
            let (mut flags, mut owner) = (S::NO_FLAGS, owner.map_err(Cause::Gone));
            let active = flags.as_mut();
            map.next_value_seed(each(|Lookup(state)| {
                owner = owner.and_then(|owner| {
                    activate(active, Some(owner), state.map_err(Cause::Gone)?).map(|()| owner)
                });
                Ok::<(), Cause>(())
            }))?;
            if let Some((owner, Err(cause))) =
                owner.ok().filter(|_| self.is_deep).map(|owner| (owner, check(active, Some(owner))))
            {
                self.reading.outdated::<S, _>(cause, Remedy::RememberInitial)?;
                complete(active, Some(owner));
            }
            let verdict = owner.and_then(|owner| match self.is_deep {
                true => check(active, Some(owner)).map(|()| owner),
                false if S::PARALLELS.contains(&owner) => Ok(owner),
                false => check_children(active, Some(owner)).map(|()| owner),
            });
            match verdict {
                Ok(owner) => (self.record)(owner, self.is_deep, active),
                Err(cause) => self.reading.outdated::<S, _>(cause, Remedy::ForgetHistory)?,
            }
        }
        Ok(())
    }
}
