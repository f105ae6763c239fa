use bevy_app::{Startup, Update};
use bevy_ecs::prelude::*;
use statemachine::Machine;
use statemachine_bevy::{MachineCommands, MachinePlugin, StateMachine};

use crate::guard::{Guard, GuardDelegates, GuardEvent, GuardState, Health, Post};
use crate::guard::{app_and_guard, guard, state};
use crate::rig::{Rig, app_with, take_log};

#[test]
fn an_event_reaches_its_entity_and_no_other() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    let wall = app.spawn(guard("wall"));
    app.add_systems(Update, move |mut commands: Commands| {
        commands.entity(wall).send::<Guard>(GuardEvent::Noise);
    });
    app.frames(1);
    assert_eq!((state(&app, gate), state(&app, wall)), (GuardState::Calm, GuardState::Alert));
}

#[test]
fn events_and_delegates_keep_their_order_also_in_a_pause() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    app.clock().pause();
    app.command(gate, |gate| {
        gate.call::<Guard>(|guard, cx, signals| _ = guard.heal_observed(5, cx, signals))
            .send::<Guard>(GuardEvent::Hit(12))
            .send::<Guard>(GuardEvent::Noise)
            .call::<Guard>(|guard, cx, _| _ = guard.stand_down(cx));
    });
    assert_eq!(app.get::<Health>(gate).0, 3);
    assert_eq!(app.take_diary(), ["gate is alert", "gate relaxes", "gate is calm"]);
}

#[test]
fn a_call_can_restart_the_machine() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    app.command(gate, |gate| {
        gate.call::<Guard>(|guard, cx, signals| guard.restart_observed(cx, signals));
    });
    assert_eq!(app.take_diary(), ["gate leaves with 10", "gate is calm"]);
}

#[test]
fn an_event_sent_with_the_spawn_is_not_lost() {
    let mut app = app_with(MachinePlugin::<Guard>::new());
    app.add_systems(Startup, |mut commands: Commands| {
        commands.spawn(guard("gate")).send::<Guard>(GuardEvent::Noise);
    });
    app.world_mut().run_schedule(Startup);
    assert_eq!(app.take_diary(), ["gate is calm", "gate is alert"]);
}

#[test]
fn events_wait_for_a_machine_that_waits_for_its_context() {
    let mut app = app_with(MachinePlugin::<Guard>::new());
    let gate = app.spawn(StateMachine::<Guard>::default());
    app.command(gate, |gate| {
        gate.send::<Guard>(GuardEvent::Noise)
            .insert((Health(10), Post("gate")))
            .send::<Guard>(GuardEvent::Hit(10));
    });
    assert_eq!(
        app.take_diary(),
        ["gate is calm", "gate is alert", "gate relaxes", "gate leaves with 0"]
    );
    assert!(take_log().is_empty());
}

#[test]
fn an_event_for_an_entity_that_is_gone_is_dropped_with_a_log_line() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    app.world_mut().despawn(gate);
    let wall = app.spawn(guard("wall"));
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    assert_eq!(
        take_log(),
        [format!("WARN dropped an event or call for `Guard` to {gate}: the entity is gone")]
    );
    assert_eq!(state(&app, wall), GuardState::Calm);
}

#[test]
fn a_second_deadly_blow_in_one_frame_is_dropped() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    app.command(gate, |gate| {
        gate.send::<Guard>(GuardEvent::Hit(10)).send::<Guard>(GuardEvent::Hit(10));
    });
    assert_eq!((app.take_diary().len(), take_log().len()), (1, 1));
}

#[test]
fn an_event_for_an_entity_without_the_machine_is_dropped_with_a_log_line() {
    let mut app = app_with(MachinePlugin::<Guard>::new());
    let rock = app.spawn(());
    app.command(rock, |rock| _ = rock.send::<Guard>(GuardEvent::Noise));
    let reason = "the entity has no `StateMachine<Guard>`";
    assert_eq!(
        take_log(),
        [format!("WARN dropped an event or call for `Guard` to {rock}: {reason}")]
    );
}

#[test]
fn an_event_for_a_machine_that_never_starts_is_dropped_with_a_log_line() {
    let mut app = app_with(MachinePlugin::<Guard>::new());
    let gate = app.spawn(StateMachine::<Guard>::default());
    app.command(gate, |gate| gate.send::<Guard>(GuardEvent::Noise).despawn());
    let reason = "the machine went before it had the context to start";
    assert_eq!(
        take_log(),
        [format!("WARN dropped an event or call for `Guard` to {gate}: {reason}")]
    );
}
