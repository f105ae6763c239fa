//! Short ways for generated code to send signals.

use core::ops::Range;

use crate::signals::{Cause, Observer, Signal};
use crate::{Inspect, Outcome, State};

#[inline]
pub fn signal<S>(observer: &mut impl Observer<S>, signal: Signal<S>) {
    observer.signal(signal);
}

#[inline]
pub fn is_listening<S>(observer: &impl Observer<S>) -> bool {
    observer.is_listening()
}

/// Enters a state that has no hook.
#[inline]
pub fn enters<S: Copy>(observer: &mut impl Observer<S>, state: S) {
    observer.signal(Signal::Entering(state));
    observer.signal(Signal::Entered(state));
}

/// Exits a state that has no hook.
#[inline]
pub fn exits<S: Copy>(observer: &mut impl Observer<S>, state: S) {
    observer.signal(Signal::Exiting(state));
    observer.signal(Signal::Exited(state));
}

#[inline]
pub fn transition<S>(observer: &mut impl Observer<S>, from: S, to: S, cause: Cause) {
    observer.signal(Signal::Transition { from, to, cause });
}

#[inline]
pub fn signal_if_ignored<S>(
    observer: &mut impl Observer<S>,
    outcome: Outcome,
    cause: Cause,
) -> Outcome {
    if outcome == Outcome::Ignored {
        observer.signal(Signal::Ignored(cause));
    }
    outcome
}

/// Suspends a mounted machine that has nothing to do for it but say so.
#[inline]
pub fn suspends<M: Inspect<State: State>>(machine: &M, observer: &mut impl Observer<M::State>) {
    if observer.is_listening() {
        active(machine).rev().for_each(|state| observer.signal(Signal::Suspended(state)));
    }
}

#[inline]
pub fn resumes<M: Inspect<State: State>>(
    machine: &M,
    observer: &mut impl Observer<M::State>,
) -> Outcome {
    if observer.is_listening() {
        active(machine).for_each(|state| observer.signal(Signal::Resumed(state)));
    }
    Outcome::Handled
}

fn active<M: Inspect<State: State>>(machine: &M) -> impl DoubleEndedIterator<Item = M::State> {
    M::State::ALL.iter().copied().filter(|&state| machine.is_in(state))
}

/// The first of `leaves` whose index is `within`. An observer that is not listening gets any state.
#[inline]
pub fn leaf_within<S: State, const N: usize>(
    observer: &impl Observer<S>,
    leaves: impl FnOnce() -> [Option<S>; N],
    within: Range<usize>,
) -> S {
    if !observer.is_listening() {
        return S::ALL[0];
    }
    super::given(super::leaves(leaves()).find(|&leaf| within.contains(&index_of(leaf))))
}

/// The place of `state` in written order.
#[inline]
pub fn index_of<S: State>(state: S) -> usize {
    S::ALL.partition_point(|&other| other < state)
}
