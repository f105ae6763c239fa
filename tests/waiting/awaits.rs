use serde::{Deserialize, Serialize};
use statemachine::driving::{Ended, NoEvents, Run, Tokio};
use statemachine::state_machine;
use tokio::sync::Mutex;
use tokio::sync::mpsc::unbounded_channel;
use tokio::time::{sleep, timeout};

use super::{Diary, ms};

state_machine! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    pub async machine Order(cx: Diary) {
        events { Pick(u32), Chat(u64), Pause, Resume }
        time Duration;
        stack 1;
        initial Idle;
        on Pick(item) => Quoting { item };
        on Chat(length) do { sleep(ms(length)).await; cx.say("chat"); }

        state Idle;
        state Quoting {
            data item: u32;
            exit { cx.say("exit"); }
            suspend { cx.say("suspend"); }
            awaits cx.fetch("quote", 100, item.checked_mul(10));
            answer Some(0) do *item += 1;
            answer Some(price) => Sold do cx.say(format_args!("{item}:{price}"));
            answer None => Idle;
            on Pause => push Paused;
        }
        state Paused { on Resume => pop; }
        final Sold;
    }
}

/// The diary of an order that gets each event after so many milliseconds.
async fn story<const N: usize>(events: [(u64, OrderEvent); N]) -> String {
    let (cx, (sender, mut receiver)) = (&mut Diary::new(), unbounded_channel());
    let mut order = Order::start(cx).await;
    let customer = async {
        for (wait, event) in events {
            sleep(ms(wait)).await;
            sender.send(event).unwrap();
        }
    };
    assert_eq!(tokio::join!(order.run(cx, &mut receiver, Tokio), customer).0, Ended::Finished);
    cx.take()
}

use OrderEvent::{Chat, Pause, Pick, Resume};

#[tokio::test(start_paused = true)]
async fn leaving_a_state_drops_its_future_before_the_exit_hook() {
    assert_eq!(
        story([(0, Pick(1)), (90, Pick(2))]).await,
        "start:quote@0 cancel:quote@90 exit@90 start:quote@90 exit@190 2:20@190"
    );
}

#[tokio::test(start_paused = true)]
async fn a_future_goes_on_beside_an_action_and_its_answer_waits_for_the_end_of_the_call() {
    assert_eq!(
        story([(0, Pick(1)), (50, Chat(80))]).await,
        "start:quote@0 chat@130 exit@130 1:10@130"
    );
}

#[tokio::test(start_paused = true)]
async fn it_starts_again_after_an_answer_and_after_a_pop() {
    assert_eq!(story([(0, Pick(0))]).await, "start:quote@0 start:quote@100 exit@200 1:10@200");
    assert_eq!(
        story([(0, Pick(1)), (10, Pause), (500, Resume)]).await,
        "start:quote@0 cancel:quote@10 suspend@10 start:quote@510 exit@610 1:10@610"
    );
}

#[tokio::test(start_paused = true)]
async fn a_dropped_run_leaves_the_machine_whole_and_a_loaded_one_starts_its_future() {
    let cx = &mut Diary::new();
    let mut order = Order::start(cx).await;
    order.send(Pick(3), cx).await;
    assert!(timeout(ms(40), order.run(cx, NoEvents, Tokio)).await.is_err());
    let mut loaded: Order = serde_json::from_str(&serde_json::to_string(&order).unwrap()).unwrap();
    assert_eq!(loaded, order);
    assert_eq!(loaded.run(cx, NoEvents, Tokio).await, Ended::Finished);
    assert_eq!(cx.take(), "start:quote@0 cancel:quote@40 start:quote@40 exit@140 3:30@140");
}

state_machine! {
    async machine Race(cx: Diary) {
        time Duration;
        initial Running;
        parallel Running {
            data lap: u32 = 0;
            state Fast {
                awaits cx.fetch("fast", 10, ());
                answer if *lap == 0 => Running { lap: 1 } do sleep(ms(50)).await;
                answer;
            }
            state Slow {
                awaits cx.fetch("slow", 10, *lap);
                answer its_lap => Over do cx.say(format_args!("lap:{its_lap}"));
            }
        }
        final Over;
    }
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_was_waiting_when_its_state_was_left_never_arrives() {
    let cx = &mut Diary::new();
    Race::start(cx).await.run(cx, NoEvents, Tokio).await;
    assert!(cx.take().ends_with("start:slow@60 start:fast@70 cancel:fast@70 lap:1@70"));
}

pub struct Board<'a> {
    bus: &'a Mutex<Vec<&'static str>>,
}

async fn long_transfer(bus: &Mutex<Vec<&'static str>>) {
    let mut bus = bus.lock().await;
    sleep(ms(100)).await;
    bus.push("future");
}

state_machine! {
    async machine Sensor(board: Board<'_>) {
        time Duration;
        initial Reading;
        state Reading {
            awaits long_transfer(board.bus);
            answer => Stuck;
            after 10ms do board.bus.lock().await.push("action");
        }
        state Stuck {
            awaits long_transfer(board.bus);
            answer;
            after 150ms => Done;
            exit { board.bus.lock().await.push("exit"); }
        }
        final Done;
    }
}

#[tokio::test(start_paused = true)]
async fn a_future_and_the_hooks_can_share_a_mutex() {
    let bus = Mutex::new(Vec::new());
    let board = &mut Board { bus: &bus };
    let ended = timeout(ms(1000), Sensor::start(board).await.run(board, NoEvents, Tokio)).await;
    assert_eq!(ended, Ok(Ended::Finished));
    assert_eq!(*bus.lock().await, ["future", "action", "future", "exit"]);
}

state_machine! {
    async machine Nest(cx: Diary) {
        time Duration;
        initial Outer;
        awaits cx.fetch("machine", 25, ());
        answer => Over;
        state Outer {
            initial Inner;
            awaits async { 1 };
            answer _ if is_in!(Inner) => Other;
            answer _ => Still;
            state Inner { awaits std::future::pending::<()>(); answer; }
            state Other;
        }
        state Still;
        final Over;
    }
}

#[tokio::test(start_paused = true)]
async fn a_parent_has_its_own_future_and_its_own_answers() {
    let cx = &mut Diary::new();
    assert_eq!(Nest::start(cx).await.run(cx, NoEvents, Tokio).await, Ended::Finished);
    assert_eq!(cx.take(), "start:machine@0");
}
