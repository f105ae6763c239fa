//! A machine that runs inside a state of another.

use core::any::Any;

use super::Clock;
use crate::{Inspect, Machine, Outcome, Receive, Start};

/// Holds the machine from the end of its state's `enter` hook to the start of the `exit` hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mounted<M>(Option<M>);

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

/// Takes one `&mut` off a context that is itself a reference, so that `with cx.part` works whether
/// the context owns that part or borrows it. The inherent method wins where it applies.
pub struct Lender<'a, Cx: ?Sized>(pub &'a mut Cx);

impl<'a, Cx: ?Sized> Lender<'a, &mut Cx> {
    #[inline]
    pub fn lend(self) -> Link<'a, Cx> {
        Link(&mut **self.0)
    }
}

pub trait Lend<'a, Cx: ?Sized> {
    fn lend(self) -> Link<'a, Cx>;
}

impl<'a, Cx: ?Sized> Lend<'a, Cx> for Lender<'a, Cx> {
    #[inline]
    fn lend(self) -> Link<'a, Cx> {
        Link(self.0)
    }
}

/// Holds for a type and itself.
#[diagnostic::on_unimplemented(
    message = "the mounted machine counts time in `{Self}`, and the machine around it in `{Outer}`",
    label = "counts in `{Self}`",
    note = "give both machines the same `time` setting"
)]
pub trait SameTime<Outer> {}

impl<T> SameTime<T> for T {}

/// The context of a mounted machine, for the length of one call to it.
pub struct Link<'a, Cx: ?Sized>(&'a mut Cx);

impl<'a, Cx: ?Sized> Link<'a, Cx> {
    #[inline]
    pub fn new(cx: &'a mut Cx) -> Self {
        Self(cx)
    }

    #[inline]
    pub fn start<M: Start<Args, Cx>, Args>(
        self,
        mounted: &mut Mounted<M>,
        args: Args,
        head_start: Clock<M::Time>,
    ) -> Outcome {
        let (machine, outcome) = M::__start_mounted(args, head_start, self.0);
        mounted.0 = Some(machine);
        outcome
    }

    #[inline]
    pub fn send<M: Receive<Event, Cx>, Event>(
        self,
        mounted: &mut Mounted<M>,
        event: Event,
    ) -> Outcome {
        mounted.get_mut().send(event, self.0)
    }

    #[inline]
    pub fn tick<M: Machine<Cx>>(self, mounted: &mut Mounted<M>, dt: M::Time) -> Outcome {
        mounted.get_mut().tick(dt, self.0)
    }

    #[inline]
    pub fn suspend<M: Machine<Cx>>(self, mounted: &mut Mounted<M>) {
        mounted.get_mut().__suspend(self.0);
    }

    #[inline]
    pub fn resume<M: Machine<Cx>>(self, mounted: &mut Mounted<M>) -> Outcome {
        mounted.get_mut().__resume(self.0)
    }

    #[inline]
    pub fn stop<M: Machine<Cx>>(self, mounted: &mut Mounted<M>, dt: M::Time) {
        super::given(mounted.0.take()).__stop_mounted(dt, self.0);
    }
}
