//! Reads a machine: first every part onto a shelf, in whatever order it comes, and then the cells from there.

use core::fmt;
use core::marker::PhantomData;

use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::configuration::{LoadError, activate, check, check_children};
use super::values::{Each, Named, Text};
use super::{ByName, Part, SavedState, VERSION, name};
use crate::__private::{Clock, Mounted, Ring, Stack, Timer, Wait, index_of};
use crate::{History, State, Time};

/// A place for each thing that any state of one machine stores.
pub trait Shelf<'de>: Sized {
    type State: SavedState;
    type Time: Time<Sum: Deserialize<'de>>;
    /// A `bool` for each state.
    type Flags: AsMut<[bool]>;
    const NO_FLAGS: Self::Flags;

    fn new() -> Self;

    /// Reads the next value of `map` into its place, if there is one.
    fn read<A: MapAccess<'de>>(
        &mut self,
        state: Option<Self::State>,
        part: Part,
        map: &mut A,
    ) -> Result<bool, A::Error>;

    /// Notes what the history of `owner` holds, if it is used.
    fn record(&mut self, owner: Self::State, is_deep: bool, active: &[bool]);
}

/// Takes a cell off a shelf, given a legal set of active states.
type Build<L, Cell> = fn(&mut L, &[bool]) -> Result<Cell, LoadError>;

/// The same for the whole machine, given its kept events.
type BuildCore<L, Event, T, Core, const QUEUE: usize> =
    fn(&mut L, &[bool], Ring<Event, QUEUE>, Ring<Wait<Clock<T>>, QUEUE>) -> Result<Core, LoadError>;

/// Lets a map be read by a type that is generic over how the format presents it.
trait ReadMap<'de> {
    type Value;
    const EXPECTED: &'static str;

    fn read<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error>;
}

struct Map<R>(R);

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

struct PartsOf<'a, 'de, L: Shelf<'de>>(&'a mut L, Option<L::State>);

impl<'de, L: Shelf<'de>> ReadMap<'de> for PartsOf<'_, 'de, L> {
    type Value = ();
    const EXPECTED: &'static str = "a map of what a state stores";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self(places, state) = self;
        while let Some(part) =
            map.next_key_seed(Text::new("something that a state stores", Part::parse))?
        {
            if places.read(state, part, &mut map)? {
                continue;
            }
            // The definition no longer has a use for it. Bookkeeping can go, but the user's values cannot.
            let no_place = || LoadError::NoPlace { owner: name(state), part };
            match part {
                Part::Clock | Part::Every(_) | Part::Delay(_) | Part::Period(_) => {
                    _ = map.next_value::<Clock<L::Time>>()?;
                }
                Part::After(_) => _ = map.next_value::<Timer>()?,
                Part::Updated | Part::Reported => _ = map.next_value::<bool>()?,
                Part::Ring => {
                    map.next_value_seed(Each::new(|_: (Named<L::State>, Clock<L::Time>)| {
                        Ok::<(), LoadError>(())
                    }))?;
                }
                Part::Stack => map.next_value_seed(Each::new(|_: IgnoredAny| Err(no_place())))?,
                Part::Data | Part::Mounted => return Err(de::Error::custom(no_place())),
            }
        }
        Ok(())
    }
}

/// The active states below an owner. Gives their flags, and leaves their parts on the shelf.
struct StatesIn<'a, 'de, L: Shelf<'de>>(&'a mut L, Option<L::State>);

impl<'de, L: Shelf<'de>> ReadMap<'de> for StatesIn<'_, 'de, L> {
    type Value = L::Flags;
    const EXPECTED: &'static str = "a map of active states";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<L::Flags, A::Error> {
        let (Self(places, owner), mut active, mut listed) = (self, L::NO_FLAGS, L::NO_FLAGS);
        while let Some(Named::<L::State>(state)) = map.next_key()? {
            if core::mem::replace(&mut listed.as_mut()[index_of(state)], true) {
                return Err(de::Error::custom(LoadError::Twice(state.name())));
            }
            // A frame can only name states inside its owner, which bounds how deep frames nest.
            activate(active.as_mut(), owner, state).map_err(de::Error::custom)?;
            map.next_value_seed(Map(PartsOf(places, Some(state))))?;
        }
        check(active.as_mut(), owner).map_err(de::Error::custom)?;
        Ok(active)
    }
}

struct Histories<'a, L> {
    places: &'a mut L,
    is_deep: bool,
}

impl<'de, L: Shelf<'de>> ReadMap<'de> for Histories<'_, L> {
    type Value = ();
    const EXPECTED: &'static str = "a map of what history holds";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(Named::<L::State>(owner)) = map.next_key()? {
            let mut flags = L::NO_FLAGS;
            let active = flags.as_mut();
            map.next_value_seed(Each::new(|Named(state)| activate(active, Some(owner), state)))?;
            let verdict = match self.is_deep {
                true => check(active, Some(owner)),
                false if L::State::PARALLELS.contains(&owner) => Ok(()),
                false => check_children(active, Some(owner)),
            };
            verdict.map_err(de::Error::custom)?;
            self.places.record(owner, self.is_deep, active);
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Key {
    Version,
    Time,
    Machine,
    States,
    History { is_deep: bool },
    Kept,
    Waits,
}

impl Key {
    fn parse(key: &str) -> Option<Self> {
        Some(match key {
            "version" => Self::Version,
            "time" => Self::Time,
            "machine" => Self::Machine,
            "states" => Self::States,
            "history" => Self::History { is_deep: false },
            "deep history" => Self::History { is_deep: true },
            "kept" => Self::Kept,
            "waits" => Self::Waits,
            _ => return None,
        })
    }
}

struct Whole<'de, L: Shelf<'de>, Core, Event, const QUEUE: usize> {
    time: &'static str,
    build: BuildCore<L, Event, L::Time, Core, QUEUE>,
}

impl<'de, L: Shelf<'de>, Core, Event: Deserialize<'de>, const QUEUE: usize> ReadMap<'de>
    for Whole<'de, L, Core, Event, QUEUE>
{
    type Value = Core;
    const EXPECTED: &'static str = "a saved state machine";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<Core, A::Error> {
        let (mut places, mut active, mut kept, mut has_version) =
            (L::new(), None, Ring::new(), false);
        let mut waits = Ring::new();
        while let Some(key) =
            map.next_key_seed(Text::new("a key of this version of the save format", Key::parse))?
        {
            match key {
                Key::Version => match map.next_value()? {
                    VERSION => has_version = true,
                    other => return Err(de::Error::custom(LoadError::Newer(other))),
                },
                Key::Time => {
                    map.next_value_seed(Text::new("a kind of time", |saved: &str| {
                        let mismatch = || {
                            de::Error::custom(format_args!(
                                "the save counts time in {saved}, and the machine in {}",
                                self.time
                            ))
                        };
                        Some(if saved == self.time { Ok(()) } else { Err(mismatch()) })
                    }))??;
                }
                Key::Machine => map.next_value_seed(Map(PartsOf(&mut places, None)))?,
                Key::States => {
                    active = Some(map.next_value_seed(Map(StatesIn(&mut places, None)))?);
                }
                Key::History { is_deep } => {
                    map.next_value_seed(Map(Histories { places: &mut places, is_deep }))?;
                }
                Key::Waits => map.next_value_seed(Each::new(|wait| {
                    waits.push(wait).map_or(Ok(()), |_| Err(LoadError::QueueFull(QUEUE)))
                }))?,
                Key::Kept => map.next_value_seed(Each::new(|event| {
                    kept.push(event).map_or(Ok(()), |_| Err(LoadError::QueueFull(QUEUE)))
                }))?,
            }
        }
        let core = match active {
            _ if !has_version => Err(LoadError::Lacks("version")),
            Some(mut active) => (self.build)(&mut places, active.as_mut(), kept, waits),
            None => Err(LoadError::Lacks("states")),
        };
        core.map_err(de::Error::custom)
    }
}

pub fn load<
    'de,
    D: Deserializer<'de>,
    L: Shelf<'de>,
    Core,
    Event: Deserialize<'de>,
    const QUEUE: usize,
>(
    deserializer: D,
    time: &'static str,
    build: BuildCore<L, Event, L::Time, Core, QUEUE>,
) -> Result<Core, D::Error> {
    Map(Whole { time, build }).deserialize(deserializer)
}

struct FramesOf<'de, L: Shelf<'de>, Cell, const N: usize> {
    owner: Option<L::State>,
    build: Build<L, Cell>,
    input: PhantomData<&'de ()>,
}

impl<'de, L: Shelf<'de>, Cell, const N: usize> DeserializeSeed<'de> for FramesOf<'de, L, Cell, N> {
    type Value = Stack<Cell, N>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, L: Shelf<'de>, Cell, const N: usize> Visitor<'de> for FramesOf<'de, L, Cell, N> {
    type Value = Stack<Cell, N>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of suspended states")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut frames: A) -> Result<Self::Value, A::Error> {
        let mut stack = Stack::new();
        loop {
            let places = &mut L::new();
            let Some(mut active) = frames.next_element_seed(Map(StatesIn(places, self.owner)))?
            else {
                return Ok(stack);
            };
            if stack.is_full() {
                return Err(de::Error::custom(LoadError::StackFull {
                    owner: name(self.owner),
                    capacity: N,
                }));
            }
            stack.add((self.build)(places, active.as_mut()).map_err(de::Error::custom)?);
        }
    }
}

pub fn read_stack<'de, A: MapAccess<'de>, L: Shelf<'de>, Cell, const N: usize>(
    map: &mut A,
    owner: Option<L::State>,
    build: Build<L, Cell>,
) -> Result<Stack<Cell, N>, A::Error> {
    map.next_value_seed(FramesOf { owner, build, input: PhantomData })
}

/// `tips` are the states that `last` can go back to.
pub fn read_ring<
    'de,
    A: MapAccess<'de>,
    S: SavedState,
    T: Time<Sum: Deserialize<'de>>,
    const N: usize,
>(
    map: &mut A,
    owner: Option<S>,
    tips: &[S],
) -> Result<History<S, T, N>, A::Error> {
    let (mut ring, owner) = (History::new(), name(owner));
    map.next_value_seed(Each::new(|(Named(state), spent): (Named<S>, Clock<T>)| {
        if !tips.contains(&state) {
            return Err(LoadError::NotRemembered { owner, state: state.name() });
        } else if ring.len() == N {
            return Err(LoadError::RingFull { owner, capacity: N });
        }
        ring.record(state, spent.time());
        Ok(())
    }))?;
    Ok(ring)
}

pub fn read_data<'de, A: MapAccess<'de>, Data: Deserialize<'de>>(
    map: &mut A,
) -> Result<Data, A::Error> {
    map.next_value().map(|ByName(data)| data)
}

/// A state that has gained its first fields can still load if they all have serde defaults.
pub fn require_data<'de, Data: Deserialize<'de>>(
    data: Option<Data>,
    state: &'static str,
) -> Result<Data, LoadError> {
    let no_fields = || MapDeserializer::<_, de::value::Error>::new(core::iter::empty::<((), ())>());
    data.map_or_else(|| Data::deserialize(no_fields()).map_err(|_| LoadError::NoData(state)), Ok)
}

pub fn require_mounted<M>(
    machine: Option<M>,
    state: &'static str,
) -> Result<Mounted<M>, LoadError> {
    machine.map(|machine| Mounted(Some(machine))).ok_or(LoadError::NoMounted(state))
}
