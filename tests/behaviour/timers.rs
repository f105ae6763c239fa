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

state_machine! {
    machine Boss(cx: Log) {
        time u32;
        initial Think;
        state Think {
            initial Calm;
            when cx.open => Enraged;
            after cx.count => Telegraph;
            state Calm;
            state Enraged;
        }
        state Telegraph {
            enter { cx.say(time_in!(Telegraph)); }
            after cx.count => Telegraph;
        }
    }
}

/// The clocks at which `Telegraph` begins, after ticks of a `dt` and a delay each.
fn head_starts(ticks: &[(u32, u32)], enrages_at: Option<usize>) -> String {
    let log = &mut Log::default();
    let mut boss = Boss::start(log);
    for (index, &(dt, delay)) in ticks.iter().enumerate() {
        (log.count, log.open) = (delay, enrages_at == Some(index));
        boss.tick(dt, log);
    }
    log.take()
}

#[test]
fn a_delay_that_shrinks_hands_on_no_more_than_its_tick() {
    assert_eq!(head_starts(&[(150, 180), (2, 30)], None), "2");
    assert_eq!(head_starts(&[(150, 180), (5, 152)], None), "3");
    assert_eq!(head_starts(&[(150, 180), (2, 30), (3, 30)], Some(1)), "3");
}

#[test]
fn a_chain_of_steady_delays_catches_up_after_a_long_tick() {
    assert_eq!(head_starts(&[(350, 100), (1, 100), (1, 100), (1, 100)], None), "250 151 52");
    assert_eq!(head_starts(&[(90, 100), (30, 100), (1, 100)], Some(1)), "21");
}

/// The number of shots in each of the ticks, which have a `dt`, a period and the guard's value.
macro_rules! shots {
    ($time:ident, $ticks:expr) => {{
        state_machine! {
            machine Gun(cx: ($time, bool, u32)) {
                time $time;
                initial Firing;
                state Firing { every cx.0 if cx.1 do cx.2 += 1; }
            }
        }
        let mut gun = Gun::start(&mut Default::default());
        $ticks.map(|(dt, period, is_held)| {
            let mut cx = (period, is_held, 0);
            gun.tick(dt, &mut cx);
            cx.2
        })
    }};
}

#[test]
fn a_period_that_shrinks_owes_one_more_than_it_did() {
    let short = (1, 20, true);
    assert_eq!(shots!(u32, [(150, 180, true), short, short, (18, 20, true)]), [0, 1, 0, 1]);
    assert_eq!(
        shots!(u64, [(690, 180, true), (1, 20, true), (1, 20, true), (1, 20, true), (1, 20, true)]),
        [1, 1, 1, 1, 0]
    );
    let short = (0.01, 0.5, true);
    assert_eq!(shots!(f32, [(100.0, f32::INFINITY, true), short, short]), [0, 1, 0]);
}

#[test]
fn a_period_of_no_length_saves_nothing_up() {
    assert_eq!(shots!(u32, [(50, 0, true), (50, 0, true), (1, 10, true)]), [1, 1, 0]);
}

#[test]
fn a_failed_guard_loses_every_period_of_a_long_tick_and_keeps_the_beat() {
    assert_eq!(shots!(u32, [(107, 10, false), (2, 10, true), (1, 10, true)]), [0, 0, 1]);
    assert_eq!(shots!(f32, [(100.0, 0.1, false), (0.05, 0.1, true), (0.05, 0.1, true)]), [0, 0, 1]);
    let [long, period, half] = [10_050, 100, 25].map(Duration::from_millis);
    let short = (half, period, true);
    assert_eq!(shots!(Duration, [(long, period, false), short, short]), [0, 0, 1]);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "machine `Gun`: the time of `every cx.0` in `Firing` is NaN"]
fn a_debug_build_panics_at_a_delay_that_is_nan() {
    let _ = shots!(f64, [(1.0, f64::NAN, true)]);
}

#[test]
fn a_constant_delay_takes_no_room() {
    const SECOND: u32 = 60;
    assert_eq!(size_of_val(&blinker!(u32, 2 * SECOND + u8::BITS)), 8);
    let fixed = size_of_val(&blinker!(Duration, 1s));
    assert_eq!(size_of_val(&blinker!(Duration, Duration::from_secs(1))), fixed);
    assert_eq!(size_of_val(&blinker!(u32, std::hint::black_box(SECOND))), 12);
}

#[test]
fn a_delay_behind_a_dereference_may_change() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    static IS_ENRAGED: AtomicBool = AtomicBool::new(false);
    struct Wait;
    impl std::ops::Deref for Wait {
        type Target = u32;
        fn deref(&self) -> &u32 {
            if IS_ENRAGED.load(Relaxed) { &10 } else { &1000 }
        }
    }
    state_machine! {
        machine Boss {
            time u32;
            initial Idle;
            state Idle { after *Wait => Telegraph; }
            state Telegraph { after 60 => Idle; }
        }
    }
    let mut boss = Boss::start();
    boss.tick(500);
    IS_ENRAGED.store(true, Relaxed);
    boss.tick(1);
    boss.tick(1);
    assert_eq!(boss.state(), BossState::Telegraph);
}
