use std::time::Duration;

use statemachine::{Machine, Outcome, state_machine};

use crate::log::Log;

/// The numbers of the ticks, from 1, that took a transition.
fn firing_ticks<M: Machine>(mut machine: M, dt: M::Time, ticks: u32) -> Vec<u32> {
    (1..=ticks).filter(|_| machine.tick(dt, &mut ()) == Outcome::Transitioned).collect()
}

macro_rules! blinker {
    ($time:ident, $delay:expr) => {{
        state_machine! {
            machine Blinker {
                time $time;
                initial On;
                state On { after $delay => Off; }
                state Off { after $delay => On; }
            }
        }
        Blinker::start()
    }};
}

#[test]
fn a_second_takes_fifty_ticks_of_a_fiftieth_in_every_time_type() {
    let expected = [50, 100, 150];
    assert_eq!(firing_ticks(blinker!(f32, 1.0), 0.02, 150), expected);
    assert_eq!(firing_ticks(blinker!(f64, 1.0), 0.02, 150), expected);
    assert_eq!(firing_ticks(blinker!(u32, 1000), 20, 150), expected);
    assert_eq!(firing_ticks(blinker!(u64, 1000), 20, 150), expected);
    let dt = Duration::from_millis(20);
    assert_eq!(firing_ticks(blinker!(Duration, Duration::from_secs(1)), dt, 150), expected);
}

#[test]
fn a_delay_may_have_a_unit() {
    assert_eq!(firing_ticks(blinker!(f32, 800ms), 0.1, 9), [8]);
    assert_eq!(firing_ticks(blinker!(f64, 0.8s), 0.1, 9), [8]);
    assert_eq!(firing_ticks(blinker!(Duration, 1.5s), Duration::from_millis(500), 4), [3]);
    assert_eq!(firing_ticks(blinker!(Duration, 0.25ms), Duration::from_micros(50), 6), [5]);
}

#[test]
fn the_overshoot_keeps_a_cycle_from_drifting() {
    assert_eq!(firing_ticks(blinker!(u32, 10), 4, 10), [3, 5, 8, 10]);
    assert_eq!(firing_ticks(blinker!(f32, 0.25), 0.016, 62_500).len(), 4000);
}

#[test]
fn exact_clocks_saturate() {
    state_machine! {
        machine Uptime(cx: Log) {
            time u32;
            initial Up;
            state Up { update(_) { cx.count = time_in!(Up); } }
        }
    }
    let log = &mut Log::default();
    let mut uptime = Uptime::start(log);
    uptime.tick(u32::MAX - 1, log);
    uptime.tick(5, log);
    assert_eq!(log.count, u32::MAX);
}

#[test]
fn a_guard_that_holds_a_timer_back_cancels_the_overshoot() {
    state_machine! {
        machine Oven(cx: Log) {
            time u32;
            initial Baking;
            state Baking { after 10 if cx.open => Cooling; }
            state Cooling { enter { cx.say(time_in!(Cooling)); } when true => Baking; }
        }
    }
    let log = &mut Log::default();
    let mut oven = Oven::start(log);
    oven.tick(12, log);
    log.open = true;
    for dt in [3, 0, 14] {
        oven.tick(dt, log);
    }
    assert_eq!(log.take(), "0 4");
}

#[test]
fn after_fires_once_per_entry_and_reads_its_delay_on_each_tick() {
    state_machine! {
        machine Bell(cx: Log) {
            events { Reset }
            time u32;
            initial Set;
            state Set { after cx.count do cx.say(time_in!(Set)); on Reset => Set; }
        }
    }
    let log = &mut Log::default();
    let mut bell = Bell::start(log);
    log.count = 100;
    bell.tick(5, log);
    log.count = 6;
    bell.tick(5, log);
    bell.tick(5, log);
    bell.send(BellEvent::Reset, log);
    bell.tick(7, log);
    assert_eq!(log.take(), "10 7");
}

#[test]
fn every_keeps_a_backlog_and_a_failed_guard_spends_the_period() {
    state_machine! {
        machine Drip(cx: Log) {
            time u32;
            initial Open;
            state Open { every 10 if !cx.open do cx.say(time_in!(Open)); }
        }
    }
    let log = &mut Log::default();
    let mut drip = Drip::start(log);
    for dt in [31, 1, 1, 1] {
        drip.tick(dt, log);
    }
    assert_eq!(log.take(), "31 32 33");
    log.open = true;
    drip.tick(6, log);
    log.open = false;
    drip.tick(9, log);
    drip.tick(1, log);
    assert_eq!(log.take(), "50");
}
