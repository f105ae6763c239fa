//! Plays a script again for each point at which it waits, and drops the call there. Prints only what is amiss.

use std::collections::BTreeMap;

use statemachine::Outcome;

use super::call::Call;
use super::driver::{Starter, Subject, begin_script, make};
use super::output::captured;
use super::probe::{Datum, Parcel, Probe};
use super::waiting;

/// The replays grow with the square of this.
const MOST_WAITS: u32 = 60;

pub fn drop_at_every_wait(start: Starter, calls: &[Call]) {
    for wait in 1..=waiting::waits().min(MOST_WAITS) {
        if let Err(problem) = drop_at(wait, start, calls) {
            return println!("after a call was dropped at wait {wait}: {problem}");
        }
    }
}

fn drop_at(wait: u32, start: Starter, calls: &[Call]) -> Result<(), String> {
    begin_script(Some(wait));
    let (cx, mut running, mut calls) = (&mut Probe::default(), None, calls.iter());
    captured(|| {
        while waiting::waits() < wait {
            make(*calls.next().expect("it waited before"), start, &mut running, cx);
        }
    });
    if let Some(machine) = &mut running {
        check_interrupted(&mut **machine, cx)?;
        let lines = if wait % 4 == 0 {
            captured(|| running.take().expect("it is there").on_stop(cx))
        } else {
            let mut lines = captured(|| machine.on_restart(cx));
            lines.extend(captured(|| calls.for_each(|&call| make(call, start, &mut running, cx))));
            lines
        };
        check_pairs(&lines)?;
    }
    let is_all_dropped = Datum::live().is_empty() && Parcel::live() == 0;
    if is_all_dropped { Ok(()) } else { Err("a datum or an event was never dropped".into()) }
}

fn check_interrupted(machine: &mut dyn Subject, cx: &mut Probe) -> Result<(), String> {
    if machine.is_in_any() {
        return Err("a state is still active".into());
    }
    let mut outcome = Outcome::Ignored;
    let lines = captured(|| outcome = machine.on_tick(1, cx));
    match (outcome, &lines[..]) {
        (Outcome::Faulted, [line]) if line.starts_with("fault Top Interrupted") => Ok(()),
        _ => Err(format!("a tick gives {outcome:?} and {lines:?}")),
    }
}

/// No `exit` hook may run for an entry from before the interruption, and all run for those after it.
fn check_pairs(lines: &[String]) -> Result<(), String> {
    let mut entered: BTreeMap<&str, i32> = BTreeMap::new();
    for line in lines {
        let (state, change) = match line.split(' ').collect::<Vec<_>>()[..] {
            ["enter", state, ..] => (state, 1),
            ["exit", state, ..] => (state, -1),
            _ => continue,
        };
        *entered.entry(state).or_default() += change;
        if entered[state] < 0 {
            return Err(format!("{state} exits without having been entered"));
        }
    }
    let left = entered.into_iter().find(|(_, count)| *count > 0);
    left.map_or(Ok(()), |(state, _)| Err(format!("{state} was entered and has not exited")))
}
