//! The loop of `run`.

use core::future::poll_fn;
use core::marker::PhantomData;
use core::pin::{Pin, pin};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;
use core::task::Poll;
use core::time::Duration;

use super::slots::{Futures, Slots};
use super::{Answer, Direct, Line, Then, with_slots};
use crate::__private::{Canceller, Report};
use crate::driving::{Ended, Source, Timer};
use crate::signals::Observer;
use crate::{Inspect, Outcome};

/// Of [`Run`](crate::driving::Run): the calls of any kind of machine in one form.
pub trait Driven<Event, Cx: ?Sized>: Inspect<Time = Duration> + Sized {
    type Failure;
    /// [`Ended`], inside a `Result` if the machine has `error`.
    type Output;

    fn __output(result: Result<Ended, Self::Failure>) -> Self::Output;

    /// The time until a round is due.
    fn __due(&self, cx: &mut Cx) -> Option<Duration>;

    async fn __pass(
        &mut self,
        dt: Duration,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
        canceller: Canceller<'_>,
    ) -> Report<Self::Failure>;

    async fn __deliver(
        &mut self,
        event: Event,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
        canceller: Canceller<'_>,
    ) -> Report<Self::Failure>;

    fn __with_room<O: Observer<Self::State>, K: Then<Self, Cx, O, Direct, Self::Failure>>(
        then: K,
    ) -> impl Future<Output = K::Output> {
        with_slots(then, || ())
    }
}

/// The arguments of `run`.
pub struct Rounds<'a, 'cx, M, Cx: ?Sized, Event, Events, T, O> {
    pub machine: &'a mut M,
    pub cx: &'cx mut Cx,
    pub events: Events,
    pub timer: T,
    pub observer: O,
    pub event: PhantomData<fn(Event)>,
}

impl<M, Cx: ?Sized, Event, Events, T, O> Then<M, Cx, O, Direct, M::Failure>
    for Rounds<'_, '_, M, Cx, Event, Events, T, O>
where
    M: Driven<Event, Cx>,
    Events: Source<Event>,
    T: Timer,
    O: Observer<M::State>,
{
    type Output = M::Output;

    // An `async fn` would store its arguments twice.
    #[allow(clippy::manual_async_fn)]
    fn go<S>(self, mut slots: Pin<&mut S>) -> impl Future<Output = M::Output>
    where
        S: Slots<M, Cx, Answer: Answer<M, Cx, O, Direct, M::Failure>>,
    {
        let Self { machine, cx, mut events, timer, mut observer, .. } = self;
        async move {
            let request = AtomicUsize::new(Canceller::NO_REQUEST);
            let canceller = Canceller::new(&request);
            let mut last_round = timer.now();
            while !machine.is_finished() {
                slots.as_mut().follow(machine, cx);
                let due = machine.__due(cx);
                let mut received =
                    sleep(slots.as_mut(), &mut events, &timer, last_round, due).await;

                slots.as_mut().begin_round();
                let now = timer.now();
                let dt = timer.between(last_round, now);
                last_round = now;
                let mut report = {
                    let call = pin!(machine.__pass(dt, cx, &mut observer, canceller));
                    beside(slots.as_mut(), &request, call).await
                };
                while goes_on(machine, &report) {
                    slots.as_mut().follow(machine, cx);
                    let Some(answer) = slots.as_mut().next_answer() else { break };
                    let line = Line { observer: &mut observer, route: Direct, canceller };
                    report = beside(slots.as_mut(), &request, pin!(answer.give(machine, cx, line)))
                        .await;
                }
                if received.is_pending() && goes_on(machine, &report) {
                    received = poll_fn(|task| Poll::Ready(events.poll_event(task))).await;
                }
                let is_closed = matches!(received, Poll::Ready(None));
                // An event that has left its source is delivered whatever the tick came to.
                if let Poll::Ready(Some(event)) = received {
                    let later = {
                        let call = pin!(machine.__deliver(event, cx, &mut observer, canceller));
                        beside(slots.as_mut(), &request, call).await
                    };
                    report = report.and(later, &mut observer);
                }

                match report.result() {
                    Err(error) => return M::__output(Err(error)),
                    Ok(Outcome::Faulted) => return M::__output(Ok(Ended::Faulted)),
                    Ok(_) if machine.is_finished() => {}
                    Ok(_) if is_closed => return M::__output(Ok(Ended::Closed)),
                    Ok(_) => yield_now().await,
                }
            }
            M::__output(Ok(Ended::Finished))
        }
    }
}

fn goes_on<E>(machine: &impl Inspect, report: &Report<E>) -> bool {
    report.error.is_none() && report.outcome != Outcome::Faulted && !machine.is_finished()
}

/// Waits for a reason for a round. It takes an event only if there is no other, since a timer or an
/// answer may end the run, and the event is then still in its source.
async fn sleep<Event, T: Timer>(
    mut slots: Pin<&mut impl Futures>,
    events: &mut impl Source<Event>,
    timer: &T,
    last_round: T::Instant,
    due: Option<Duration>,
) -> Poll<Option<Event>> {
    let mut alarm = pin!(None);
    poll_fn(|task| {
        // The clock is asked too, as an alarm can be a little late.
        let is_due = || due.is_some_and(|due| timer.between(last_round, timer.now()) >= due);
        if slots.as_mut().poll(task) || is_due() {
            return Poll::Ready(Poll::Pending);
        }
        let received = events.poll_event(task);
        if received.is_ready() {
            return Poll::Ready(received);
        }
        if alarm.is_none() {
            alarm.set(due.map(|due| timer.sleep(last_round, due)));
        }
        let ringing = alarm.as_mut().as_pin_mut().map_or(Poll::Pending, |alarm| alarm.poll(task));
        ringing.map(|()| Poll::Pending)
    })
    .await
}

/// Runs `call`, and polls the states' futures whenever it waits: one of them may hold what it waits for.
fn beside<Call: Future>(
    mut slots: Pin<&mut impl Futures>,
    request: &AtomicUsize,
    mut call: Pin<&mut Call>,
) -> impl Future<Output = Call::Output> {
    poll_fn(move |task| {
        loop {
            if let Poll::Ready(output) = call.as_mut().poll(task) {
                return Poll::Ready(output);
            }
            match request.load(Relaxed) {
                Canceller::NO_REQUEST => break,
                number => slots.as_mut().cancel(Some(number)),
            }
            // Not every processor can swap.
            request.store(Canceller::NO_REQUEST, Relaxed);
        }
        slots.as_mut().poll(task);
        Poll::Pending
    })
}

fn yield_now() -> impl Future<Output = ()> {
    let mut has_yielded = false;
    poll_fn(move |task| {
        if core::mem::replace(&mut has_yielded, true) {
            return Poll::Ready(());
        }
        task.waker().wake_by_ref();
        Poll::Pending
    })
}
