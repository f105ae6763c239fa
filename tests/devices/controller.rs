//! A stack of devices that open each other.

use statemachine::devices::{Controller, Device, Error};
use statemachine::signals::Signal;
use statemachine::{Outcome, state_machine};

type Log = Vec<String>;

state_machine! {
    machine Name(log: Log) {
        device -> String;
        initial Asking;
        exit { log.push("Name stops".into()); }
        state Asking {
            show(out) { write!(out, "name?") }
            ask Text;
            answer "" => GivenUp;
            answer name => Named { name: name.into() };
            after 10s => GivenUp;
        }
        final Named { data name: String; result name.clone(); }
        final GivenUp { cancel; }
    }
}

state_machine! {
    machine Anonymous {
        device -> String;
        initial Known;
        final Known { result "nobody".into(); }
    }
}

state_machine! {
    #[derive(Clone)]
    machine Desk(log: Log) {
        device;
        events { Close }
        initial Waiting;
        on Close => Closed;
        state Waiting {
            show(out) { write!(out, "sign?") }
            ask YesNo;
            answer wants_to => Signing { wants_to };
            after 1s => Closed;
        }
        state Signing {
            data wants_to: bool;
            open if *wants_to { Name::start(log).boxed() } else { Anonymous::start().boxed() };
            answer Some(name) => Noting do log.push(name);
            answer None => Noting do log.push("cancelled".into());
        }
        state Noting { always => Waiting do log.push("noted".into()); }
        final Closed;
    }
}

fn desk(lines: &[&str]) -> (Controller<Log>, Log) {
    let (mut controller, mut log) = (Controller::new(), Log::new());
    controller.open(Desk::start(&mut log), &mut log).unwrap();
    for line in lines {
        controller.input(line, &mut log).unwrap();
    }
    (controller, log)
}

#[test]
fn only_the_top_device_is_shown_and_gets_input() {
    let (mut controller, mut log) = desk(&["y"]);
    let frame = controller.frame(&log).unwrap();
    assert_eq!((controller.depth(), &*frame.device, &*frame.content), (2, "Name", "name?"));
    assert_eq!(controller.input("no", &mut log), Ok(Outcome::Transitioned));
    assert_eq!(log, ["Name stops", "no", "noted"]);
    assert_eq!((controller.depth(), &*controller.frame(&log).unwrap().content), (1, "sign?"));
}

#[test]
fn the_device_is_chosen_at_run_time_and_may_end_at_once() {
    assert_eq!(desk(&["n"]).1, ["nobody", "noted"]);
}

#[test]
fn the_opener_learns_of_a_cancellation() {
    assert_eq!(desk(&["y", ""]).1, ["Name stops", "cancelled", "noted"]);

    let (mut controller, mut log) = desk(&["y"]);
    controller.cancel(&mut log).unwrap();
    assert_eq!(log, ["Name stops", "cancelled", "noted"]);
}

#[test]
fn a_device_opens_its_own_type() {
    state_machine! {
        machine Sum {
            device -> u32;
            initial Asking;
            state Asking { show(_) {} ask Int(0..); answer 0 => Total { sum: 0 }; answer n => Rest { n }; }
            state Rest {
                data n: u32;
                open Sum::start();
                answer rest => Total { sum: *n + rest.unwrap_or(0) };
            }
            final Total { data sum: u32; result *sum; }
        }
    }
    let mut controller = Controller::new();
    controller.open(Sum::start(), &mut ()).unwrap();
    for line in ["1", "20", "300"] {
        controller.input(line, &mut ()).unwrap();
    }
    assert_eq!((controller.depth(), controller.take_result::<u32>()), (4, None));
    controller.input("0", &mut ()).unwrap();
    assert_eq!(controller.take_result::<String>(), None);
    assert_eq!([controller.take_result(), controller.take_result()], [Some(321_u32), None]);
}

#[test]
fn a_device_that_the_game_puts_on_top_gives_its_result_to_the_game() {
    let (mut controller, mut log) = desk(&["y"]);
    controller.open(Name::start(&mut log), &mut log).unwrap();
    controller.input("Ada", &mut log).unwrap();
    assert_eq!(controller.take_result(), Some(String::from("Ada")));
    assert_eq!((controller.depth(), log), (2, vec!["Name stops".into()]));
}

#[test]
fn an_empty_stack_is_reported() {
    let (mut controller, log) = (Controller::<Log>::default(), &mut Log::new());
    assert_eq!(controller.frame(log), Err(Error::EmptyStack));
    assert_eq!(controller.input("y", log), Err(Error::EmptyStack));
    assert_eq!(controller.tick(1.0, log), Err(Error::EmptyStack));
    assert_eq!(controller.cancel(log), Err(Error::EmptyStack));
}

#[test]
fn or_is_refilled_from_the_root() {
    let (mut controller, log) = (Controller::new().with_root(Name::start), &mut Log::new());
    controller.run_on(log).unwrap();
    controller.input("Ada", log).unwrap();
    assert_eq!(*log, ["Name stops"]);
    assert_eq!((controller.depth(), &*controller.frame(log).unwrap().content), (1, "name?"));
}

#[test]
fn time_passes_for_the_top_device_alone() {
    let (mut controller, mut log) = desk(&["y"]);
    assert_eq!(controller.tick(9.0, &mut log), Ok(Outcome::Handled));
    assert_eq!(controller.tick(1.0, &mut log), Ok(Outcome::Transitioned));
    assert_eq!((controller.depth(), &*log[1]), (1, "cancelled"));
}

#[test]
fn the_top_device_takes_events() {
    let close = |desk: &mut Desk, log: &mut Log| desk.send(DeskEvent::Close, log);
    let (mut controller, mut log) = desk(&["y"]);
    assert_eq!(controller.with_top(&mut log, close), Ok(None));
    controller.cancel(&mut log).unwrap();
    assert_eq!(controller.with_top(&mut log, close), Ok(Some(Outcome::Transitioned)));
    assert_eq!(controller.depth(), 0);
}

#[test]
fn a_copy_of_a_waiting_device_opens_its_device_again() {
    let (first, mut log) = desk(&["y"]);
    let mut second = Controller::new();
    second.open(first.device::<Desk>().unwrap().clone(), &mut log).unwrap();
    assert_eq!(format!("{second:?}"), format!("{first:?}"));

    let second = std::thread::spawn(move || second.input("Ada", &mut Log::new()).map(|_| second));
    assert_eq!((second.join().unwrap().unwrap().depth(), first.depth()), (1, 2));
}

#[test]
fn an_observer_hears_every_device_by_its_name() {
    let ((sender, heard), log) = (std::sync::mpsc::channel(), &mut Log::new());
    let observer = move |signal: Signal<&str>| sender.send(signal.to_string()).unwrap();
    let mut controller = Controller::new().with_observer(observer);
    controller.open(Desk::start(log), log).unwrap();
    controller.input("y", log).unwrap();
    controller.tick(10.0, log).unwrap();
    let heard =
        heard.try_iter().filter(|line| line.contains("=>") || line.contains("exited GivenUp"));
    assert_eq!(
        heard.collect::<Vec<_>>(),
        [
            "in Desk: Waiting => Signing (answer)",
            "in Name: Asking => GivenUp (after)",
            "in Name: exited GivenUp",
            "in Desk: Signing => Noting (answer)",
            "in Desk: Noting => Waiting (always)",
        ]
    );
}

state_machine! {
    machine Vigil(log: Log) {
        device -> u8;
        initial Dozing;
        always if !log.is_empty() => Woken;
        state Dozing { always if false => Awake; after 1s => Awake; }
        state Awake { show(_) {} ask AnyKey; answer => Dozing; }
        final Woken { result 7; }
    }
}

#[test]
fn a_state_that_waits_for_time_is_no_error_but_has_no_frame() {
    let (mut controller, log) = (Controller::new(), &mut Log::new());
    assert_eq!(controller.open(Vigil::start(log), log), Ok(()));
    assert_eq!(controller.tick(0.5, log), Ok(Outcome::Handled));
    assert!(matches!(controller.frame(log), Err(Error::Silent(_))));
    assert!(matches!(controller.input("", log), Err(Error::Silent(_))));
    assert_eq!(controller.tick(0.5, log), Ok(Outcome::Transitioned));
    assert_eq!(controller.input("", log), Ok(Outcome::Transitioned));
}

#[test]
fn every_device_that_one_call_ends_leaves_its_result() {
    let (mut controller, log) = (Controller::new(), &mut Log::new());
    controller.open(Vigil::start(log), log).unwrap();
    controller.open(Name::start(log), log).unwrap();
    controller.input("Ada", log).unwrap();
    assert_eq!(controller.depth(), 0);
    assert_eq!(controller.take_result::<String>().as_deref(), Some("Ada"));
    assert_eq!(controller.take_result::<u8>(), Some(7));
}

#[test]
fn a_result_does_not_outlast_the_next_device() {
    let log = &mut Log::new();
    let mut controller = Controller::new().with_root(Name::start);
    // The first line starts the root, if nothing else has.
    controller.input("Ada", log).unwrap();
    controller.input("", log).unwrap();
    assert_eq!(controller.take_result::<String>(), None);

    controller.input("Bo", log).unwrap();
    controller.open(Name::start(log), log).unwrap();
    assert_eq!(controller.take_result::<String>(), None);
}
