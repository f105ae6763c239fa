use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use statemachine::signals::{Cause, Listeners, Recorder, Signal, Tracing};
use statemachine::{FaultKind, Machine, Receive, Start, state_machine};

use crate::log::Log;

state_machine! {
    machine Blade(cx: Log) {
        initial Sharp;
        state Sharp { after 1.0 => Blunt; }
        state Blunt;
    }
}

state_machine! {
    machine Duel(cx: Log) {
        initial Armed;
        state Armed runs Blade;
    }
}

state_machine! {
    machine Hero(cx: Log) {
        events { Move, Dash, Fight, Stun, Die, Spare }
        delegates { halt(); }
        stack 1;
        initial Alive;
        fault(_) { cx.say("fault hook"); }
        on Stun => push Stunned;

        state Alive {
            initial Idle;
            on Die => Dead;
            on Spare if false;
            state Idle {
                exit { cx.say("exit hook"); }
                on Move | Dash => Walk do cx.say("action");
                on Fight => Fighting;
            }
            state Walk { enter { cx.say("enter hook"); } bind halt() => Idle; }
            state Fighting runs Duel;
        }
        state Stunned { after 2.0 => pop; }
        final Dead;
    }
}

/// Starts a hero, sends it `events`, and gives the signals of `call`.
fn heard<const N: usize>(
    events: [HeroEvent; N],
    call: impl FnOnce(&mut Hero, &mut Log, &mut Recorder<HeroState>),
) -> String {
    let (log, recorder) = (&mut Log::default(), &mut Recorder::new());
    let mut hero = Hero::start(log);
    for event in events {
        hero.send(event, log);
    }
    call(&mut hero, log, recorder);
    recorder.take_lines().join(", ")
}

fn heard_on<const N: usize>(events: [HeroEvent; N], last: HeroEvent) -> String {
    heard(events, |hero, log, recorder| _ = hero.send_observed(last, log, recorder))
}

#[test]
fn signals_stand_on_either_side_of_the_hooks() {
    let log = &mut Log::default();
    let (mut hero, echo) = (Hero::start(log), log.clone());
    hero.send_observed(HeroEvent::Dash, log, &mut |signal| echo.say(format!("[{signal}]")));
    assert_eq!(
        log.take(),
        "[exiting Idle] exit hook [exited Idle] action [Idle => Walk (on Dash)] [entering Walk] enter hook [entered Walk]"
    );
}

#[test]
fn start_restart_and_stop_can_be_observed() {
    let (log, recorder) = (&mut Log::default(), &mut Recorder::new());
    let entries = ["entering Alive", "entered Alive", "entering Idle", "entered Idle"];
    let exits = ["exiting Idle", "exited Idle", "exiting Alive", "exited Alive"];
    let mut hero = Hero::start_observed((), log, recorder);
    assert_eq!(recorder.take_lines(), entries);
    hero.restart_observed(log, recorder);
    assert_eq!(recorder.take_lines(), [exits, entries].concat());
    hero.stop_observed(log, recorder);
    assert_eq!(recorder.take_lines(), exits);
}

#[test]
fn a_transition_goes_from_leaf_to_leaf_whichever_state_has_the_rule() {
    assert_eq!(
        heard_on([HeroEvent::Move], HeroEvent::Die),
        "exiting Walk, exited Walk, exiting Alive, exited Alive, Walk => Dead (on Die), entering Dead, entered Dead, finished"
    );
    assert_eq!(
        heard_on([], HeroEvent::Stun),
        "suspended Idle, suspended Alive, Idle => Stunned (on Stun), entering Stunned, entered Stunned"
    );
    assert_eq!(
        heard([HeroEvent::Move, HeroEvent::Stun], |hero, log, recorder| _ =
            hero.tick_observed(2.0, log, recorder)),
        "exiting Stunned, exited Stunned, Stunned => Walk (after), resumed Alive, resumed Walk"
    );
}

#[test]
fn what_is_ignored_is_named_also_after_the_machine_has_finished() {
    assert_eq!(heard_on([], HeroEvent::Spare), "ignored (on Spare)");
    assert_eq!(heard_on([HeroEvent::Die], HeroEvent::Move), "ignored (on Move)");
    let halt = |hero: &mut Hero, log: &mut Log, recorder: &mut Recorder<_>| {
        _ = hero.halt_observed(log, recorder);
    };
    assert_eq!(heard([], halt), "ignored (bind halt)");
    assert!(heard([HeroEvent::Move], halt).contains("Walk => Idle (bind halt)"));
}

#[test]
fn a_fault_is_signalled_before_its_hook_runs() {
    let log = &mut Log::default();
    let (mut hero, echo) = (Hero::start(log), log.clone());
    hero.tick_observed(-1.0, log, &mut |signal| {
        echo.say(signal == Signal::Fault(FaultKind::InvalidDt));
    });
    assert_eq!(log.take(), "true fault hook");
}

#[test]
fn signals_come_typed_from_machines_mounted_at_any_depth() {
    let (log, recorder) = (&mut Log::default(), &mut Recorder::new());
    let mut hero = Hero::start(log);
    hero.send(HeroEvent::Fight, log);
    hero.tick_observed(1.0, log, recorder);
    let signal = recorder.take()[2];
    let Signal::Mounted(HeroState::Fighting, inner) = signal else { panic!("{signal}") };
    let (from, to) = (BladeState::Sharp, BladeState::Blunt);
    assert_eq!(inner.typed(), Some(Signal::Transition { from, to, cause: Cause::After }));
    assert_eq!(inner.typed::<DuelState>(), None);
    assert_eq!(signal.to_string(), "in Fighting: Sharp => Blunt (after)");
    hero.send_observed(HeroEvent::Stun, log, recorder);
    let suspensions =
        ["in Fighting: suspended Blunt", "in Fighting: suspended Armed", "suspended Fighting"];
    assert_eq!(recorder.take_lines()[..3], suspensions);
}

#[test]
fn each_region_of_a_shared_step_has_its_own_transition() {
    state_machine! {
        machine Pair {
            events = std::cmp::Ordering;
            initial Both;
            parallel Both {
                state Left { initial A; on _ => B; state A; state B; }
                state Right { initial C; state C { on Less => D; } state D; }
            }
        }
    }
    let mut pair = Pair::start();
    let mut transitions = |event| {
        let mut recorder = Recorder::new();
        pair.send_observed(event, &mut (), &mut recorder);
        recorder.take_lines().into_iter().filter(|line| line.contains("=>")).collect::<Vec<_>>()
    };
    assert_eq!(transitions(std::cmp::Ordering::Less), ["A => B (on Less)", "C => D (on Less)"]);
    assert_eq!(transitions(std::cmp::Ordering::Equal), ["B => B (on _)"]);
}

#[test]
fn several_observers_listen_at_once_and_listeners_come_and_go() {
    let (log, heard_by) = (&mut Log::default(), RefCell::new(String::new()));
    let (mut hero, mut recorder, mut listeners) =
        (Hero::start(log), Recorder::new(), Listeners::new());
    let first = listeners.add(|_| heard_by.borrow_mut().push('a'));
    listeners.add(|_| heard_by.borrow_mut().push('b'));
    hero.send_observed(HeroEvent::Spare, log, &mut (&mut recorder, &mut listeners));
    assert_eq!([listeners.remove(first), listeners.remove(first)], [true, false]);
    hero.send_observed(HeroEvent::Spare, log, &mut (&mut recorder, &mut listeners));
    assert_eq!((heard_by.borrow().as_str(), recorder.take().len()), ("abb", 2));
}

#[test]
fn the_tracing_observer_logs_each_signal_at_its_level() {
    struct Capture(Arc<Mutex<Vec<u8>>>);
    impl std::io::Write for Capture {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0.lock().unwrap().write(bytes)
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let output = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&output);
    let subscriber = tracing_subscriber::fmt().without_time().with_max_level(tracing::Level::TRACE);
    tracing::subscriber::with_default(
        subscriber.with_writer(move || Capture(Arc::clone(&sink))).finish(),
        || {
            let log = &mut Log::default();
            let mut hero = Hero::start(log);
            hero.send_observed(HeroEvent::Move, log, &mut Tracing("player"));
            hero.tick_observed(-1.0, log, &mut Tracing("player"));
        },
    );
    let output = String::from_utf8(output.lock().unwrap().clone()).unwrap();
    let (traces, others): (Vec<_>, Vec<_>) =
        output.lines().partition(|line| line.starts_with("TRACE"));
    assert_eq!(
        others,
        [
            "DEBUG statemachine: Idle => Walk (on Move) machine=\"player\"",
            "ERROR statemachine: fault: `tick` needs a `dt` that is finite and not negative machine=\"player\"",
        ]
    );
    assert!(
        traces[0].starts_with("TRACE statemachine: Idle: `on Move | Dash`: fired (tests"),
        "{output}"
    );
    assert_eq!(traces[1], "TRACE statemachine: exiting Idle machine=\"player\"");
}

#[test]
fn next_timer_is_the_soonest_of_all_that_are_waiting() {
    state_machine! {
        machine Link(cx: Log) {
            time u32;
            initial Up;
            every 100;
            state Up { after cx.count if cx.open => Down; after 70; }
            final Down;
        }
    }
    let log = &mut Log::default();
    log.count = 30;
    let mut link = Link::start(log);
    let sleeps = [(); 4].map(|()| {
        let sleep = link.next_timer(log).unwrap();
        link.tick(sleep, log);
        sleep
    });
    assert_eq!(
        sleeps,
        [30, 40, 30, 100],
        "a timer that is held back does not wake the caller again"
    );
    log.open = true;
    link.tick(0, log);
    assert_eq!(link.next_timer(log), None);
}

#[test]
fn a_tick_of_next_timer_reaches_it_in_a_mounted_machine_too() {
    let log = &mut Log::default();
    for thousandths in 1..1000_u16 {
        let mut hero = Hero::start(log);
        assert_eq!(hero.next_timer(log), None);
        hero.send(HeroEvent::Fight, log);
        hero.tick(f32::from(thousandths) / 1000.0, log);
        let sleep = hero.next_timer(log).unwrap();
        assert_eq!(hero.tick(sleep, log), statemachine::Outcome::Transitioned);
    }
}
