use statemachine::asynchronous::AsyncMachine;
use statemachine::errors::TryMachine;
use statemachine::runner::Runner;
use statemachine::ticking::{Advance, TickLoop};
use statemachine::{FaultKind, Outcome, state_machine};

use crate::log::Log;

state_machine! {
    machine Race {
        initial Parent;
        state Parent {
            initial Child;
            after 1s => ParentWon;
            state Child { after 990ms => ChildWon; }
        }
        final ParentWon;
        final ChildWon;
    }
}

#[test]
fn the_timer_that_is_due_first_wins_at_any_frame_rate() {
    let winner = |rate: f32, splits| {
        let mut race =
            Runner::new(Race::start(), (), (), TickLoop::fixed(1.0 / rate, 1000).unwrap());
        race.split_at_timers(splits);
        race.advance(2.0).unwrap();
        race.machine().state()
    };
    assert_eq!(
        [144.0, 60.0].map(|rate| winner(rate, false)),
        [RaceState::ChildWon, RaceState::ParentWon]
    );
    assert_eq!([144.0, 60.0, 0.5].map(|rate| winner(rate, true)), [RaceState::ChildWon; 3]);
}

state_machine! {
    machine Beat(dts: Vec<f32>) {
        initial Beating;
        state Beating { every 100ms; }
    }
}

state_machine! {
    machine Parts(dts: Vec<f32>) {
        fault(_fault) { dts.push(-1.0); }
        initial Running;
        update(dt) { dts.push(dt); }
        state Running runs Beat;
    }
}

fn parts_of(dt: f32) -> (Outcome, Vec<f32>) {
    let mut dts = Vec::new();
    (Parts::start(&mut dts).advance(dt, &mut dts), dts)
}

#[test]
fn the_parts_end_at_a_mounted_timer_and_leave_no_crumb() {
    for (dt, count) in [(0.0, 1), (0.05, 1), (0.1, 1), (0.25, 3), (0.3, 3), (0.7, 7), (100.0, 1000)]
    {
        let (outcome, dts) = parts_of(dt);
        assert_eq!((outcome, dts.len()), (Outcome::Handled, count), "{dt} gives {dts:?}");
        let sum: f64 = dts.iter().copied().map(f64::from).sum();
        assert!((sum - f64::from(dt)).abs() <= f64::from(dt) * 1e-6, "{dt} gives {dts:?}");
    }
}

#[test]
fn a_bad_dt_is_one_fault() {
    for dt in [-1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(parts_of(dt), (Outcome::Faulted, vec![-1.0]));
    }
}

state_machine! {
    machine Spinner(cx: Log) {
        time u32;
        settle 3;
        fault(fault) { assert_eq!(fault.kind(), FaultKind::Unsettled { steps: 3 }); }
        initial Waiting;
        state Waiting { after 5 => Passing; }
        state Passing { after 0 => Next; }
        conduit Next { if cx.open => Passing do cx.count += 1; else => Waiting; }
    }
}

#[test]
fn only_parts_of_no_length_in_a_row_count_toward_settle() {
    let cx = &mut Log::default();
    let mut spinner = Spinner::start(cx);
    assert_eq!(
        (spinner.advance(500, cx), spinner.state()),
        (Outcome::Transitioned, SpinnerState::Waiting)
    );
    cx.open = true;
    assert_eq!((spinner.advance(500, cx), cx.count), (Outcome::Faulted, 3));
}

macro_rules! failing_machine {
    ($($kind:ident)? : $name:ident) => {
        state_machine! {
            $($kind)? machine $name(count: u32) {
                time u32;
                error u32;
                fault(_fault) {}
                initial Failing;
                state Failing { every 10 do { *count += 1; return Err(*count); } }
            }
        }
    };
}

failing_machine!(: Plain);
failing_machine!(async: Waiting);

#[tokio::test]
async fn an_error_that_is_returned_loses_no_time_and_one_that_is_a_fault_ends_the_call() {
    let count = &mut 0;
    let mut plain = Plain::start(count).unwrap();
    assert_eq!((plain.try_advance(30, count), *count), (Err(1), 3));
    assert_eq!((plain.advance(30, count), *count), (Outcome::Faulted, 4));

    let mut waiting = Waiting::start(count).await.unwrap();
    assert_eq!((waiting.try_advance(30, count).await, *count), (Err(5), 7));
    assert_eq!((waiting.advance(30, count).await, *count), (Outcome::Faulted, 8));
}

#[test]
fn a_deadline_at_the_end_of_dt_is_met_whatever_the_rounding() {
    state_machine! {
        machine Beat(beats: u32) { initial A; state A { every 100ms do *beats += 1; } }
    }
    state_machine! {
        machine Chain(lengths: [f32; 2]) {
            initial A;
            state A { after lengths[0] => B; }
            state B { after lengths[1] => C; }
            final C;
        }
    }
    for seconds in 1..=20_u8 {
        let beats = &mut 0;
        Beat::start(beats).advance(seconds.into(), beats);
        assert_eq!(*beats, u32::from(seconds) * 10);
    }
    let time = |twentieths: u8| f32::from(twentieths) / 20.0;
    for (first, second) in (1..=40).flat_map(|first| (1..=40).map(move |second| (first, second))) {
        let lengths = &mut [time(first), time(second)];
        let finishes = |dt| {
            let (lengths, mut chain) = (&mut lengths.clone(), Chain::start(&mut lengths.clone()));
            chain.advance(dt, lengths);
            chain.is_finished()
        };
        let sum = time(first + second);
        assert_eq!([finishes(sum - 0.0001), finishes(sum)], [false, true], "{lengths:?}");
    }
}
