//! Reads a map of states into the draft of a cell.

use core::marker::PhantomData;

use serde::Deserialize;
use serde::de::MapAccess;

use super::configuration::{activate, descendants};
use super::drafts::{Cell, Hole, Walker};
use super::findings::{Cause, Reading, Remedy};
use super::parts::{Bare, Parts, Slot};
use super::values::{Lookup, ReadMap};
use super::{SavedState, name};
use crate::__private::index_of;
use crate::Time;

/// What the order of a save's active states says: of two that can no longer be active together, the outer
/// or earlier one stays, unless it is plain that it has moved. Their own map may have been sorted since.
pub struct Order<S: SavedState> {
    staying: S::Flags,
    listed: S::Flags,
}

impl<S: SavedState> Order<S> {
    pub fn new() -> Self {
        Self { staying: S::NO_FLAGS, listed: S::NO_FLAGS }
    }

    pub fn add(&mut self, state: S) {
        self.listed.as_mut()[index_of(state)] = true;
        // What is inside it and came before it has moved there.
        for inner in descendants(Some(state)) {
            self.staying.as_mut()[index_of(inner)] = false;
        }
        _ = activate(self.staying.as_mut(), None, state);
    }

    /// Why `state` gives way, if it does.
    fn objection(&mut self, state: S) -> Option<Cause> {
        self.listed.as_mut()[index_of(state)]
            .then(|| activate(self.staying.as_mut(), None, state).err())?
    }
}

pub enum Scope<'a, S: SavedState> {
    /// The active states.
    Machine(Option<&'a mut Order<S>>),
    /// A frame on the stack of this state.
    Frame(Option<S>),
    /// A frame of a stack that is gone.
    Nowhere,
}

/// For a frame, it gives the first reason why that can no longer be.
pub struct StatesIn<'a, 'r, S: SavedState, T, C> {
    pub cell: &'a mut C,
    pub scope: Scope<'a, S>,
    pub reading: &'a mut Reading<'r>,
    pub time: PhantomData<T>,
}

impl<'de, S: SavedState, T: Time<Sum: Deserialize<'de>>, C: Cell<'de, S, T>> ReadMap<'de>
    for StatesIn<'_, '_, S, T, C>
{
    type Value = Option<Cause>;
    const EXPECTED: &'static str = "a map of active states";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<Option<Cause>, A::Error> {
        let Self { cell, mut scope, reading, .. } = self;
        let owner = if let Scope::Frame(owner) = scope { owner } else { None };
        let (mut active, mut listed, mut is_empty, mut flaw) =
            (S::NO_FLAGS, S::NO_FLAGS, true, None);
        while let Some(Lookup::<S>(state)) = map.next_key()? {
            is_empty = false;
            let placed = state.map_err(Cause::Gone).and_then(|state| {
                if core::mem::replace(&mut listed.as_mut()[index_of(state)], true) {
                    return Err(Cause::Twice(state.name()));
                } else if let Scope::Machine(Some(order)) = &mut scope {
                    order.objection(state).map_or(Ok(()), Err)?;
                }
                activate(active.as_mut(), owner, state).map(|()| state)
            });
            let cause = match placed {
                Ok(state) => {
                    read_state(cell, state, &mut map, reading)?;
                    continue;
                }
                Err(cause) => cause,
            };
            let remedy =
                state.map_or(Remedy::LeaveOut, |state| Remedy::LeaveOutState(state.name()));
            let is_damage = match (&mut scope, state) {
                _ if matches!(cause, Cause::Twice(_)) => true,
                // The writer never had these two together.
                (Scope::Machine(Some(order)), Ok(state)) => order.objection(state).is_none(),
                _ => false,
            };
            if is_damage {
                reading.damaged::<S, _>(cause)?;
            } else if !matches!(scope, Scope::Nowhere) {
                reading.outdated::<S, _>(cause, remedy)?;
            }
            flaw = flaw.or(Some(cause));
            let repairs = reading.count;
            Bare::<T>::new().read(state.ok(), &mut map, reading)?;
            reading.forget_after(repairs);
        }
        if is_empty {
            reading.damaged::<S, _>(Cause::NoChild(name(owner)))?;
        }
        Ok(flaw)
    }
}

fn read_state<'de, S: SavedState, T: Time<Sum: Deserialize<'de>>, A: MapAccess<'de>>(
    cell: &mut impl Cell<'de, S, T>,
    target: S,
    map: &mut A,
    reading: &mut Reading,
) -> Result<(), A::Error> {
    let mut reader = Reader { target, map, reading, result: None };
    cell.walk(&mut reader);
    reader.result.unwrap_or_else(|| Bare::<T>::new().read(Some(target), map, reading))
}

/// The walk that opens the cells on the way to one state, and reads the next value of a map into its node.
struct Reader<'a, 'r, S, A, E> {
    target: S,
    map: &'a mut A,
    reading: &'a mut Reading<'r>,
    result: Option<Result<(), E>>,
}

impl<'de, S: SavedState, T, A: MapAccess<'de>> Walker<'de, S, T>
    for Reader<'_, '_, S, A, A::Error>
{
    fn hole<Made>(&mut self, hole: &mut Hole<S, Made>) -> Option<S> {
        hole.descend(self.target)
    }

    fn node(&mut self, state: S, node: &mut impl Parts<'de, S, T>) {
        if state == self.target {
            self.result = Some(node.read(Some(state), self.map, self.reading));
        }
    }
}
