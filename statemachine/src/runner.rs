//! A machine together with all that its calls need: its host, its observer and a tick loop.
//!
//! ```
//! use statemachine::runner::{Runner, Swap};
//! use statemachine::state_machine;
//! use statemachine::ticking::TickLoop;
//!
//! state_machine! {
//!     machine Drill(depth: f32) {
//!         initial Boring;
//!         state Boring { update(dt) { *depth += dt; } }
//!     }
//! }
//!
//! let mut drill = Runner::new(Drill::start(&mut 0.0), 0.0, (), TickLoop::fixed(0.25, 8)?);
//! drill.advance(1.0)?;
//! let first_hole = drill.set_host(0.0, Swap::Keep);
//! drill.advance(0.5)?;
//! assert_eq!((first_hole, *drill.host()), (1.0, 0.5));
//! # Ok::<(), statemachine::ticking::TickError>(())
//! ```

use core::borrow::BorrowMut;
use core::marker::PhantomData;
use core::{fmt, mem};

use crate::__private::merge;
use crate::signals::{Observer, Signal};
use crate::ticking::{self, Progress, TickError, TickLoop};
use crate::{Inspect, Machine, Outcome, Receive, Start};

/// Owns a machine `M`, its host `H`, its observer `O` and a tick loop. It needs no heap.
///
/// The host is the machine's context `Cx`, or a pointer to it. With a `Box<dyn Trait>` or a
/// `&mut dyn Trait`, one machine can move between hosts of different types.
pub struct Runner<M: Inspect, H, O = (), Cx: ?Sized = H> {
    machine: M,
    host: H,
    observer: O,
    ticks: TickLoop<M::Time>,
    splits_at_timers: bool,
    context: PhantomData<fn(&mut Cx)>,
}

/// What becomes of the states when a runner gets another host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Swap {
    /// They go on as they are, and no hook runs.
    Keep,
    /// They exit on the old host, and the machine starts anew on the new one.
    Restart,
}

/// What one call of [`Runner::advance`] did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advance<T = f32> {
    /// What the tick loop did.
    pub progress: Progress<T>,
    /// `Faulted` if any tick was, or else `Transitioned` if any was, or else `Handled`. It is
    /// `Ignored` if no step was due or the machine had finished.
    pub outcome: Outcome,
}

impl<M, H, O, Cx> Runner<M, H, O, Cx>
where
    M: Machine<Cx>,
    H: BorrowMut<Cx>,
    O: Observer<M::State>,
    Cx: ?Sized,
{
    /// Takes over a machine that is running already, such as one from a save. No hook runs.
    pub fn new(machine: M, host: H, observer: O, ticks: TickLoop<M::Time>) -> Self {
        Self { machine, host, observer, ticks, splits_at_timers: false, context: PhantomData }
    }

    /// Starts a machine on `host`, in the hearing of `observer`. `args` is the tuple that [`Start`] takes.
    pub fn start<Args>(args: Args, mut host: H, mut observer: O, ticks: TickLoop<M::Time>) -> Self
    where
        M: Start<Args, Cx>,
    {
        let machine = M::start_observed(args, host.borrow_mut(), &mut observer);
        Self::new(machine, host, observer, ticks)
    }

    /// Lets `elapsed` real time pass, and ticks the machine with the scaled time of each step that is due.
    ///
    /// # Errors
    ///
    /// If `elapsed` is negative or not finite.
    pub fn advance(&mut self, elapsed: M::Time) -> Result<Advance<M::Time>, TickError> {
        let mut outcome = Outcome::Ignored;
        let progress = self.ticks.advance(elapsed, |step| {
            let (cx, observer) = (self.host.borrow_mut(), &mut self.observer);
            let latest = pass(&mut self.machine, step.scaled, self.splits_at_timers, cx, observer);
            outcome = merge(outcome, latest);
        })?;
        Ok(Advance { progress, outcome })
    }

    /// Ticks the machine by one [step](TickLoop::step), also while the loop is paused.
    pub fn step(&mut self) -> Outcome {
        let dt = self.ticks.step().scaled;
        pass(
            &mut self.machine,
            dt,
            self.splits_at_timers,
            self.host.borrow_mut(),
            &mut self.observer,
        )
    }

    /// Sends the machine an event.
    pub fn send<Event>(&mut self, event: Event) -> Outcome
    where
        M: Receive<Event, Cx>,
    {
        self.call(|machine, cx, observer| machine.send_observed(event, cx, observer))
    }

    /// Lends out the machine, the context and the observer for any other call, such as a delegate.
    pub fn call<R>(&mut self, call: impl FnOnce(&mut M, &mut Cx, &mut O) -> R) -> R {
        call(&mut self.machine, self.host.borrow_mut(), &mut self.observer)
    }

    /// Moves the machine to another host, and returns the old one.
    ///
    /// The observer hears [`Signal::HostChanged`]; on a restart, between the exits and the entries.
    pub fn set_host(&mut self, host: H, swap: Swap) -> H {
        let restarts = swap == Swap::Restart;
        if restarts {
            self.call(|machine, cx, observer| machine.__exit_all(M::Time::default(), cx, observer));
        }
        let old = mem::replace(&mut self.host, host);
        self.observer.signal(Signal::HostChanged { restarts });
        if restarts {
            self.call(M::__start_anew);
        }
        old
    }

    /// Exits every state, and returns the host and the observer. Merely dropping a runner runs no hook.
    pub fn stop(mut self) -> (H, O) {
        self.machine.stop_observed(self.host.borrow_mut(), &mut self.observer);
        (self.host, self.observer)
    }
}

impl<M: Inspect, H, O, Cx: ?Sized> Runner<M, H, O, Cx> {
    /// The machine. [`call`](Self::call) can change it.
    pub fn machine(&self) -> &M {
        &self.machine
    }

    /// The host.
    pub fn host(&self) -> &H {
        &self.host
    }

    /// The host, to change it between calls.
    pub fn host_mut(&mut self) -> &mut H {
        &mut self.host
    }

    /// The observer.
    pub fn observer(&self) -> &O {
        &self.observer
    }

    /// The observer, for example to add a listener.
    pub fn observer_mut(&mut self) -> &mut O {
        &mut self.observer
    }

    /// The tick loop.
    pub fn ticks(&self) -> &TickLoop<M::Time> {
        &self.ticks
    }

    /// The tick loop, to pause it or set its scale.
    pub fn ticks_mut(&mut self) -> &mut TickLoop<M::Time> {
        &mut self.ticks
    }

    /// Sets whether each step goes through [`ticking::Advance`], and not through one `tick`. At first it does not.
    pub fn split_at_timers(&mut self, is_on: bool) {
        self.splits_at_timers = is_on;
    }

    /// Undoes [`new`](Self::new). No hook runs.
    pub fn into_parts(self) -> (M, H, O, TickLoop<M::Time>) {
        (self.machine, self.host, self.observer, self.ticks)
    }
}

fn pass<M: Machine<Cx>, Cx: ?Sized>(
    machine: &mut M,
    dt: M::Time,
    splits_at_timers: bool,
    cx: &mut Cx,
    observer: &mut impl Observer<M::State>,
) -> Outcome {
    if splits_at_timers {
        ticking::Advance::advance_observed(machine, dt, cx, observer)
    } else {
        machine.tick_observed(dt, cx, observer)
    }
}

/// Leaves out the host and the observer, which are often trait objects and closures.
impl<M: Inspect + fmt::Debug, H, O, Cx: ?Sized> fmt::Debug for Runner<M, H, O, Cx> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("machine", &self.machine)
            .field("ticks", &self.ticks)
            .finish_non_exhaustive()
    }
}
