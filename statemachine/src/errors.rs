//! The calls of a machine with `error Type;`, for generic code and for observers.
//!
//! Such a machine also has [`Machine`], [`Start`] and [`Receive`]. Their calls cannot return an error,
//! so there one that no rule takes is a fault, [`FaultKind::Error`](crate::FaultKind::Error).
//!
//! ```
//! use statemachine::errors::TryReceive;
//! use statemachine::{Outcome, state_machine};
//!
//! state_machine! {
//!     machine Adder(sum: u32) {
//!         error std::num::ParseIntError;
//!         events { Add(&'static str) }
//!         initial Adding;
//!         state Adding { on Add(text) do *sum += text.parse::<u32>()?; }
//!     }
//! }
//!
//! fn send_all<M: TryReceive<E, Cx>, E, Cx>(machine: &mut M, events: Vec<E>, cx: &mut Cx) -> Result<(), M::Error> {
//!     events.into_iter().try_for_each(|event| machine.try_send(event, cx).map(drop))
//! }
//!
//! let mut sum = 0;
//! let mut adder = Adder::start(&mut sum).unwrap();
//! assert!(send_all(&mut adder, vec![AdderEvent::Add("2"), AdderEvent::Add("two")], &mut sum).is_err());
//! assert_eq!(adder.send(AdderEvent::Add("3"), &mut sum), Ok(Outcome::Handled));
//! assert_eq!(sum, 5);
//! ```

// Every call has the same: the first error that no rule took.
#![allow(clippy::missing_errors_doc)]

use crate::__private::{Clock, Report, TryDeliver, TryLaunch, TryLifecycle};
use crate::signals::Observer;
use crate::ticking::{Part, Parts};
use crate::{Inspect, Machine, Outcome, Receive, Start};

/// Names the error of a machine that runs on the context `Cx`.
pub trait Fallible<Cx: ?Sized = ()>: Inspect + Sized {
    /// The type in the machine's `error` setting. An `async machine` without one has
    /// [`Infallible`](core::convert::Infallible).
    type Error;
}

/// [`Machine`], with calls that return the first error that no rule took.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a plain machine with `error` that runs on the context `{Cx}`",
    note = "an `async machine` has its `try_` calls in `statemachine::asynchronous`"
)]
pub trait TryMachine<Cx: ?Sized = ()>: Machine<Cx> + Fallible<Cx> + TryLifecycle<Cx> {
    /// Advances time by `dt`.
    #[inline]
    fn try_tick(&mut self, dt: Self::Time, cx: &mut Cx) -> Result<Outcome, Self::Error> {
        self.try_tick_observed(dt, cx, &mut ())
    }

    /// Passes `dt` as [`Advance`](crate::ticking::Advance) does. All of it passes, also after an error.
    #[inline]
    fn try_advance(&mut self, dt: Self::Time, cx: &mut Cx) -> Result<Outcome, Self::Error> {
        self.try_advance_observed(dt, cx, &mut ())
    }

    /// Exits every state, whichever `exit` hooks fail.
    #[inline]
    fn try_stop(self, cx: &mut Cx) -> Result<(), Self::Error> {
        self.try_stop_observed(cx, &mut ())
    }

    /// Exits every state and starts anew. The machine is running afterwards, also after an error.
    #[inline]
    fn try_restart(&mut self, cx: &mut Cx) -> Result<(), Self::Error> {
        self.try_restart_observed(cx, &mut ())
    }

    /// [`try_tick`](Self::try_tick), with [signals](crate::signals).
    #[inline]
    fn try_tick_observed(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<Outcome, Self::Error> {
        self.__try_tick(dt, cx, observer).result()
    }

    /// [`try_advance`](Self::try_advance), with [signals](crate::signals).
    fn try_advance_observed(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<Outcome, Self::Error> {
        let (mut parts, mut report) = (Parts::of(dt, Self::__SETTLE), Report::of(Outcome::Ignored));
        while !self.is_finished() {
            match parts.next(report.outcome, || self.next_timer(cx)) {
                Part::Tick(dt) => {
                    let later = self.__try_tick(dt, cx, observer);
                    report = report.and(later, observer);
                }
                Part::Unsettled => {
                    self.__give_up(cx, observer);
                    report.outcome = Outcome::Faulted;
                }
                Part::Over => break,
            }
        }
        report.result()
    }

    /// [`try_stop`](Self::try_stop), with [signals](crate::signals).
    #[inline]
    fn try_stop_observed(
        mut self,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<(), Self::Error> {
        self.__try_exit_all(Self::Time::default(), cx, observer).result().map(drop)
    }

    /// [`try_restart`](Self::try_restart), with [signals](crate::signals).
    #[inline]
    fn try_restart_observed(
        &mut self,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<(), Self::Error> {
        let exit = self.__try_exit_all(Self::Time::default(), cx, observer);
        let start = self.__try_start_anew(cx, observer);
        exit.and(start, observer).result().map(drop)
    }
}

/// [`Start`], with calls that return the first error that no rule took.
pub trait TryStart<Args = (), Cx: ?Sized = ()>:
    Start<Args, Cx> + TryMachine<Cx> + TryLaunch<Args, Cx>
{
    /// Enters the initial states. After an error it exits them all again.
    #[inline]
    fn try_start(args: Args, cx: &mut Cx) -> Result<Self, Self::Error> {
        Self::try_start_observed(args, cx, &mut ())
    }

    /// [`try_start`](Self::try_start), with [signals](crate::signals).
    #[inline]
    fn try_start_observed(
        args: Args,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<Self, Self::Error> {
        let (mut machine, mut report) = Self::__try_start(args, Clock::ZERO, cx, observer);
        if report.error.is_some() {
            let exit = machine.__try_exit_all(Self::Time::default(), cx, observer);
            report = report.and(exit, observer);
        }
        report.result().map(|_| machine)
    }
}

/// [`Receive`], with calls that return the first error that no rule took.
pub trait TryReceive<Event, Cx: ?Sized = ()>:
    Receive<Event, Cx> + TryMachine<Cx> + TryDeliver<Event, Cx>
{
    /// Offers one event and runs to completion.
    #[inline]
    fn try_send(&mut self, event: Event, cx: &mut Cx) -> Result<Outcome, Self::Error> {
        self.try_send_observed(event, cx, &mut ())
    }

    /// [`try_send`](Self::try_send), with [signals](crate::signals).
    #[inline]
    fn try_send_observed(
        &mut self,
        event: Event,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<Outcome, Self::Error> {
        self.__try_send(event, cx, observer).result()
    }
}
