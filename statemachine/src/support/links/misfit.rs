//! Turns a mounted machine with the wrong context, time type or kind into one compile error.
//!
//! Every call to such a machine would fail in words of its own. They land here instead, where all
//! but `start` accept anything. No program that compiles runs this code.

use core::convert::Infallible;
use core::marker::PhantomData;

use super::{Link, OnError};
use crate::__private::mount::Pairing;
use crate::__private::{Canceller, Clock, Direction, IsAsync, Mounted, Report, broken};
use crate::{Invariant, Machine, Time};

pub trait Misfit: Sized {
    #[inline]
    #[must_use]
    fn waiting(self, _: OnError, _: Canceller<'_>) -> Self {
        self
    }

    #[inline]
    #[must_use]
    fn unless_async(self) -> Self {
        self
    }

    #[inline]
    #[must_use]
    fn trying(self, _: OnError) -> Self {
        self
    }

    #[inline]
    #[must_use]
    fn link(self) -> Self {
        self
    }
}

impl<M, Cx: ?Sized, T> Misfit for Pairing<'_, M, Cx, T> {}

impl<Cx: ?Sized, Manner> Misfit for Link<'_, Cx, (), Manner> {}

impl<M> Misfit for AsyncInPlain<M> {}

/// Holds for nothing.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is an `async machine`, which a plain one cannot run",
    label = "is async",
    note = "write `async machine` for the machine around it too"
)]
pub trait MountedInPlain {}

pub struct AsyncInPlain<M>(PhantomData<M>);

#[allow(clippy::unused_self)]
impl<M: IsAsync, Cx: ?Sized, T> Pairing<'_, M, Cx, T> {
    #[must_use]
    pub fn unless_async(self) -> AsyncInPlain<M> {
        AsyncInPlain(PhantomData)
    }
}

#[allow(clippy::unused_self)]
impl<M> AsyncInPlain<M> {
    #[must_use]
    pub fn carry<Cargo>(self, _: Cargo) -> Self {
        self
    }

    pub fn start(
        self,
        _: &mut Mounted<M>,
        _: impl Sized,
        _: impl Sized,
        _: impl Sized,
    ) -> Report<Infallible>
    where
        M: MountedInPlain,
    {
        broken()
    }
}

/// Holds for a type and itself.
#[diagnostic::on_unimplemented(
    message = "the mounted machine counts time in `{Self}`, and the machine around it in `{Outer}`",
    label = "counts in `{Self}`",
    note = "give both machines the same `time` setting"
)]
pub trait SameTime<Outer> {}

#[diagnostic::do_not_recommend]
impl<T> SameTime<T> for T {}

#[allow(clippy::unused_self)]
impl<M, Cx: ?Sized, T: Time> Pairing<'_, M, Cx, T> {
    #[must_use]
    pub fn carry<Cargo>(self, _: Cargo) -> Self {
        self
    }

    pub fn start(
        self,
        _: &mut Mounted<M>,
        _: impl Sized,
        _: Clock<T>,
        _: impl Sized,
    ) -> Report<Infallible>
    where
        M: Machine<Cx, Time: SameTime<T>>,
    {
        broken()
    }

    pub fn send(self, _: &mut Mounted<M>, _: impl Sized) -> Report<Infallible> {
        broken()
    }

    pub fn tick(self, _: &mut Mounted<M>, _: T, _: impl Sized) -> Report<Infallible> {
        broken()
    }

    pub fn suspend(self, _: &mut Mounted<M>, _: impl Sized) -> Report<Infallible> {
        broken()
    }

    pub fn resume(self, _: &mut Mounted<M>, _: impl Sized) -> Report<Infallible> {
        broken()
    }

    pub fn next_timer(self, _: &Mounted<M>) -> Option<T> {
        broken()
    }

    pub fn broken_invariant(self, _: &Mounted<M>) -> Option<&'static Invariant> {
        broken()
    }

    pub fn sync(self, _: &mut Mounted<M>, _: Option<&mut Mounted<M>>, _: Direction, _: impl Sized) {
    }

    pub fn stop(self, _: &mut Mounted<M>, _: T, _: impl Sized) -> Report<Infallible> {
        broken()
    }

    pub fn find<Found>(self, _: &mut Mounted<M>, _: impl Sized) -> Found {
        broken()
    }
}
