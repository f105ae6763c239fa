use statemachine::state_machine;

use crate::log::{Log, leaves};

#[test]
fn done_comes_after_the_final_state_is_entered_in_turn_with_raised_events() {
    state_machine! {
        machine Task(cx: Log) {
            events { Finish, Note(&'static str) }
            queue 2;
            initial Working;
            on Note(text) do cx.say(text);
            state Working {
                initial Busy;
                on _ if cx.open do cx.say("unreached");
                on done if is_done!(Working) => Resting do { cx.say("done"); raise!(Note("later")); }
                state Busy { on Finish => Over do raise!(Note("action")); }
                final Over { enter { raise!(Note("enter")); } }
            }
            state Resting;
        }
    }
    let log = &mut Log::default();
    let mut task = Task::start(log);
    task.send(TaskEvent::Finish, log);
    assert_eq!(log.take(), "action enter done later", "`done` takes no room in the queue");
}

state_machine! {
    machine Launch(cx: Log) {
        events { Fuel, Crew, All }
        initial Checks;
        parallel Checks {
            on done(Fuelling) do cx.say("fuelling");
            on done(Boarding) do cx.say("boarding");
            on done(Cabin) do cx.say("cabin");
            on done => Flying do cx.say("checks");

            state Fuelling { initial Empty; state Empty { on Fuel | All => Full; } final Full; }
            parallel Cabin {
                state Boarding { initial Outside; state Outside { on Crew | All => Seated; } final Seated; }
            }
        }
        state Flying;
    }
}

#[test]
fn a_parallel_finishes_with_its_last_region_through_any_nesting() {
    let log = &mut Log::default();
    let mut launch = Launch::start(log);
    launch.send(LaunchEvent::Crew, log);
    assert_eq!(log.take(), "boarding cabin");
    launch.send(LaunchEvent::Fuel, log);
    assert_eq!(log.take(), "fuelling checks");
    assert_eq!(leaves(&launch), "Flying");
}

#[test]
fn regions_that_finish_in_one_step_finish_the_parallel_once_and_last() {
    let log = &mut Log::default();
    Launch::start(log).send(LaunchEvent::All, log);
    assert_eq!(log.take(), "fuelling boarding cabin checks");
}

#[test]
fn done_is_pending_once_and_is_delivered_after_its_state_was_left() {
    state_machine! {
        machine Echo(cx: Log) {
            initial Quick;
            on done(Quick) do cx.say("done");
            state Quick {
                initial Over;
                always if cx.count < 2 => Quick do cx.count += 1;
                always => Away;
                final Over { enter { cx.say("+over"); } }
            }
            state Away;
        }
    }
    let log = &mut Log::default();
    assert_eq!(Echo::start(log).state(), EchoState::Away);
    assert_eq!(log.take(), "+over +over +over done");
}
