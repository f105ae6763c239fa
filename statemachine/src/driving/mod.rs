//! Drives a machine from an async task: its events, its timers, and the futures that its states await.
//!
//! Every machine with `time Duration;` has [`Run`]. The features `tokio` and `embassy` each add a
//! [`Timer`] and make that library's receivers a [`Source`], and `futures` adds streams.

mod sources;
mod timers;

use core::marker::PhantomData;

#[cfg(feature = "futures")]
pub use sources::from_stream;
pub use sources::{NoEvents, Source};
#[cfg(feature = "embassy")]
pub use timers::Embassy;
pub use timers::Timer;
#[cfg(feature = "tokio")]
pub use timers::Tokio;

use crate::__private::driving::{Driven, Rounds};
use crate::signals::Observer;

/// A machine that a task can drive. One without events has [`Infallible`](core::convert::Infallible)
/// for `Event`, and takes [`NoEvents`].
#[diagnostic::on_unimplemented(
    message = "`run` cannot drive `{Self}` with events of type `{Event}` on the context `{Cx}`",
    note = "`run` needs a machine with `time Duration;`"
)]
pub trait Run<Event, Cx: ?Sized = ()>: Driven<Event, Cx> {
    /// Sleeps until something is due, runs a round, and so on until the machine or its events end.
    ///
    /// A round passes all the time since the last one, takes at most one answer for each state and
    /// then one event, and yields to the executor. The output is [`Ended`], inside a `Result` if the
    /// machine has `error`.
    ///
    /// If this future is dropped while it sleeps, the machine is whole, but its futures are cancelled and
    /// the time since the last round is lost. So pin it outside a `select!` loop, rather than call it there.
    #[inline]
    fn run(
        &mut self,
        cx: &mut Cx,
        events: impl Source<Event>,
        timer: impl Timer,
    ) -> impl Future<Output = Self::Output> {
        Self::__with_room(Rounds {
            machine: self,
            cx,
            events,
            timer,
            observer: (),
            event: PhantomData,
        })
    }

    /// [`run`](Self::run), with [signals](crate::signals).
    #[inline]
    fn run_observed(
        &mut self,
        cx: &mut Cx,
        events: impl Source<Event>,
        timer: impl Timer,
        observer: &mut impl Observer<Self::State>,
    ) -> impl Future<Output = Self::Output> {
        Self::__with_room(Rounds {
            machine: self,
            cx,
            events,
            timer,
            observer: (observer,),
            event: PhantomData,
        })
    }
}

/// Why [`Run::run`] has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ended {
    /// A `final` state directly in the machine is active.
    Finished,
    /// No more events can come. The machine is still running, and the futures of its states are dropped.
    Closed,
    /// The machine's `fault` hook has run, or that of a machine mounted in it.
    Faulted,
}
