//! The futures of a mounted machine, among those of the machine around it.

use core::marker::PhantomData;
use core::pin::{Pin, pin};
use core::task::Context;

use super::answers::Through;
use super::probe::{Known, Wanted};
use super::slots::{Both, Futures, Slots};
use super::{Answer, Line, Route, Then};
use crate::__private::details::Mounting;
use crate::__private::{Busy, Interruptible, OnError, Place, Report, given, or_fault_async};
use crate::Inspect;
use crate::asynchronous::AsyncMachine;

/// A state `S` that runs the machine `I` on the context `ICx`.
pub struct Mount<S, I, ICx: ?Sized, Find, After> {
    pub(super) state: S,
    pub(super) place: Place,
    pub(super) on_error: OnError,
    /// Gives that machine and its context while the state is active.
    pub(super) find: Find,
    /// The rest of the outer machine's call, once the inner one has had an answer.
    pub(super) after: After,
    pub(super) inner: PhantomData<fn(&I, &ICx)>,
}

pub struct MountedSlots<'a, Mount, Inner>(&'a Mount, Pin<&'a mut Inner>);

impl<'a, S, I, ICx: ?Sized, Find, After, Inner: Futures> Futures
    for MountedSlots<'a, Mount<S, I, ICx, Find, After>, Inner>
{
    type Answer = MountedAnswer<'a, Mount<S, I, ICx, Find, After>, Inner::Answer>;

    fn poll(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> bool {
        self.1.as_mut().poll(task)
    }

    fn cancel(mut self: Pin<&mut Self>, number: Option<usize>) {
        let rest = number.and_then(|number| self.0.place.inside(number));
        if rest.is_some() == number.is_some() {
            self.1.as_mut().cancel(rest);
        }
    }

    fn begin_round(mut self: Pin<&mut Self>) {
        self.1.as_mut().begin_round();
    }

    fn next_answer(mut self: Pin<&mut Self>) -> Option<Self::Answer> {
        Some(MountedAnswer(self.0, self.1.as_mut().next_answer()?))
    }
}

impl<M, Cx: ?Sized, S, I: Inspect, ICx: ?Sized, Find, After, Inner: Slots<I, ICx>> Slots<M, Cx>
    for MountedSlots<'_, Mount<S, I, ICx, Find, After>, Inner>
where
    Find: for<'a> Fn(&'a mut M, &'a mut Cx, Wanted) -> Option<(&'a mut I, &'a mut ICx)>,
{
    fn follow(mut self: Pin<&mut Self>, machine: &mut M, cx: &mut Cx) {
        match (self.0.find)(machine, cx, Wanted) {
            Some((mounted, cx)) if !mounted.is_finished() => self.1.as_mut().follow(mounted, cx),
            _ => self.1.as_mut().cancel(None),
        }
    }
}

pub struct MountedAnswer<'a, Mount, Inner>(&'a Mount, Inner);

impl<M, Cx: ?Sized, O, R, E, S, I, ICx: ?Sized, Find, After, Inner> Answer<M, Cx, O, R, E>
    for MountedAnswer<'_, Mount<S, I, ICx, Find, After>, Inner>
where
    M: Interruptible,
    S: Copy + Mounting,
    R: Route<S, O>,
    I: AsyncMachine<ICx>,
    Inner: Answer<I, ICx, O, Through<S, R>, I::Error>,
    Find: for<'a> Fn(&'a mut M, &'a mut Cx, Wanted) -> Option<(&'a mut I, &'a mut ICx)>,
    After: AsyncFnOnce(&mut M, &mut Cx, Line<'_, O, R>, Report<I::Error>) -> Report<E> + Copy,
{
    async fn give(self, machine: &mut M, cx: &mut Cx, mut line: Line<'_, O, R>) -> Report<E> {
        let Self(mount, answer) = self;
        let busy = Busy(&mut *machine);
        let (mounted, lent) = given((mount.find)(busy.0, cx, Wanted));
        let mut report = answer.give(mounted, lent, line.through(mount.state, mount.place)).await;
        if mount.on_error == OnError::Fault {
            let relay = &mut line.through(mount.state, mount.place);
            report = Report::of(or_fault_async(mounted, report, lent, relay).await);
        }
        busy.finish();
        let after = mount.after;
        after(machine, cx, line, report).await
    }
}

/// Adds the slots of a mount to those that it gets, and goes on.
pub struct AddMount<Mount, K>(pub(super) Mount, pub(super) K);

impl<M, Cx: ?Sized, O, R, E, S, I, ICx: ?Sized, Find, After, K> Then<M, Cx, O, R, E>
    for AddMount<Mount<S, I, ICx, Find, After>, K>
where
    M: Interruptible,
    S: Copy + Mounting,
    R: Route<S, O>,
    I: AsyncMachine<ICx>,
    Find: for<'a> Fn(&'a mut M, &'a mut Cx, Wanted) -> Option<(&'a mut I, &'a mut ICx)>,
    After: AsyncFnOnce(&mut M, &mut Cx, Line<'_, O, R>, Report<I::Error>) -> Report<E> + Copy,
    K: Then<M, Cx, O, R, E>,
{
    type Output = K::Output;

    fn go<Outer>(self, outer: Pin<&mut Outer>) -> impl Future<Output = K::Output>
    where
        Outer: Slots<M, Cx, Answer: Answer<M, Cx, O, R, E>>,
    {
        I::__with_slots::<O, Through<S, R>, _>(Join {
            add: self,
            outer,
            known: PhantomData::<Known<M, Cx, O, R, E>>,
        })
    }
}

struct Join<'a, Add, Outer, Known> {
    add: Add,
    outer: Pin<&'a mut Outer>,
    known: PhantomData<Known>,
}

impl<M, Cx: ?Sized, O, R, E, S, I, ICx: ?Sized, Find, After, K, Outer>
    Then<I, ICx, O, Through<S, R>, I::Error>
    for Join<'_, AddMount<Mount<S, I, ICx, Find, After>, K>, Outer, Known<M, Cx, O, R, E>>
where
    M: Interruptible,
    S: Copy + Mounting,
    R: Route<S, O>,
    I: AsyncMachine<ICx>,
    Find: for<'a> Fn(&'a mut M, &'a mut Cx, Wanted) -> Option<(&'a mut I, &'a mut ICx)>,
    After: AsyncFnOnce(&mut M, &mut Cx, Line<'_, O, R>, Report<I::Error>) -> Report<E> + Copy,
    K: Then<M, Cx, O, R, E>,
    Outer: Slots<M, Cx, Answer: Answer<M, Cx, O, R, E>>,
{
    type Output = K::Output;

    async fn go<Inner>(self, inner: Pin<&mut Inner>) -> K::Output
    where
        Inner: Slots<I, ICx, Answer: Answer<I, ICx, O, Through<S, R>, I::Error>>,
    {
        let AddMount(mount, then) = self.add;
        let both = pin!(Both { first: self.outer, second: MountedSlots(&mount, inner) });
        then.go(both).await
    }
}
