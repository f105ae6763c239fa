//! How an error travels from the code that fails to a rule or to the caller.

use core::convert::Infallible;
use core::fmt::Debug;
use core::future::{Ready, ready};
use core::ops::ControlFlow;
use core::task::Poll;

use super::merge;
use crate::signals::{Observer, Signal};
use crate::{Fault, Outcome};

/// What a call has come to. An error does not cut it short, so it has an outcome all the same.
pub struct Report<E> {
    pub outcome: Outcome,
    pub error: Option<E>,
}

impl<E> Report<E> {
    #[inline]
    pub fn of(outcome: Outcome) -> Self {
        Self { outcome, error: None }
    }

    #[inline]
    pub fn result(self) -> Result<Outcome, E> {
        self.error.map_or(Ok(self.outcome), Err)
    }

    /// The report of two calls that are one to the user.
    #[inline]
    #[must_use]
    pub fn and<S>(self, later: Self, observer: &mut impl Observer<S>) -> Self {
        if self.error.is_some() && later.error.is_some() {
            observer.signal(Signal::ErrorDropped);
        }
        Self { outcome: merge(self.outcome, later.outcome), error: self.error.or(later.error) }
    }
}

/// An async machine awaits every call to a mounted one, since only rustc knows of which kind that is.
impl<E> IntoFuture for Report<E> {
    type Output = Self;
    type IntoFuture = Ready<Self>;

    #[inline]
    fn into_future(self) -> Ready<Self> {
        ready(self)
    }
}

/// The errors of one call. `OFFERS` says whether the machine has `on error` rules.
pub struct Errors<E, const OFFERS: bool> {
    /// The first of the current step, until the rules have seen it.
    waiting: Option<E>,
    /// The first that no rule will take.
    kept: Option<E>,
    is_waiting_older: bool,
    is_in_error_step: bool,
    dropped: usize,
}

impl<E, const OFFERS: bool> Errors<E, OFFERS> {
    pub const NONE: Self = Self {
        waiting: None,
        kept: None,
        is_waiting_older: false,
        is_in_error_step: false,
        dropped: 0,
    };

    /// Notes how a piece of the user's code has ended.
    #[inline]
    pub fn check<T>(&mut self, result: Result<T, E>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    // LLVM would leave it as a call, whose `&mut self` pins the whole `Call` to memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, error: E) {
        unlikely();
        if OFFERS && self.waiting.is_none() && !self.is_in_error_step {
            self.waiting = Some(error);
            self.is_waiting_older = self.kept.is_none();
        } else if self.kept.is_none() {
            self.kept = Some(error);
        } else {
            self.dropped += 1;
        }
    }

    /// Takes over the error of a mounted machine.
    #[inline]
    pub fn adopt(&mut self, report: Report<E>) -> Outcome {
        if let Some(error) = report.error {
            self.add(error);
        }
        report.outcome
    }

    #[inline]
    pub fn is_waiting(&self) -> bool {
        OFFERS && self.waiting.is_some()
    }

    #[inline]
    pub fn has_any(&self) -> bool {
        self.waiting.is_some() || self.kept.is_some()
    }

    /// The error for the rules. [`end_offer`](Self::end_offer) has to follow.
    #[inline]
    pub fn begin_offer(&mut self) -> E {
        self.is_in_error_step = true;
        super::given(self.waiting.take())
    }

    #[inline]
    pub fn end_offer(&mut self, declined: Option<E>) {
        self.is_in_error_step = false;
        if let Some(error) = declined {
            self.dropped += usize::from(self.kept.is_some());
            if self.is_waiting_older {
                self.kept = Some(error);
            }
        }
    }

    /// Ends the call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn report<S>(&mut self, outcome: Outcome, observer: &mut impl Observer<S>) -> Report<E> {
        if self.is_waiting() {
            let unoffered = self.waiting.take();
            self.end_offer(unoffered);
        }
        if observer.is_listening() {
            (0..self.dropped).for_each(|_| observer.signal(Signal::ErrorDropped));
        }
        Report { outcome, error: self.kept.take() }
    }
}

#[cold]
#[inline]
fn unlikely() {}

/// The states that `on error` rules have disturbed in this tick, which the rest of it has to respect.
pub struct Disturbed<const WORDS: usize> {
    replaced: [u32; WORDS],
    moved_inside: [u32; WORDS],
}

impl<const WORDS: usize> Disturbed<WORDS> {
    pub const NONE: Self = Self { replaced: [0; WORDS], moved_inside: [0; WORDS] };

    #[inline]
    pub fn replace(&mut self, start: usize, end: usize) {
        (start..end).for_each(|state| set(&mut self.replaced, state));
    }

    /// A rule of `state` has replaced only states inside it.
    #[inline]
    pub fn move_inside(&mut self, state: usize) {
        set(&mut self.moved_inside, state);
    }

    #[inline]
    pub fn is_replaced(&self, state: usize) -> bool {
        is_set(&self.replaced, state)
    }

    #[inline]
    pub fn has_moved_inside(&self, state: usize) -> bool {
        is_set(&self.moved_inside, state)
    }

    /// The outcome of the whole tick.
    #[inline]
    pub fn merge(&self, outcome: Outcome) -> Outcome {
        if self.replaced == [0; WORDS] { outcome } else { merge(outcome, Outcome::Transitioned) }
    }
}

#[inline]
fn set(words: &mut [u32], bit: usize) {
    if let Some(word) = words.get_mut(bit / 32) {
        *word |= 1 << (bit % 32);
    }
}

#[inline]
fn is_set(words: &[u32], bit: usize) -> bool {
    words.get(bit / 32).is_some_and(|word| word & (1 << (bit % 32)) != 0)
}

/// The value of a bare `return`, in code that can fail and in a closure inside that code alike.
pub trait Success {
    const SUCCESS: Self;
}

impl Success for () {
    const SUCCESS: Self = ();
}

impl<E> Success for Result<(), E> {
    const SUCCESS: Self = Ok(());
}

/// The report of a mounted machine on its way to the machine around it. The inherent method wins over
/// [`Convert`] where it applies.
pub struct Inner<I>(pub Report<I>);

impl Inner<Infallible> {
    #[inline]
    pub fn convert<E>(self) -> Report<E> {
        Report::of(self.0.outcome)
    }
}

pub trait Convert<I> {
    fn convert<E>(self) -> Report<E>
    where
        I: BecomesError<E>;
}

impl<I> Convert<I> for Inner<I> {
    #[inline]
    fn convert<E>(self) -> Report<E>
    where
        I: BecomesError<E>,
    {
        Report { outcome: self.0.outcome, error: self.0.error.map(I::become_error) }
    }
}

#[diagnostic::on_unimplemented(
    message = "the mounted machine's error `{Self}` does not convert to `{Outer}`",
    label = "fails with `{Self}`",
    note = "add `impl From<{Self}> for {Outer}`, or give both machines the same `error`"
)]
pub trait BecomesError<Outer> {
    fn become_error(self) -> Outer;
}

#[diagnostic::do_not_recommend]
impl<I, Outer: From<I>> BecomesError<Outer> for I {
    #[inline]
    fn become_error(self) -> Outer {
        self.into()
    }
}

/// A type of field in whose value `?` means something, though not that the machine has failed.
#[diagnostic::on_unimplemented(
    message = "the value of a field cannot fail, so `?` has nowhere to go",
    label = "a `?` in a value of type `{Self}`",
    note = "work it out before anything changes: `on Event try let value = …? => State {{ field: value }};`"
)]
pub trait Escapable {
    /// `Self`. Where that is unknown, rustc says nothing more about the `?`.
    type Same: Into<Self>
    where
        Self: Sized;
}

#[diagnostic::do_not_recommend]
impl<T> Escapable for Option<T> {
    type Same = Self;
}

#[diagnostic::do_not_recommend]
impl<T, E> Escapable for Result<T, E> {
    type Same = Self;
}

#[diagnostic::do_not_recommend]
impl<B, C> Escapable for ControlFlow<B, C> {
    type Same = Self;
}

#[diagnostic::do_not_recommend]
impl<T> Escapable for Poll<T> {
    type Same = Self;
}

/// Runs the value of a field that has a `?`.
#[inline]
pub fn escapable<T: Escapable>(code: impl FnOnce() -> T::Same) -> T {
    code().into()
}

/// An error that becomes a fault where there is no `fault` hook. The inherent method wins over
/// [`Unprintable`] where it applies.
pub struct Unreturned<E>(pub E);

impl<E: Debug> Unreturned<E> {
    /// # Panics
    /// Always.
    #[cold]
    pub fn panic_with<Event>(self, fault: &Fault<Event>) {
        panic!("{fault} (the error is {:?})", self.0)
    }
}

pub trait Unprintable: Sized {
    #[cold]
    fn panic_with<Event>(self, fault: &Fault<Event>) {
        super::panic_with(fault)
    }
}

impl<E> Unprintable for Unreturned<E> {}
