//! Runs every machine of the crate. The main tests have the details; these are for other toolchains.

use std::cell::Cell;
use std::future::Future;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use charts::devices::{Controller, Device};
use charts::driving::{Ended, NoEvents, Run, Timer};
use charts::signals::Recorder;
use charts::{state_machine, Outcome, Receive, StartIn};
use neighbour::{
    Countdown, CountdownDefault, CountdownDefaultAfterMove, CountdownNone, Courier, Depot,
    Everything, EverythingEvent as Event, EverythingState as State, Fuse, Greeter, Halver, Keypad,
    Line, LineState, Odd, Safe, Score,
};

fn leaves(machine: &Everything) -> Vec<State> {
    machine.leaves().collect()
}

#[test]
fn regions_finish_and_a_conduit_chooses() {
    let (score, mut sum) = (&mut Score { points: 0 }, 0);
    let mut machine = Everything::start(score);
    machine.tick(2, score);
    machine.add(5, &mut sum, score);
    assert_eq!((sum, leaves(&machine)), (7, vec![State::Left, State::Clone]));
    machine.send(Event::Hit { event: 4, state: 0 }, score);
    assert_eq!((score.points, leaves(&machine)), (5, vec![State::Result]));

    let mut replica = machine.clone();
    replica.send(Event::Leave, score);
    replica.tick(1, score);
    assert_eq!(leaves(&replica), [State::Result]);

    machine.tick(10, score);
    assert!(machine.is_in(State::Some));
    assert_eq!(machine.history().next(), Some((State::Result, 10)));
}

#[test]
fn a_stun_is_pushed_and_popped() {
    let (score, recorder) = (&mut Score { points: 0 }, &mut Recorder::new());
    let mut machine = Everything::start(score);
    machine.send(Event::Stun, score);
    machine.send_observed(Event::Wake, score, recorder);
    assert_eq!((score.points, leaves(&machine)), (2, vec![State::Left, State::Clone]));
    assert!(recorder.take_lines().contains(&"resumed Some".into()));
}

#[test]
fn a_full_queue_and_a_full_stack_are_faults() {
    let score = &mut Score { points: 0 };
    let mut machine = Everything::start(score);
    for _ in 0..4 {
        assert_eq!(machine.send(Event::Later(9), score), Outcome::Deferred);
    }
    assert_eq!((machine.send(Event::Later(9), score), score.points), (Outcome::Faulted, 2));
    machine.send(Event::Stun, score);
    assert_eq!((machine.send(Event::Stun, score), score.points), (Outcome::Faulted, 1));
}

#[test]
fn a_typestate_moves() {
    let mut points = 0;
    let start = CountdownDefault::try_from(Countdown::start(3, &mut points)).unwrap();
    let CountdownDefaultAfterMove::Default(counting) = start.r#move(2, &mut points) else {
        panic!("finished too soon");
    };
    let over: CountdownNone = counting.skip(&mut points);
    assert_eq!((over.is_finished(), points), (true, 2));
}

#[test]
fn a_generic_machine_forwards_foreign_events() {
    let mut out = String::new();
    let mut line = Line::start(&mut out);
    for character in "1_2!3".chars() {
        line.send(character, &mut out);
    }
    assert!(line.is_in(LineState::Capital));
    line.tick(Duration::from_millis(1500), &mut out);
    assert_eq!((line.is_finished(), out.as_str()), (true, "(12)(3)"));
}

#[test]
fn float_time_reaches_its_timers() {
    let score = &mut Score { points: 1 };
    let mut fuse = Fuse::start(score);
    for _ in 0..=50 {
        fuse.tick(0.02, score);
    }
    assert_eq!((fuse.is_finished(), score.points), (true, 5));
}

#[test]
fn devices_take_each_kind_of_input() {
    let score = &mut Score { points: 3 };
    let mut safe = Safe::start(score);
    safe.input("2", score).unwrap();
    assert_eq!(safe.frame(score).unwrap().content, "2 tries");
    safe.input("1234", score).unwrap();
    safe.input("leave", score).unwrap();
    assert!(safe.is_finished());

    let mut letters = 0;
    let mut greeter = Greeter::start(&mut letters);
    let taken =
        ["", "Bartholomew", "Ada", "y"].map(|line| greeter.input(line, &mut letters).is_ok());
    assert_eq!((taken, letters, greeter.is_finished()), ([true, false, true, true], 3, true));
}

#[test]
fn a_device_opens_another() {
    state_machine! {
        machine Vault(tries: u32) {
            device -> u32;
            time u32;
            initial Shut;
            state Shut {
                open Keypad::start(tries);
                answer Some(code) => Opened { code };
                answer None;
            }
            final Opened { data code: u32; result *code; }
        }
    }
    let (mut controller, mut tries) = (Controller::new(), 3);
    controller.open(Vault::start(&mut tries), &mut tries).unwrap();
    controller.input("0", &mut tries).unwrap();
    controller.input("42", &mut tries).unwrap();
    assert_eq!(controller.take_result::<u32>(), Some(42));
}

#[test]
fn a_machine_starts_anywhere_and_is_saved() {
    state_machine! {
        #[derive(serde::Serialize, serde::Deserialize)]
        machine Bomb {
            initial Stored;
            state Stored { after 60s => Armed; }
            state Armed { after 1s => Blown; }
            final Blown;
        }
    }
    let mut bomb = Bomb::start_in(&[BombState::Armed], (), &mut ()).unwrap();
    bomb.tick(0.25);
    let mut loaded: Bomb = serde_json::from_str(&serde_json::to_string(&bomb).unwrap()).unwrap();
    assert_eq!([0.5, 0.25].map(|dt| loaded.tick(dt)), [Outcome::Handled, Outcome::Transitioned]);
}

#[test]
fn an_error_is_returned_or_taken_by_a_rule() {
    let mut sum = 0;
    let mut halver = Halver::start(&mut sum).unwrap();
    let results = [8, 3, 6, 1].map(|number| halver.send(number, &mut sum));
    assert_eq!(
        results,
        [Ok(Outcome::Transitioned), Err(Odd(3)), Err(Odd(3)), Ok(Outcome::Handled)]
    );
    assert_eq!((sum, halver.is_finished()), (2, true));
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

#[test]
fn an_async_machine_passes_on_the_error_of_a_mounted_one() {
    let score = &mut Score { points: 0 };
    let mut courier = block_on(Courier::start(score)).unwrap();
    assert_eq!(block_on(courier.tip(10, score)), Ok(Outcome::Handled));
    assert_eq!(block_on(courier.send(3, score)), Err(Odd(3)));
    block_on(courier.send(1, score)).unwrap();
    assert_eq!((score.points, courier.is_finished()), (105, true));
}

/// A clock that jumps to the end of each sleep.
struct Impatient<'a>(&'a Cell<Duration>);

impl Timer for Impatient<'_> {
    type Instant = Duration;

    fn now(&self) -> Duration {
        self.0.get()
    }

    fn between(&self, earlier: Duration, later: Duration) -> Duration {
        later.saturating_sub(earlier)
    }

    async fn sleep(&self, since: Duration, length: Duration) {
        self.0.set(since + length);
    }
}

#[test]
fn run_takes_answers_and_sleeps_by_a_timer_of_our_own() {
    let (score, clock) = (&mut Score { points: 0 }, &Cell::default());
    let mut depot = block_on(Depot::start(score)).unwrap();
    assert_eq!(block_on(depot.run(score, NoEvents, Impatient(clock))), Ok(Ended::Finished));
    assert_eq!((score.points, clock.get()), (103, Duration::from_secs(1)));
}
