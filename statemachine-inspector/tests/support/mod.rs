//! A machine to record, and ways to read the recording as the page does.

#![allow(dead_code, reason = "each test program uses a part")]

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use statemachine_inspector::Inspector;

statemachine::state_machine! {
    #[derive(Debug)]
    pub machine Hero(stamina: u32) {
        #[derive(Clone, Debug)]
        events { Jump, Say(String), Trip }
        time u32;
        initial Ground;
        on Say(_);
        on Trip do panic!("tripped");
        state Ground { on Jump if *stamina > 0 => Air; when *stamina > 9 => Air; }
        state Air { data height: u8 = 3; defer Jump for 2; after 5 => Ground; }
    }
}

pub fn scratch_file() -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    format!(
        "{}/recording-{}-{}.html",
        env!("CARGO_TARGET_TMPDIR"),
        std::process::id(),
        COUNT.fetch_add(1, Ordering::Relaxed)
    )
}

/// The data in a saved file, which it removes.
pub fn read_file(file: &str) -> Value {
    let text = std::fs::read_to_string(file).unwrap();
    std::fs::remove_file(file).unwrap();
    let data = text.rsplit_once(r#"type="application/json">"#).unwrap().1;
    serde_json::from_str(data.split_once('<').unwrap().0).unwrap()
}

pub fn recording(inspector: &Inspector) -> Value {
    let file = scratch_file();
    inspector.save(&file).unwrap();
    read_file(&file)
}

/// `name ×calls outcome`, for each record.
pub fn calls(log: &Value) -> Vec<String> {
    let line = |call: &Value| {
        format!("{} ×{} {}", call["name"], call["calls"], call["outcome"]).replace('"', "")
    };
    log["records"].as_array().unwrap().iter().map(line).collect()
}

/// The address and the path in the URL of the test's own inspector.
pub fn address_and_path(inspector: &Inspector) -> (&str, &str) {
    let rest = inspector.url().unwrap().strip_prefix("http://").unwrap();
    rest.split_at(rest.find('/').unwrap())
}

/// The status and the body of the answer.
pub fn request(inspector: &Inspector, head: &str, body: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(address_and_path(inspector).0).unwrap();
    write!(stream, "{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
        .unwrap();
    let mut answer = Vec::new();
    // A refusal may close the connection before all of the request is read.
    _ = stream.read_to_end(&mut answer);
    let answer = String::from_utf8(answer).unwrap();
    (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
}

pub fn post(inspector: &Inspector, body: &str) -> (u16, String) {
    let (address, path) = address_and_path(inspector);
    request(
        inspector,
        &format!("POST {path} HTTP/1.1\r\nHost: {address}\r\nOrigin: http://{address}"),
        body,
    )
}

pub fn ask(inspector: &Inspector, what: &Value) -> Value {
    let (status, body) = post(inspector, &what.to_string());
    assert_eq!(status, 200, "{body}");
    serde_json::from_str(&body).unwrap()
}

pub fn poll(inspector: &Inspector, instance: u64) -> Value {
    ask(
        inspector,
        &json!({"ask": "poll", "search": "", "knownCharts": 0, "instance": instance, "from": 0}),
    )
}
