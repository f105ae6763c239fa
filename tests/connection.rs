//! The `connection` example: its story over TCP, and its timers on tokio's paused clock.

#[path = "../examples/connection/client.rs"]
mod client;
#[path = "../examples/connection/server.rs"]
mod server;
#[path = "../examples/connection/socket.rs"]
mod socket;
#[path = "../examples/connection/story.rs"]
mod story;

use std::future::{pending, poll_fn};
use std::pin::pin;
use std::time::Duration;

use client::{Client, ClientEvent, ClientState, Network};
use socket::Dialling;
use statemachine::driving::{Run, Tokio};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex, split};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::{Instant, advance, sleep};

/// A slow computer can add timeouts and retries to these notes, but cannot take any away.
#[tokio::test]
async fn every_message_arrives_once_and_in_order_despite_the_server() {
    let mut notes = Vec::new();
    let stored = story::tell(|note| notes.push(note.to_owned())).await.unwrap();
    assert_eq!(stored, story::MESSAGES);

    let mut rest = notes.iter();
    let expected = ["50ms", "100ms", "online", "`1 north`", "`2 east`", "`2 east`", "`2 east`"];
    let after_hang_up = ["`3 south`", "ms", "online", "`3 south`", "`4 west`", "closed"];
    for ending in expected.into_iter().chain(after_hang_up) {
        assert!(rest.any(|note| note.ends_with(ending)), "no {ending} in its place: {notes:#?}");
    }
}

/// A network on which the first call reaches the test, and no other is ever answered.
struct Script {
    start: Instant,
    notes: Vec<String>,
    line: Option<DuplexStream>,
}

impl Network for Script {
    fn dial(&mut self) -> Dialling {
        self.note("dial");
        let line = self.line.take();
        Box::pin(async {
            let Some((reader, writer)) = line.map(split) else { return pending().await };
            Ok((Box::new(reader) as _, Box::new(writer) as _))
        })
    }

    fn note(&mut self, text: &str) {
        self.notes.push(format!("{} {text}", self.start.elapsed().as_millis()));
    }
}

struct Ending {
    state: ClientState,
    notes: Vec<String>,
    polls: usize,
}

/// Drives a client while `peer` runs. The channel and the line stay open after that.
async fn run(peer: impl AsyncFnOnce(&UnboundedSender<ClientEvent>, &mut DuplexStream)) -> Ending {
    let (sender, events) = unbounded_channel();
    let (near, mut far) = duplex(1024);
    let mut script = Script { start: Instant::now(), notes: Vec::new(), line: Some(near) };
    let (mut client, mut polls) = (Client::start(&mut script).await.unwrap(), 0);
    {
        let mut running = pin!(client.run(&mut script as &mut dyn Network, events, Tokio));
        let counted = poll_fn(|task| {
            polls += 1;
            running.as_mut().poll(task)
        });
        tokio::join!(counted, peer(&sender, &mut far)).0.unwrap();
    }
    Ending { state: client.state(), notes: script.notes, polls }
}

/// All that the client writes before it hangs up.
async fn rest_of(line: &mut DuplexStream) -> String {
    let mut text = String::new();
    line.read_to_string(&mut text).await.unwrap();
    text
}

#[tokio::test(start_paused = true)]
async fn the_back_off_doubles_until_the_client_gives_up() {
    let ending = run(async |_, _| {}).await;
    let dials: Vec<_> = ending.notes.iter().filter_map(|note| note.strip_suffix(" dial")).collect();
    assert_eq!(dials, ["0", "1050", "2150", "3350", "4750", "6550"]);
    assert_eq!(ending.state, ClientState::GaveUp);
    assert!(ending.polls <= 2 * 12, "{} polls for 11 timers", ending.polls);
}

#[tokio::test(start_paused = true)]
async fn a_message_is_sent_four_times_and_then_the_socket_is_dropped() {
    let ending = run(async |events, line| {
        events.send(ClientEvent::Write("hello".into())).unwrap();
        sleep(Duration::from_millis(300)).await;
        line.write_all(b"welcome\n").await.unwrap();
        sleep(Duration::from_millis(150)).await;
        line.write_all(b"ack 7\n").await.unwrap();
        assert_eq!(rest_of(line).await, "1 hello\n".repeat(4));
    })
    .await;
    let expected = [
        "0 dial",
        "300 online",
        "300 send 1 of `1 hello`",
        "500 send 2 of `1 hello`",
        "700 send 3 of `1 hello`",
        "900 send 4 of `1 hello`",
        "1100 no answer",
    ];
    assert_eq!(ending.notes[..7], expected);
}

#[tokio::test(start_paused = true)]
async fn a_line_that_is_no_ack_ends_the_connection_with_the_reason() {
    let ending = run(async |_, line| line.write_all(b"welcome\nwhat?\n").await.unwrap()).await;
    assert_eq!(
        ending.notes[2..4],
        ["0 expected an `ack`, found `what?`", "0 backing off for 50ms"]
    );
}

#[tokio::test(start_paused = true)]
async fn an_idle_client_sleeps_and_says_goodbye_on_the_same_socket() {
    let ending = run(async |events, line| {
        line.write_all(b"welcome\n").await.unwrap();
        sleep(Duration::from_secs(3600)).await;
        events.send(ClientEvent::Close).unwrap();
        assert_eq!(rest_of(line).await, "bye\n");
    })
    .await;
    assert_eq!(ending.notes, ["0 dial", "0 online", "3600000 closed"]);
    assert!(ending.polls < 10, "{} polls", ending.polls);
}

#[tokio::test(start_paused = true)]
async fn a_suspended_process_loses_only_one_try() {
    let ending = run(async |_, _| advance(Duration::from_secs(60)).await).await;
    let expected = ["60000 no greeting in time", "60000 backing off for 50ms", "60050 dial"];
    assert_eq!(ending.notes[1..4], expected);
}

#[tokio::test(start_paused = true)]
async fn more_writes_than_can_wait_end_the_run_with_the_reason() {
    let ending = run(async |events, _| {
        for number in 0..9 {
            events.send(ClientEvent::Write(number.to_string())).unwrap();
        }
    })
    .await;
    assert_eq!(ending.state, ClientState::Connecting);
    assert!(ending.notes[1].contains("the queue of deferred events is full"), "{:?}", ending.notes);
}
