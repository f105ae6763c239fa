//! `invariant` in ordinary calls. Tests are built with debug assertions, unless with `--release`.

#![cfg(debug_assertions)]

use statemachine::devices::Device;
use statemachine::{FaultKind, Outcome, StartIn, state_machine};

#[derive(Default)]
struct Tank {
    level: u32,
    broken: Vec<(&'static str, u32)>,
}

const FIRST_LINE: u32 = line!();

state_machine! {
    machine Pump(tank: Tank) {
        events { Fill(u32), Spill, Rest }
        delegates { pour(amount: u32); }
        time u32;
        fault(fault) {
            let FaultKind::Invariant(broken) = fault.kind() else { unreachable!() };
            assert_eq!(broken.file(), file!());
            tank.broken.push((broken.condition(), broken.line() - FIRST_LINE));
        }
        invariant tank.level <= 10;
        initial Running;
        state Running {
            data spills: u8 = 0;
            invariant *spills < 2;
            invariant time_in!(Running) < 100;
            on Fill(amount) do tank.level += amount;
            bind pour(amount) do tank.level += amount;
            always if tank.level == 20 do tank.level = 0;
            on Spill do *spills += 1;
            on Rest => Resting;
        }
        state Resting { invariant tank.level == 0; }
    }
}

#[test]
fn a_broken_invariant_is_a_fault_with_its_text_and_line_after_any_call() {
    let calls: [fn(&mut Pump, &mut Tank) -> Outcome; 4] = [
        |pump, tank| pump.send(PumpEvent::Fill(11), tank),
        |pump, tank| pump.pour(11, tank),
        |pump, tank| pump.tick(100, tank),
        |pump, tank| {
            assert_eq!(pump.send(PumpEvent::Spill, tank), Outcome::Handled);
            pump.send(PumpEvent::Spill, tank)
        },
    ];
    let broken = calls.map(|call| {
        let tank = &mut Tank::default();
        assert_eq!(call(&mut Pump::start(tank), tank), Outcome::Faulted);
        tank.broken.pop().unwrap()
    });
    let level = ("tank.level <= 10", 12);
    assert_eq!(broken, [level, level, ("time_in!(Running) < 100", 17), ("*spills < 2", 16)]);
}

#[test]
fn it_is_checked_only_once_the_machine_has_settled_and_while_its_state_is_active() {
    let tank = &mut Tank::default();
    let mut pump = Pump::start(tank);
    assert_eq!(pump.send(PumpEvent::Fill(20), tank), Outcome::Handled);
    assert_eq!(pump.send(PumpEvent::Fill(3), tank), Outcome::Handled);
    assert_eq!(pump.send(PumpEvent::Rest, tank), Outcome::Faulted);
    assert_eq!(
        (pump.state(), &tank.broken[..]),
        (PumpState::Resting, &[("tank.level == 0", 24)][..])
    );
}

#[test]
fn every_way_to_start_checks_and_stopping_does_not() {
    let tank = &mut Tank { level: 11, broken: Vec::new() };
    let mut pump = Pump::start(tank);
    pump.restart(tank);
    Pump::start_in(&[PumpState::Resting], (), tank).unwrap();
    pump.stop(tank);
    assert_eq!(tank.broken, [("tank.level <= 10", 12); 3]);
}

state_machine! {
    machine Lamp(is_powered: bool) {
        error &'static str;
        initial On;
        state On { enter { if !*is_powered { Err("no power")?; } } invariant *is_powered; }
    }
}

#[test]
#[should_panic(
    expected = "machine `Lamp` in `On`: the invariant `*is_powered` is broken (tests/testing/invariants.rs:"
)]
fn without_a_hook_it_panics() {
    let _ = Lamp::start(&mut true).unwrap().tick(1.0, &mut false);
}

#[test]
fn the_error_of_a_start_is_not_hidden_by_it() {
    assert_eq!(Lamp::start(&mut false).err(), Some("no power"));
}

state_machine! {
    async machine Link(faults: u32) {
        events { Break }
        fault(_fault) { tokio::task::yield_now().await; *faults += 1; }
        initial Up;
        state Up { on Break => Down; }
        state Down { invariant false; }
    }
}

#[tokio::test]
async fn an_async_machine_awaits_its_hook() {
    let faults = &mut 0;
    let mut link = Link::start(faults).await;
    assert_eq!((link.send(LinkEvent::Break, faults).await, *faults), (Outcome::Faulted, 1));
}

state_machine! {
    machine Till(total: u32) {
        device;
        invariant *total < 10;
        initial Asking;
        state Asking { show(_) {} ask Int(0..10); answer amount do *total += amount; }
    }
}

#[test]
#[should_panic(expected = "the invariant `*total < 10` is broken")]
fn a_device_checks_after_a_line() {
    let total = &mut 0;
    let mut till = Till::start(total);
    till.input("9", total).unwrap();
    let _ = till.input("1", total);
}
