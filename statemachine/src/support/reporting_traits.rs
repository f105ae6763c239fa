//! The supertraits of machines with `error` or `async`. Their calls are those of
//! [`Lifecycle`](super::Lifecycle), and give a [`Report`].

#![allow(async_fn_in_trait)]

#[cfg(feature = "driving")]
use super::driving::{Route, Then, with_slots};
use super::{Canceller, Clock, Report};
use crate::Outcome;
use crate::errors::Fallible;
use crate::signals::Observer;

/// Of [`TryMachine`](crate::errors::TryMachine).
pub trait TryLifecycle<Cx: ?Sized>: Fallible<Cx> {
    fn __try_tick(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Report<Self::Error>;

    fn __try_exit_all(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Report<Self::Error>;

    fn __try_start_anew(
        &mut self,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Report<Self::Error>;

    fn __try_suspend(
        &mut self,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Report<Self::Error>;

    fn __try_resume(
        &mut self,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Report<Self::Error>;

    /// Makes a fault of an error that the caller cannot return.
    fn __fail(
        &mut self,
        error: Self::Error,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    );
}

/// Of [`TryStart`](crate::errors::TryStart). The machine is running afterwards, also after an error.
pub trait TryLaunch<Args, Cx: ?Sized>: Fallible<Cx> {
    fn __try_start(
        args: Args,
        head_start: Clock<Self::Time>,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> (Self, Report<Self::Error>);
}

/// Of [`TryReceive`](crate::errors::TryReceive).
pub trait TryDeliver<Event, Cx: ?Sized>: Fallible<Cx> {
    fn __try_send(
        &mut self,
        event: Event,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Report<Self::Error>;
}

/// Of [`AsyncMachine`](crate::asynchronous::AsyncMachine).
pub trait AsyncLifecycle<Cx: ?Sized>: Fallible<Cx> + IsAsync {
    const __SETTLE: u32 = 1000;

    async fn __give_up(&mut self, _: &mut Cx, _: &mut impl Observer<Self::State>) {}

    async fn __try_tick(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
        canceller: Canceller<'_>,
    ) -> Report<Self::Error>;

    async fn __try_exit_all(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
        canceller: Canceller<'_>,
    ) -> Report<Self::Error>;

    async fn __try_start_anew(
        &mut self,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
        canceller: Canceller<'_>,
    ) -> Report<Self::Error>;

    async fn __try_suspend(
        &mut self,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
        canceller: Canceller<'_>,
    ) -> Report<Self::Error>;

    async fn __try_resume(
        &mut self,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
        canceller: Canceller<'_>,
    ) -> Report<Self::Error>;

    /// Makes a fault of an error that the caller cannot return.
    async fn __fail(
        &mut self,
        error: Self::Error,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    );
}

/// Of [`AsyncStart`](crate::asynchronous::AsyncStart). The machine is running afterwards, also after an error.
pub trait AsyncLaunch<Args, Cx: ?Sized>: Fallible<Cx> {
    async fn __try_start(
        args: Args,
        head_start: Clock<Self::Time>,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
        canceller: Canceller<'_>,
    ) -> (Self, Report<Self::Error>);
}

/// Of [`AsyncReceive`](crate::asynchronous::AsyncReceive).
pub trait AsyncDeliver<Event, Cx: ?Sized>: Fallible<Cx> {
    async fn __try_send(
        &mut self,
        event: Event,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
        canceller: Canceller<'_>,
    ) -> Report<Self::Error>;
}

/// Tells an `async machine` from others where its context is not known.
pub trait IsAsync {}

/// An `async machine` that has neither `awaits` nor a mounted machine.
pub trait AwaitsNothing {}

/// Of [`AsyncMachine`](crate::asynchronous::AsyncMachine).
pub trait Awaiting<Cx: ?Sized>: Fallible<Cx> {
    /// Makes room for the futures that its states await.
    #[cfg(feature = "driving")]
    fn __with_slots<O, R: Route<Self::State, O>, K: Then<Self, Cx, O, R, Self::Error>>(
        then: K,
    ) -> impl Future<Output = K::Output> {
        with_slots(then, || ())
    }
}

/// The outcome of a call whose caller cannot return an error.
#[inline]
pub fn or_fault<M: TryLifecycle<Cx>, Cx: ?Sized>(
    machine: &mut M,
    report: Report<M::Error>,
    cx: &mut Cx,
    observer: &mut impl Observer<M::State>,
) -> Outcome {
    let Some(error) = report.error else { return report.outcome };
    machine.__fail(error, cx, observer);
    Outcome::Faulted
}

pub async fn or_fault_async<M: AsyncLifecycle<Cx>, Cx: ?Sized>(
    machine: &mut M,
    report: Report<M::Error>,
    cx: &mut Cx,
    observer: &mut impl Observer<M::State>,
) -> Outcome {
    let Some(error) = report.error else { return report.outcome };
    machine.__fail(error, cx, observer).await;
    Outcome::Faulted
}
