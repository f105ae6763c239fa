//! Calls to a plain machine that has no `error`, or none that is known.

use core::convert::Infallible;

use super::Link;
use crate::__private::mount::Pairing;
use crate::__private::{Clock, Direction, Mounted, Report, Signature};
use crate::signals::Observer;
use crate::{Invariant, Machine, Outcome, Receive, Start};

pub struct Plain;

impl<'a, M: Machine<Cx, Time = Time>, Cx: ?Sized, Time> Pairing<'a, M, Cx, Time> {
    #[inline]
    pub fn link(self) -> Link<'a, Cx, (), Plain> {
        Link { cx: self.0, cargo: (), manner: Plain }
    }
}

impl<Cx: ?Sized, Cargo> Link<'_, Cx, Cargo, Plain> {
    #[inline]
    pub fn start<M: Start<Cargo, Cx>>(
        self,
        mounted: &mut Mounted<M>,
        _: &Signature<M, Cargo, Cx>,
        head_start: Clock<M::Time>,
        mut relay: impl Observer<M::State>,
    ) -> Report<Infallible> {
        let (machine, outcome) = M::__start(self.cargo, head_start, self.cx, &mut relay);
        mounted.0 = Some(machine);
        Report::of(outcome)
    }

    #[inline]
    pub fn send<M: Receive<Cargo, Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) -> Report<Infallible> {
        Report::of(mounted.get_mut().send_observed(self.cargo, self.cx, &mut relay))
    }

    #[inline]
    pub fn tick<M: Machine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        dt: M::Time,
        mut relay: impl Observer<M::State>,
    ) -> Report<Infallible> {
        Report::of(mounted.get_mut().tick_observed(dt, self.cx, &mut relay))
    }

    #[inline]
    pub fn suspend<M: Machine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) -> Report<Infallible> {
        mounted.get_mut().__suspend(self.cx, &mut relay);
        Report::of(Outcome::Handled)
    }

    #[inline]
    pub fn resume<M: Machine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) -> Report<Infallible> {
        Report::of(mounted.get_mut().__resume(self.cx, &mut relay))
    }

    #[inline]
    pub fn stop<M: Machine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        dt: M::Time,
        mut relay: impl Observer<M::State>,
    ) -> Report<Infallible> {
        // After a panic it may never have started.
        if let Some(mut machine) = mounted.0.take() {
            machine.__exit_all(dt, self.cx, &mut relay);
        }
        Report::of(Outcome::Handled)
    }

    #[inline]
    pub fn next_timer<M: Machine<Cx>>(self, mounted: &Mounted<M>) -> Option<M::Time> {
        mounted.get().next_timer(self.cx)
    }

    #[inline]
    pub fn broken_invariant<M: Machine<Cx>>(
        self,
        mounted: &Mounted<M>,
    ) -> Option<&'static Invariant> {
        Some(mounted.get()).filter(|machine| !machine.is_finished())?.__broken_invariant(self.cx)
    }

    #[inline]
    pub fn sync<M: Machine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        other: Option<&mut Mounted<M>>,
        direction: Direction,
        mut relay: impl Observer<M::State>,
    ) {
        mounted.get_mut().__sync(other.map(Mounted::get_mut), direction, self.cx, &mut relay);
    }
}

/// It has no futures.
#[cfg(feature = "driving")]
#[allow(clippy::unused_self)]
impl<Cx: ?Sized> Link<'_, Cx, (), Plain> {
    #[inline]
    pub fn find<M>(self, _: &mut Mounted<M>, _: crate::__private::driving::Unwanted) -> Option<()> {
        None
    }
}
