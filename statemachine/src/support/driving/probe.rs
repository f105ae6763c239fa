//! Finds out whether a mounted machine can have futures.
//!
//! Slots are for one type of context, which they borrow from the outer one. What `with` lends to any other
//! machine may be a temporary value, so that must not be asked for.

use core::convert::Infallible;
use core::marker::PhantomData;

use super::Line;
use super::mounted::{AddMount, Mount};
use crate::__private::{AwaitsNothing, IsAsync, OnError, Place, Report};
use crate::asynchronous::AsyncMachine;

/// The types of the outer machine, for the closures.
#[allow(clippy::type_complexity)]
pub struct Known<M, Cx: ?Sized, O, R, E>(PhantomData<fn(&M, &Cx, O, R, E)>);

impl<M, Cx: ?Sized, O, R, E> Known<M, Cx, O, R, E> {
    pub const NEW: Self = Self(PhantomData);
}

/// The inherent methods win over [`HasNoSlots`] where they apply.
pub struct Probe<I>(PhantomData<I>);

impl<I> Probe<I> {
    pub const NEW: Self = Self(PhantomData);
}

#[allow(clippy::unused_self)]
impl<I: AwaitsNothing> Probe<I> {
    #[inline]
    #[must_use]
    pub fn unless_idle(self) -> Probe<()> {
        Probe::NEW
    }
}

#[allow(clippy::unused_self)]
impl<I: IsAsync> Probe<I> {
    #[inline]
    pub fn add<M, Cx: ?Sized, O, R, E, S, ICx: ?Sized, Find, After, K>(
        self,
        _: Known<M, Cx, O, R, E>,
        (state, place, on_error): (S, Place, OnError),
        find: Find,
        after: After,
        then: K,
    ) -> AddMount<Mount<S, I, ICx, Find, After>, K>
    where
        I: AsyncMachine<ICx>,
        Find: for<'a> Fn(&'a mut M, &'a mut Cx, Wanted) -> Option<(&'a mut I, &'a mut ICx)>,
        After: AsyncFnOnce(&mut M, &mut Cx, Line<'_, O, R>, Report<I::Error>) -> Report<E>,
    {
        AddMount(Mount { state, place, on_error, find, after, inner: PhantomData }, then)
    }
}

pub trait HasNoSlots: Sized {
    #[inline]
    #[must_use]
    fn unless_idle(self) -> Self {
        self
    }

    #[inline]
    fn add<M, Cx: ?Sized, O, R, E, K>(
        self,
        _: Known<M, Cx, O, R, E>,
        _: impl Sized,
        _: impl Fn(&mut M, &mut Cx, Unwanted) -> Option<()>,
        _: impl AsyncFnOnce(&mut M, &mut Cx, Line<'_, O, R>, Report<Infallible>) -> Report<E>,
        then: K,
    ) -> K {
        then
    }
}

impl<I> HasNoSlots for Probe<I> {}

/// Whether the mounted machine and its context are asked for.
pub trait Want<T> {
    type Output;

    fn of(self, found: T) -> Self::Output;
}

pub struct Wanted;

impl<T> Want<T> for Wanted {
    type Output = T;

    #[inline]
    fn of(self, found: T) -> T {
        found
    }
}

pub struct Unwanted;

impl<T> Want<T> for Unwanted {
    type Output = ();

    #[inline]
    fn of(self, _: T) {}
}

/// Borrows a place, or reborrows a `&mut` for as long as that lives.
pub trait Lend {
    #[inline]
    fn __lend(&mut self) -> &mut Self {
        self
    }
}

impl<T: ?Sized> Lend for T {}
