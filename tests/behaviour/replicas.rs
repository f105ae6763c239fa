use statemachine::signals::Signal;
use statemachine::{Machine, Receive, Start, StartIn, StartInError, state_machine};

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

#[derive(Clone, Copy, Debug, PartialEq)]
enum UnitEvent {
    Run,
    Fire,
    Stun,
    Wake,
    Die { killer: u8 },
}

macro_rules! unit {
    ($name:ident $($padding:ident)*) => {
        state_machine! {
            #[derive(Clone, Debug, PartialEq)]
            #[allow(unreachable_state)]
            machine $name(cx: Log) {
                events = UnitEvent;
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
                $(state $padding;)*
            }
        }
    };
}

unit!(Unit);
unit! {
    LargeUnit
    A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 C0 C1 C2 C3 C4
    C5 C6 C7 C8 C9 D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 E0 E1 E2 E3 E4 E5 E6 E7 E8 E9
    F0 F1 F2 F3 F4 F5 F6 F7 F8 F9 G0 G1 G2 G3 G4 G5 G6 G7 G8 G9 H0 H1 H2 H3 H4
    H5 H6 H7 H8 H9 I0 I1 I2 I3 I4 I5 I6 I7 I8 I9 J0 J1 J2 J3 J4 J5 J6 J7 J8 J9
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

#[test]
fn a_large_machine_runs_the_hooks_that_a_small_one_does() {
    fn hooks<M: Start<(), Log> + Receive<UnitEvent, Log> + Clone>(
        pasts: [&[UnitEvent]; 2],
    ) -> String {
        let [mut replica, authority] = pasts.map(|events| {
            let log = &mut Log::default();
            let mut unit = M::start((), log);
            for &event in events {
                unit.send(event, log);
            }
            unit
        });
        let (mut log, mut signals) = (Log::default(), Vec::new());
        let observer = &mut |signal: Signal<M::State>| signals.push(signal.to_string());
        replica.sync_to_observed(&authority, &mut log, observer);
        format!("{} {signals:?}", log.take())
    }
    let pasts: [&[UnitEvent]; 6] =
        [&[], &[Run], &[Fire], &[Stun], &[Run, Fire, Stun], &[Die { killer: 1 }]];
    for own in pasts {
        for other in pasts {
            assert_eq!(hooks::<LargeUnit>([own, other]), hooks::<Unit>([own, other]));
        }
    }
}
