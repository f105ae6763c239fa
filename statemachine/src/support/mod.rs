//! What generated code needs and users do not. None of it is public API: the runtime pins the exact
//! version of the macro crate, so the two change together.

#![allow(
    missing_docs,
    clippy::missing_errors_doc,
    clippy::must_use_candidate,
    clippy::new_without_default
)]

mod buffer;
mod clock;
pub mod details;
pub mod devices;
#[cfg(feature = "driving")]
pub mod driving;
pub mod engines;
mod failing;
mod inner_traits;
mod last_delay;
mod links;
mod lookup;
mod mount;
mod pending;
mod reporting_traits;
mod ring;
#[cfg(feature = "serde")]
pub mod saving;
mod selection;
mod signalling;
mod stack;
mod start_in;
mod trouble;
pub mod viewing;
mod waiting;

pub use buffer::{Buffer, Keeping, Wait};
pub use clock::{Clock, Timer, is_asked, is_step, sooner};
pub use failing::{
    Convert, Disturbed, Errors, Inner, Report, Success, Unprintable, Unreturned, escapable,
};
pub use inner_traits::{Bits, Explorable, Launch, Lifecycle};
pub use last_delay::{LastDelay, check_delay};
pub use links::{Misfit, OnError};
pub use lookup::{
    Choose, Kind, NoConstant, NoVariant, Variant, lookup, matched_by, size_of_result,
};
pub use mount::{Lender, Mounted, NoSignature, Peel, Signature, relay};
pub use pending::{Backlog, Finished, Raised, keep};
pub use reporting_traits::{
    AsyncDeliver, AsyncLaunch, AsyncLifecycle, Awaiting, AwaitsNothing, IsAsync, TryDeliver,
    TryLaunch, TryLifecycle, or_fault, or_fault_async,
};
pub use ring::Ring;
pub use selection::{Claim, Domains, Offer, Route, Sharer, merge};
pub use signalling::{
    enters, exits, index_of, is_listening, leaf_within, resumes, signal, signal_if_ignored,
    suspends, transition,
};
pub use stack::Stack;
pub use start_in::{check_chosen, first_within, nobody};
pub use statemachine_macros::expand;
pub use trouble::{Trouble, Value, ValueOfOtherType, fault, invariant, panic_with};
pub use waiting::{Busy, Canceller, Interruptible, Place, Started};

pub use crate::diagram::description::{Chart, Charted, chart, description};
use crate::{History, State, Time};

pub use crate::__if_serde as if_serde;

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ({ $($on:tt)* } else { $($off:tt)* }) => { $($on)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ({ $($on:tt)* } else { $($off:tt)* }) => { $($off)* };
}

pub use crate::__if_driving as if_driving;

#[cfg(feature = "driving")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_driving {
    ({ $($on:tt)* } else { $($off:tt)* }) => { $($on)* };
}

#[cfg(not(feature = "driving"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_driving {
    ({ $($on:tt)* } else { $($off:tt)* }) => { $($off)* };
}

/// Just `T`, but a derive on the type that has this field also sees the types in `Seen`.
pub type Holding<T, Seen> = <Seen as Ignored<T>>::Same;

pub type Mention<T> = core::marker::PhantomData<T>;

pub trait Ignored<T: ?Sized> {
    type Same: ?Sized;
}

impl<T: ?Sized, Seen> Ignored<T> for Seen {
    type Same = T;
}

/// Which half of `sync_to` is running.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Exit,
    Enter,
}

/// Stands where generated code knows which state is active and the type system does not.
///
/// # Panics
/// Only a machine that is used after a panic in one of its transitions gets here. So none does on bare
/// metal, where a panic does not unwind, and there a release build is spared the code for this one.
#[cold]
#[inline(never)]
pub fn broken() -> ! {
    while cfg!(all(target_os = "none", panic = "abort", not(debug_assertions))) {
        core::hint::spin_loop();
    }
    panic!("a state machine was used after a panic interrupted one of its transitions")
}

/// # Panics
/// Always: `machine` has no active state.
#[cold]
#[inline(never)]
pub fn vacant(machine: &str) -> ! {
    panic!(
        "machine `{machine}` has no active state, since a panic interrupted one of its transitions; `restart` it or drop it"
    )
}

/// # Panics
/// Always: a call on a typestate has ended in a `leaf` that its result has no type for.
#[cold]
#[inline(never)]
pub fn mistyped<S: State>(machine: &str, leaf: S) -> ! {
    panic!(
        "machine `{machine}` is in `{leaf}`, which the type of this call's result cannot name; a fault ended the call early, or the machine came from a save that its typestates do not describe"
    )
}

/// Unwraps what an earlier phase of the same step has set.
#[inline]
pub fn given<T>(value: Option<T>) -> T {
    value.unwrap_or_else(|| broken())
}

/// Stands for a value that a definition with a compile error lacks.
pub fn missing<T>() -> T {
    broken()
}

/// The leaves that a machine has put in `slots`.
#[inline]
pub fn leaves<S, const N: usize>(slots: [Option<S>; N]) -> impl Iterator<Item = S> {
    slots.into_iter().flatten()
}

#[inline]
pub fn any_leaf<S, const N: usize>(slots: [Option<S>; N], test: impl FnMut(S) -> bool) -> bool {
    leaves(slots).any(test)
}

/// The first of the leaves in `slots` that is `state` or lies inside it.
#[inline]
pub fn leaf_in<S: State, const N: usize>(slots: [Option<S>; N], state: S) -> Option<S> {
    leaves(slots).find(|&leaf| {
        core::iter::successors(Some(leaf), |inner| inner.parent()).any(|outer| outer == state)
    })
}

/// Runs a piece of the user's code, so that `return` leaves only that piece.
#[inline]
pub fn run<T>(code: impl FnOnce() -> T) -> T {
    code()
}

/// Runs code that can keep nothing of the context.
#[inline]
pub fn lend<Cx: ?Sized>(cx: &mut Cx, code: impl FnOnce(&mut Cx)) {
    code(cx);
}

/// The entry at `index` of a ring, newest first.
#[inline]
pub fn history_entry<S: Copy, T: Time, const N: usize>(
    history: &History<S, T, N>,
    index: usize,
) -> Option<(S, T)> {
    history.entry(index + 1)
}

/// Yields `entry(0)`, `entry(1)` and so on up to the first gap, which hides the size of a ring.
#[inline]
pub fn entries<T>(entry: impl Fn(usize) -> Option<T>) -> impl Iterator<Item = T> {
    (0..).map_while(entry)
}
