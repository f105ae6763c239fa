use statemachine::Outcome::{Handled, Transitioned};
use statemachine::state_machine;

use crate::log::{Log, leaves};

#[test]
fn a_tick_goes_from_the_outside_in_and_from_top_to_bottom() {
    state_machine! {
        machine Order(cx: Log) {
            initial Outer;
            update(dt) { cx.say(format!("machine:{dt}")); }
            state Outer {
                initial Inner;
                when cx.asks("outer", cx.open) => Other;
                update(_) { cx.say("outer"); }
                state Inner {
                    update(_) { cx.say("inner"); }
                    when cx.asks("inner", true) do cx.say("act");
                }
            }
            state Other { update(_) { cx.say("other"); } }
        }
    }
    let log = &mut Log::default();
    let mut order = Order::start(log);
    assert_eq!(order.tick(0.5, log), Handled);
    assert_eq!(log.take(), "machine:0.5 outer? outer inner inner? act");
    log.open = true;
    assert_eq!(order.tick(0.5, log), Transitioned);
    assert_eq!(log.take(), "machine:0.5 outer?", "neither the old nor the new state is visited");
}

#[test]
fn a_state_that_stays_runs_its_remaining_clauses_without_a_target() {
    state_machine! {
        machine Stay(cx: Log) {
            initial First;
            when true => Second;
            when cx.asks("later target", cx.open) => First;
            update(_) { cx.say("update"); }
            state First;
            state Second { update(_) { cx.say("second"); } }
        }
    }
    let log = &mut Log::default();
    let mut stay = Stay::start(log);
    stay.tick(1.0, log);
    assert_eq!(log.take(), "update");
    stay.tick(1.0, log);
    assert_eq!(log.take(), "later target? update second");
}

#[test]
fn later_regions_see_the_change_unless_they_were_exited() {
    state_machine! {
        machine Crew(cx: Log) {
            initial Both;
            parallel Both {
                when cx.count == 1 => Waiting;
                state First {
                    initial Waiting;
                    update(_) { cx.say("first"); }
                    state Waiting { when true => Working; }
                    state Working { when cx.open => Both; }
                }
                state Second { update(_) { cx.say(format!("second:{}", is_in!(Working))); } }
            }
        }
    }
    let log = &mut Log::default();
    let mut crew = Crew::start(log);
    crew.tick(1.0, log);
    assert_eq!(log.take(), "first second:true");
    log.count = 1;
    crew.tick(1.0, log);
    assert_eq!(log.take(), "second:false", "only the region that was entered is skipped");
    (log.count, log.open) = (0, true);
    crew.tick(1.0, log);
    log.take();
    crew.tick(1.0, log);
    assert_eq!(log.take(), "first");
    assert_eq!(leaves(&crew), "Waiting Second");
}

#[test]
fn the_machine_settles_once_at_the_end_of_a_tick() {
    state_machine! {
        machine Late(cx: Log) {
            events { Ping }
            initial Only;
            update(_) { raise!(Ping); }
            state Only { update(_) { cx.say("update"); } on Ping do cx.say("ping"); }
        }
    }
    let log = &mut Log::default();
    Late::start(log).tick(1.0, log);
    assert_eq!(log.take(), "update ping");
}

#[test]
fn when_let_binds_for_the_action_and_the_fields() {
    enum Sight {
        Nothing,
        Foe(u32, String),
    }
    state_machine! {
        machine Hunter(sight: Sight) {
            initial Idle;
            state Idle { when let Sight::Foe(mut foe, _) = *sight => Chase { foe } do { foe += 1; *sight = Sight::Nothing; } }
            state Chase { data foe: u32; }
        }
    }
    let mut sight = Sight::Nothing;
    let mut hunter = Hunter::start(&mut sight);
    assert_eq!(hunter.tick(1.0, &mut sight), Handled);
    sight = Sight::Foe(6, "wolf".into());
    assert!(matches!(&sight, Sight::Foe(_, name) if name == "wolf"));
    hunter.tick(1.0, &mut sight);
    assert_eq!(hunter.data::<HunterChaseData>().unwrap().foe, 7);
}

#[test]
fn always_update_runs_an_update_that_would_have_been_missed() {
    state_machine! {
        machine Flash(cx: Log) {
            events { Again }
            initial Lit;
            state Lit {
                always_update;
                on Again => Lit;
                when cx.open => Lit;
                update(dt) { cx.say(format!("update:{dt}")); }
                exit { cx.say("exit"); }
            }
        }
    }
    let log = &mut Log::default();
    let mut flash = Flash::start(log);
    flash.send(FlashEvent::Again, log);
    assert_eq!(log.take(), "update:0 exit");
    flash.tick(0.25, log);
    flash.send(FlashEvent::Again, log);
    assert_eq!(log.take(), "update:0.25 exit");
    log.open = true;
    flash.tick(0.5, log);
    assert_eq!(log.take(), "update:0.5 exit");
}
