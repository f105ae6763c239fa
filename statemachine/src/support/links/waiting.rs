//! Calls to an async machine.

use super::{Link, OnError};
#[cfg(feature = "driving")]
use crate::__private::driving::Want;
use crate::__private::mount::Pairing;
use crate::__private::{Canceller, Clock, Mounted, Report, Signature, or_fault_async};
use crate::Outcome;
use crate::asynchronous::{AsyncMachine, AsyncReceive, AsyncStart};
use crate::signals::Observer;

#[derive(Clone, Copy)]
pub struct Waiting<'a>(OnError, Canceller<'a>);

impl Waiting<'_> {
    #[inline]
    async fn hand_over<M: AsyncMachine<Cx>, Cx: ?Sized>(
        self,
        machine: &mut M,
        report: Report<M::Error>,
        cx: &mut Cx,
        relay: &mut impl Observer<M::State>,
    ) -> Report<M::Error> {
        match self.0 {
            OnError::PassOn => report,
            OnError::Fault => Report::of(or_fault_async(machine, report, cx, relay).await),
        }
    }
}

impl<'a, M: AsyncMachine<Cx, Time = Time>, Cx: ?Sized, Time> Pairing<'a, M, Cx, Time> {
    #[inline]
    pub fn waiting(
        self,
        on_error: OnError,
        canceller: Canceller<'_>,
    ) -> Link<'a, Cx, (), Waiting<'_>> {
        Link { cx: self.0, cargo: (), manner: Waiting(on_error, canceller) }
    }
}

impl<Cx: ?Sized, Cargo> Link<'_, Cx, Cargo, Waiting<'_>> {
    #[inline]
    pub async fn start<M: AsyncStart<Cargo, Cx>>(
        self,
        mounted: &mut Mounted<M>,
        _: &Signature<M, Cargo, Cx>,
        head_start: Clock<M::Time>,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let (machine, report) =
            M::__try_start(self.cargo, head_start, self.cx, &mut relay, self.manner.1).await;
        self.manner.hand_over(mounted.0.insert(machine), report, self.cx, &mut relay).await
    }

    #[inline]
    pub async fn send<M: AsyncReceive<Cargo, Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let report =
            mounted.get_mut().__try_send(self.cargo, self.cx, &mut relay, self.manner.1).await;
        self.manner.hand_over(mounted.get_mut(), report, self.cx, &mut relay).await
    }

    #[inline]
    pub async fn tick<M: AsyncMachine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        dt: M::Time,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let report = mounted.get_mut().__try_tick(dt, self.cx, &mut relay, self.manner.1).await;
        self.manner.hand_over(mounted.get_mut(), report, self.cx, &mut relay).await
    }

    #[inline]
    pub async fn suspend<M: AsyncMachine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let report = mounted.get_mut().__try_suspend(self.cx, &mut relay, self.manner.1).await;
        self.manner.hand_over(mounted.get_mut(), report, self.cx, &mut relay).await
    }

    #[inline]
    pub async fn resume<M: AsyncMachine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let report = mounted.get_mut().__try_resume(self.cx, &mut relay, self.manner.1).await;
        self.manner.hand_over(mounted.get_mut(), report, self.cx, &mut relay).await
    }

    #[inline]
    pub async fn stop<M: AsyncMachine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        dt: M::Time,
        mut relay: impl Observer<M::State>,
    ) -> Report<M::Error> {
        let Some(machine) = &mut mounted.0.take() else { return Report::of(Outcome::Handled) };
        let report = machine.__try_exit_all(dt, self.cx, &mut relay, self.manner.1).await;
        self.manner.hand_over(machine, report, self.cx, &mut relay).await
    }

    #[inline]
    pub fn next_timer<M: AsyncMachine<Cx>>(self, mounted: &Mounted<M>) -> Option<M::Time> {
        mounted.get().next_timer(self.cx)
    }
}

#[cfg(feature = "driving")]
impl<'a, Cx: ?Sized> Link<'a, Cx, (), Waiting<'_>> {
    #[inline]
    pub fn find<M, W: Want<(&'a mut M, &'a mut Cx)>>(
        self,
        mounted: &'a mut Mounted<M>,
        want: W,
    ) -> Option<W::Output> {
        mounted.0.as_mut().map(|machine| want.of((machine, self.cx)))
    }
}
