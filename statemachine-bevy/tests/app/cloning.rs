//! Machines that are cloned, moved, inserted again or restored.

use bevy_app::App;
use bevy_ecs::prelude::*;
use statemachine::state_machine;
use statemachine_bevy::{
    ActiveStates, EntityMachine, MachineCommands, MachinePlugin, StateMachine,
};

use crate::contexts::{Fuse, FuseState};
use crate::guard::{Guard, GuardEvent, GuardState, Health, Post, app_and_guard, state};
use crate::rig::{Rig, app_with, assert_logged_once, take_log};

#[derive(Component, Clone, Default)]
struct Alert;

fn alert_guard() -> (App, Entity) {
    let (mut app, gate) =
        app_and_guard(MachinePlugin::new().mark::<Alert>(GuardState::Alert).track_states());
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    app.frames(3);
    app.take_diary();
    (app, gate)
}

fn is_marked(app: &App, entity: Entity) -> bool {
    app.world().entity(entity).contains::<Alert>()
}

fn lit_fuse() -> (App, Entity) {
    let mut app = app_with(MachinePlugin::<Fuse>::new().mark::<Alert>(FuseState::Lit));
    let fuse = app.spawn(StateMachine::<Fuse>::new((0.25,)));
    app.frames(1);
    (app, fuse)
}

#[test]
fn a_clone_goes_on_from_where_the_original_is() {
    let (mut app, gate) = alert_guard();
    let twin = app.world_mut().entity_mut(gate).clone_and_spawn();
    assert!(is_marked(&app, twin) && app.take_diary().is_empty());
    assert_eq!(app.get::<ActiveStates<Guard>>(twin).leaves(), [GuardState::Alert]);
    app.frames(1);
    assert_eq!((state(&app, twin), is_marked(&app, twin)), (GuardState::Calm, false));
}

#[test]
fn a_clone_of_a_machine_that_has_not_started_has_its_arguments() {
    state_machine! {
        #[derive(Clone)]
        machine Sign<T: Clone> { data text: T; initial Shown; state Shown; }
    }
    impl EntityMachine for Sign<String> {
        type Context = ();
    }

    let mut app = app_with(MachinePlugin::<Sign<String>>::new());
    let prefab = StateMachine::<Sign<String>>::new(("halt".to_owned(),));
    for sign in [app.spawn(prefab.clone()), app.spawn(prefab)] {
        let sign = app.get::<StateMachine<Sign<String>>>(sign).get().unwrap();
        assert_eq!(sign.data::<SignData<String>>().unwrap().text, "halt");
    }
}

#[test]
fn a_machine_that_is_not_clone_is_logged_and_leaves_no_markers() {
    let (mut app, fuse) = lit_fuse();
    let twin = app.world_mut().entity_mut(fuse).clone_and_spawn();
    assert_logged_once(&format!(
        "WARN {twin}, a clone of {fuse}, has no machine: `Fuse` cannot be copied; derive `Clone`"
    ));
    assert_eq!([fuse, twin].map(|entity| is_marked(&app, entity)), [true, false]);
}

#[test]
fn any_machine_moves_to_another_entity_as_it_is() {
    let (mut app, fuse) = lit_fuse();
    let bomb = app.spawn(());
    app.world_mut().entity_mut(fuse).move_components::<StateMachine<Fuse>>(bomb);
    assert_eq!([fuse, bomb].map(|entity| is_marked(&app, entity)), [false, true]);
    assert!(!app.world().entity(fuse).contains::<StateMachine<Fuse>>());
    app.frames(1);
    assert!(app.get::<StateMachine<Fuse>>(bomb).is_in(FuseState::Out));
    assert!(take_log().is_empty());
}

#[test]
fn a_move_runs_no_hook() {
    let (mut app, gate) = alert_guard();
    let wall = app.spawn(());
    app.world_mut().entity_mut(gate).move_components::<(StateMachine<Guard>, Health, Post)>(wall);
    assert_eq!((state(&app, wall), app.take_diary().len()), (GuardState::Alert, 0));
}

#[test]
fn a_machine_that_is_taken_off_stops_and_starts_anew_where_it_is_inserted() {
    let (mut app, gate) = alert_guard();
    let machine = app.world_mut().entity_mut(gate).take::<StateMachine<Guard>>().unwrap();
    app.spawn((machine, Health(1), Post("wall")));
    assert_eq!(app.take_diary(), ["gate relaxes", "gate leaves with 10", "wall is calm"]);

    let (mut app, fuse) = lit_fuse();
    let machine = app.world_mut().entity_mut(fuse).take::<StateMachine<Fuse>>().unwrap();
    app.world_mut().entity_mut(fuse).insert(machine);
    let mut is_lit = || {
        app.frames(1);
        is_marked(&app, fuse)
    };
    assert_eq!([is_lit(), is_lit()], [true, false]);
}

#[test]
fn a_quickload_runs_no_hook_and_sets_the_markers() {
    let (mut app, gate) = alert_guard();
    let saved = app.get::<StateMachine<Guard>>(gate).get().unwrap().clone();
    app.frames(1);
    app.take_diary();
    let wall = app.spawn((Health(1), Post("wall")));
    for entity in [gate, wall] {
        app.command(entity, |entity| _ = entity.restore_machine(saved.clone()));
        assert_eq!((state(&app, entity), is_marked(&app, entity)), (GuardState::Alert, true));
    }
    assert!(app.take_diary().is_empty());
}

#[test]
fn a_quickload_logs_the_events_that_were_waiting() {
    let (mut app, gate) = alert_guard();
    let saved = app.get::<StateMachine<Guard>>(gate).get().unwrap().clone();
    let wall = app.spawn(StateMachine::<Guard>::default());
    app.command(wall, |wall| _ = wall.send::<Guard>(GuardEvent::Noise).restore_machine(saved));
    assert_logged_once(&format!("WARN dropped an event or call for `Guard` to {wall}"));
}

#[test]
fn a_world_that_only_holds_a_scene_needs_no_plugin() {
    let mut scene = World::new();
    let fuse = scene.spawn(StateMachine::<Fuse>::new((1.0,))).id();
    scene.flush();
    assert!(scene.get::<StateMachine<Fuse>>(fuse).unwrap().get().is_none());
}
