use statemachine::Outcome::{Deferred, Handled, Transitioned};
use statemachine::state_machine;

use crate::log::{Log, Token};

state_machine! {
    machine Port(cx: Log) {
        events { Write(Token), Close, Connect, Reset }
        initial Connecting;

        state Connecting {
            defer Write(token) if token.name != "junk";
            defer Close;
            on Connect => Draining;
            on Reset => Closed;
        }
        state Draining {
            defer Write;
            on Close => Open do cx.say("close");
        }
        state Open { on Write(token) do cx.say(format!("write:{}", token.name)); }
        state Closed;
    }
}

#[test]
fn kept_events_come_back_oldest_first_starting_over_when_one_is_taken() {
    let log = &mut Log::default();
    let mut port = Port::start(log);
    for event in
        [PortEvent::Write(log.token("a")), PortEvent::Close, PortEvent::Write(log.token("b"))]
    {
        assert_eq!(port.send(event, log), Deferred);
    }
    log.take();
    assert_eq!(port.send(PortEvent::Connect, log), Transitioned);
    assert_eq!(log.take(), "close write:a drop:a write:b drop:b");
}

#[test]
fn a_kept_event_that_matches_nothing_is_dropped() {
    let log = &mut Log::default();
    let mut port = Port::start(log);
    port.send(PortEvent::Write(log.token("junk")), log);
    port.send(PortEvent::Write(log.token("a")), log);
    assert_eq!(log.take(), "new:junk drop:junk new:a");
    port.send(PortEvent::Reset, log);
    assert_eq!(log.take(), "drop:a");
}

#[test]
fn another_region_that_takes_the_event_beats_defer() {
    state_machine! {
        machine Desk(cx: Log) {
            events { Call }
            initial Both;
            parallel Both {
                state Busy { defer Call; }
                state Free { on Call if cx.open do cx.say("answer"); }
            }
        }
    }
    let log = &mut Log::default();
    let mut desk = Desk::start(log);
    assert_eq!(desk.send(DeskEvent::Call, log), Deferred);
    log.open = true;
    desk.tick(0.0, log);
    assert_eq!(log.take(), "answer", "a tick offers kept events again");
    assert_eq!(desk.send(DeskEvent::Call, log), Handled);
    desk.tick(0.0, log);
    assert_eq!(log.take(), "answer");
}
