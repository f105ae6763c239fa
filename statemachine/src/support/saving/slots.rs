//! Rings, stacks and mounted machines in a draft, and what stands in where a state has no such part.

use core::marker::PhantomData;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess};

use super::configuration::{activate, complete, first_active};
use super::drafts::{Cell, Draft, Finish, ReadDraft, Walker};
use super::findings::{Cause, Reading, Remedy};
use super::parts::Slot;
use super::states::{Scope, StatesIn};
use super::values::{List, Lookup, Map, ReadList, each};
use super::{SavedState, name};
use crate::__private::{Clock, Mounted, Ring, Stack};
use crate::{History, Time};

/// States nest no deeper, and neither can the frames of their stacks, within one machine or several.
const DEEPEST_FRAME: usize = 128;

#[derive(Default)]
pub struct NoData;

#[derive(Default)]
pub struct NoInner;

/// The user's values cannot go without a word, as bookkeeping can.
fn leave_out<'de, S: SavedState, A: MapAccess<'de>>(
    part: &'static str,
    state: Option<S>,
    map: &mut A,
    reading: &mut Reading,
) -> Result<(), A::Error> {
    reading.outdated::<S, _>(Cause::NoPlace { owner: name(state), part }, Remedy::LeaveOut)?;
    map.next_value().map(|IgnoredAny| ()).map_err(|error| {
        de::Error::custom(format_args!(
            "`{part}` in the save no longer has a place, and cannot be skipped: {error}"
        ))
    })
}

impl<'de, S: SavedState, T> Slot<'de, S, T> for NoData {
    fn read<A: MapAccess<'de>>(
        &mut self,
        state: Option<S>,
        map: &mut A,
        reading: &mut Reading,
    ) -> Result<(), A::Error> {
        leave_out("data", state, map, reading)
    }
}

impl<'de, S: SavedState, T> Slot<'de, S, T> for NoInner {
    fn read<A: MapAccess<'de>>(
        &mut self,
        state: Option<S>,
        map: &mut A,
        reading: &mut Reading,
    ) -> Result<(), A::Error> {
        leave_out("mounted", state, map, reading)
    }
}

/// The draft of a mounted machine.
pub struct Inner<D>(pub Option<D>);

impl<D> Default for Inner<D> {
    fn default() -> Self {
        Self(None)
    }
}

impl<D: Draft> Inner<D> {
    /// `restore` leaves the draft here until it comes to that machine.
    pub fn take(&mut self, is_whole: bool) -> Mounted<D::Machine> {
        Mounted(self.0.as_mut().filter(|_| is_whole).map(D::take))
    }
}

struct Within<'a, 'r, D>(&'a mut D, &'a mut Reading<'r>);

impl<'de, D: ReadDraft<'de>> DeserializeSeed<'de> for Within<'_, '_, D> {
    type Value = ();

    fn deserialize<De: Deserializer<'de>>(self, deserializer: De) -> Result<(), De::Error> {
        self.0.read(deserializer, self.1)
    }
}

impl<'de, S: SavedState, T, D: ReadDraft<'de>> Slot<'de, S, T> for Inner<D> {
    fn read<A: MapAccess<'de>>(
        &mut self,
        _: Option<S>,
        map: &mut A,
        reading: &mut Reading,
    ) -> Result<(), A::Error> {
        self.0 = None;
        map.next_value_seed(Within(self.0.get_or_insert_with(D::new), reading))
    }

    fn finish(&mut self, state: Option<S>, reading: &mut Reading) {
        match &mut self.0 {
            Some(draft) => draft.finish(reading),
            None => reading.gap::<S>(Cause::NoMounted(name(state)), false),
        }
    }
}

#[derive(Default)]
pub struct NoRing;

impl<'de, S: SavedState, T: Time<Sum: Deserialize<'de>>> Slot<'de, S, T> for NoRing {
    fn read<A: MapAccess<'de>>(
        &mut self,
        owner: Option<S>,
        map: &mut A,
        reading: &mut Reading,
    ) -> Result<(), A::Error> {
        map.next_value_seed(each(|(Lookup(state), _): (Lookup<S>, Clock<T>)| match state {
            Ok(_) => Ok(()),
            Err(gone) => reading
                .outdated::<S, A::Error>(Cause::Gone(gone), Remedy::ForgetInRing(name(owner))),
        }))
    }
}

impl<'de, S: SavedState, T: Time<Sum: Deserialize<'de>>, const N: usize> Slot<'de, S, T>
    for History<S, T, N>
{
    fn read<A: MapAccess<'de>>(
        &mut self,
        state: Option<S>,
        map: &mut A,
        reading: &mut Reading,
    ) -> Result<(), A::Error> {
        let owner = name(state);
        map.next_value_seed(each(|(Lookup(entry), spent): (Lookup<S>, Clock<T>)| {
            let tip = match entry.map_err(Cause::Gone) {
                Ok(tip) if S::tips(state).contains(&tip) => Ok(tip),
                Ok(other) => {
                    let cause = Cause::NotRemembered { owner, state: other.name() };
                    let tip = tip_below(other, state).ok_or(cause);
                    tip.iter().try_for_each(|_| {
                        reading.outdated::<S, A::Error>(cause, Remedy::RememberInitial)
                    })?;
                    tip
                }
                gone => gone,
            };
            let (cause, remedy) = match tip {
                Ok(tip) => {
                    let has_room = self.len() < N;
                    self.record(tip, spent.time());
                    if has_room {
                        return Ok(());
                    }
                    (Cause::RingFull { owner, capacity: N }, Remedy::KeepNewest)
                }
                Err(cause) => (cause, Remedy::ForgetInRing(owner)),
            };
            reading.outdated::<S, A::Error>(cause, remedy)
        }))
    }
}

/// Where the ring of `owner` goes back to for a state that has gained children.
fn tip_below<S: SavedState>(state: S, owner: Option<S>) -> Option<S> {
    let mut flags = S::NO_FLAGS;
    activate(flags.as_mut(), owner, state).ok()?;
    complete(flags.as_mut(), owner);
    first_active(flags.as_mut(), S::tips(owner)).filter(|&tip| tip > state)
}

/// The frames of a stack, oldest first. `C` is the draft of its cell, and is a hole by default.
pub struct Suspended<C, const N: usize>(Ring<C, N>);

impl<C, const N: usize> Default for Suspended<C, N> {
    fn default() -> Self {
        Self(Ring::new())
    }
}

impl<C, const N: usize> Suspended<C, N> {
    pub fn frame(&mut self, level: usize) -> Option<&mut C> {
        self.0.get_mut(level)
    }

    pub fn take<Made>(&mut self, mut take: impl FnMut(&mut C) -> Made) -> Stack<Made, N> {
        let mut stack = Stack::new();
        for level in 0..N {
            if let Some(frame) = self.frame(level) {
                stack.add(take(frame));
            }
        }
        stack
    }
}

struct FramesOf<'a, 'r, S, T, C, const N: usize> {
    frames: &'a mut Ring<C, N>,
    owner: Option<S>,
    reading: &'a mut Reading<'r>,
    time: PhantomData<T>,
}

impl<
    'de,
    S: SavedState,
    T: Time<Sum: Deserialize<'de>>,
    C: Cell<'de, S, T> + Default,
    const N: usize,
> ReadList<'de> for FramesOf<'_, '_, S, T, C, N>
{
    const EXPECTED: &'static str = "a list of suspended states";

    fn read<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self { frames, owner, reading, time } = self;
        if reading.depth >= DEEPEST_FRAME {
            return Err(de::Error::custom(Cause::TooDeep));
        }
        loop {
            let (mut frame, repairs) = (C::default(), reading.count);
            let scope = if N == 0 { Scope::Nowhere } else { Scope::Frame(owner) };
            reading.depth += 1;
            let flaw =
                list.next_element_seed(Map(StatesIn { cell: &mut frame, scope, reading, time }))?;
            reading.depth -= 1;
            let Some(flaw) = flaw else { return Ok(()) };
            let owner = name(owner);
            if let Some(cause) =
                if N == 0 { Some(Cause::NoPlace { owner, part: "stack" }) } else { flaw }
            {
                reading.forget_after(repairs);
                reading.outdated::<S, _>(cause, Remedy::ForgetFrame(owner))?;
            } else if frames.push_out(frame) {
                reading.outdated::<S, _>(
                    Cause::StackFull { owner, capacity: N },
                    Remedy::KeepNewest,
                )?;
            }
        }
    }
}

impl<
    'de,
    S: SavedState,
    T: Time<Sum: Deserialize<'de>>,
    C: Cell<'de, S, T> + Default,
    const N: usize,
> Slot<'de, S, T> for Suspended<C, N>
{
    fn read<A: MapAccess<'de>>(
        &mut self,
        owner: Option<S>,
        map: &mut A,
        reading: &mut Reading,
    ) -> Result<(), A::Error> {
        map.next_value_seed(List(FramesOf {
            frames: &mut self.0,
            owner,
            reading,
            time: PhantomData,
        }))
    }

    fn finish(&mut self, _: Option<S>, reading: &mut Reading) {
        for level in 0..N {
            if let Some(frame) = self.frame(level) {
                frame.walk(&mut Finish(reading));
            }
        }
    }
}

#[derive(Default)]
pub struct NoCell;

impl<'de, S, T> Cell<'de, S, T> for NoCell {
    fn walk(&mut self, _: &mut impl Walker<'de, S, T>) {}
}

pub type NoFrames = Suspended<NoCell, 0>;
