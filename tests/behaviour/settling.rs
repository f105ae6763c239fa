use statemachine::Outcome::{Handled, Ignored, Transitioned};
use statemachine::state_machine;

use crate::log::Log;

#[test]
fn always_rules_come_before_raised_events_which_come_oldest_first() {
    state_machine! {
        machine Relay(cx: Log) {
            events { Go, Note(u8) }
            initial Boot;
            state Boot { always => Ready; }
            state Ready { on Go do { raise!(Note(1)); raise!(Note(2)); cx.open = true; } always if cx.open => Open; }
            state Open {
                enter { cx.say("+open"); raise!(Note(3)); }
                on Note(number) do cx.say(number);
            }
        }
    }
    let log = &mut Log::default();
    let mut relay = Relay::start(log);
    assert_eq!(relay.state(), RelayState::Ready, "`start` settles too");
    assert_eq!(relay.send(RelayEvent::Go, log), Handled, "the outcome is that of `Go` alone");
    assert_eq!(log.take(), "+open 1 2 3");
}

#[test]
fn every_call_settles_even_if_it_matched_nothing() {
    state_machine! {
        machine Gate(cx: Log) {
            events { Knock }
            initial Shut;
            state Shut { always if cx.open => Open; }
            state Open { always if !cx.open => Shut; on Knock; }
        }
    }
    let log = &mut Log::default();
    let mut gate = Gate::start(log);
    log.open = true;
    assert_eq!(gate.send(GateEvent::Knock, log), Ignored);
    assert_eq!(gate.state(), GateState::Open);
    log.open = false;
    assert_eq!(gate.tick(0.0, log), Transitioned);
    assert_eq!(gate.tick(0.0, log), Handled);
}

#[test]
fn a_polled_rule_that_aims_inside_is_skipped_while_its_target_is_active() {
    state_machine! {
        machine Life(cx: Log) {
            events { Heal }
            initial Well;
            when cx.open => Dying;
            always if cx.count > 0 => Dying;
            state Well;
            state Dying { enter { cx.say("+dying"); } on Heal => Well; }
        }
    }
    let log = &mut Log::default();
    let mut life = Life::start(log);
    log.open = true;
    assert_eq!([life.tick(1.0, log), life.tick(1.0, log)], [Transitioned, Handled]);
    (log.open, log.count) = (false, 1);
    life.send(LifeEvent::Heal, log);
    assert_eq!(log.take(), "+dying +dying");
}
