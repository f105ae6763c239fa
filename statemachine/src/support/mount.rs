//! A machine that runs inside a state of another.

use core::any::Any;
use core::marker::PhantomData;

use super::{Clock, Direction};
use crate::signals::{Observer, Relay};
use crate::{Inspect, Machine, Outcome, Receive, Start};

/// Holds the machine from the end of its state's `enter` hook to the start of the `exit` hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mounted<M>(pub(super) Option<M>);

impl<M> Mounted<M> {
    pub const IDLE: Self = Self(None);

    #[inline]
    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn get(&self) -> &M {
        super::given(self.0.as_ref())
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut M {
        super::given(self.0.as_mut())
    }

    #[inline]
    pub fn downcast<T: Any>(&self) -> Option<&T>
    where
        M: Any,
    {
        <dyn Any>::downcast_ref(self.0.as_ref()?)
    }

    #[inline]
    pub fn is_finished(&self) -> bool
    where
        M: Inspect,
    {
        self.0.as_ref().is_some_and(M::is_finished)
    }
}

/// A context on its way to a mounted machine.
pub struct Lender<'a, Cx: ?Sized>(pub &'a mut Cx);

/// Takes one `&mut` off a context that is itself a reference, so that `with cx.part` works whether
/// the context owns that part or borrows it. The inherent method wins over [`Peel`] where it applies.
impl<'a, Cx: ?Sized> Lender<'a, &mut Cx> {
    #[inline]
    pub fn peel(self) -> Lender<'a, Cx> {
        Lender(&mut **self.0)
    }
}

pub trait Peel: Sized {
    #[inline]
    #[must_use]
    fn peel(self) -> Self {
        self
    }
}

impl<Cx: ?Sized> Peel for Lender<'_, Cx> {}

impl<'a, Cx: ?Sized> Lender<'a, Cx> {
    #[inline]
    pub fn to<M, Time>(self) -> Pairing<'a, M, Cx, Time> {
        Pairing(self.0, PhantomData)
    }
}

/// A context for the machine `M`, from a machine that counts in `Time`.
pub struct Pairing<'a, M, Cx: ?Sized, Time>(&'a mut Cx, PhantomData<(M, Time)>);

impl<'a, M: Machine<Cx, Time = Time>, Cx: ?Sized, Time> Pairing<'a, M, Cx, Time> {
    /// Where this does not apply, [`Misfit::link`](super::Misfit::link) does.
    #[inline]
    pub fn link(self) -> Link<'a, Cx, ()> {
        Link { cx: self.0, cargo: () }
    }
}

/// The types of the arguments of `M`, so that those of `runs` are coerced to them.
pub struct Signature<M, Args, Cx: ?Sized>(PhantomData<(*const M, Args, *const Cx)>);

impl<M, Args, Cx: ?Sized> Signature<M, Args, Cx> {
    pub const UNKNOWN: Self = Self(PhantomData);

    #[inline]
    #[allow(clippy::unused_self)]
    pub fn arguments(&self, arguments: Args) -> Args {
        arguments
    }
}

/// Has rustc infer the types. With the wrong number of arguments [`NoSignature`] applies instead,
/// which leaves the error to [`Link::start`].
impl<M: Start<Args, Cx>, Args, Cx: ?Sized> Signature<M, Args, Cx> {
    #[inline]
    #[must_use]
    pub fn inferred(self) -> Self {
        self
    }
}

pub trait NoSignature: Sized {
    #[inline]
    #[must_use]
    fn inferred(self) -> Self {
        self
    }
}

impl<M, Args, Cx: ?Sized> NoSignature for Signature<M, Args, Cx> {}

/// One call to a mounted machine.
pub struct Link<'a, Cx: ?Sized, Cargo> {
    cx: &'a mut Cx,
    /// The arguments or the event. Its type is settled first, so that a wrong one is reported by
    /// the message of the trait rather than as a bare mismatch.
    cargo: Cargo,
}

impl<'a, Cx: ?Sized, Cargo> Link<'a, Cx, Cargo> {
    #[inline]
    pub fn carry<Other>(self, cargo: Other) -> Link<'a, Cx, Other> {
        Link { cx: self.cx, cargo }
    }

    #[inline]
    pub fn start<M: Start<Cargo, Cx>>(
        self,
        mounted: &mut Mounted<M>,
        _: &Signature<M, Cargo, Cx>,
        head_start: Clock<M::Time>,
        mut relay: impl Observer<M::State>,
    ) -> Outcome {
        let (machine, outcome) = M::__start(self.cargo, head_start, self.cx, &mut relay);
        mounted.0 = Some(machine);
        outcome
    }

    #[inline]
    pub fn send<M: Receive<Cargo, Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) -> Outcome {
        mounted.get_mut().send_observed(self.cargo, self.cx, &mut relay)
    }

    #[inline]
    pub fn tick<M: Machine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        dt: M::Time,
        mut relay: impl Observer<M::State>,
    ) -> Outcome {
        mounted.get_mut().tick_observed(dt, self.cx, &mut relay)
    }

    #[inline]
    pub fn suspend<M: Machine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) {
        mounted.get_mut().__suspend(self.cx, &mut relay);
    }

    #[inline]
    pub fn resume<M: Machine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        mut relay: impl Observer<M::State>,
    ) -> Outcome {
        mounted.get_mut().__resume(self.cx, &mut relay)
    }

    #[inline]
    pub fn stop<M: Machine<Cx>>(
        self,
        mounted: &mut Mounted<M>,
        dt: M::Time,
        mut relay: impl Observer<M::State>,
    ) {
        // After a panic it may never have started.
        if let Some(mut machine) = mounted.0.take() {
            machine.__exit_all(dt, self.cx, &mut relay);
        }
    }

    #[inline]
    pub fn next_timer<M: Machine<Cx>>(self, mounted: &Mounted<M>) -> Option<M::Time> {
        mounted.get().next_timer(self.cx)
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

/// The observer for the machine that `state` runs.
#[inline]
pub fn relay<S, O: ?Sized>(state: S, observer: &mut O) -> Relay<'_, S, O> {
    Relay { state, observer }
}
