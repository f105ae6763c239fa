//! The tick loop and the real-time loop. No test here reads the system's clock.

#![allow(clippy::float_cmp, reason = "the loop's results are exact")]

use std::cell::{Cell, RefCell};
use std::time::Duration;

use statemachine::Time;
use statemachine::ticking::{Clock, RealTime, TickError, TickLoop};

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// The `(real, scaled)` times of the steps that `elapsed` causes.
fn steps<T: Time>(ticks: &mut TickLoop<T>, elapsed: T) -> Vec<(T, T)> {
    let mut steps = Vec::new();
    let progress = ticks.advance(elapsed, |step| steps.push((step.real, step.scaled))).unwrap();
    assert_eq!(progress.steps as usize, steps.len());
    steps
}

fn progress<T: Time>(ticks: &mut TickLoop<T>, elapsed: T) -> (u32, T, f32) {
    let progress = ticks.advance(elapsed, |_| ()).unwrap();
    (progress.steps, progress.dropped, progress.fraction)
}

mod fixed_step {
    use super::*;

    #[test]
    fn accumulates_caps_and_scales_in_every_time_type() {
        fn check<T: Time>(time: impl Fn(u8) -> T) {
            let mut ticks = TickLoop::fixed(time(8), 3).unwrap();
            assert_eq!(progress(&mut ticks, time(6)), (0, time(0), 0.75));
            assert_eq!(progress(&mut ticks, time(12)), (2, time(0), 0.25));
            assert_eq!(progress(&mut ticks, time(42)), (3, time(16), 0.5));
            assert_eq!(progress(&mut ticks, time(0)), (0, time(0), 0.5));
            ticks.set_scale(0.25).unwrap();
            assert_eq!(steps(&mut ticks, time(12)), [(time(8), time(2)); 2]);
        }
        check(|n| f32::from(n) / 64.0);
        check(|n| f64::from(n) / 64.0);
        check(u32::from);
        check(u64::from);
        check(|n| ms(n.into()));
    }

    #[test]
    fn accounts_for_all_time() {
        let mut ticks = TickLoop::<u32>::fixed(16, 4).unwrap();
        let (mut given, mut ran, mut dropped) = (0, 0, 0);
        for elapsed in (0..1000).map(|frame| frame * 37 % 101) {
            let progress = ticks.advance(elapsed, |step| ran += step.real).unwrap();
            given += elapsed;
            dropped += progress.dropped;
            assert_eq!(f64::from(given - ran - dropped), f64::from(progress.fraction * 16.0));
        }
        assert!(dropped > 0);
    }

    #[test]
    fn hands_out_the_very_float_it_was_given() {
        let step = 1.0_f32 / 60.0;
        assert_eq!(steps(&mut TickLoop::fixed(step, 1).unwrap(), step), [(step, step)]);
        let step = 1.0_f64 / 48_000.0;
        assert_eq!(steps(&mut TickLoop::fixed(step, 1).unwrap(), step), [(step, step)]);
    }

    #[test]
    fn rounded_floats_lose_no_step() {
        for rate in 1..=240_u8 {
            let mut single = TickLoop::fixed(1.0 / f32::from(rate), 240).unwrap();
            let mut double = TickLoop::fixed(1.0 / f64::from(rate), 240).unwrap();
            assert_eq!(progress(&mut single, 1.0).0, u32::from(rate));
            assert_eq!(progress(&mut double, 1.0).0, u32::from(rate));
        }
    }

    #[test]
    fn the_fraction_stays_below_one() {
        let mut ticks = TickLoop::fixed(u64::MAX, 1).unwrap();
        let (steps, _, fraction) = progress(&mut ticks, u64::MAX - 1);
        assert!(steps == 0 && fraction > 0.999 && fraction < 1.0);
    }

    #[test]
    fn the_largest_elapsed_time_does_not_overflow() {
        let mut ticks = TickLoop::<u32>::fixed(10, 2).unwrap();
        progress(&mut ticks, 9);
        assert_eq!(progress(&mut ticks, u32::MAX), (2, u32::MAX - 15, 0.4));

        let nanosecond = Duration::from_nanos(1);
        let mut ticks = TickLoop::fixed(nanosecond, 1).unwrap();
        let all_but_a_step = Duration::new(u64::MAX, 999_999_998);
        assert_eq!(progress(&mut ticks, Duration::MAX), (1, all_but_a_step, 0.0));

        let (steps, dropped, _) = progress(&mut TickLoop::fixed(0.01, 5).unwrap(), f64::MAX);
        assert!(steps == 5 && dropped > 1e14 && dropped.is_finite());
    }
}

mod variable_step {
    use super::*;

    #[test]
    fn passes_the_elapsed_time_on() {
        let mut ticks = TickLoop::<f32>::variable(f32::MAX).unwrap();
        assert_eq!(steps(&mut ticks, 0.0167), [(0.0167, 0.0167)]);
        assert_eq!(progress(&mut ticks, 3600.0), (1, 0.0, 0.0));
    }

    #[test]
    fn drops_what_exceeds_the_longest_step() {
        let mut ticks = TickLoop::variable(ms(100)).unwrap();
        assert_eq!(steps(&mut ticks, ms(350)), [(ms(100), ms(100))]);
        assert_eq!(progress(&mut ticks, ms(350)), (1, ms(250), 0.0));
    }

    #[test]
    fn takes_no_step_when_no_time_has_passed() {
        assert_eq!(steps(&mut TickLoop::<u32>::variable(100).unwrap(), 0), []);
    }
}

mod pausing {
    use super::*;

    #[test]
    fn keeps_the_leftover_and_nothing_else() {
        let mut ticks = TickLoop::<u32>::fixed(10, 4).unwrap();
        progress(&mut ticks, 15);
        ticks.pause();
        assert!(ticks.is_paused());
        assert_eq!(progress(&mut ticks, 1003), (0, 0, 0.5));
        ticks.resume();
        assert!(!ticks.is_paused());
        assert_eq!(progress(&mut ticks, 5), (1, 0, 0.0));
    }

    #[test]
    fn manual_steps_work_while_paused_and_follow_the_scale() {
        let mut ticks = TickLoop::<u32>::fixed(10, 4).unwrap();
        progress(&mut ticks, 5);
        ticks.pause();
        ticks.set_scale(0.5).unwrap();
        let (whole, chosen) = (ticks.step(), ticks.step_by(500).unwrap());
        assert_eq!(
            [(whole.real, whole.scaled), (chosen.real, chosen.scaled)],
            [(10, 5), (500, 250)]
        );
        assert_eq!(progress(&mut ticks, 100), (0, 0, 0.5));
    }
}

mod time_scale {
    use super::*;

    #[test]
    fn exempt_participants_keep_real_time_at_scale_zero() {
        let mut ticks = TickLoop::<f32>::fixed(0.25, 8).unwrap();
        ticks.set_scale(0.3).unwrap();
        progress(&mut ticks, 0.25);
        ticks.set_scale(0.0).unwrap();
        assert_eq!(steps(&mut ticks, 1.0), [(0.25, 0.0); 4]);
    }

    #[test]
    fn integers_lose_nothing_to_rounding() {
        for (scale, total) in [(0.1, 3000), (0.3, 9000), (1.0 / 3.0, 10_000), (2.7, 81_000)] {
            let mut ticks = TickLoop::<u32>::fixed(1, 1).unwrap();
            ticks.set_scale(scale).unwrap();
            assert_eq!((0..30_000).map(|_| ticks.step().scaled).sum::<u32>(), total);
        }
    }

    #[test]
    fn durations_lose_nothing_to_rounding() {
        let mut ticks = TickLoop::fixed(ms(10), 1).unwrap();
        ticks.set_scale(1.0 / 3.0).unwrap();
        assert_eq!((0..3000).map(|_| ticks.step().scaled).sum::<Duration>(), ms(10_000));
    }

    #[test]
    fn the_remainder_outlives_a_change_of_scale() {
        let mut ticks = TickLoop::<u64>::fixed(1, 1).unwrap();
        let mut total = 0;
        for scale in [0.25, 0.0, 0.125].repeat(8) {
            ticks.set_scale(scale).unwrap();
            total += ticks.step().scaled;
        }
        assert_eq!(total, 3);
    }

    #[test]
    fn integers_too_large_for_a_float_stay_exact() {
        let mut ticks = TickLoop::fixed(u64::MAX - 1, 1).unwrap();
        assert_eq!(ticks.step().scaled, u64::MAX - 1);
        ticks.set_scale(0.5).unwrap();
        assert_eq!(ticks.step().scaled, u64::MAX / 2);
    }

    #[test]
    fn a_huge_scale_saturates() {
        fn scaled<T: Time>(step: T) -> T {
            let mut ticks = TickLoop::fixed(step, 1).unwrap();
            ticks.set_scale(f64::MAX).unwrap();
            ticks.step().scaled
        }
        assert_eq!(scaled(7_u32), u32::MAX);
        assert_eq!(scaled(Duration::MAX), Duration::MAX);
        assert!(scaled(1.0_f32).is_finite());
    }
}

mod errors {
    use super::*;

    #[test]
    fn zero_is_no_step_cap_period_or_unit() {
        assert_eq!(TickLoop::fixed(0.0_f32, 1), Err(TickError::ZeroStep));
        assert_eq!(TickLoop::fixed(0_u64, 1), Err(TickError::ZeroStep));
        assert_eq!(TickLoop::variable(Duration::ZERO), Err(TickError::ZeroStep));
        assert_eq!(TickLoop::variable(1_u32).unwrap().step_by(0), Err(TickError::ZeroStep));
        assert_eq!(TickLoop::fixed(1_u32, 0), Err(TickError::ZeroMaxSteps));

        let clock = FakeClock::default();
        let frames = |period| RealTime::<u32, _>::with_clock(period, &clock);
        assert_eq!(frames(ms(0)).err(), Some(TickError::ZeroPeriod));
        assert_eq!(frames(ms(1)).unwrap().with_unit(ms(0)).err(), Some(TickError::ZeroUnit));
    }

    #[test]
    fn a_bad_float_is_named_and_changes_nothing() {
        let mut ticks = TickLoop::<f64>::fixed(0.25, 4).unwrap();
        ticks.set_scale(0.3).unwrap();
        progress(&mut ticks, 0.4);
        let before = ticks.clone();

        for (bad, name) in [(-0.5, "-0.5"), (f64::NAN, "NaN"), (f64::INFINITY, "inf")] {
            assert_eq!(
                ticks.set_scale(bad).unwrap_err().to_string(),
                format!("the time scale is {name}; it must be finite and not negative"),
            );
            assert_eq!(
                ticks.advance(bad, |_| panic!("no step may run")).unwrap_err().to_string(),
                format!("the elapsed time is {name}; it must be finite and not negative"),
            );
            let bad_step = format!("the step is {name}; it must be finite and above zero");
            assert_eq!(ticks.step_by(bad).unwrap_err().to_string(), bad_step);
            assert_eq!(TickLoop::fixed(bad, 1).unwrap_err().to_string(), bad_step);
            assert_eq!(ticks, before);
        }
        assert_eq!(ticks.scale(), 0.3);
    }
}

#[derive(Default)]
struct FakeClock {
    now: Cell<Duration>,
    oversleep: Duration,
    sleeps: RefCell<Vec<Duration>>,
}

impl FakeClock {
    fn work(&self, duration: Duration) {
        self.now.set(self.now.get() + duration);
    }
}

impl Clock for &FakeClock {
    fn now(&mut self) -> Duration {
        self.now.get()
    }

    fn sleep(&mut self, duration: Duration) {
        self.sleeps.borrow_mut().push(duration);
        self.work(duration + self.oversleep);
    }
}

mod real_time {
    use super::*;

    #[test]
    fn neither_work_nor_oversleeping_drifts() {
        let clock = FakeClock { now: Cell::new(ms(777)), oversleep: ms(2), ..FakeClock::default() };
        let mut total = Duration::ZERO;
        for elapsed in RealTime::<Duration, _>::with_clock(ms(10), &clock).unwrap().take(1000) {
            total += elapsed;
            clock.work(ms(3));
        }
        assert_eq!(total, ms(10_002));
        assert_eq!(clock.sleeps.borrow()[..3], [ms(10), ms(5), ms(5)]);
    }

    #[test]
    fn a_stall_is_one_long_frame_and_the_beat_goes_on() {
        let clock = FakeClock::default();
        let mut frames = RealTime::<u32, _>::with_clock(ms(10), &clock).unwrap();
        clock.work(ms(47));
        assert_eq!([frames.wait(), frames.wait(), frames.wait()], [47, 3, 10]);
        assert_eq!(*clock.sleeps.borrow(), [ms(3), ms(10)]);
    }

    #[test]
    fn integers_carry_what_is_left_below_their_unit() {
        let clock = FakeClock::default();
        let period = Duration::from_micros(2500);
        let millis = RealTime::<u32, _>::with_clock(period, &clock).unwrap();
        assert_eq!(millis.take(4).collect::<Vec<_>>(), [2, 3, 2, 3]);

        let coarse = RealTime::<u64, _>::with_clock(period, &clock).unwrap().with_unit(ms(5));
        assert_eq!(coarse.unwrap().take(4).collect::<Vec<_>>(), [0, 1, 0, 1]);
    }

    #[test]
    fn a_period_as_long_as_the_step_gives_one_step_a_frame() {
        let clock = FakeClock::default();
        let mut ticks = TickLoop::<f32>::fixed(0.02, 4).unwrap();
        for elapsed in RealTime::with_clock(ms(20), &clock).unwrap().take(10_000) {
            assert_eq!(progress(&mut ticks, elapsed), (1, 0.0, 0.0));
        }
    }

    #[test]
    fn a_clock_that_goes_back_counts_no_time_twice() {
        let clock = FakeClock::default();
        let mut frames = RealTime::<u32, _>::with_clock(ms(10), &clock).unwrap();
        assert_eq!(frames.wait(), 10);
        clock.now.set(ms(4));
        assert_eq!(frames.wait(), 10);
    }
}
