//! A runner, and moving its machine from host to host.

use std::fmt::Write;

use statemachine::runner::{Runner, Swap};
use statemachine::signals::{Cause, Listeners, Recorder, Signal};
use statemachine::ticking::{TickError, TickLoop};
use statemachine::{Outcome, state_machine};

type Log = Vec<&'static str>;

state_machine! {
    machine Lamp(log: Log) {
        events { Switch, Short }
        delegates { brightness(total: &mut u32); }
        time u32;
        settle 2;
        data watts: u32;
        fault(_fault) { log.push("fault"); }
        initial Off;

        state Off {
            enter { log.push("enter Off"); }
            exit { log.push("exit Off"); }
            on Switch => On;
            after 1000 do raise!(Short);
            on Short do raise!(Short);
        }
        state On {
            enter { log.push("enter On"); }
            exit { log.push("exit On"); }
            bind brightness(total) do *total += *watts;
            after 100 => Off;
        }
    }
}

fn ticks() -> TickLoop<u32> {
    TickLoop::fixed(10, 200).unwrap()
}

/// A lamp that has been on for 60 of its 100 units, with nothing logged or heard.
fn lit() -> Runner<Lamp, Log, Recorder<LampState>> {
    let mut machine = Lamp::start(40, &mut Log::new());
    machine.send(LampEvent::Switch, &mut Log::new());
    machine.tick(60, &mut Log::new());
    Runner::new(machine, Log::new(), Recorder::new(), ticks())
}

#[test]
fn the_observer_hears_everything_from_start_to_stop() {
    let mut runner = Runner::<Lamp, _, _, _>::start((40,), Log::new(), Recorder::new(), ticks());
    assert_eq!(runner.send(LampEvent::Switch), Outcome::Transitioned);
    let (log, mut recorder) = runner.stop();
    assert_eq!(log, ["enter Off", "exit Off", "enter On", "exit On"]);
    assert_eq!(
        recorder.take_lines().join(", "),
        "entering Off, entered Off, exiting Off, exited Off, Off => On (on Switch), entering On, entered On, exiting On, exited On"
    );
}

#[test]
fn it_takes_over_and_gives_up_a_machine_without_a_hook() {
    let (machine, log, mut recorder, _) = lit().into_parts();
    assert!(machine.is_in(LampState::On) && log.is_empty() && recorder.take().is_empty());
}

#[test]
fn advancing_reports_the_gravest_outcome_of_its_ticks() {
    let mut runner = lit();
    let advances = [5, 25, 50, 1500].map(|elapsed| {
        let advance = runner.advance(elapsed).unwrap();
        (advance.progress.steps, advance.outcome)
    });
    assert_eq!(
        advances,
        [
            (0, Outcome::Ignored),
            (3, Outcome::Handled),
            (5, Outcome::Transitioned),
            (150, Outcome::Faulted)
        ]
    );
    assert_eq!(*runner.host(), ["exit On", "enter Off", "fault"]);
}

#[test]
fn the_loop_can_be_scaled_paused_and_stepped() {
    let mut runner = lit();
    runner.ticks_mut().set_scale(0.5).unwrap();
    assert_eq!(runner.advance(70).unwrap().outcome, Outcome::Handled);
    runner.ticks_mut().pause();
    assert_eq!(runner.advance(1000).unwrap().outcome, Outcome::Ignored);
    assert_eq!(runner.step(), Outcome::Transitioned);
}

#[test]
fn delegates_are_called_through_a_closure() {
    let (mut runner, mut total) = (lit(), 0);
    for _ in 0..2 {
        runner.call(|lamp, log, observer| lamp.brightness_observed(&mut total, log, observer));
        runner.advance(40).unwrap();
    }
    assert_eq!(total, 40);
    assert_eq!(
        runner.observer_mut().take().last(),
        Some(&Signal::Ignored(Cause::Delegate("brightness")))
    );
}

#[test]
fn keeping_the_states_runs_no_hook_and_keeps_the_clocks() {
    let mut runner = lit();
    runner.host_mut().push("old");
    assert_eq!(runner.set_host(vec!["new"], Swap::Keep), ["old"]);
    assert_eq!(runner.observer_mut().take(), [Signal::HostChanged { restarts: false }]);
    runner.advance(40).unwrap();
    assert_eq!(*runner.host(), ["new", "exit On", "enter Off"]);
}

#[test]
fn a_restart_exits_on_the_old_host_and_enters_on_the_new() {
    let mut runner = lit();
    assert_eq!(runner.set_host(vec!["new"], Swap::Restart), ["exit On"]);
    assert_eq!(*runner.host(), ["new", "enter Off"]);
    assert_eq!(
        runner.observer_mut().take_lines(),
        ["exiting On", "exited On", "host changed, restarting", "entering Off", "entered Off"]
    );
}

#[test]
fn listeners_can_join_a_running_runner() {
    let mut heard = Vec::new();
    let mut runner = Runner::new(lit().into_parts().0, Log::new(), Listeners::new(), ticks());
    runner.set_host(Log::new(), Swap::Restart);
    runner.observer_mut().add(|signal| heard.push(signal));
    runner.set_host(Log::new(), Swap::Keep);
    drop(runner);
    assert_eq!(heard, [Signal::HostChanged { restarts: false }]);
}

state_machine! {
    machine Scribe(out: dyn Write) {
        initial Writing;
        state Writing {
            enter { out.write_char('<').unwrap(); }
            exit { out.write_char('>').unwrap(); }
            update(_dt) { out.write_char('.').unwrap(); }
        }
    }
}

struct Tally(usize);

impl Write for Tally {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

#[test]
fn borrowed_hosts_can_be_of_different_types() {
    let (mut text, mut tally) = (String::new(), Tally(0));
    let ticks = TickLoop::fixed(1.0, 8).unwrap();
    let mut runner =
        Runner::<Scribe, &mut dyn Write, (), dyn Write>::start((), &mut text, (), ticks);
    runner.advance(2.0).unwrap();
    assert_eq!(runner.advance(-1.0), Err(TickError::InvalidElapsed(-1.0)));
    runner.set_host(&mut tally, Swap::Restart);
    runner.advance(3.0).unwrap();
    runner.stop();
    assert_eq!((text.as_str(), tally.0), ("<..>", 5));
}
