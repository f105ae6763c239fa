//! Calls to a plain machine with `error`.

use super::{Link, OnError};
use crate::__private::mount::Pairing;
use crate::__private::{Clock, Mounted, Report, Signature, or_fault};
use crate::Outcome;
use crate::errors::{TryMachine, TryReceive, TryStart};
use crate::signals::Observer;

#[derive(Clone, Copy)]
pub struct Trying(OnError);

impl Trying {
    #[inline]
    fn hand_over<M: TryMachine<Cx>, Cx: ?Sized>(
        self,
        machine: &mut M,
        report: Report<M::Error>,
        cx: &mut Cx,
        relay: &mut impl Observer<M::State>,
    ) -> Report<M::Error> {
        match self.0 {
            OnError::PassOn => report,
            OnError::Fault => Report::of(or_fault(machine, report, cx, relay)),
        }
    }
}

impl<'a, M: TryMachine<Cx, Time = Time>, Cx: ?Sized, Time> Pairing<'a, M, Cx, Time> {
    #[inline]
    pub fn trying(self, on_error: OnError) -> Link<'a, Cx, (), Trying> {
        Link { cx: self.0, cargo: (), manner: Trying(on_error) }
    }
}

impl<Cx: ?Sized, Cargo> Link<'_, Cx, Cargo, Trying> {
    #[inline]
    pub fn start<M: TryStart<Cargo, Cx>>(
        self,
        mounted: &mut Mounted<M>,
        _: &Signature<M, Cargo, Cx>,
        head_start: Clock<M::Time>,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let (machine, report) = M::__try_start(self.cargo, head_start, self.cx, &mut relay);
        self.manner.hand_over(mounted.0.insert(machine), report, self.cx, &mut relay)
    }

    #[inline]
    pub fn send<M: TryReceive<Cargo, Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let report = mounted.get_mut().__try_send(self.cargo, self.cx, &mut relay);
        self.manner.hand_over(mounted.get_mut(), report, self.cx, &mut relay)
    }

    #[inline]
    pub fn tick<M: TryMachine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        dt: M::Time,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let report = mounted.get_mut().__try_tick(dt, self.cx, &mut relay);
        self.manner.hand_over(mounted.get_mut(), report, self.cx, &mut relay)
    }

    #[inline]
    pub fn suspend<M: TryMachine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let report = mounted.get_mut().__try_suspend(self.cx, &mut relay);
        self.manner.hand_over(mounted.get_mut(), report, self.cx, &mut relay)
    }

    #[inline]
    pub fn resume<M: TryMachine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let report = mounted.get_mut().__try_resume(self.cx, &mut relay);
        self.manner.hand_over(mounted.get_mut(), report, self.cx, &mut relay)
    }

    #[inline]
    pub fn stop<M: TryMachine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        dt: M::Time,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let Some(machine) = &mut mounted.0.take() else { return Report::of(Outcome::Handled) };
        let report = machine.__try_exit_all(dt, self.cx, &mut relay);
        self.manner.hand_over(machine, report, self.cx, &mut relay)
    }
}
