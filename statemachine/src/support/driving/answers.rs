//! The output of a state's future on its way to that state's rules.

use core::convert::Infallible;

use crate::__private::details::Mounting;
use crate::__private::{Canceller, Place, Report, relay};
use crate::StateKey;
use crate::signals::{Detail, Observer, Signal};

pub trait Answer<M, Cx: ?Sized, O, R, E> {
    /// One call on `machine`.
    async fn give(self, machine: &mut M, cx: &mut Cx, line: Line<'_, O, R>) -> Report<E>;
}

impl<M, Cx: ?Sized, O, R, E> Answer<M, Cx, O, R, E> for Infallible {
    async fn give(self, _: &mut M, _: &mut Cx, _: Line<'_, O, R>) -> Report<E> {
        match self {}
    }
}

/// Nothing can name the type of a future's output, so its rules are a closure beside the future.
pub struct Reply<Rules, Value>(pub(super) Rules, pub(super) Value);

impl<Rules, Value, M, Cx: ?Sized, O, R, E> Answer<M, Cx, O, R, E> for Reply<Rules, Value>
where
    Rules: AsyncFnOnce(&mut M, &mut Cx, Line<'_, O, R>, Value) -> Report<E>,
{
    async fn give(self, machine: &mut M, cx: &mut Cx, line: Line<'_, O, R>) -> Report<E> {
        (self.0)(machine, cx, line, self.1).await
    }
}

pub enum Either<A, B> {
    First(A),
    Second(B),
}

impl<A, B, M, Cx: ?Sized, O, R, E> Answer<M, Cx, O, R, E> for Either<A, B>
where
    A: Answer<M, Cx, O, R, E>,
    B: Answer<M, Cx, O, R, E>,
{
    async fn give(self, machine: &mut M, cx: &mut Cx, line: Line<'_, O, R>) -> Report<E> {
        match self {
            Self::First(answer) => answer.give(machine, cx, line).await,
            Self::Second(answer) => answer.give(machine, cx, line).await,
        }
    }
}

/// A machine's line to `run`, whose observer is `O`.
///
/// A relay in a relay has the lifetime of one call in its type, which the type of a closure cannot have.
pub struct Line<'a, O, R> {
    pub(super) observer: &'a mut O,
    pub(super) route: R,
    pub canceller: Canceller<'a>,
}

impl<O, R: Copy> Line<'_, O, R> {
    /// The line of the machine that `state` runs.
    #[inline]
    pub(super) fn through<S>(&mut self, state: S, place: Place) -> Line<'_, O, Through<S, R>> {
        let route = Through(state, self.route);
        Line { observer: self.observer, route, canceller: self.canceller.at(place) }
    }
}

impl<S, O, R: Route<S, O>> Observer<S> for Line<'_, O, R> {
    #[inline]
    fn signal(&mut self, signal: Signal<S>) {
        self.route.send(self.observer, signal);
    }

    #[inline]
    fn detail(&mut self, detail: &Detail<'_>) {
        self.route.tell(self.observer, detail);
    }

    #[inline]
    fn is_listening(&self) -> bool {
        R::is_heard(self.observer)
    }
}

/// The way from a machine whose states are `S` to the observer.
pub trait Route<S, O>: Copy {
    fn send(self, observer: &mut O, signal: Signal<S>);

    fn tell(self, observer: &mut O, detail: &Detail<'_>);

    fn is_heard(observer: &O) -> bool;
}

#[derive(Clone, Copy)]
pub struct Direct;

impl<S, O: Observer<S>> Route<S, O> for Direct {
    #[inline]
    fn send(self, observer: &mut O, signal: Signal<S>) {
        observer.signal(signal);
    }

    #[inline]
    fn tell(self, observer: &mut O, detail: &Detail<'_>) {
        observer.detail(detail);
    }

    #[inline]
    fn is_heard(observer: &O) -> bool {
        observer.is_listening()
    }
}

#[derive(Clone, Copy)]
pub struct Through<Outer, R>(Outer, R);

impl<S: StateKey, Outer: Copy + Mounting, O, R: Route<Outer, O>> Route<S, O> for Through<Outer, R> {
    #[inline]
    fn send(self, observer: &mut O, signal: Signal<S>) {
        let mut line = Line { observer, route: self.1, canceller: Canceller::NONE };
        relay(self.0, &mut line).signal(signal);
    }

    #[inline]
    fn tell(self, observer: &mut O, detail: &Detail<'_>) {
        let mut line = Line { observer, route: self.1, canceller: Canceller::NONE };
        Observer::<S>::detail(&mut relay(self.0, &mut line), detail);
    }

    #[inline]
    fn is_heard(observer: &O) -> bool {
        R::is_heard(observer)
    }
}
