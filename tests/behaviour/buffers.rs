use serde::{Deserialize, Serialize};
use statemachine::signals::{Recorder, Signal};
use statemachine::{Describe, Outcome, Receive, state_machine};

state_machine! {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    machine Pad(taken: Vec<u8>) {
        time u32;
        queue 2;
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        events { Jump(u8), Punch(u8), Drift, Hold, Land }
        initial Busy;
        on Hold => Held;
        on Drift => Deaf;
        on Land => Ready;

        state Busy { defer Jump(n) | Punch(n) if n > 0 for if n < 100 { 5 } else { 50 }; }
        state Held { defer Jump | Punch; }
        state Deaf;
        state Ready { on Jump(n) | Punch(n) do taken.push(n); }
    }
}

use PadEvent::{Drift, Hold, Jump, Land, Punch};

const NOTHING: [u8; 0] = [];

/// What `Ready` takes after `events`, each of which is followed by so many ticks.
fn taken_after(events: &[(PadEvent, u32)]) -> Vec<u8> {
    let mut taken = Vec::new();
    let mut pad = Pad::start(&mut taken);
    for (event, ticks) in events {
        pad.send(event.clone(), &mut taken);
        for _ in 0..*ticks {
            pad = postcard::from_bytes(&postcard::to_stdvec(&pad).unwrap()).unwrap();
            pad.tick(1, &mut taken);
        }
    }
    pad.send(Land, &mut taken);
    pad.tick(1, &mut taken);
    taken
}

#[test]
fn an_event_lasts_up_to_its_deadline_and_is_taken_once() {
    assert_eq!(taken_after(&[(Jump(1), 5)]), [1]);
    assert_eq!(taken_after(&[(Jump(1), 6)]), NOTHING);
    assert_eq!(taken_after(&[(Jump(100), 50)]), [100]);
    assert_eq!(taken_after(&[(Jump(0), 0)]), NOTHING);
}

#[test]
fn it_survives_states_that_have_no_rule_and_its_deadline_survives_a_plain_defer() {
    assert_eq!(taken_after(&[(Jump(1), 1), (Drift, 4)]), [1]);
    assert_eq!(taken_after(&[(Jump(1), 1), (Drift, 5)]), NOTHING);
    assert_eq!(taken_after(&[(Jump(1), 1), (Hold, 5)]), NOTHING);
    assert_eq!(taken_after(&[(Hold, 0), (Jump(1), 500)]), [1]);
}

#[test]
fn a_new_press_replaces_the_old_one_and_goes_to_the_back() {
    assert_eq!(taken_after(&[(Jump(1), 1), (Punch(2), 1), (Jump(3), 1)]), [2, 3]);
    let mashing: Vec<_> = (1..=99).map(|n| (Jump(n), 0)).collect();
    assert_eq!(taken_after(&mashing), [99]);
}

#[test]
fn an_offer_that_matches_nothing_is_no_signal() {
    let (taken, recorder) = (&mut Vec::new(), &mut Recorder::new());
    let mut pad = Pad::start(taken);
    assert_eq!(pad.send(Jump(1), taken), Outcome::Deferred);
    pad.send_observed(Drift, taken, recorder);
    assert!(!recorder.take().iter().any(|signal| matches!(signal, Signal::Ignored(_))));
}

#[test]
fn a_save_with_too_few_waits_is_refused() {
    let mut pad = Pad::start(&mut Vec::new());
    pad.send(Jump(1), &mut Vec::new());
    pad.tick(2, &mut Vec::new());
    pad.send(Punch(100), &mut Vec::new());
    let save = serde_json::to_string(&pad).unwrap();
    let error =
        serde_json::from_str::<Pad>(&save.replace("[[2,5],[0,50]]", "[[2,5]]")).unwrap_err();
    assert!(error.to_string().contains("not one wait for each kept event"), "{error}");
}

state_machine! {
    machine Late {
        events { Jump, Relax, Land }
        typestate;
        initial Held;
        state Held { defer Jump; on Relax => Busy; }
        state Busy { defer Jump for 100ms; on Land => Ground; }
        state Ground { on Jump => Air; }
        state Air;
    }
}

#[test]
fn the_time_counts_from_the_sending_and_forgives_the_rounding_of_floats() {
    for (ticks, has_jumped) in [(5, true), (6, false)] {
        let mut held = LateHeld::start().jump();
        for _ in 0..ticks {
            held = held.tick(0.02);
        }
        assert_eq!(matches!(held.relax().land(), LateBusyAfterLand::Air(_)), has_jumped);
    }
}

#[test]
fn a_diagram_shows_the_time() {
    let diagram = Late::DESCRIPTION.dot().to_string();
    assert!(diagram.contains("defer Jump for 100ms"), "{diagram}");
}
