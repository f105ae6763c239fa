//! Plays scripts on generated machines and prints what happens.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

use statemachine::Outcome;

use super::call::{Call, Signal, Verb};
use super::interrupts::drop_at_every_wait;
use super::mirror::Mirror;
use super::output::{say, stop_capturing};
use super::probe::{Datum, Parcel, Probe, Units, forget_leaks};
use super::waiting;

pub const END_OF_CALL: &str = "--";
pub const END_OF_SCRIPT: &str = "==";

/// The tag of a datum that is an argument of `start`.
pub const ARGUMENT_TAG: u64 = 0;

/// A generated machine behind one interface, so that the driver is compiled only once.
pub trait Subject {
    fn on_signal(&mut self, signal: Signal, cx: &mut Probe) -> Outcome;
    fn on_tick(&mut self, units: i16, cx: &mut Probe) -> Outcome;
    fn on_advance(&mut self, units: i16, cx: &mut Probe) -> Outcome;
    fn saved_and_loaded(&self) -> Box<dyn Subject> {
        unreachable!("only a machine with a format is saved")
    }
    fn on_restart(&mut self, cx: &mut Probe);
    fn on_stop(self: Box<Self>, cx: &mut Probe);
    /// Prints all that can be asked of the machine.
    fn show(&self, cx: &Probe);
    fn is_in_any(&self) -> bool;
}

/// Gives nothing after an error.
pub type Starter = fn(&mut Probe) -> Option<Box<dyn Subject>>;

/// A seed, its machine, and whether to drop its calls midway too.
pub type Entry = (u64, Starter, bool);

/// Plays each line of standard input: a seed, and then the calls for the machine of that seed.
pub fn play_all(machines: &[Entry]) {
    panic::set_hook(Box::new(|_| {}));
    for line in std::io::stdin().lines() {
        let line = line.expect("the scripts are text");
        let mut parts = line.split(';');
        let seed: u64 = parts.next().and_then(|seed| seed.parse().ok()).expect("a seed");
        let calls: Vec<_> = parts.map(|call| Call::parse(call).expect("a call")).collect();
        let &(_, start, is_interrupted) =
            machines.iter().find(|machine| machine.0 == seed).expect("a machine");
        if let Err(payload) =
            panic::catch_unwind(AssertUnwindSafe(|| play(start, &calls, is_interrupted)))
        {
            stop_capturing();
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
            // Of a fault's text, the model knows only the cause.
            println!("panic {}", text.rsplit("`: ").next().unwrap_or(text));
            show_what_lives();
        }
        println!("{END_OF_SCRIPT}");
    }
}

pub fn begin_script(fatal_wait: Option<u32>) {
    forget_leaks();
    Mirror::clear();
    waiting::reset(fatal_wait);
}

fn play(start: Starter, calls: &[Call], is_interrupted: bool) {
    begin_script(None);
    let cx = &mut Probe::default();
    let mut running = None;
    for &call in calls {
        make(call, start, &mut running, cx);
        let Some(machine) = &running else { break };
        machine.show(cx);
        show_what_lives();
    }
    let (data, parcels) = (Datum::live(), Parcel::live());
    if is_interrupted {
        drop_at_every_wait(start, calls);
    }
    show_lives(&data, parcels);
}

pub fn make(call: Call, start: Starter, running: &mut Option<Box<dyn Subject>>, cx: &mut Probe) {
    cx.bits ^= call.flips;
    match (call.verb, &mut *running) {
        (Verb::Start, _) => *running = start(cx),
        (_, None) => panic!("a script begins with `start` and ends with `stop`"),
        (Verb::Signal(signal), Some(it)) => say(&format!("{:?}", it.on_signal(signal, cx))),
        (Verb::Tick(units), Some(it)) => say(&format!("{:?}", it.on_tick(units.into(), cx))),
        (Verb::Advance(units), Some(it)) => say(&format!("{:?}", it.on_advance(units.into(), cx))),
        (Verb::Save, Some(it)) => *it = it.saved_and_loaded(),
        (Verb::Restart, Some(it)) => it.on_restart(cx),
        (Verb::Stop, Some(_)) => running.take().expect("it is running").on_stop(cx),
    }
}

fn show_what_lives() {
    show_lives(&Datum::live(), Parcel::live());
}

fn show_lives(data: &[u64], parcels: usize) {
    println!("live data {data:?}");
    println!("live parcels {parcels}");
    println!("{END_OF_CALL}");
}

pub fn show_states<State: Display>(label: &str, states: impl IntoIterator<Item = State>) {
    print!("{label}");
    for state in states {
        print!(" {state}");
    }
    println!();
}

pub fn show_datum(state: &str, datum: Option<&Datum>) {
    if let Some(datum) = datum {
        println!("data {state} {}", datum.read());
    }
}

pub fn show_ring<State: Display>(owner: &str, ring: impl Iterator<Item = (State, impl Units)>) {
    let entries = ring.map(|(state, time)| format!("{state}:{}", time.units()));
    show_states(&format!("ring {owner}"), entries);
}

pub fn show_active<State: Copy + Display>(all: &[State], is_in: &dyn Fn(State) -> bool) {
    print!("active");
    for &state in all {
        if is_in(state) {
            print!(" {state}");
        }
    }
    println!();
}

pub const DRY_RUN: &str = "dry run ";

pub fn show_dry_run(outcome: Outcome) {
    say(&format!("{DRY_RUN}{outcome:?}"));
}

/// A state's first leaf, its clock and the time left on its timers.
pub fn show_answers<State: Display, Time: Units>(
    state: State,
    leaf: Option<State>,
    times: [Option<Time>; 2],
) {
    let [clock, left] = times.map(|time| time.map(Units::units));
    if leaf.is_some() || clock.is_some() || left.is_some() {
        println!("asked {state} {:?} {clock:?} {left:?}", leaf.map(|leaf| leaf.to_string()));
    }
}
