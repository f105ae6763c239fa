//! The futures of a machine's states, which live in `run`.

use core::convert::Infallible;
use core::mem;
use core::pin::Pin;
use core::task::{Context, Poll};

use pin_project_lite::pin_project;

use super::Line;
use super::answers::{Either, Reply};
use crate::__private::{Place, Report, Started};

/// Room for some futures of the machine `M`.
pub trait Slots<M, Cx: ?Sized>: Futures {
    /// Drops the futures whose entry is over, and starts those that are missing.
    fn follow(self: Pin<&mut Self>, machine: &mut M, cx: &mut Cx);
}

/// What slots can do while a call has the machine.
pub trait Futures {
    type Answer;

    /// Whether there is an answer.
    fn poll(self: Pin<&mut Self>, task: &mut Context<'_>) -> bool;

    /// Drops the future that a `Canceller` has given this number, or all of them.
    fn cancel(self: Pin<&mut Self>, number: Option<usize>);

    /// The answers that are there now belong to this round, and later ones to the next.
    fn begin_round(self: Pin<&mut Self>);

    fn next_answer(self: Pin<&mut Self>) -> Option<Self::Answer>;
}

impl<M, Cx: ?Sized> Slots<M, Cx> for () {
    fn follow(self: Pin<&mut Self>, _: &mut M, _: &mut Cx) {}
}

impl Futures for () {
    type Answer = Infallible;

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> bool {
        false
    }

    fn cancel(self: Pin<&mut Self>, _: Option<usize>) {}

    fn begin_round(self: Pin<&mut Self>) {}

    fn next_answer(self: Pin<&mut Self>) -> Option<Infallible> {
        None
    }
}

pin_project! {
    /// The slot of one state.
    pub struct Slot<F: Future, Find, Start, Rules> {
        #[pin]
        future: Option<F>,
        output: Option<F::Output>,
        is_in_round: bool,
        place: Place,
        // Gives the state's mark while it is active.
        find: Find,
        start: Start,
        rules: Rules,
    }
}

pub struct Room<'a, F>(Pin<&'a mut Option<F>>);

impl<F> Room<'_, F> {
    #[inline]
    pub fn put(mut self, future: F) {
        self.0.set(Some(future));
    }
}

#[inline]
pub fn slot<M, Cx: ?Sized, O, R, E, F: Future, Find, Start, Rules>(
    place: Place,
    find: Find,
    start: Start,
    rules: Rules,
) -> Slot<F, Find, Start, Rules>
where
    Find: Fn(&mut M) -> Option<&mut Started>,
    Start: Fn(&mut M, &mut Cx, Room<'_, F>),
    Rules: AsyncFnOnce(&mut M, &mut Cx, Line<'_, O, R>, F::Output) -> Report<E>,
{
    Slot { future: None, output: None, is_in_round: false, place, find, start, rules }
}

impl<M, Cx: ?Sized, F: Future, Find, Start, Rules: Copy> Slots<M, Cx>
    for Slot<F, Find, Start, Rules>
where
    Find: Fn(&mut M) -> Option<&mut Started>,
    Start: Fn(&mut M, &mut Cx, Room<'_, F>),
{
    fn follow(mut self: Pin<&mut Self>, machine: &mut M, cx: &mut Cx) {
        let was_started = (self.find)(machine).map(|mark| mem::replace(&mut mark.0, true));
        if was_started == Some(true) && (self.future.is_some() || self.output.is_some()) {
            return;
        }
        self.as_mut().cancel(None);
        if was_started.is_some() {
            let this = self.project();
            (this.start)(machine, cx, Room(this.future));
        }
    }
}

impl<F: Future, Find, Start, Rules: Copy> Futures for Slot<F, Find, Start, Rules> {
    type Answer = Reply<Rules, F::Output>;

    fn poll(self: Pin<&mut Self>, task: &mut Context<'_>) -> bool {
        let mut this = self.project();
        if let Some(Poll::Ready(output)) =
            this.future.as_mut().as_pin_mut().map(|future| future.poll(task))
        {
            this.future.set(None);
            *this.output = Some(output);
        }
        this.output.is_some()
    }

    fn cancel(self: Pin<&mut Self>, number: Option<usize>) {
        let mut this = self.project();
        if number.is_none_or(|number| this.place.inside(number).is_some()) {
            this.future.set(None);
            (*this.output, *this.is_in_round) = (None, false);
        }
    }

    fn begin_round(self: Pin<&mut Self>) {
        let this = self.project();
        *this.is_in_round = this.output.is_some();
    }

    fn next_answer(self: Pin<&mut Self>) -> Option<Self::Answer> {
        let this = self.project();
        let output = this.output.take_if(|_| mem::take(this.is_in_round))?;
        Some(Reply(*this.rules, output))
    }
}

pin_project! {
    pub struct Both<A, B> {
        #[pin]
        pub first: A,
        #[pin]
        pub second: B,
    }
}

impl<M, Cx: ?Sized, A: Slots<M, Cx>, B: Slots<M, Cx>> Slots<M, Cx> for Both<A, B> {
    fn follow(self: Pin<&mut Self>, machine: &mut M, cx: &mut Cx) {
        let this = self.project();
        this.first.follow(machine, cx);
        this.second.follow(machine, cx);
    }
}

impl<A: Futures, B: Futures> Futures for Both<A, B> {
    type Answer = Either<A::Answer, B::Answer>;

    fn poll(self: Pin<&mut Self>, task: &mut Context<'_>) -> bool {
        let this = self.project();
        this.first.poll(task) | this.second.poll(task)
    }

    fn cancel(self: Pin<&mut Self>, number: Option<usize>) {
        let this = self.project();
        this.first.cancel(number);
        this.second.cancel(number);
    }

    fn begin_round(self: Pin<&mut Self>) {
        let this = self.project();
        this.first.begin_round();
        this.second.begin_round();
    }

    fn next_answer(self: Pin<&mut Self>) -> Option<Self::Answer> {
        let this = self.project();
        let first = this.first.next_answer().map(Either::First);
        first.or_else(|| this.second.next_answer().map(Either::Second))
    }
}

impl<M, Cx: ?Sized, S: Slots<M, Cx>> Slots<M, Cx> for Pin<&mut S> {
    fn follow(self: Pin<&mut Self>, machine: &mut M, cx: &mut Cx) {
        self.get_mut().as_mut().follow(machine, cx);
    }
}

impl<S: Futures> Futures for Pin<&mut S> {
    type Answer = S::Answer;

    fn poll(self: Pin<&mut Self>, task: &mut Context<'_>) -> bool {
        self.get_mut().as_mut().poll(task)
    }

    fn cancel(self: Pin<&mut Self>, number: Option<usize>) {
        self.get_mut().as_mut().cancel(number);
    }

    fn begin_round(self: Pin<&mut Self>) {
        self.get_mut().as_mut().begin_round();
    }

    fn next_answer(self: Pin<&mut Self>) -> Option<S::Answer> {
        self.get_mut().as_mut().next_answer()
    }
}
