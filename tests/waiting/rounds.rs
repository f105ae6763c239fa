use std::future::{poll_fn, ready};
use std::pin::pin;
use std::task::{Context, Poll};

use statemachine::driving::{Ended, NoEvents, Run, Source, Tokio, from_stream};
use statemachine::state_machine;
use tokio::sync::mpsc::channel;
use tokio::time::{advance, sleep, timeout};

use super::{Diary, ms};

pub enum Job {
    Work(u64),
    Fail,
}

/// Always has an event.
struct Flood(u64);

impl Source<Job> for Flood {
    fn poll_event(&mut self, _: &mut Context<'_>) -> Poll<Option<Job>> {
        Poll::Ready(Some(Job::Work(self.0)))
    }
}

state_machine! {
    async machine Worker(cx: Diary) {
        events = Job;
        time Duration;
        initial Working;
        state Working {
            on Work(length) do sleep(ms(length)).await;
            every 100ms do { cx.say("beat"); sleep(ms(30)).await; }
            after 350ms => Done;
        }
        final Done { enter { cx.say("done"); } }
    }
}

#[tokio::test(start_paused = true)]
async fn every_does_not_drift_by_the_time_spent_in_hooks() {
    let cx = &mut Diary::new();
    Worker::start(cx).await.run(cx, NoEvents, Tokio).await;
    assert_eq!(cx.take(), "beat@100 beat@200 beat@300 done@350");
}

#[tokio::test(start_paused = true)]
async fn a_busy_queue_does_not_hold_timers_back() {
    let cx = &mut Diary::new();
    Worker::start(cx).await.run(cx, Flood(10), Tokio).await;
    assert_eq!(cx.take(), "beat@100 beat@200 beat@300 done@350");
}

state_machine! {
    async machine Glutton(counts: [u32; 3]) {
        events = Job;
        time Duration;
        initial Eating;
        parallel Eating {
            on Work do counts[2] += 1;
            always if counts[2] == 50 => Full;
            state First { awaits ready(()); answer do counts[0] += 1; }
            state Second { awaits ready(()); answer do counts[1] += 1; }
        }
        final Full;
    }
}

#[tokio::test]
async fn no_source_starves_another_or_the_executor() {
    let (counts, mut polls) = (&mut [0; 3], 0);
    let mut glutton = Glutton::start(counts).await;
    {
        let mut run = pin!(glutton.run(counts, Flood(0), Tokio));
        poll_fn(|task| {
            polls += 1;
            run.as_mut().poll(task)
        })
        .await;
    }
    assert_eq!((*counts, polls), ([50; 3], 50));
}

state_machine! {
    machine Plain(rounds: u32) {
        error &'static str;
        events = Job;
        time Duration;
        initial Waiting;
        state Waiting {
            update(_dt) { *rounds += 1; }
            on Fail do return Err("event");
            on Work;
            after 1s do return Err("timer");
            after std::time::Duration::MAX => Done;
        }
        final Done;
    }
}

#[tokio::test(start_paused = true)]
async fn a_plain_machine_sleeps_until_something_is_due_and_can_be_run_again_after_an_error() {
    let (rounds, (sender, mut receiver)) = (&mut 0, channel(4));
    let mut plain = Plain::start(rounds).unwrap();
    let late = async {
        sleep(ms(400)).await;
        sender.try_send(Job::Fail).ok().unwrap();
        advance(ms(700)).await;
    };
    // The event comes first, but the machine is next polled when its timer is due too.
    assert_eq!(tokio::join!(plain.run(rounds, &mut receiver, Tokio), late).0, Err("timer"));
    assert_eq!(*rounds, 1);
    assert_eq!(plain.run(rounds, &mut receiver, Tokio).await, Err("event"));
    assert!(timeout(ms(60_000), plain.run(rounds, &mut receiver, Tokio)).await.is_err());
    assert_eq!(*rounds, 2);
    drop(sender);
    assert_eq!(plain.run(rounds, receiver, Tokio).await, Ok(Ended::Closed));
}

#[tokio::test(start_paused = true)]
async fn a_stream_is_a_source() {
    struct Jobs(u32);

    impl futures_core::Stream for Jobs {
        type Item = Job;

        fn poll_next(mut self: std::pin::Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<Job>> {
            self.0 += 1;
            Poll::Ready((self.0 <= 3).then_some(Job::Work(0)))
        }
    }

    let counts = &mut [0; 3];
    let ended = Glutton::start(counts).await.run(counts, from_stream(Jobs(0)), Tokio).await;
    assert_eq!((ended, counts[2]), (Ended::Closed, 3));
}

state_machine! {
    machine Egg {
        time Duration;
        initial Boiling;
        state Boiling { after 180s => Done; }
        final Done;
    }
}

#[tokio::test(start_paused = true)]
async fn a_machine_needs_neither_events_nor_a_context() {
    let diary = Diary::new();
    assert_eq!(Egg::start().run(&mut (), NoEvents, Tokio).await, Ended::Finished);
    diary.say("done");
    assert_eq!(diary.take(), "done@180000");
}
