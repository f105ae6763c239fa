use statemachine::dynamic::{Next, StateError, StateSet};
use statemachine::signals::{Cause, Recorder, Signal};

use super::probe::{Probe, answer, started};

#[test]
fn adding_and_removing_an_idle_state_runs_no_hook() {
    let (mut mind, mut world, _) = started(4);
    let mut recorder = Recorder::new();
    let added = mind.add_observed("Ab", Box::new(Probe("Ab")), &mut recorder).unwrap();
    assert!(mind.states().iter().map(|(_, name)| name).eq(["A", "Ab", "B", "C"]));
    assert_eq!((mind.states().find("Ab"), mind.states().name(added)), (Some(added), Some("Ab")));

    let mut object = mind.remove_observed(added, &mut world, &mut recorder).unwrap();
    assert_eq!(recorder.take(), [Signal::Added(added), Signal::Removed(added)]);
    assert_eq!((mind.states().find("Ab"), mind.states().name(added)), (None, None));
    object.enter(&mut world);
    assert_eq!(world.take(), ["enter Ab"]);
}

#[test]
fn removing_the_active_state_exits_it_and_enters_the_default() {
    let (mut mind, mut world, [a, b, c]) = started(1);
    let mut recorder = Recorder::new();
    answer(&mut mind, Next::To(c));
    answer(&mut mind, Next::To(b));
    mind.remove_observed(b, &mut world, &mut recorder).unwrap();
    assert_eq!(world.take(), ["exit B", "enter A"]);
    let transition = Signal::Transition { from: b, to: a, cause: Cause::Removal };
    assert_eq!(
        recorder.take(),
        [
            Signal::Exiting(b),
            Signal::Exited(b),
            transition,
            Signal::Entering(a),
            Signal::Entered(a),
            Signal::Removed(b)
        ]
    );
    assert!(mind.history().eq([(c, 1.0)]));
}

#[test]
fn the_history_skips_removed_states_even_if_their_slot_is_used_again() {
    let (mut mind, mut world, [a, b, c]) = started(8);
    for state in [c, b, b, a] {
        answer(&mut mind, Next::To(state));
    }
    mind.remove(b, &mut world).unwrap();
    mind.add("B", Box::new(Probe("B"))).unwrap();
    assert!(mind.history().map(|(state, _)| state).eq([c, a]));
    answer(&mut mind, Next::Last);
    assert_eq!(mind.state(), c);
}

#[test]
fn stale_and_foreign_handles_are_refused_everywhere() {
    let (mut mind, mut world, [a, b, _]) = started(4);
    mind.remove(b, &mut world).unwrap();
    assert_ne!(mind.add("B", Box::new(Probe("B"))).unwrap(), b);
    let foreign = started(4).2[2];
    let mut recorder = Recorder::new();

    for (handle, error) in
        [(b, StateError::StaleHandle(b)), (foreign, StateError::ForeignHandle(foreign))]
    {
        let error = Some(error);
        assert_eq!(mind.remove_observed(handle, &mut world, &mut recorder).err(), error);
        assert_eq!(mind.go_to_observed(handle, &mut world, &mut recorder).err(), error);
        assert_eq!(mind.set_default(handle).err(), error);
        assert!(mind.get_mut(handle).is_none() && mind.states().get(handle).is_none());
    }
    assert!(recorder.take().is_empty() && world.log.is_empty());
    assert_eq!(
        (mind.state(), mind.states().default_state(), mind.states().iter().len()),
        (a, a, 3)
    );
}

#[test]
fn a_duplicate_name_hands_the_object_back() {
    let (mut mind, mut world, _) = started(4);
    let mut recorder = Recorder::new();
    let error = mind.add_observed("B", Box::new(Probe("twin")), &mut recorder).unwrap_err();
    assert_eq!(error.cause, StateError::DuplicateName("B".into()));
    assert_eq!(error.to_string(), "there is a state `B` already");
    assert!(recorder.take().is_empty());

    let twin = mind.add("twin", error.state).unwrap();
    mind.go_to(twin, &mut world).unwrap();
    assert_eq!(world.take(), ["exit A", "enter twin"]);
}

#[test]
fn the_default_can_go_only_once_another_has_taken_its_place() {
    let (mut mind, mut world, [a, _, c]) = started(4);
    assert_eq!(mind.remove(a, &mut world).err(), Some(StateError::RemovingDefault("A".into())));
    mind.set_default(c).unwrap();
    assert!(world.log.is_empty());
    mind.remove(a, &mut world).unwrap();
    assert_eq!(world.take(), ["exit A", "enter C"]);
}

#[test]
fn a_full_set_refuses_a_state() {
    let mut states = StateSet::new("", Box::new(0));
    for number in 1..=u32::from(u16::MAX) {
        states.add(&format!("{number:05}"), Box::new(number)).unwrap();
    }
    let error = states.add("more", Box::new(7)).unwrap_err();
    assert_eq!((error.cause, *error.state), (StateError::Full, 7));
    assert_eq!(states.get(states.find("65535").unwrap()), Some(&65_535));
}
