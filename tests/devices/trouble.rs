//! What is the game's mistake rather than the player's: each is an error, and none a panic or a hang.

use statemachine::devices::{Controller, Device, Error};
use statemachine::{FaultKind, state_machine};

use super::shop::{Game, Shop};

#[test]
fn an_empty_menu_is_reported() {
    let game = &mut Game { wares: Vec::new(), ..Game::new() };
    let mut shop = Shop::start(game);
    let error = shop.frame(game).unwrap_err();
    assert!(matches!(error, Error::EmptyMenu(_)));
    assert_eq!(
        error.to_string(),
        "device `Shop` in `Menu`: its menu has no options; guard the way into the state"
    );
    assert_eq!(shop.input("1", game), Err(error));
}

#[test]
fn an_empty_range_is_reported() {
    state_machine! {
        machine Ranges(end: usize) {
            device;
            events { Next }
            initial Inclusive;
            state Inclusive { show(_) {} ask Int(1..=*end); answer _; on Next => Exclusive; }
            state Exclusive { show(_) {} ask Int(0..*end); answer _; on Next => Below; }
            state Below { show(_) {} ask Int(..*end); answer _; on Next => Length; }
            state Length { show(_) {} ask Text(..*end); answer _; }
        }
    }
    let mut ranges = Ranges::start(&mut 0);
    for state in ["Inclusive", "Exclusive", "Below", "Length"] {
        let error = ranges.frame(&0).unwrap_err();
        assert!(matches!(error, Error::EmptyRange(place) if place.state == state));
        assert_eq!(ranges.input("0", &mut 0), Err(error));
        assert!(ranges.frame(&1).is_ok());
        ranges.send(RangesEvent::Next, &mut 0);
    }
}

state_machine! {
    machine Maze(is_lost: bool) {
        device;
        settle 50;
        initial Left;
        state Left { always if *is_lost => Right; always => Exit; }
        state Right { always => Left; }
        state Exit { show(_) {} ask AnyKey; answer => Left; }
    }
}

#[test]
fn a_loop_of_silent_states_is_an_error() {
    let mut maze = Maze::start(&mut false);
    let error = maze.input("", &mut true).unwrap_err();
    assert!(matches!(error, Error::Fault(_, FaultKind::Unsettled { steps: 50 })));
    assert!(matches!(maze.frame(&true), Err(Error::Silent(_))));
}

#[test]
fn a_controller_reports_such_a_loop_from_the_start_and_can_run_on_later() {
    let mut controller = Controller::new();
    let error = controller.open(Maze::start(&mut true), &mut true).unwrap_err();
    assert!(matches!(error, Error::Fault(_, FaultKind::Unsettled { .. })));
    assert_eq!(controller.frame(&true), Err(error));
    controller.run_on(&mut false).unwrap();
    assert!(controller.frame(&false).is_ok());
}

#[test]
fn so_is_a_loop_in_a_mounted_device() {
    state_machine! {
        machine Park(is_lost: bool) { device; initial Inside; state Inside runs Maze; }
    }
    let mut controller = Controller::new();
    controller.open(Park::start(&mut false), &mut false).unwrap();
    let error = controller.input("", &mut true).unwrap_err();
    assert!(matches!(error, Error::Fault(_, FaultKind::Unsettled { .. })));
    assert_eq!(controller.run_on(&mut false), Ok(()));
}

#[test]
fn a_silent_state_whose_guards_fail_is_reported() {
    state_machine! {
        machine Gate(is_open: bool) {
            device;
            initial Shut;
            state Shut { always if *is_open => Through; }
            final Through;
        }
    }
    let mut controller = Controller::new();
    controller.open(Gate::start(&mut false), &mut false).unwrap();
    assert_eq!(
        controller.frame(&false).unwrap_err().to_string(),
        "device `Gate` in `Shut`: the state asks nothing, and waits for time, an event or the guard of an `always`"
    );
    assert_eq!((controller.run_on(&mut true), controller.depth()), (Ok(()), 0));
}

#[test]
fn a_full_stack_of_states_is_an_error_and_the_hook_still_runs() {
    state_machine! {
        machine Bare { device; stack 1; initial A; state A { show(_) {} ask AnyKey; answer => push A; } }
    }
    state_machine! {
        machine Hooked(faults: u8) {
            device;
            stack 1;
            fault(_) { *faults += 1; }
            initial A;
            state A { show(_) {} ask AnyKey; answer => push A; }
        }
    }
    let (mut bare, mut hooked, faults) = (Bare::start(), Hooked::start(&mut 0), &mut 0);
    let results = [(); 2].map(|()| [bare.input("", faults), hooked.input("", faults)]);
    let is_full = |result: &_| matches!(result, Err(Error::Fault(_, FaultKind::StackFull { .. })));
    assert!(results[0].iter().all(Result::is_ok) && results[1].iter().all(is_full));
    assert_eq!(*faults, 1);
}

state_machine! {
    machine Mirror(started: usize) {
        device;
        initial Looking;
        enter { *started += 1; }
        state Looking { open Mirror::start(started); answer _ => Seen; }
        final Seen;
    }
}

#[test]
fn a_stack_past_its_depth_is_an_error() {
    for (mut controller, depth) in
        [(Controller::new(), 64), (Controller::new().with_max_depth(5000), 5000)]
    {
        let started = &mut 0;
        let error = controller.open(Mirror::start(started), started).unwrap_err();
        assert!(matches!(error, Error::TooDeep(_, limit) if limit == depth));
        assert_eq!((*started, controller.depth()), (depth, depth));
        assert_eq!(controller.frame(started), Err(error.clone()));
        assert_eq!(controller.input("", started), Err(error.clone()));
        assert_eq!(controller.open(Mirror::start(started), started), Err(error));
        assert_eq!((controller.cancel(started), controller.depth()), (Ok(()), 0));
    }
}

#[test]
fn open_needs_a_controller() {
    let mut mirror = Mirror::start(&mut 0);
    assert!(matches!(mirror.frame(&0), Err(Error::CannotOpen(_))));
    assert!(matches!(mirror.input("", &mut 0), Err(Error::CannotOpen(_))));
}

state_machine! {
    machine Blink { device; initial Over; final Over; }
}

#[test]
fn devices_that_end_without_asking_cannot_hang_the_controller() {
    state_machine! {
        machine Again { device; initial Opening; state Opening { open Blink::start(); answer _; } }
    }
    let error = Controller::new().open(Again::start(), &mut ()).unwrap_err();
    assert!(matches!(error, Error::Restless(place) if place.device == "Again"));

    let mut controller = Controller::new().with_root(|(): &mut ()| Blink::start());
    let error = controller.run_on(&mut ()).unwrap_err();
    assert!(matches!(error, Error::Restless(place) if place.device == "Blink"));
    assert_eq!(controller.frame(&()), Err(error));
}
