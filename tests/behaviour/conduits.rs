use statemachine::Outcome::{Handled, Transitioned};
use statemachine::state_machine;

use crate::log::Log;

state_machine! {
    machine Attack(cx: Log) {
        events { Go }
        initial Armed;
        conduit Pick if cx.asks("pick", cx.open) {
            if cx.asks("near", true) => Melee do cx.say("near");
            if cx.asks("far", cx.count == 2) => Shoot { arrows: cx.count } do cx.say("far");
        }
        conduit Melee {
            if cx.asks("stab", cx.count == 1 && is_in!(Ready)) => Stab do cx.say("stab");
        }
        state Armed {
            initial Ready;
            exit { cx.say("-armed"); }
            on Go => Melee;
            on Go do cx.say("fell through");
            state Ready { exit { cx.say("-ready"); } on Go => Pick do cx.say("rule"); }
            state Stab { enter { cx.say("+stab"); } }
        }
        state Shoot { data arrows: u32; enter { cx.say(format!("+shoot:{arrows}")); } }
    }
}

fn attack(open: bool, count: u32) -> (statemachine::Outcome, String) {
    let log = &mut Log::default();
    (log.open, log.count) = (open, count);
    (Attack::start(log).send(AttackEvent::Go, log), log.take())
}

#[test]
fn actions_run_in_path_order_between_the_exits_and_the_entries() {
    assert_eq!(
        attack(true, 1),
        (Transitioned, "pick? near? stab? -ready rule near stab +stab".into())
    );
}

#[test]
fn a_dead_end_falls_through_to_the_next_branch_with_its_own_domain() {
    assert_eq!(attack(true, 2).1, "pick? near? stab? far? -ready -armed rule far +shoot:2");
}

#[test]
fn a_closed_conduit_exits_nothing_and_no_guard_runs_twice() {
    assert_eq!(attack(true, 0), (Handled, "pick? near? stab? far? fell through".into()));
    assert_eq!(attack(false, 0).1, "pick? stab? fell through");
}

#[test]
fn the_owner_of_a_stack_is_found_from_the_rule() {
    state_machine! {
        machine Nest(cx: Log) {
            events { Outer, Inner, Back }
            stack 1;
            initial Home;
            conduit Leave { if cx.asks("leave", true) => pop; }
            on Outer => push Away;
            on Back => Leave;
            state Home;
            state Away {
                stack 1;
                initial Near;
                on Inner => push Far;
                on Back => Leave;
                state Near;
                state Far;
            }
        }
    }
    let log = &mut Log::default();
    let mut nest = Nest::start(log);
    let states =
        [NestEvent::Outer, NestEvent::Inner, NestEvent::Back, NestEvent::Back].map(|event| {
            nest.send(event, log);
            nest.state()
        });
    assert_eq!(states, [NestState::Near, NestState::Far, NestState::Near, NestState::Home]);
    assert_eq!(log.take(), "leave? leave?");
}

#[test]
fn a_polled_rule_is_skipped_while_the_final_target_is_active() {
    state_machine! {
        machine Mood(cx: Log) {
            initial Calm;
            conduit Feel { if cx.open => Angry; else => Calm; }
            always => Feel;
            state Calm { enter { cx.say("+calm"); } }
            state Angry { enter { cx.say("+angry"); } }
        }
    }
    let log = &mut Log::default();
    let mut mood = Mood::start(log);
    log.open = true;
    assert_eq!([mood.tick(1.0, log), mood.tick(1.0, log)], [Transitioned, Handled]);
    assert_eq!(log.take(), "+calm +angry");
}
