use statemachine::{Machine, StartIn, StartInError, state_machine};

use crate::log::{Log, leaves};

state_machine! {
    #[derive(Clone, Debug, PartialEq)]
    machine Gun(cx: Log) {
        events = UnitEvent;
        initial Loaded;
        state Loaded { enter { cx.say("+loaded"); } exit { cx.say("-loaded"); } on Fire => Spent; }
        state Spent { enter { cx.say("+spent"); } exit { cx.say("-spent"); } }
    }
}

state_machine! {
    #[derive(Clone, Debug, PartialEq)]
    machine Unit(cx: Log) {
        events { Run, Fire, Stun, Wake, Die { killer: u8 } }
        stack 1;
        initial Alive;
        on Stun => push Stunned;
        on Die { killer } => Dead { killer } do cx.say("action");

        parallel Alive {
            enter { cx.say("+alive"); }
            exit { cx.say("-alive"); }
            suspend { cx.say("suspend"); }
            state Legs {
                initial Stand;
                state Stand { enter { cx.say("+stand"); } exit { cx.say("-stand"); } on Run => Running; }
                state Running {
                    data strides: u8 = 0;
                    enter { *strides += 1; cx.say("+running"); }
                    exit { cx.say("-running"); }
                    always if cx.open => Stand;
                }
            }
            state Arms runs Gun { forward Fire; }
        }
        state Stunned { enter { cx.say("+stunned"); } exit { cx.say("-stunned"); } on Wake => pop; }
        state Dead { data killer: u8; enter { cx.say(format!("+dead:{killer}")); } }
    }
}

use UnitEvent::{Die, Fire, Run, Stun};

fn after<const N: usize>(events: [UnitEvent; N]) -> Unit {
    let log = &mut Log::default();
    let mut unit = Unit::start(log);
    for event in events {
        unit.send(event, log);
    }
    unit
}

fn hooks_of_sync(mut replica: Unit, authority: &Unit) -> String {
    let log = &mut Log::default();
    log.open = true;
    replica.sync_to(authority, log);
    assert_eq!(replica, *authority);
    log.take()
}

#[test]
fn sync_runs_the_exits_and_then_the_entries_of_what_differs() {
    assert_eq!(hooks_of_sync(after([Run]), &after([Run])), "");
    assert_eq!(hooks_of_sync(after([]), &after([Run, Fire])), "-loaded -stand +running +spent");
    assert_eq!(
        hooks_of_sync(after([]), &after([Die { killer: 4 }])),
        "-loaded -stand -alive +dead:4"
    );
    assert_eq!(hooks_of_sync(after([Die { killer: 4 }]), &after([Fire])), "+alive +stand +spent");
}

#[test]
fn sync_keeps_each_entry_paired_with_one_exit_across_a_stack() {
    assert_eq!(hooks_of_sync(after([]), &after([Stun])), "+stunned");
    assert_eq!(hooks_of_sync(after([Stun]), &after([Run, Stun])), "-stand +running");
    assert_eq!(hooks_of_sync(after([Stun]), &after([Run])), "-stunned -stand +running");
}

#[test]
fn a_clone_rolls_back_suspended_states_and_mounted_machines() {
    let (mut unit, log) = (after([Run, Stun]), &mut Log::default());
    let checkpoint = unit.clone();
    for event in [UnitEvent::Wake, Fire, Stun] {
        unit.send(event, log);
    }
    assert_eq!(leaves(&unit), leaves(&checkpoint));
    assert_ne!(unit, checkpoint);
    assert_eq!(checkpoint, after([Run, Stun]));
}

#[test]
fn a_test_can_start_in_chosen_states() {
    let log = &mut Log::default();
    let unit = Unit::start_in(&[UnitState::Running], (), log).unwrap();
    assert_eq!(log.take(), "+alive +running +loaded");
    assert_eq!(unit, after([Run]));
    assert_eq!(Unit::start_in(&[], (), log).unwrap(), after([]));
}

#[test]
fn states_that_cannot_be_chosen_are_refused_before_any_hook() {
    use UnitState::{Dead, Running, Stand};
    let log = &mut Log::default();
    assert_eq!(Unit::start_in(&[Dead], (), log), Err(StartInError::NeedsData(Dead)));
    assert_eq!(Unit::start_in(&[Running, Stand], (), log), Err(StartInError::Excluded(Stand)));
    assert_eq!(log.take(), "");
}
