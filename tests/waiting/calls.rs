use std::fmt::Write;

use serde::Serialize;
use statemachine::asynchronous::{AsyncMachine, AsyncReceive, AsyncStartIn};
use statemachine::driving::{Ended, NoEvents, Run, Tokio};
use statemachine::signals::Signal;
use statemachine::{Outcome, state_machine};
use tokio::time::{sleep, timeout};

use super::{Diary, ms};

state_machine! {
    #[derive(Serialize)]
    async machine Lift(cx: Diary) {
        events { Up }
        delegates { ring(times: u64); }
        time Duration;
        fault(fault) { sleep(ms(1)).await; cx.say(format_args!("{:?}", fault.kind())); }
        initial Ground;
        exit { cx.say("-lift"); }
        bind ring(times) do { if times == 0 { return; } sleep(ms(times)).await; cx.say("rung"); }

        state Ground {
            data label: String = "ground".into();
            enter { cx.say("+ground"); }
            exit { sleep(ms(10)).await; cx.say("-ground"); }
            on Up => Top do { let label = take!(label); tokio::join!(sleep(ms(10))); cx.say(label); }
        }
        state Top {
            enter { sleep(ms(10)).await; cx.say("+top"); }
            update(_dt) { sleep(ms(5)).await; cx.say("update"); }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn hooks_and_actions_wait_in_the_usual_order() {
    let cx = &mut Diary::new();
    let mut lift = Lift::start(cx).await;
    assert_eq!(lift.send(LiftEvent::Up, cx).await, Outcome::Transitioned);
    assert_eq!(lift.tick(ms(1), cx).await, Outcome::Handled);
    lift.ring(0, cx).await;
    lift.ring(2, cx).await;
    lift.stop(cx).await;
    assert_eq!(cx.take(), "+ground@0 -ground@10 ground@20 +top@30 update@35 rung@37 -lift@37");
}

#[tokio::test(start_paused = true)]
async fn a_dropped_call_interrupts_the_machine_until_a_restart() {
    for moment in [5, 15, 25] {
        let cx = &mut Diary::new();
        let mut lift = Lift::start(cx).await;
        assert!(timeout(ms(moment), lift.send(LiftEvent::Up, cx)).await.is_err());
        assert!(AsyncMachine::<Diary>::is_interrupted(&lift));
        assert!(lift.leaves().next().is_none() && !lift.is_in(lift.state()) && !lift.is_finished());
        assert!(lift.data::<LiftGroundData>().is_none());
        let error = serde_json::to_string(&lift).unwrap_err().to_string();
        assert!(error.contains("`Lift` cannot be saved: a call was dropped midway"), "{error}");

        let cx = &mut Diary::new();
        assert_eq!(lift.ring(1, cx).await, Outcome::Faulted);
        assert_eq!(lift.run(cx, NoEvents, Tokio).await, Ended::Faulted);
        lift.restart(cx).await;
        assert_eq!(cx.take(), "Interrupted@1 Interrupted@2 +ground@2");
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_that_is_never_polled_changes_nothing() {
    let cx = &mut Diary::new();
    let mut lift = Lift::start_in(&[LiftState::Ground], (), cx).await.unwrap();
    drop(lift.send(LiftEvent::Up, cx));
    assert!(lift.is_in(LiftState::Ground));
}

pub struct Page<'a> {
    title: &'a str,
    text: &'a mut (dyn Write + Send),
}

state_machine! {
    async machine Printer(page: Page<'_>) {
        error std::fmt::Error;
        events = &str;
        time Duration;
        initial Printing;
        state Printing {
            awaits { let title = page.title; async move { sleep(ms(1)).await; title } }
            answer title try { sleep(ms(1)).await; page.text.write_str(title)?; } => Done;
            on "" do { sleep(ms(1)).await; return Err(std::fmt::Error); }
            on word @ _ do { sleep(ms(1)).await; page.text.write_str(word)?; }
        }
        final Done;
    }
}

#[tokio::test(start_paused = true)]
async fn every_future_is_send_even_where_the_context_and_the_events_borrow() {
    let task = tokio::spawn(async {
        let (title, mut text, mut signals) = (String::from("title"), String::new(), Vec::new());
        let page = &mut Page { title: &title, text: &mut text };
        let mut printer = Printer::start(page).await.unwrap();
        printer.send(&title[..2], page).await.unwrap();
        let observer = &mut |signal: Signal<PrinterState>| signals.push(signal);
        assert!(printer.try_send_observed("", page, observer).await.is_err());
        assert_eq!(
            printer.run_observed(page, NoEvents, Tokio, observer).await,
            Ok(Ended::Finished)
        );
        printer.stop(page).await.unwrap();
        (text, signals.last().copied())
    });
    assert_eq!(task.await.unwrap(), ("tititle".into(), Some(Signal::Finished)));
}

state_machine! {
    async machine Mourner {
        error std::fmt::Error;
        events { Fail }
        fault(_fault) { sleep(ms(50)).await; }
        initial Calm;
        state Calm { on Fail do return Err(std::fmt::Error); }
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_that_is_dropped_in_the_fault_hook_interrupts() {
    let (mut mourner, cx) = (Mourner::start().await.unwrap(), &mut ());
    let call = AsyncReceive::send(&mut mourner, MournerEvent::Fail, cx);
    assert!(tokio::time::timeout(ms(1), call).await.is_err());
    assert!(AsyncMachine::<()>::is_interrupted(&mourner));
}
