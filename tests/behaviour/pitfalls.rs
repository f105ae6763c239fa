//! Mistakes that statechart libraries are prone to.

use statemachine::state_machine;

use crate::log::{Log, leaves};

state_machine! {
    machine House(cx: Log) {
        events { Deep, Plain, Again, Next, Leave, Knock }
        initial Outside;
        state Outside { on Deep => Attic; on Plain => Inside; on Knock => history Inside; }
        state Inside {
            initial Hall;
            enter { cx.say("+inside"); }
            on Again => Inside;
            on Leave => Outside;
            on _ do cx.say("anything");
            state Hall {
                initial Mat;
                enter { cx.say("+hall"); }
                on Next if cx.asks("hall", cx.open) => Attic;
                state Mat { enter { cx.say("+mat"); } }
            }
            state Attic { enter { cx.say("+attic"); } }
        }
    }
}

use HouseEvent::{Again, Deep, Knock, Leave, Next, Plain};

/// The log of the last event.
fn after<const N: usize>(events: [HouseEvent; N]) -> String {
    let log = &mut Log::default();
    let mut house = House::start(log);
    for event in events {
        log.take();
        house.send(event, log);
    }
    log.take()
}

#[test]
fn a_deep_target_does_not_pass_through_the_initial_child() {
    assert_eq!(after([Deep]), "+inside +attic");
}

#[test]
fn nested_initial_states_are_entered_once() {
    assert_eq!(after([Plain]), "+inside +hall +mat");
}

#[test]
fn a_self_transition_on_a_parent_enters_its_initial_child_again() {
    assert_eq!(after([Deep, Again]), "+inside +hall +mat");
}

#[test]
fn a_plain_entry_never_acts_like_history() {
    assert_eq!(after([Deep, Leave, Plain]), "+inside +hall +mat");
    assert_eq!(after([Deep, Leave, Knock]), "+inside +attic");
}

#[test]
fn a_failed_guard_falls_through_to_an_outer_wildcard() {
    assert_eq!(after([Plain, Next]), "hall? anything");
}

#[test]
fn an_event_raised_while_one_region_is_entered_reaches_a_later_one() {
    state_machine! {
        machine Twins {
            events { Hello }
            initial Both;
            parallel Both {
                state First { enter { raise!(Hello); } }
                state Second { initial Deaf; state Deaf { on Hello => Greeted; } state Greeted; }
            }
        }
    }
    assert_eq!(leaves(&Twins::start()), "First Greeted");
}

#[test]
fn one_pending_timer_does_not_block_another() {
    state_machine! {
        machine Kitchen(cx: Log) {
            time u32;
            initial Cooking;
            state Cooking {
                after 100 do cx.say("slow");
                after 1 if cx.open do cx.say("held back");
                after 2 do cx.say("quick");
                every 2 do cx.say("stir");
            }
        }
    }
    let log = &mut Log::default();
    Kitchen::start(log).tick(2, log);
    assert_eq!(log.take(), "quick stir");
}

#[test]
fn a_guard_runs_once_per_event() {
    state_machine! {
        machine Once(cx: Log) {
            events { Ask(u8) }
            initial Both;
            on Ask if cx.asks("outer", false);
            parallel Both {
                state First { on Ask(number) if cx.asks("first", number > 0) do cx.say(number); }
                state Second { on Ask if cx.asks("second", false); }
            }
        }
    }
    let log = &mut Log::default();
    let mut once = Once::start(log);
    once.send(OnceEvent::Ask(0), log);
    assert_eq!(log.take(), "first? second? outer?");
    once.send(OnceEvent::Ask(1), log);
    assert_eq!(log.take(), "first? second? 1");
}
