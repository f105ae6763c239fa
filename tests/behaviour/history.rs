use statemachine::state_machine;

use crate::log::{Log, leaves};

state_machine! {
    machine Player(cx: Log) {
        events { Next, Leave, Shallow, Deep, Plain, Rewind }
        initial Off;
        state Off {
            on Shallow => history On;
            on Deep => deep history On else Tape { side: { cx.say("else"); 2 } };
            on Plain => On;
        }
        state On {
            initial Radio;
            on Leave => Off;
            on Rewind => deep history On;
            state Radio { on Next => Tape; }
            parallel Tape {
                data side: u8 = 1;
                enter { cx.say(format!("+tape:{side}")); }
                state Motor { initial Stopped; state Stopped { on Next => Playing; } state Playing { on Next => Radio; } }
                state Lamp { initial Dark; state Dark { on Next => Lit; } state Lit { enter { cx.say("+lit"); } } }
            }
        }
    }
}

use PlayerEvent::{Deep, Leave, Next, Plain, Rewind, Shallow};

/// The leaves after `events`, and the log of the last one.
fn after<const N: usize>(events: [PlayerEvent; N]) -> (String, String) {
    let log = &mut Log::default();
    let mut player = Player::start(log);
    for event in events {
        log.take();
        player.send(event, log);
    }
    (leaves(&player), log.take())
}

#[test]
fn without_a_record_history_takes_its_else_or_the_initial() {
    assert_eq!(after([Shallow]).0, "Radio");
    assert_eq!(after([Deep]), ("Stopped Dark".into(), "else +tape:2".into()));
}

#[test]
fn shallow_history_enters_the_child_afresh() {
    assert_eq!(after([Deep, Next, Leave, Shallow]), ("Stopped Dark".into(), "+tape:1".into()));
}

#[test]
fn deep_history_enters_the_very_leaves_afresh() {
    assert_eq!(after([Deep, Next, Leave, Deep]), ("Playing Lit".into(), "+tape:1 +lit".into()));
}

#[test]
fn a_record_is_of_the_last_exit_whatever_has_happened_inside_since() {
    assert_eq!(after([Deep, Leave, Plain, Next, Next, Next, Rewind]).0, "Stopped Dark");
}

#[test]
fn history_as_initial_always_continues_and_sees_the_record_of_its_own_step() {
    state_machine! {
        machine Book {
            events { Turn, Blink }
            initial Open;
            state Open {
                initial history Open else First;
                on Blink => Open;
                state First { on Turn => Second; }
                state Second;
            }
        }
    }
    let mut book = Book::start();
    book.send(BookEvent::Turn);
    book.send(BookEvent::Blink);
    assert_eq!(book.state(), BookState::Second);
    book.restart();
    assert_eq!(book.state(), BookState::First);
}
