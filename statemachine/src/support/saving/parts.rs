//! What one state stores, in a draft.

use serde::Deserialize;
use serde::de::{IgnoredAny, MapAccess};

use super::findings::{Cause, Name, Reading};
use super::timers::{self, Key, Kind, Saved};
use super::values::{Map, ReadMap, Text};
use super::{NoData, NoFrames, NoInner, NoRing, SavedState};
use crate::__private::{Clock, LastDelay, Timer};
use crate::Time;

/// `TIMERS` counts the keys in [`SavedState::timers`]. What the save lacks starts afresh.
pub struct Node<T: Time, Data, Ring, Frames, Inner, const TIMERS: usize> {
    pub data: Data,
    pub ring: Ring,
    pub stack: Frames,
    pub mounted: Inner,
    pub clock: Clock<T>,
    pub updated: bool,
    pub reported: bool,
    timers: [Option<Saved<T>>; TIMERS],
}

/// For a state that stores nothing, or is left out.
pub type Bare<T> = Node<T, NoData, NoRing, NoFrames, NoInner, 0>;

impl<T: Time, D: Default, R: Default, F: Default, I: Default, const TIMERS: usize>
    Node<T, D, R, F, I, TIMERS>
{
    pub fn new() -> Self {
        Self {
            data: D::default(),
            ring: R::default(),
            stack: F::default(),
            mounted: I::default(),
            clock: Clock::ZERO,
            updated: false,
            reported: false,
            timers: [None; TIMERS],
        }
    }

    pub fn timer(&self, index: usize) -> Timer {
        self.timers[index].map_or(Timer::Waiting, |saved| saved.progress)
    }

    pub fn period(&self, index: usize) -> Clock<T> {
        self.timers[index].map_or(Clock::ZERO, |saved| saved.time)
    }

    pub fn last_delay(&self, index: usize) -> LastDelay<T> {
        LastDelay(self.period(index))
    }
}

/// A part whose type depends on the state, or a stand-in that reads past it.
pub trait Slot<'de, S, T> {
    fn read<A: MapAccess<'de>>(
        &mut self,
        state: Option<S>,
        map: &mut A,
        reading: &mut Reading,
    ) -> Result<(), A::Error>;

    fn finish(&mut self, _state: Option<S>, _: &mut Reading) {}
}

/// A [`Node`], as the slot for the whole map of a state.
pub trait Parts<'de, S, T>: Slot<'de, S, T> {}

impl<'de, S, T: Time, D, R, F, I, const TIMERS: usize> Parts<'de, S, T>
    for Node<T, D, R, F, I, TIMERS>
where
    Self: Slot<'de, S, T>,
{
}

impl<'de, S: SavedState, T: Time<Sum: Deserialize<'de>>, D, R, F, I, const TIMERS: usize>
    Slot<'de, S, T> for Node<T, D, R, F, I, TIMERS>
where
    D: Slot<'de, S, T>,
    R: Slot<'de, S, T>,
    F: Slot<'de, S, T>,
    I: Slot<'de, S, T>,
{
    fn read<A: MapAccess<'de>>(
        &mut self,
        state: Option<S>,
        map: &mut A,
        reading: &mut Reading,
    ) -> Result<(), A::Error> {
        map.next_value_seed(Map(PartsOf { node: self, state, reading }))
    }

    fn finish(&mut self, state: Option<S>, reading: &mut Reading) {
        self.data.finish(state, reading);
        self.stack.finish(state, reading);
        self.mounted.finish(state, reading);
    }
}

enum Part {
    Data,
    Clock,
    Timer(Key),
    Updated,
    Ring,
    Stack,
    Mounted,
    Reported,
    Unknown(Name),
}

impl Part {
    fn parse(key: &str) -> Self {
        match key {
            "data" => Self::Data,
            "clock" => Self::Clock,
            "updated" => Self::Updated,
            "remembered" => Self::Ring,
            "stack" => Self::Stack,
            "mounted" => Self::Mounted,
            "done raised" => Self::Reported,
            _ => Key::parse(key).map_or_else(|| Self::Unknown(Name::new(key)), Self::Timer),
        }
    }
}

fn next_part<'de, A: MapAccess<'de>>(map: &mut A) -> Result<Option<Part>, A::Error> {
    map.next_key_seed(Text::new("something that a state stores", |key: &str| {
        Some(Part::parse(key))
    }))
}

fn read_timer<'de, A: MapAccess<'de>, T: Time<Sum: Deserialize<'de>>>(
    key: Key,
    map: &mut A,
) -> Result<Saved<T>, A::Error> {
    Ok(if key.kind == Kind::After {
        Saved { key, progress: map.next_value()?, time: Clock::ZERO }
    } else {
        Saved { key, progress: Timer::Waiting, time: map.next_value()? }
    })
}

struct PartsOf<'a, 'r, N, S> {
    node: &'a mut N,
    state: Option<S>,
    reading: &'a mut Reading<'r>,
}

impl<'de, S: SavedState, T: Time<Sum: Deserialize<'de>>, D, R, F, I, const TIMERS: usize>
    ReadMap<'de> for PartsOf<'_, '_, Node<T, D, R, F, I, TIMERS>, S>
where
    D: Slot<'de, S, T>,
    R: Slot<'de, S, T>,
    F: Slot<'de, S, T>,
    I: Slot<'de, S, T>,
{
    type Value = ();
    const EXPECTED: &'static str = "a map of what a state stores";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (Self { node, state, reading }, map) = (self, &mut map);
        while let Some(part) = next_part(map)? {
            match part {
                Part::Data => node.data.read(state, map, reading),
                Part::Ring => node.ring.read(state, map, reading),
                Part::Stack => node.stack.read(state, map, reading),
                Part::Mounted => node.mounted.read(state, map, reading),
                Part::Clock => map.next_value().map(|clock| node.clock = clock),
                Part::Updated => map.next_value().map(|updated| node.updated = updated),
                Part::Reported => map.next_value().map(|reported| node.reported = reported),
                Part::Timer(key) => read_timer(key, map)
                    .map(|saved| timers::assign(S::timers(state), &mut node.timers, saved)),
                Part::Unknown(key) => reading
                    .damaged::<S, _>(Cause::UnknownPart(key))
                    .and_then(|()| map.next_value().map(|IgnoredAny| ())),
            }?;
        }
        Ok(())
    }
}
