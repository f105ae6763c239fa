//! The calls of an `async machine`, for generic code and for observers.
//!
//! They are those of [`Machine`](crate::Machine), [`Start`](crate::Start) and [`Receive`](crate::Receive),
//! which such a machine does not have. An error that no rule takes is a fault, except in the `try_` forms.
//!
//! ```
//! use statemachine::asynchronous::AsyncReceive;
//! use statemachine::signals::Signal;
//!
//! statemachine::state_machine! {
//!     async machine Bell {
//!         events { Ring }
//!         initial Still;
//!         state Still { on Ring => Rung do core::future::ready(()).await; }
//!         final Rung;
//!     }
//! }
//!
//! async fn ring() {
//!     let mut print = |signal: Signal<BellState>| println!("{signal}");
//!     Bell::start().await.send_observed(BellEvent::Ring, &mut (), &mut print).await;
//! }
//! ```

// A future is `Send` wherever the machine's type is known and what it holds is `Send`. Every `try_` form
// has the same error.
#![allow(async_fn_in_trait, clippy::missing_errors_doc)]

use crate::__private::{
    AsyncDeliver, AsyncLaunch, AsyncLifecycle, Awaiting, Canceller, Clock, OnError, Report,
    or_fault_async,
};
use crate::errors::Fallible;
use crate::signals::Observer;
use crate::ticking::{Part, Parts};
use crate::{Outcome, StartInError};

/// A running `async machine` that works on a context of type `Cx`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an `async machine` that runs on the context `{Cx}`",
    label = "cannot run on `{Cx}`"
)]
pub trait AsyncMachine<Cx: ?Sized = ()>: Fallible<Cx> + AsyncLifecycle<Cx> + Awaiting<Cx> {
    /// Whether a call was dropped midway. No state is active then, until a restart.
    fn is_interrupted(&self) -> bool;

    /// The time until the next `after` or `every` is due, as in [`Machine`](crate::Machine::next_timer).
    #[inline]
    fn next_timer(&self, _cx: &mut Cx) -> Option<Self::Time> {
        None
    }

    /// Advances time by `dt`.
    async fn tick(&mut self, dt: Self::Time, cx: &mut Cx) -> Outcome {
        self.tick_observed(dt, cx, &mut ()).await
    }

    /// [`tick`](Self::tick), with [signals](crate::signals).
    async fn tick_observed(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Outcome {
        let report = self.__try_tick(dt, cx, observer, Canceller::NONE).await;
        or_fault_async(self, report, cx, observer).await
    }

    /// [`tick`](Self::tick), which returns an error that no rule took.
    async fn try_tick(&mut self, dt: Self::Time, cx: &mut Cx) -> Result<Outcome, Self::Error> {
        self.try_tick_observed(dt, cx, &mut ()).await
    }

    /// [`try_tick`](Self::try_tick), with [signals](crate::signals).
    async fn try_tick_observed(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<Outcome, Self::Error> {
        self.__try_tick(dt, cx, observer, Canceller::NONE).await.result()
    }

    /// Passes `dt` as several ticks that end at the deadlines of timers, as [`Advance`](crate::ticking::Advance) does.
    async fn advance(&mut self, dt: Self::Time, cx: &mut Cx) -> Outcome {
        self.advance_observed(dt, cx, &mut ()).await
    }

    /// [`advance`](Self::advance), with [signals](crate::signals).
    async fn advance_observed(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Outcome {
        let report = advance(self, dt, cx, observer, OnError::Fault).await;
        or_fault_async(self, report, cx, observer).await
    }

    /// [`advance`](Self::advance), which returns an error that no rule took. All of `dt` passes, also after one.
    async fn try_advance(&mut self, dt: Self::Time, cx: &mut Cx) -> Result<Outcome, Self::Error> {
        self.try_advance_observed(dt, cx, &mut ()).await
    }

    /// [`try_advance`](Self::try_advance), with [signals](crate::signals).
    async fn try_advance_observed(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<Outcome, Self::Error> {
        advance(self, dt, cx, observer, OnError::PassOn).await.result()
    }

    /// Exits every state.
    async fn stop(self, cx: &mut Cx) {
        self.stop_observed(cx, &mut ()).await;
    }

    /// [`stop`](Self::stop), with [signals](crate::signals).
    async fn stop_observed(mut self, cx: &mut Cx, observer: &mut impl Observer<Self::State>) {
        let report =
            self.__try_exit_all(Self::Time::default(), cx, observer, Canceller::NONE).await;
        or_fault_async(&mut self, report, cx, observer).await;
    }

    /// [`stop`](Self::stop), which returns an error that no rule took.
    async fn try_stop(self, cx: &mut Cx) -> Result<(), Self::Error> {
        self.try_stop_observed(cx, &mut ()).await
    }

    /// [`try_stop`](Self::try_stop), with [signals](crate::signals).
    async fn try_stop_observed(
        mut self,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<(), Self::Error> {
        self.__try_exit_all(Self::Time::default(), cx, observer, Canceller::NONE)
            .await
            .result()
            .map(drop)
    }

    /// Exits every state and starts anew, keeping only the arguments of `start`.
    async fn restart(&mut self, cx: &mut Cx) {
        self.restart_observed(cx, &mut ()).await;
    }

    /// [`restart`](Self::restart), with [signals](crate::signals).
    async fn restart_observed(&mut self, cx: &mut Cx, observer: &mut impl Observer<Self::State>) {
        if let Err(error) = self.try_restart_observed(cx, observer).await {
            self.__fail(error, cx, observer).await;
        }
    }

    /// [`restart`](Self::restart), which returns an error that no rule took.
    async fn try_restart(&mut self, cx: &mut Cx) -> Result<(), Self::Error> {
        self.try_restart_observed(cx, &mut ()).await
    }

    /// [`try_restart`](Self::try_restart), with [signals](crate::signals).
    async fn try_restart_observed(
        &mut self,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<(), Self::Error> {
        let exit = self.__try_exit_all(Self::Time::default(), cx, observer, Canceller::NONE).await;
        let start = self.__try_start_anew(cx, observer, Canceller::NONE).await;
        exit.and(start, observer).result().map(drop)
    }
}

/// It ends at an error that is to be a fault.
async fn advance<M: AsyncMachine<Cx>, Cx: ?Sized>(
    machine: &mut M,
    dt: M::Time,
    cx: &mut Cx,
    observer: &mut impl Observer<M::State>,
    on_error: OnError,
) -> Report<M::Error> {
    let (mut parts, mut report) = (Parts::of(dt, M::__SETTLE), Report::of(Outcome::Ignored));
    while !machine.is_finished() && (report.error.is_none() || on_error == OnError::PassOn) {
        match parts.next(report.outcome, || machine.next_timer(cx)) {
            Part::Tick(dt) => {
                let later = machine.__try_tick(dt, cx, observer, Canceller::NONE).await;
                report = report.and(later, observer);
            }
            Part::Unsettled => {
                machine.__give_up(cx, observer).await;
                report.outcome = Outcome::Faulted;
            }
            Part::Over => break,
        }
    }
    report
}

/// An `async machine` that starts from `Args`: a tuple of its own `data` that have no default.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not start from the arguments `{Args}`",
    label = "cannot start from `{Args}`",
    note = "a machine takes one argument for each of its own `data` that has no default, as in `runs Machine(a, b)`"
)]
pub trait AsyncStart<Args = (), Cx: ?Sized = ()>: AsyncMachine<Cx> + AsyncLaunch<Args, Cx> {
    /// Enters the initial states.
    async fn start(args: Args, cx: &mut Cx) -> Self {
        Self::start_observed(args, cx, &mut ()).await
    }

    /// [`start`](Self::start), with [signals](crate::signals).
    async fn start_observed(
        args: Args,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Self {
        let (mut machine, report) =
            Self::__try_start(args, Clock::ZERO, cx, observer, Canceller::NONE).await;
        or_fault_async(&mut machine, report, cx, observer).await;
        machine
    }

    /// [`start`](Self::start), which returns an error that no rule took.
    async fn try_start(args: Args, cx: &mut Cx) -> Result<Self, Self::Error> {
        Self::try_start_observed(args, cx, &mut ()).await
    }

    /// [`try_start`](Self::try_start), with [signals](crate::signals).
    async fn try_start_observed(
        args: Args,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<Self, Self::Error> {
        let (mut machine, mut report) =
            Self::__try_start(args, Clock::ZERO, cx, observer, Canceller::NONE).await;
        if report.error.is_some() {
            let exit =
                machine.__try_exit_all(Self::Time::default(), cx, observer, Canceller::NONE).await;
            report = report.and(exit, observer);
        }
        report.result().map(|_| machine)
    }
}

/// An `async machine` that takes events of type `Event`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not take events of type `{Event}`",
    label = "sends `{Event}`",
    note = "`forward Pattern => OtherEvent::Name;` turns an event into one that a mounted machine takes"
)]
pub trait AsyncReceive<Event, Cx: ?Sized = ()>: AsyncMachine<Cx> + AsyncDeliver<Event, Cx> {
    /// Offers one event and runs to completion.
    async fn send(&mut self, event: Event, cx: &mut Cx) -> Outcome {
        self.send_observed(event, cx, &mut ()).await
    }

    /// [`send`](Self::send), with [signals](crate::signals).
    async fn send_observed(
        &mut self,
        event: Event,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Outcome {
        let report = self.__try_send(event, cx, observer, Canceller::NONE).await;
        or_fault_async(self, report, cx, observer).await
    }

    /// [`send`](Self::send), which returns an error that no rule took.
    async fn try_send(&mut self, event: Event, cx: &mut Cx) -> Result<Outcome, Self::Error> {
        self.try_send_observed(event, cx, &mut ()).await
    }

    /// [`try_send`](Self::try_send), with [signals](crate::signals).
    async fn try_send_observed(
        &mut self,
        event: Event,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<Outcome, Self::Error> {
        self.__try_send(event, cx, observer, Canceller::NONE).await.result()
    }
}

/// [`StartIn`](crate::StartIn) for an `async machine`, with this crate's `testing` feature.
#[diagnostic::on_unimplemented(
    note = "machines implement `AsyncStartIn` only with the `testing` feature of `statemachine`"
)]
pub trait AsyncStartIn<Args = (), Cx: ?Sized = ()>: AsyncStart<Args, Cx> {
    /// Enters `states` and settles, as [`StartIn::start_in`](crate::StartIn::start_in) does.
    async fn start_in(
        states: &[Self::State],
        args: Args,
        cx: &mut Cx,
    ) -> Result<Self, StartInError<Self::State>>;
}
