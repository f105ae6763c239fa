//! The server of a test's own inspector: whom it answers, and what the page can have it do.

mod support;

use std::io::{ErrorKind, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;
use statemachine::{Machine, Receive, Start};
use statemachine_inspector::Inspector;
use support::{Hero, HeroEvent, address_and_path, ask, calls, poll, post, request};

#[test]
fn it_answers_only_its_own_page_under_its_own_name_with_the_token() {
    let (inspector, other) = (Inspector::start().unwrap(), Inspector::start().unwrap());
    let ((address, path), other_path) = (address_and_path(&inspector), address_and_path(&other).1);
    let port = address.strip_prefix("127.0.0.1:").unwrap();
    for (head, expected) in [
        (format!("GET {path} HTTP/1.1\r\nHost: {address}"), 200),
        (format!("GET {path} HTTP/1.1\r\nHost: localhost:{port}"), 200),
        (format!("GET / HTTP/1.1\r\nHost: {address}"), 403),
        (format!("GET {other_path} HTTP/1.1\r\nHost: {address}"), 403),
        (format!("GET {} HTTP/1.1\r\nHost: {address}", &path[..10]), 403),
        (format!("GET {path} HTTP/1.1\r\nHost: elsewhere.test:{port}"), 403),
        (format!("GET {path} HTTP/1.0"), 403),
        (format!("POST {path} HTTP/1.1\r\nHost: {address}\r\nOrigin: http://elsewhere.test"), 403),
        (format!("POST {path} HTTP/1.1\r\nHost: {address}\r\nOrigin: null"), 403),
    ] {
        assert_eq!(request(&inspector, &head, r#"{"ask": "freeze"}"#).0, expected, "{head}");
    }
    assert_eq!(poll(&inspector, 0)["overview"]["isFrozen"], false);
}

#[test]
fn a_bad_request_is_refused_with_its_cause() {
    let inspector = Inspector::start().unwrap();
    let probe = &mut inspector.watch("Al");
    Hero::start_observed((), &mut 0, probe);
    for (body, cause) in [
        ("{", "the request is damaged: EOF"),
        (r#"{"ask": "draw", "chart": 9, "folded": []}"#, "there is no chart 9"),
        (
            r#"{"ask": "break", "chart": 0, "isRule": true, "index": 99, "isSet": true}"#,
            "chart 0 has no such state or rule",
        ),
        (r#"{"ask": "send", "instance": 1, "event": 0}"#, "the program does not accept that event"),
        (&" ".repeat(66_000), "a request has to come whole, within 64 KiB"),
    ] {
        let (status, answer) = post(&inspector, body);
        assert!(status >= 400 && answer.starts_with(cause), "{status} {answer}");
    }
}

#[test]
fn a_busy_port_is_named_and_a_port_is_free_again_after_the_last_probe() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let start = || Inspector::settings().port(port).start();
    let error = start().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AddrInUse);
    assert!(
        error.to_string().starts_with(&format!("the inspector cannot listen on port {port}: "))
    );
    drop(taken);
    let probe = start().unwrap().watch("Al");
    assert!(start().is_err());
    drop(probe);
    assert!(
        (0..500)
            .any(|_| start().map_err(|_| std::thread::sleep(Duration::from_millis(10))).is_ok())
    );
}

#[test]
fn a_page_that_stops_reading_blocks_neither_a_call_nor_another_page() {
    let inspector = Inspector::start().unwrap();
    let (probe, (address, path)) = (&mut inspector.watch("Al"), address_and_path(&inspector));
    let mut hero = Hero::start_observed((), &mut 0, probe);
    let mut play = || {
        for _ in 0..3000 {
            hero.send_observed(HeroEvent::Say("a".repeat(2000)), &mut 0, probe);
        }
    };
    play();
    let body = json!({"ask": "poll", "search": "", "knownCharts": 0, "instance": 1, "from": 0})
        .to_string();
    let mut slow = TcpStream::connect(address).unwrap();
    write!(
        slow,
        "POST {path} HTTP/1.1\r\nHost: {address}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    slow.peek(&mut [0]).unwrap();
    play();
    assert_eq!(poll(&inspector, 1)["log"]["records"][4999]["number"], 6000);
}

#[test]
fn a_breakpoint_freezes_the_recording_after_its_call() {
    let inspector = Inspector::start().unwrap();
    let [first, second] = &mut ["Al", "Bo"].map(|label| inspector.watch(label));
    let mut hero = Hero::start_observed((), &mut 1, first);
    ask(
        &inspector,
        &json!({"ask": "break", "chart": 0, "isRule": false, "index": 2, "isSet": true}),
    );
    ask(&inspector, &json!({"ask": "breakOnly", "instance": 1}));
    Hero::start(&mut 1).send_observed(HeroEvent::Jump, &mut 1, second);
    hero.send_observed(HeroEvent::Jump, &mut 1, first);
    assert!(!inspector.is_paused(), "no page is looking");
    hero.tick_observed(1, &mut 1, first);

    let news = poll(&inspector, 1);
    assert_eq!((&news["overview"]["hit"], calls(&news["log"]).len()), (&json!([1, 1]), 2));
    assert!(inspector.is_paused());
    ask(&inspector, &json!({"ask": "resume"}));
    assert!(!inspector.is_paused());
    hero.tick_observed(1, &mut 1, first);
    let last = &poll(&inspector, 1)["log"]["records"][2];
    assert_eq!([&last["followsGap"], &last["frame"]], [&json!(true), &json!(2)]);
}

#[test]
fn a_program_that_pauses_is_recorded_until_it_does() {
    let inspector = Inspector::start().unwrap();
    let probe = &mut inspector.watch("Al");
    let mut hero = Hero::start_observed((), &mut 1, probe);
    poll(&inspector, 1);
    assert!(!inspector.is_paused());
    ask(&inspector, &json!({"ask": "freeze"}));
    hero.tick_observed(1, &mut 1, probe);
    assert!(inspector.is_paused());
    hero.send_observed(HeroEvent::Jump, &mut 1, probe);

    let news = poll(&inspector, 1);
    assert_eq!(calls(&news["log"]), ["start ×1 handled", "tick ×1 handled"]);
    assert_eq!(news["overview"]["instances"][0]["isStale"], true);
    assert_eq!(news["overview"]["tallies"][0]["counts"][2], 1);
}

#[test]
fn a_delivery_that_waits_blocks_neither_the_probe_nor_the_page() {
    let inspector = Inspector::start().unwrap();
    let (probe, (sender, events)) = (inspector.watch("Al"), mpsc::sync_channel(0));
    probe.accept([()], move |()| [1, 2].into_iter().for_each(|part| sender.send(part).unwrap()));
    std::thread::scope(|scope| {
        scope.spawn(|| ask(&inspector, &json!({"ask": "send", "instance": 1, "event": 0})));
        assert_eq!(events.recv(), Ok(1));
        drop(probe);
        assert_eq!(poll(&inspector, 1)["overview"]["instances"][0]["hasEnded"], true);
        assert_eq!(events.recv(), Ok(2));
    });
}

#[test]
fn the_page_sends_the_events_that_the_program_accepts() {
    let inspector = Inspector::start().unwrap();
    let (probe, (sender, events)) = (inspector.watch("Al"), mpsc::channel());
    probe.accept([1, 2], move |event| sender.send(event).unwrap());
    assert_eq!(poll(&inspector, 1)["log"]["events"], json!(["1", "2"]));
    ask(&inspector, &json!({"ask": "send", "instance": 1, "event": 1}));
    drop(probe);
    assert_eq!(Vec::from_iter(events), [2]);
}
