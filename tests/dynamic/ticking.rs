use std::cell::RefCell;

use statemachine::dynamic::{Behaviour, DynamicMachine, Next, StateSet, View};
use statemachine::signals::{Recorder, Signal};
use statemachine::{FaultKind, Inspect, Machine, Outcome};

use super::probe::{World, answer, named, started};

#[test]
fn a_tick_updates_and_then_takes_the_answer() {
    let (mut mind, mut world, [a, b, _]) = started(4);
    assert_eq!(mind.tick(0.5, &mut world), Outcome::Handled);
    world.next = Next::To(b);
    assert_eq!(mind.tick(0.25, &mut world), Outcome::Transitioned);
    assert_eq!(world.take(), ["update A 0.5", "update A 0.25", "exit A", "enter B"]);
    assert!(mind.is_in(b) && !mind.is_in(a) && mind.leaves().eq([b]) && !mind.is_finished());

    mind.tick(2.0, &mut world);
    assert_eq!(world.take(), ["update B 2", "exit B", "enter B"]);
    assert!(mind.history().eq([(b, 2.0), (a, 0.75)]));
}

#[test]
fn signals_surround_the_hooks() {
    struct Noisy;
    impl Behaviour<&RefCell<Vec<String>>> for Noisy {
        fn enter(&mut self, log: &mut &RefCell<Vec<String>>) {
            log.borrow_mut().push("enter".into());
        }
        fn exit(&mut self, log: &mut &RefCell<Vec<String>>) {
            log.borrow_mut().push("exit".into());
        }
    }
    let log = RefCell::new(Vec::new());
    let mut mind: DynamicMachine<_> =
        DynamicMachine::start(StateSet::new("only", Box::new(Noisy)), 0, &mut &log);
    let mut observer = |signal: Signal<_>| log.borrow_mut().push(signal.to_string());
    mind.go_to_observed(mind.state(), &mut &log, &mut observer).unwrap();
    assert_eq!(
        log.take(),
        [
            "enter",
            "exiting #0.0",
            "exit",
            "exited #0.0",
            "#0.0 => #0.0 (go_to)",
            "entering #0.0",
            "enter",
            "entered #0.0"
        ]
    );
}

#[test]
fn the_history_is_a_log_of_the_chosen_size() {
    let (mut mind, _, [a, b, c]) = started(3);
    let visits = [Next::To(b), Next::To(c), Next::Last, Next::Last, Next::Revert(3)].map(|next| {
        answer(&mut mind, next);
        mind.state()
    });
    assert_eq!(visits, [b, c, b, c, b]);
    assert!(mind.history().map(|(state, _)| state).eq([c, b, c]));

    for nowhere in [0, 4, usize::MAX] {
        answer(&mut mind, Next::To(c));
        answer(&mut mind, Next::Revert(nowhere));
        assert_eq!(mind.state(), a);
    }
}

#[test]
fn without_a_history_last_leads_to_the_default() {
    let (mut mind, _, [a, b, c]) = started(0);
    for next in [Next::To(b), Next::To(c), Next::Last] {
        answer(&mut mind, next);
    }
    assert_eq!((mind.state(), mind.history().count()), (a, 0));
}

#[test]
fn a_bad_dt_is_a_fault_and_runs_nothing() {
    let (mut mind, mut world, _) = started(1);
    let mut recorder = Recorder::new();
    for dt in [-1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(mind.tick_observed(dt, &mut world, &mut recorder), Outcome::Faulted);
        assert_eq!(recorder.take(), [Signal::Fault(FaultKind::InvalidDt)]);
        assert_eq!([mind.take_fault(), mind.take_fault()], [Some(FaultKind::InvalidDt), None]);
    }
    assert_eq!((world.log.len(), mind.time_in_state()), (0, 0.0));
}

#[test]
fn a_transition_to_a_stale_or_foreign_handle_is_a_fault() {
    let (mut mind, mut world, [a, b, _]) = started(1);
    mind.remove(b, &mut world).unwrap();
    let mut recorder = Recorder::new();
    for target in [b, started(1).2[2]] {
        world.next = Next::To(target);
        assert_eq!(mind.tick_observed(1.0, &mut world, &mut recorder), Outcome::Faulted);
        assert_eq!(recorder.take(), [Signal::Fault(FaultKind::UnknownTarget)]);
        assert_eq!((mind.state(), mind.take_fault()), (a, Some(FaultKind::UnknownTarget)));
        assert_eq!(world.take(), ["update A 1"]);
    }
}

#[test]
fn a_restart_keeps_the_states_and_forgets_the_history() {
    let (mut mind, mut world, [_, b, _]) = started(4);
    let mut recorder = Recorder::new();
    answer(&mut mind, Next::To(b));
    answer(&mut mind, Next::Stay);
    mind.restart_observed(&mut world, &mut recorder);
    assert_eq!(
        named(&mut recorder, mind.states()),
        ["exiting B", "exited B", "entering A", "entered A"]
    );
    assert_eq!(
        (mind.history().count(), mind.time_in_state(), mind.states().iter().len()),
        (0, 0.0, 3)
    );
    mind.stop(&mut world);
    assert_eq!(world.take(), ["exit B", "enter A", "exit A"]);
}

#[test]
fn a_timer_forgives_rounding_and_tells_when_it_is_due() {
    struct Second;
    impl Behaviour<World> for Second {
        fn transition(&mut self, _: &World, view: View<'_>) -> Next {
            if view.has_lasted(1.0) { Next::Last } else { Next::Stay }
        }
        fn next_timer(&self, _: &mut World, view: View<'_>) -> Option<f32> {
            view.time_until(1.0)
        }
    }
    let (mut mind, mut world, _) = started(1);
    assert_eq!(mind.next_timer(&mut world), None);
    let second = mind.add("second", Box::new(Second)).unwrap();
    mind.go_to(second, &mut world).unwrap();
    mind.tick(0.25, &mut world);
    assert_eq!(mind.next_timer(&mut world), Some(0.75));

    mind.go_to(second, &mut world).unwrap();
    assert_eq!((1..100).find(|_| mind.tick(0.02, &mut world) == Outcome::Transitioned), Some(50));
}
