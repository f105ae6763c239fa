//! A machine that runs inside a state of another.

use core::any::Any;
use core::marker::PhantomData;

use crate::asynchronous::AsyncStart;
use crate::signals::Relay;
use crate::{Inspect, Start};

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
pub struct Pairing<'a, M, Cx: ?Sized, Time>(pub(super) &'a mut Cx, PhantomData<(M, Time)>);

/// The types of the arguments of `M`, so that those of `runs` are coerced to them.
pub struct Signature<M, Args, Cx: ?Sized>(PhantomData<Parts<M, Args, Cx>>);

type Parts<M, Args, Cx> = fn() -> (*const M, Args, *const Cx);

impl<M, Args, Cx: ?Sized> Signature<M, Args, Cx> {
    pub const UNKNOWN: Self = Self(PhantomData);

    #[inline]
    #[allow(clippy::unused_self)]
    pub fn arguments(&self, arguments: Args) -> Args {
        arguments
    }
}

/// Has rustc infer the types. With the wrong number of arguments [`NoSignature`] applies instead,
/// which leaves the error to the `start` of a link.
impl<M: Start<Args, Cx>, Args, Cx: ?Sized> Signature<M, Args, Cx> {
    #[inline]
    #[must_use]
    pub fn inferred(self) -> Self {
        self
    }
}

impl<M: AsyncStart<Args, Cx>, Args, Cx: ?Sized> Signature<M, Args, Cx> {
    #[inline]
    #[must_use]
    pub fn inferred_if_async(self) -> Self {
        self
    }
}

pub trait NoSignature: Sized {
    #[inline]
    #[must_use]
    fn inferred_if_async(self) -> Self {
        self
    }

    #[inline]
    #[must_use]
    fn inferred(self) -> Self {
        self
    }
}

impl<M, Args, Cx: ?Sized> NoSignature for Signature<M, Args, Cx> {}

/// The observer for the machine that `state` runs.
#[inline]
pub fn relay<S, O: ?Sized>(state: S, observer: &mut O) -> Relay<'_, S, O> {
    Relay { state, observer }
}
