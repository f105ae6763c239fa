use std::error::Error;
use std::num::ParseIntError;

use statemachine::devices::Device;
use statemachine::errors::{TryMachine, TryReceive, TryStart};
use statemachine::signals::Signal;
use statemachine::{Describe, Machine, Outcome, Receive, Start, StartIn, state_machine};

use crate::log::{Log, leaves};

#[derive(Debug, PartialEq)]
pub struct Oops(&'static str);

/// Fails unless the log is open.
fn risk(log: &Log, name: &'static str) -> Result<u32, Oops> {
    log.say(name);
    if log.open { Ok(7) } else { Err(Oops(name)) }
}

fn open() -> Log {
    let mut log = Log::default();
    log.open = true;
    log
}

state_machine! {
    #[derive(Clone)]
    machine Modem(cx: Log) {
        error Oops;
        events { Dial, Say, Stumble, Skip, HangUp }
        fault(fault) { cx.say(format_args!("fault:{:?}", fault.kind())); }
        initial Idle;
        on Dial do cx.say("second");

        state Idle {
            exit { cx.say("-idle"); }
            on Dial try let line = risk(cx, "dial")? => Talking { line } do cx.say(line);
        }
        state Talking {
            data line: u32;
            enter { cx.say(format_args!("+talking:{line}")); Ok(()) }
            exit { risk(cx, "release")?; cx.say("released"); }
            on Say do risk(cx, "write")?;
            on Stumble => Idle do { cx.say("action"); return Err(Oops("stumble")); }
            on Skip do {
                (0..2).for_each(|number| { if number == 0 { return; } cx.say(number); });
                if *line == 7 { return; }
                cx.say("unreachable");
            }
            on HangUp => Idle;
            on error(Oops("write")) => Idle;
        }
    }
}

fn talking() -> (Modem, Log) {
    let mut log = open();
    let mut modem = Modem::start(&mut log).unwrap();
    assert_eq!(modem.send(ModemEvent::Dial, &mut log), Ok(Outcome::Transitioned));
    assert_eq!(log.take(), "dial -idle 7 +talking:7");
    log.open = false;
    (modem, log)
}

#[test]
fn a_failed_try_drops_its_rule_and_spends_the_event() {
    let log = &mut Log::default();
    let mut modem = Modem::start(log).unwrap();
    assert_eq!(modem.send(ModemEvent::Dial, log), Err(Oops("dial")));
    assert_eq!((log.take(), modem.state()), ("dial".into(), ModemState::Idle));
}

#[test]
fn a_step_is_never_half_done_and_observers_hear_of_further_errors() {
    let (mut modem, mut log) = talking();
    let mut dropped = 0;
    let count = &mut |signal| dropped += u32::from(signal == Signal::ErrorDropped);
    assert_eq!(modem.try_send_observed(ModemEvent::Stumble, &mut log, count), Err(Oops("release")));
    assert_eq!(
        (log.take(), modem.state(), dropped),
        ("release action".into(), ModemState::Idle, 1)
    );
}

#[test]
fn the_error_of_an_on_error_step_is_returned() {
    let (mut modem, mut log) = talking();
    assert_eq!(modem.send(ModemEvent::Say, &mut log), Err(Oops("release")));
    assert_eq!((log.take(), modem.state()), ("write release".into(), ModemState::Idle));
}

#[test]
fn a_bare_return_ends_the_code_or_the_closure_that_it_is_in() {
    let (mut modem, mut log) = talking();
    assert_eq!(modem.send(ModemEvent::Skip, &mut log), Ok(Outcome::Handled));
    assert_eq!(log.take(), "1");
}

#[test]
fn the_released_traits_make_a_fault_of_an_error() {
    let (mut modem, mut log) = talking();
    let authority = modem.clone();
    assert_eq!(Receive::send(&mut modem, ModemEvent::HangUp, &mut log), Outcome::Faulted);
    assert_eq!(log.take(), "release fault:Error");

    authority.clone().sync_to(&modem, &mut log);
    assert_eq!(log.take(), "release fault:Error");
    Machine::stop(authority, &mut log);
    assert_eq!(log.take(), "release fault:Error");
}

#[test]
fn a_diagram_shows_the_rules_for_errors() {
    assert!(Modem::DESCRIPTION.mermaid().to_string().contains("on error(Oops("));
}

state_machine! {
    machine Boot(cx: Log) {
        error Oops;
        initial Up;
        exit { cx.say("-machine"); }
        state Up {
            enter { risk(cx, "+up")?; }
            exit { risk(cx, "-up")?; }
        }
    }
}

#[test]
fn a_failed_start_has_stopped_and_a_failed_restart_is_running() {
    let log = &mut Log::default();
    assert_eq!(Boot::start(log).err(), Some(Oops("+up")));
    assert_eq!(log.take(), "+up -up -machine");

    let mut boot = Boot::try_start((), &mut open()).unwrap();
    assert_eq!(boot.try_restart(log), Err(Oops("-up")));
    assert_eq!((log.take(), boot.state()), ("-up -machine +up".into(), BootState::Up));
}

#[test]
#[should_panic(expected = r#"use a `try_` call (the error is Oops("+up"))"#)]
fn without_a_fault_hook_the_panic_shows_the_error() {
    <Boot as Start<(), Log>>::start((), &mut Log::default());
}

#[test]
#[should_panic(expected = "no `on error` rule took an error")]
fn starting_in_a_state_loses_no_error() {
    _ = Boot::start_in(&[BootState::Up], (), &mut Log::default());
}

state_machine! {
    machine Pair(cx: Log) {
        error Oops;
        #[derive(Clone)]
        events { Go(String), Note }
        delegates { fill(text: &mut String); }
        initial Both;
        on Note do cx.say("raised");

        parallel Both {
            state Left {
                initial A;
                state A {
                    on Go(word) => B do cx.say(word);
                    bind fill(text) try let size = text.len() => B do text.push_str(&size.to_string());
                }
                state B { on error(Oops(name)) do cx.say(format_args!("left:{name}")); }
            }
            state Right {
                initial C;
                on error do cx.say("right");
                state C {
                    on Go(ref word) try { raise!(Note); risk(cx, "try")?; } => D do cx.say(word);
                    bind fill(text) try text.push('!') => D;
                }
                state D;
            }
        }
    }
}

#[test]
fn other_regions_go_on_and_one_rule_takes_the_error_before_raised_events() {
    let log = &mut Log::default();
    let mut pair = Pair::start(log).unwrap();
    assert_eq!(pair.send(PairEvent::Go("word".into()), log), Ok(Outcome::Transitioned));
    assert_eq!((log.take(), leaves(&pair)), ("try word left:try raised".into(), "B C".into()));
}

#[test]
fn every_try_of_a_step_runs_before_any_action() {
    let (log, text) = (&mut open(), &mut "ab".to_owned());
    Pair::start(log).unwrap().fill(text, log).unwrap();
    assert_eq!(text, "ab!2");
    Pair::start(log).unwrap().send(PairEvent::Go("word".into()), log).unwrap();
    assert_eq!(log.take(), "try word word raised");
}

state_machine! {
    machine Poller(cx: Log) {
        error Oops;
        time u32;
        initial Waiting;
        state Waiting {
            after 2 try _ = risk(cx, "timer")? => Done;
            update(_dt) { risk(cx, "update")?; }
            on error(Oops("timer"));
            on error if cx.count > 0 => Done;
            update(_dt) { cx.say("later"); }
        }
        state Done { update(_dt) { cx.say("done"); } }
    }
}

#[test]
fn in_a_tick_each_clause_is_a_step_and_a_failed_timer_is_spent() {
    let log = &mut Log::default();
    let mut poller = Poller::start(log).unwrap();
    assert_eq!(poller.tick(2, log), Err(Oops("update")));
    assert_eq!(log.take(), "timer update later");
    log.count = 1;
    assert_eq!(poller.try_tick(2, log), Ok(Outcome::Transitioned));
    assert_eq!(log.take(), "update");
}

state_machine! {
    machine Summer(sum: u32) {
        error ParseIntError;
        events = &str;
        initial Adding;
        state Adding { on text @ _ do *sum += text.parse::<u32>()?; }
    }
}

state_machine! {
    machine Quiet { initial Still; state Still; }
}

state_machine! {
    machine Till(sum: u32) {
        error Box<dyn Error>;
        events = &'static str;
        initial Open;
        parallel Open {
            state Sum runs Summer { on "-" do return Err(Box::new(std::fmt::Error)); forward _; }
            state Other runs Quiet;
        }
    }
}

#[test]
fn a_mounted_machines_error_is_converted() {
    let sum = &mut 0;
    let mut till = Till::start(sum).unwrap();
    till.send("2", sum).unwrap();
    assert!(till.send("two", sum).unwrap_err().is::<ParseIntError>());
    assert!(till.send("-", sum).unwrap_err().is::<std::fmt::Error>());
    assert_eq!(*sum, 2);
}

state_machine! {
    machine Desk(cx: Log) {
        events = ModemEvent;
        initial Busy;
        state Busy runs Modem { on Skip => Off; forward _; }
        state Off;
    }
}

#[test]
fn in_a_machine_without_error_it_is_a_fault_of_the_mounted_one() {
    let log = &mut open();
    let mut desk = Desk::start(log);
    desk.send(ModemEvent::Dial, log);
    log.take();
    log.open = false;
    assert_eq!(desk.send(ModemEvent::Skip, log), Outcome::Faulted);
    assert_eq!((log.take(), desk.state()), ("release fault:Error".into(), DeskState::Off));
}

trait Bus {
    type Error;
    fn write(&mut self, byte: u8) -> Result<(), Self::Error>;
}

impl Bus for Vec<u8> {
    type Error = u8;

    fn write(&mut self, byte: u8) -> Result<(), u8> {
        (byte != 0).then(|| self.push(byte)).ok_or(byte)
    }
}

state_machine! {
    machine Driver<B: Bus>(bus: B) {
        error B::Error;
        events { Write(u8), Read(&'static str) }
        initial On;
        state On {
            data last: Option<u8> = None;
            on Write(byte) do bus.write(byte)?;
            on Read(text) if last.is_none() => On { last: Some(text.parse().ok()?) };
        }
    }
}

#[test]
fn the_error_may_depend_on_the_context_and_an_optional_field_keeps_its_question_mark() {
    let bus = &mut Vec::new();
    let mut driver = Driver::start(bus).unwrap();
    assert_eq!(driver.send(DriverEvent::Write(0), bus), Err(0));
    driver.send(DriverEvent::Read("x"), bus).unwrap();
    driver.send(DriverEvent::Read("4"), bus).unwrap();
    assert_eq!(driver.data::<DriverOnData>().unwrap().last, Some(4));
}

state_machine! {
    machine Prompt(sum: u32) {
        device;
        error ParseIntError;
        initial Asking;
        state Asking {
            show(out) { writeln!(out, "Number?") }
            ask Text;
            answer text try let number = text.parse::<u32>()? => Done do *sum = number;
        }
        final Done;
    }
}

#[test]
fn a_device_gives_an_error_that_no_rule_took_as_a_fault() {
    let sum = &mut 0;
    let mut prompt = Prompt::start(sum).unwrap();
    let error = prompt.input("two", sum).unwrap_err();
    assert!(error.to_string().contains("no `on error` rule"), "{error}");
    prompt.input("2", sum).unwrap();
    assert_eq!((*sum, prompt.is_finished()), (2, true));
}

state_machine! {
    machine Released(cx: Log) {
        events = Report;
        initial Listening;
        state Listening { on error(1) do cx.say("event"); on fine; }
    }
}

#[allow(non_camel_case_types)]
enum Report {
    error(u8),
    fine,
}

#[test]
fn without_the_setting_error_is_an_ordinary_name() {
    let log = &mut Log::default();
    let mut machine = Released::start(log);
    machine.send(Report::fine, log);
    machine.send(Report::error(1), log);
    assert_eq!(log.take(), "event");
}

state_machine! {
    machine Looper(count: u32) {
        error std::fmt::Error;
        events { Go(Option<u8>) }
        initial Idle;
        state Idle {
            on Go(step) do {
                let mut fill = || loop { *count += 1; if *count >= 3 { return; } };
                fill();
                drop(async move { loop { if step.is_none() { return; } } });
                match (step, 0..1) {
                    (None, std::ops::Range { .. }) | (Some(0), _) => return,
                    (Some(1 | 2), _) => *count += 10,
                    _ => {}
                }
                *count += 100;
            }
        }
    }
}

#[test]
fn a_bare_return_belongs_to_the_closure_or_async_block_around_it() {
    for (step, expected) in [(None, 3), (Some(1), 113)] {
        let count = &mut 0;
        Looper::start(count).unwrap().send(LooperEvent::Go(step), count).unwrap();
        assert_eq!(*count, expected);
    }
}
