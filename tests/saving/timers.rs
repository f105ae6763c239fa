//! A timer keeps its progress when the timers around it change.

use serde::{Deserialize, Serialize};
use statemachine::state_machine;

use super::reloaded;

/// What the `new` timers log in 20 units, after a save of the `old` ones at 5.
macro_rules! check {
    ($log:ident, { $($old:tt)* } => { $($new:tt)* }, $expected:expr) => {{
        state_machine! {
            #[derive(Serialize)]
            machine Old($log: String) { time u32; initial A; state A { $($old)* } }
        }
        state_machine! {
            #[derive(Deserialize)]
            machine New($log: String) { time u32; initial A; state A { $($new)* } }
        }
        let mut old = Old::start(&mut String::new());
        old.tick(5, &mut String::new());
        for mut new in reloaded::<New>(&old) {
            let mut log = String::new();
            for _ in 0..20 {
                new.tick(1, &mut log);
            }
            assert_eq!(log, $expected);
        }
    }};
}

#[test]
fn timers_are_added_removed_and_reordered() {
    check!(log, { after 3 do log.push('a'); after 9 do log.push('b'); }
        => { after 1 do log.push('n'); after 3 do log.push('a'); after 9 do log.push('b'); }, "nb");
    check!(log, { after 3 do log.push('a'); after 9 do log.push('b'); } => { after 9 do log.push('b'); }, "b");
    check!(log, { after 3 do log.push('a'); after 9 do log.push('b'); } => { after 9 do log.push('b'); after 3 do log.push('a'); }, "b");
    check!(log, { after 3 do log.push('a'); } => { after 3 do log.push('n'); after 3 do log.push('a'); }, "n");
}

#[test]
fn a_timer_is_still_itself_when_its_time_or_its_code_changes() {
    check!(log, { after 3 do log.push('a'); after 9 do log.push('b'); } => { after 9 do log.push('a'); after 3 do log.push('b'); }, "b");
    check!(log, { after 3 do log.push('a'); } => { after 1 do log.push('n'); after 3 do log.push('x'); }, "n");
    check!(log, { after 3 do log.push('a'); } => { after 4 if log.is_empty() do { log.push('a'); } }, "");
    check!(log, { after 3 do log.push('a'); after 9 do log.push('a'); } => { after 9 do log.push('a'); }, "a");
}

#[test]
fn of_timers_that_do_the_same_the_nearest_in_time_is_taken() {
    check!(log, { after 3 do log.push('a'); } => { after 3 if log.is_empty() do log.push('a'); after 30 do log.push('a'); }, "");
    check!(log, { after 3 do log.push('a'); } => { after 30 do log.push('a'); after 4 do log.push('a'); }, "");
    check!(log, { after 2 do log.push('a'); after 9 do log.push('a'); }
        => { after 7 do log.push('n'); after 3 do log.push('a'); after 10 do log.push('a'); }, "na");
}

#[test]
fn a_period_keeps_its_beat() {
    check!(log, { every 4 do log.push('a'); every 24 do log.push('b'); } => { every 24 do log.push('b'); every 22 do log.push('n'); }, "b");
}

#[test]
fn a_name_settles_what_the_code_cannot() {
    check!(log, { after 3 do log.push('a'); } => { after 4 do log.push('x'); }, "x");
    check!(log, { #[serde(rename = "pay")] after 3 do log.push('a'); } => { #[serde(rename = "pay")] after 4 do log.push('x'); }, "");
    check!(log, { after 3 do log.push('a'); } => { #[serde(rename = "new")] after 3 do log.push('x'); }, "x");
    check!(log, { after 3 do log.push('a'); } => { #[serde(rename = "pay")] after 3 do log.push('a'); }, "");
}
