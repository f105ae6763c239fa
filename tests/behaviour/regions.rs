use statemachine::Outcome::{Handled, Transitioned};
use statemachine::state_machine;

use crate::log::{Log, Token, leaves};

state_machine! {
    machine Body(cx: Log) {
        events { Both, Flee, Late, Unclaimed, Aim, Restart, Pose, Urgent }
        initial Active;

        parallel Active {
            enter { cx.say("+active"); }
            exit { cx.say("-active"); }
            on Both | Unclaimed do cx.say("parallel");
            on Aim => Aiming;

            state Legs {
                initial Stand;
                enter { cx.say("+legs"); }
                exit { cx.say("-legs"); }
                state Stand {
                    exit { cx.say("-stand"); }
                    on Both if cx.asks("legs", true) => Run { speed: { cx.say("field"); 2 } } do cx.say("legs");
                    on Flee => Gone do cx.say("flee");
                    on Late => Run { speed: 1 };
                    on Restart => reenter Aiming;
                    #[allow(shadowed_rule)]
                    on Urgent do cx.say("unreached");
                }
                state Run { data speed: u8; enter { cx.say(format!("+run:{speed}:{}", is_in!(Aiming))); } }
            }
            state Arms {
                initial Rest;
                enter { cx.say("+arms"); }
                exit { cx.say("-arms"); }
                priority on Urgent do cx.say("urgent");
                state Rest {
                    data grip: u8 = 3;
                    exit { cx.say("-rest"); }
                    on Both if cx.asks("arms", true) => Aiming do cx.say(format!("arms:{}", is_in!(Stand)));
                    on Flee do cx.say(format!("watch:{grip}"));
                    on Late => Gone do cx.say("unreached");
                }
                state Aiming { enter { cx.say("+aiming"); } }
            }
        }
        state Gone { enter { cx.say("+gone"); } on Pose => (Run { speed: 9 }, Aiming); }
    }
}

fn after(event: BodyEvent) -> (Body, Log) {
    let mut log = Log::default();
    let mut body = Body::start(&mut log);
    assert_eq!(log.take(), "+active +legs +arms");
    body.send(event, &mut log);
    (body, log)
}

#[test]
fn a_shared_step_runs_all_guards_then_exits_then_actions_then_entries() {
    let (body, log) = after(BodyEvent::Both);
    assert_eq!(log.take(), "legs? arms? -rest -stand legs field arms:true +run:2:true +aiming");
    assert_eq!(leaves(&body), "Run Aiming");
}

#[test]
fn the_parallel_is_asked_only_if_no_region_matched() {
    assert_eq!(after(BodyEvent::Unclaimed).1.take(), "parallel");
}

#[test]
fn a_rule_without_a_target_still_sees_its_data_after_another_region_exits_it() {
    assert_eq!(
        after(BodyEvent::Flee).1.take(),
        "-rest -arms -stand -legs -active flee watch:3 +gone"
    );
}

#[test]
fn of_two_conflicting_transitions_the_earlier_is_kept() {
    assert_eq!(after(BodyEvent::Late).1.take(), "-stand +run:1:false");
}

#[test]
fn the_rule_of_a_parallel_replaces_only_the_region_that_it_aims_at() {
    assert_eq!(after(BodyEvent::Aim).1.take(), "-rest -arms +arms +aiming");
}

#[test]
fn reenter_into_a_sibling_region_restarts_the_parallel() {
    assert_eq!(
        after(BodyEvent::Restart).1.take(),
        "-rest -arms -stand -legs -active +active +legs +arms +aiming"
    );
}

#[test]
fn a_target_may_name_a_state_in_each_region() {
    let (mut body, mut log) = after(BodyEvent::Flee);
    log.take();
    body.send(BodyEvent::Pose, &mut log);
    assert_eq!(log.take(), "+active +legs +run:9:true +arms +aiming");
}

#[test]
fn a_priority_rule_is_the_only_one_taken() {
    assert_eq!(after(BodyEvent::Urgent).1.take(), "urgent");
}

#[test]
fn an_event_need_not_be_clone_if_one_rule_at_most_uses_its_payload() {
    state_machine! {
        machine Pair(cx: Log) {
            events { Give(Token), Leave(Token) }
            initial Both;
            parallel Both {
                state First {
                    on Give(token) if token.name == "coin" do cx.say("seen");
                    on Leave(token) if cx.open => Out { token };
                }
                state Second {
                    on Give(token) do drop(token);
                    on Leave(token) => Out { token };
                }
            }
            state Out { data token: Token; enter { cx.say(token.name); } }
        }
    }
    let log = &mut Log::default();
    let mut pair = Pair::start(log);
    assert_eq!(pair.send(PairEvent::Give(log.token("coin")), log), Handled);
    assert_eq!(pair.send(PairEvent::Leave(log.token("key")), log), Transitioned);
    assert_eq!(log.take(), "new:coin seen drop:coin new:key key");
}

#[test]
fn each_region_gets_the_payload_by_the_alternative_that_passed_its_guard() {
    state_machine! {
        machine Ears(cx: Log) {
            #[derive(Clone)]
            events { Words(String, String) }
            initial Both;
            parallel Both {
                state Left { on Words(word, _) | Words(_, word) if word.len() > 2 do cx.say(word); }
                state Right { on Words(mut word, _) do { word.push('!'); cx.say(word); } }
            }
        }
    }
    let log = &mut Log::default();
    Ears::start(log).send(EarsEvent::Words("a".into(), "long".into()), log);
    assert_eq!(log.take(), "long a!");
}

#[test]
fn a_later_region_sees_the_old_states_after_an_earlier_one_has_taken_its_data() {
    state_machine! {
        machine Swap(cx: Log) {
            events { Go }
            initial Both;
            parallel Both {
                state Left {
                    initial Full;
                    state Full { data token: Token = cx.token("t"); on Go => Empty do drop(take!(token)); }
                    state Empty;
                }
                state Right { on Go do cx.say(is_in!(Full)); }
            }
        }
    }
    let log = &mut Log::default();
    Swap::start(log).send(SwapEvent::Go, log);
    assert_eq!(log.take(), "new:t drop:t true");
}
