use std::time::Duration;

use statemachine::asking::{AskStates, AskTimers};
use statemachine::{Outcome, state_machine};

use crate::log::Log;

state_machine! {
    machine Inner {
        time Duration;
        events { Poke }
        initial Short;
        state Short { after 1ns => Long; on Poke => Long; }
        state Long;
    }
}

state_machine! {
    machine Mage(cx: Log) {
        time Duration;
        events { Cast(String), Poke, Later, Pause, Never }
        dry_run;
        queue 1;
        stack 1;
        fault(_fault) {}
        initial Awake;
        after 1s;
        on Never if false;

        parallel Awake {
            priority on Pause if cx.open => push Awake;
            defer Later;
            state Hands {
                initial Ready;
                state Ready { on Cast(spell) if !spell.is_empty() => Choose(&spell) do cx.say(spell); }
                conduit Choose(spell: &str) { if spell.len() < 5 => Spent; }
                state Spent { after 1500us => Ready; every 700us; }
            }
            state Pet runs Inner { forward Poke => InnerEvent::Poke; }
        }
    }
}

use MageEvent::{Cast, Later, Never, Pause, Poke};
use MageState::{Awake, Hands, Pet, Ready, Spent};

#[test]
fn clocks_and_leaves_are_those_of_the_state_that_is_named() {
    let cx = &mut Log::default();
    let mut mage = Mage::start(cx);
    assert_eq!(
        (mage.time_in(Spent), mage.time_left(Spent, cx), mage.leaf_in(Spent)),
        (None, None, None)
    );
    assert_eq!((mage.time_in(Ready), mage.time_left(Pet, cx)), (None, None));
    assert_eq!([Awake, Hands, Pet].map(|state| mage.leaf_in(state)), [Ready, Ready, Pet].map(Some));

    mage.send(Cast("zap".into()), cx);
    for (passed, left) in [(500, 200), (1000, 400), (1450, 50)] {
        mage.tick(Duration::from_micros(passed).saturating_sub(mage.time_in(Spent).unwrap()), cx);
        assert_eq!(mage.time_left(Spent, cx), Some(Duration::from_micros(left)));
        assert_eq!(mage.time_left(Hands, cx), None);
    }
    assert_eq!(Inner::start().time_left(InnerState::Short, &()), Some(Duration::from_nanos(1)));
}

#[test]
fn a_dry_run_tells_what_send_selects_and_runs_nothing() {
    let cx = &mut Log::default();
    let mut mage = Mage::start(cx);
    let spells = ["", "zap", "fireball"].map(|spell| mage.dry_run(Cast(spell.into()), cx));
    assert_eq!(spells, [Outcome::Ignored, Outcome::Transitioned, Outcome::Ignored]);
    assert_eq!(
        [Poke, Never].map(|event| mage.dry_run(event, cx)),
        [Outcome::Handled, Outcome::Ignored]
    );
    assert_eq!((cx.take().as_str(), mage.is_in(Ready)), ("", true));

    cx.open = true;
    let full = [Outcome::Deferred, Outcome::Faulted, Outcome::Transitioned, Outcome::Faulted];
    for (event, outcome) in [|| Later, || Later, || Pause, || Pause].into_iter().zip(full) {
        assert_eq!((mage.dry_run(event(), cx), mage.send(event(), cx)), (outcome, outcome));
    }
}

state_machine! {
    machine Released {
        delegates { dry_run(); }
        initial Only;
        state Only { bind dry_run(); }
    }
}

#[test]
fn without_the_setting_a_delegate_can_be_called_dry_run() {
    let mut machine = Released::start();
    assert_eq!(machine.dry_run(), Outcome::Handled);
}
