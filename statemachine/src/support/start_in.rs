//! What a generated `start_in` asks about the states that a test has chosen.

use core::ops::Range;

use super::index_of;
use crate::{Inspect, StartInError, State};

pub fn first_within<S: State>(chosen: &[S], within: Range<usize>) -> Option<usize> {
    chosen.iter().map(|&state| index_of(state)).find(|index| within.contains(index))
}

pub fn check_chosen<M: Inspect>(
    machine: &M,
    chosen: &[M::State],
) -> Result<(), StartInError<M::State>> {
    chosen
        .iter()
        .find(|&&state| !machine.is_in(state))
        .map_or(Ok(()), |&state| Err(StartInError::Excluded(state)))
}

/// `()`, as an observer of these states alone.
pub fn nobody<S>() -> impl crate::signals::Observer<S> {}
