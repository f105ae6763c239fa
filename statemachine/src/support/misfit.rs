//! Turns a mounted machine with the wrong context or time type into one compile error.
//!
//! Every call to such a machine would fail in words of its own. They land here instead, where all
//! but `start` accept anything. No program that compiles runs this code.

use super::mount::Pairing;
use super::{Clock, Direction, Mounted, broken};
use crate::{Machine, Outcome, Time};

pub trait Misfit: Sized {
    #[must_use]
    fn link(self) -> Self {
        self
    }
}

impl<M, Cx: ?Sized, T> Misfit for Pairing<'_, M, Cx, T> {}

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

    pub fn start(self, _: &mut Mounted<M>, _: impl Sized, _: Clock<T>, _: impl Sized) -> Outcome
    where
        M: Machine<Cx, Time: SameTime<T>>,
    {
        broken()
    }

    pub fn send(self, _: &mut Mounted<M>, _: impl Sized) -> Outcome {
        broken()
    }

    pub fn tick(self, _: &mut Mounted<M>, _: T, _: impl Sized) -> Outcome {
        broken()
    }

    pub fn suspend(self, _: &mut Mounted<M>, _: impl Sized) {}

    pub fn resume(self, _: &mut Mounted<M>, _: impl Sized) -> Outcome {
        broken()
    }

    pub fn next_timer(self, _: &Mounted<M>) -> Option<T> {
        broken()
    }

    pub fn sync(self, _: &mut Mounted<M>, _: Option<&mut Mounted<M>>, _: Direction, _: impl Sized) {
    }

    pub fn stop(self, _: &mut Mounted<M>, _: T, _: impl Sized) {}
}
