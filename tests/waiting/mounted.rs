use std::num::ParseIntError;

use statemachine::driving::{Ended, NoEvents, Run, Tokio};
use statemachine::signals::Signal;
use statemachine::state_machine;
use tokio::sync::mpsc::unbounded_channel;
use tokio::time::sleep;

use super::awaits::{Order, OrderEvent};
use super::{Diary, ms};

pub struct Mall {
    diary: Diary,
    count: u32,
}

impl Mall {
    fn diary_mut(&mut self) -> &mut Diary {
        &mut self.diary
    }
}

pub struct View<'a>(&'a mut u32);

state_machine! {
    machine Counter(view: View<'_>) {
        time Duration;
        initial Counting;
        state Counting { every 60ms do *view.0 += 1; }
    }
}

state_machine! {
    async machine Greeter(view: View<'_>) {
        time Duration;
        initial Greeting;
        state Greeting { enter { sleep(ms(0)).await; *view.0 += 100; } }
    }
}

state_machine! {
    async machine Shop(cx: Diary) {
        events = OrderEvent;
        time Duration;
        initial Selling;
        state Selling runs order: Order {
            on Chat(item) do order.send(OrderEvent::Pick(item.try_into().unwrap()), cx).await;
            forward Pick;
            on done => Shut;
        }
        final Shut;
    }
}

state_machine! {
    async machine Street(mall: Mall) {
        events = OrderEvent;
        time Duration;
        stack 1;
        initial Open;
        parallel Open {
            on Pause => push Shut;
            state Sign { awaits mall.diary.fetch("sign", 1000, ()); answer; }
            state Trade runs Shop with mall.diary_mut() { forward Pick | Chat; on done => Over; }
            state Clock runs Counter with View(&mut mall.count);
            state Door runs Greeter with View(&mut mall.count);
        }
        state Shut { on Resume => pop; }
        final Over;
    }
}

async fn story<const N: usize>(events: [(u64, OrderEvent); N]) -> (String, u32, Vec<String>) {
    let (mall, (sender, mut receiver)) =
        (&mut Mall { diary: Diary::new(), count: 0 }, unbounded_channel());
    let (mut street, mut signals) = (Street::start(mall).await, Vec::new());
    let customer = async {
        for (wait, event) in events {
            sleep(ms(wait)).await;
            sender.send(event).unwrap();
        }
    };
    let observer = &mut |signal: Signal<StreetState>| signals.push(signal.to_string());
    tokio::join!(street.run_observed(mall, &mut receiver, Tokio, observer), customer);
    (mall.diary.take(), mall.count, signals)
}

use OrderEvent::{Chat, Pause, Pick, Resume};

#[tokio::test(start_paused = true)]
async fn a_future_two_machines_deep_is_answered_and_cancelled_alone() {
    let (diary, count, signals) = story([(0, Pick(1)), (90, Pick(2))]).await;
    let expected = "start:sign@0 start:quote@0 cancel:quote@90 exit@90 start:quote@90 exit@190 2:20@190 cancel:sign@190";
    assert_eq!((&*diary, count), (expected, 103));
    assert!(signals.contains(&"in Trade: Quoting => Sold (answer)".into()), "{signals:?}");
}

#[tokio::test(start_paused = true)]
async fn suspending_the_outer_state_cancels_the_inner_future() {
    let (diary, ..) = story([(0, Pick(1)), (10, Pause), (10, Resume)]).await;
    assert!(
        diary.contains("cancel:quote@10 suspend@10 cancel:sign@10 start:sign@20 start:quote@20"),
        "{diary}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_call_by_name_leaves_no_stale_answer_either() {
    let (diary, ..) = story([(0, Pick(1)), (90, Chat(2))]).await;
    assert!(diary.contains("exit@90 cancel:quote@90 start:quote@90 exit@190 2:20@190"), "{diary}");
}

pub struct Text(&'static str);

state_machine! {
    async machine Reader(text: Text) {
        error ParseIntError;
        time Duration;
        fault(_fault) { text.0 = "faulted"; }
        initial Reading;
        state Reading {
            awaits std::future::ready(text.0);
            answer line try line.parse::<u8>().map(drop)? => Done;
        }
        final Done;
    }
}

state_machine! {
    async machine Careful(text: Text) {
        error Box<dyn std::error::Error + Send + Sync>;
        time Duration;
        initial Asking;
        state Asking runs Reader { on done => Done; on error if text.0 == "retry" do text.0 = "1"; }
        final Done;
    }
}

state_machine! {
    async machine Careless(text: Text) {
        time Duration;
        initial Asking;
        state Asking runs Reader;
    }
}

#[tokio::test(start_paused = true)]
async fn the_error_of_a_mounted_answer_is_passed_on_or_is_a_fault() {
    let careful = |mut text| {
        tokio::spawn(async move {
            Careful::start(&mut text).await?.run(&mut text, NoEvents, Tokio).await
        })
    };
    assert_eq!(careful(Text("retry")).await.unwrap().unwrap(), Ended::Finished);
    assert!(careful(Text("no")).await.unwrap().unwrap_err().is::<ParseIntError>());

    let text = &mut Text("no");
    assert_eq!(Careless::start(text).await.run(text, NoEvents, Tokio).await, Ended::Faulted);
    assert_eq!(text.0, "faulted");
}

state_machine! {
    async machine Brief(cx: Diary) {
        time Duration;
        initial Working;
        awaits cx.fetch("own", 200, ());
        answer () => Working;
        state Working { after 150ms => Over; }
        final Over;
    }
}

state_machine! {
    async machine Lingering(cx: Diary) {
        time Duration;
        initial Watching;
        state Watching runs Brief { on done do cx.say("done"); after 900ms => Gone; }
        final Gone;
    }
}

#[tokio::test(start_paused = true)]
async fn a_mounted_machine_that_has_finished_awaits_nothing() {
    let cx = &mut Diary::new();
    Lingering::start(cx).await.run(cx, NoEvents, Tokio).await;
    assert_eq!(cx.take(), "start:own@0 done@150 cancel:own@150");
}
