//! What Bevy's change detection sees.

use bevy_app::{App, Update};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use statemachine::state_machine;
use statemachine_bevy::{
    ActiveStates, EntityMachine, MachineCommands, MachinePlugin, MachineSignal, MachineSystems,
    StateMachine,
};

use crate::guard::{Guard, GuardEvent, GuardState, app_and_guard};
use crate::rig::{Diary, Rig, app_with, assert_logged_once};

#[derive(Component, Default)]
struct Dial(u32);

state_machine! {
    machine Probe(dial: Dial) {
        events { Go(ProbeState), Stray, Late }
        initial Resting;
        on Go(ProbeState::Watching) => Watching;
        on Go(ProbeState::Timing) => Timing;
        on Go(ProbeState::Counting) => Counting;
        on Go(ProbeState::Turning) => Turning;
        on Go(ProbeState::Pulsing) => Pulsing;
        on Go(ProbeState::Keeping) => Keeping;
        on Stray | Late if dial.0 == 99;

        state Resting { always if dial.0 == 5 => Watching; }
        state Watching { when dial.0 == 7 do dial.0 = 8; }
        state Timing { after 60s => Resting; }
        state Counting { data frames: u32 = 0; update(_dt) { *frames += 1; } }
        state Turning { update(_dt) { dial.0 += 1; } }
        state Pulsing { every 0.25s do dial.0 += 1; }
        state Keeping { defer Late for 0.25s; }
    }
}

impl EntityMachine for Probe {
    type Context = &'static mut Dial;
}

/// Each way of ticking has code of its own.
fn probes_in(state: ProbeState) -> [(App, Entity); 3] {
    let plugins =
        [MachinePlugin::<Probe>::new(), MachinePlugin::new().track_states(), MachinePlugin::new()];
    let mut probes = plugins.map(|plugin| {
        let mut app = app_with(plugin);
        let probe = app.spawn((StateMachine::<Probe>::default(), Dial(0)));
        app.command(probe, |probe| _ = probe.send::<Probe>(ProbeEvent::Go(state)));
        (app, probe)
    });
    probes[2].0.add_observer(|_: On<MachineSignal<Probe>>| {});
    probes
}

/// Whether the machine and the dial count as changed.
fn changes(app: &mut App, probe: Entity, action: impl FnOnce(&mut App)) -> (bool, bool) {
    let mut dial = false;
    let machine =
        app.changes::<StateMachine<Probe>>(probe, |app| dial = app.changes::<Dial>(probe, action));
    (machine, dial)
}

#[test]
fn a_tick_changes_only_what_its_states_can_write() {
    for (state, expected) in [
        (ProbeState::Resting, (false, false)),
        (ProbeState::Watching, (false, false)),
        (ProbeState::Keeping, (false, false)),
        (ProbeState::Timing, (true, false)),
        (ProbeState::Counting, (true, false)),
        (ProbeState::Turning, (false, true)),
    ] {
        for (mut app, probe) in probes_in(state) {
            assert_eq!(changes(&mut app, probe, App::update), expected, "{state}");
        }
    }
}

#[test]
fn that_holds_too_in_a_machine_with_many_timed_states() {
    macro_rules! corridor {
        ($($room:ident)*) => {
            state_machine! {
                #[allow(unreachable_state)]
                machine Corridor {
                    initial Hall;
                    state Hall { after 0.25s => Exit; }
                    state Exit;
                    $(state $room { after 1s => Exit; })*
                }
            }
        };
    }
    corridor!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Aa Bb Cc Dd Ee Ff Gg);
    impl EntityMachine for Corridor {
        type Context = ();
    }

    let mut app = app_with(MachinePlugin::<Corridor>::new());
    let walker = app.spawn(StateMachine::<Corridor>::default());
    let frames = [(); 3].map(|()| app.changes::<StateMachine<Corridor>>(walker, App::update));
    assert_eq!(frames, [true, true, false]);
}

#[test]
fn a_rule_changes_the_context_only_in_the_tick_in_which_it_fires() {
    for (mut app, probe) in probes_in(ProbeState::Pulsing) {
        assert_eq!(
            [(); 4].map(|()| app.changes::<Dial>(probe, App::update)),
            [false, true, false, true]
        );
    }
    for (mut app, probe) in probes_in(ProbeState::Watching) {
        app.world_mut().get_mut::<Dial>(probe).unwrap().0 = 7;
        assert_eq!(
            [(); 2].map(|()| changes(&mut app, probe, App::update)),
            [(true, true), (false, false)]
        );
    }
}

#[test]
fn a_kept_event_changes_the_machine_until_it_has_expired() {
    for (mut app, probe) in probes_in(ProbeState::Keeping) {
        app.command(probe, |probe| _ = probe.send::<Probe>(ProbeEvent::Late));
        let frames = [(); 4].map(|()| changes(&mut app, probe, App::update).0);
        assert_eq!((frames[0], frames[1], frames[3]), (true, true, false));
    }
}

#[test]
fn an_ignored_event_changes_nothing_unless_the_machine_then_settles() {
    for (mut app, probe) in probes_in(ProbeState::Resting) {
        let stray =
            |app: &mut App| app.command(probe, |probe| _ = probe.send::<Probe>(ProbeEvent::Stray));
        assert_eq!(changes(&mut app, probe, stray), (false, false));
        app.world_mut().get_mut::<Dial>(probe).unwrap().0 = 5;
        assert_eq!(changes(&mut app, probe, stray), (true, true));
        assert!(app.get::<StateMachine<Probe>>(probe).is_in(ProbeState::Watching));
    }
}

#[test]
fn a_context_behind_mut_changes_only_when_it_is_written() {
    state_machine! {
        machine Governor(dial: Mut<'_, Dial>) {
            initial Holding;
            state Holding { update(_dt) { if dial.0 > 3 { dial.0 = 3; } } }
        }
    }
    impl EntityMachine for Governor {
        type Context = Mut<'static, Dial>;
    }

    let mut app = app_with(MachinePlugin::<Governor>::new());
    let governor = app.spawn((StateMachine::<Governor>::default(), Dial(9)));
    assert_eq!([(); 2].map(|()| app.changes::<Dial>(governor, App::update)), [true, false]);
}

fn list_changes(
    changed: Query<&ActiveStates<Guard>, Changed<ActiveStates<Guard>>>,
    mut diary: ResMut<Diary>,
) {
    changed.iter().for_each(|states| diary.note(format!("now {:?}", states.leaves())));
}

#[test]
fn a_query_can_filter_on_a_change_of_state() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new().track_states());
    app.add_systems(Update, list_changes.after(MachineSystems)).frames(2);
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Hit(1)));
    app.frames(2);
    assert_eq!(app.take_diary(), ["now [Calm]"]);

    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    app.frames(8);
    assert_eq!(
        app.take_diary(),
        ["gate is alert", "now [Alert]", "gate relaxes", "gate is calm", "now [Calm]"]
    );

    app.command(gate, |gate| _ = gate.remove::<StateMachine<Guard>>());
    assert!(app.world().get::<ActiveStates<Guard>>(gate).is_none());
}

#[test]
fn a_query_for_states_that_are_not_tracked_is_logged() {
    let (mut app, _) = app_and_guard(MachinePlugin::new());
    app.add_systems(Update, list_changes).frames(3);
    assert_logged_once("WARN no entity will have `ActiveStates<Guard>`; add `.track_states()`");
}

#[test]
fn the_states_follow_a_machine_that_the_game_assigns_even_while_it_is_disabled() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new().track_states());
    let calm = app.get::<StateMachine<Guard>>(gate).clone();
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    app.command(gate, |gate| _ = gate.insert(Disabled));
    app.frames(1);
    *app.world_mut().get_mut::<StateMachine<Guard>>(gate).unwrap() = calm;
    app.frames(1);
    assert_eq!(app.get::<ActiveStates<Guard>>(gate).leaves(), [GuardState::Calm]);
}
