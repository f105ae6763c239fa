//! What an async machine needs for being dropped midway, and for leaving a state that awaits.

use core::future::poll_fn;
use core::hash::{Hash, Hasher};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;
use core::task::Poll;

/// An async machine, or its core.
pub trait Interruptible {
    /// Drops the active states, and runs no hook.
    fn interrupt(&mut self);
}

/// Holds a machine for the length of a call, and interrupts it if the call does not get to its end.
pub struct Busy<'a, M: Interruptible>(pub &'a mut M);

impl<M: Interruptible> Busy<'_, M> {
    #[inline]
    pub fn finish(self) {
        core::mem::forget(self);
    }
}

impl<M: Interruptible> Drop for Busy<'_, M> {
    #[inline]
    fn drop(&mut self) {
        self.0.interrupt();
    }
}

/// Whether `run` has started a future for this very entry of a state. It tells two copies of a machine
/// no more apart than it does their saves.
#[derive(Clone, Copy, Debug)]
pub struct Started(pub bool);

impl PartialEq for Started {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Started {}

impl Hash for Started {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Where a future is among those of one machine, in which a mounted machine takes one place.
#[derive(Clone, Copy)]
pub struct Place {
    pub index: usize,
    pub count: usize,
}

impl Place {
    /// The rest of a `number` that begins with this place.
    #[inline]
    pub fn inside(self, number: usize) -> Option<usize> {
        (number.checked_rem(self.count)? == self.index).then(|| number / self.count)
    }
}

/// Lets a call have a future dropped that `run` is polling beside it.
///
/// The call leaves the future's number and yields, and `run` polls it again at once. So the two share
/// nothing but an atomic, and stay `Send`. The digits of a number are places, the outermost lowest.
#[derive(Clone, Copy)]
pub struct Canceller<'a> {
    request: Option<&'a AtomicUsize>,
    number: usize,
    scale: usize,
}

impl<'a> Canceller<'a> {
    /// For a call that is not made by `run`.
    pub const NONE: Self = Self { request: None, number: 0, scale: 1 };
    pub const NO_REQUEST: usize = usize::MAX;

    pub fn new(request: &'a AtomicUsize) -> Self {
        Self { request: Some(request), ..Self::NONE }
    }

    #[inline]
    #[must_use]
    pub fn at(self, place: Place) -> Self {
        Self {
            number: self.number + self.scale * place.index,
            scale: self.scale * place.count,
            ..self
        }
    }

    /// Is ready once the future at this place has been dropped.
    #[inline]
    pub fn cancel(self, was_started: bool) -> impl Future<Output = ()> + use<'a> {
        let (mut request, number) = (self.request.filter(|_| was_started), self.number);
        poll_fn(move |_| {
            request.take().map_or(Poll::Ready(()), |request| {
                request.store(number, Relaxed);
                Poll::Pending
            })
        })
    }
}
