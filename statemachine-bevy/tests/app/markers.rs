use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use statemachine_bevy::{MachineCommands, MachinePlugin, MachineSystems, StateMachine};

use crate::guard::{Guard, GuardEvent, GuardState, Health, Post, app_and_guard, guard};
use crate::rig::{Diary, Rig};

#[derive(Component, Default)]
struct Alive;

#[derive(Component, Default)]
struct Alert;

#[derive(Component, Default)]
#[component(storage = "SparseSet")]
struct Harmless;

fn marked_guard() -> (App, Entity) {
    app_and_guard(
        MachinePlugin::new()
            .mark::<Alive>(GuardState::Alive)
            .mark::<Alert>(GuardState::Alert)
            .mark::<Harmless>(GuardState::Calm)
            .mark::<Harmless>(GuardState::Stunned),
    )
}

fn markers(app: &App, entity: Entity) -> Vec<&'static str> {
    let entity = app.world().entity(entity);
    let all = [
        ("alive", entity.contains::<Alive>()),
        ("alert", entity.contains::<Alert>()),
        ("harmless", entity.contains::<Harmless>()),
    ];
    all.into_iter().filter_map(|(name, is_there)| is_there.then_some(name)).collect()
}

#[test]
fn a_system_sees_only_the_entities_in_a_state_and_in_the_same_frame() {
    fn list(alert: Query<&Post, With<Alert>>, mut diary: ResMut<Diary>) {
        alert.iter().for_each(|post| diary.note(format!("saw {}", post.0)));
    }

    let (mut app, _) = marked_guard();
    app.add_systems(Update, list.after(MachineSystems));
    let wall = app.spawn(guard("wall"));
    app.command(wall, |wall| _ = wall.send::<Guard>(GuardEvent::Noise));
    app.take_diary();
    app.frames(4);
    assert_eq!(
        app.take_diary(),
        ["saw wall", "saw wall", "saw wall", "wall relaxes", "wall is calm"]
    );
}

#[test]
fn markers_follow_ancestors_several_states_and_the_stack() {
    let (mut app, gate) = marked_guard();
    assert_eq!(markers(&app, gate), ["alive", "harmless"]);
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    assert_eq!(markers(&app, gate), ["alive", "alert"]);
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Stun));
    assert_eq!(markers(&app, gate), ["alive", "harmless"]);
    app.frames(2);
    assert_eq!(markers(&app, gate), ["alive", "alert"]);
}

#[test]
fn markers_follow_a_call_that_is_not_observed() {
    let (mut app, gate) = marked_guard();
    app.command(gate, |gate| {
        gate.send::<Guard>(GuardEvent::Noise).call::<Guard>(|guard, cx, _| guard.restart(cx));
    });
    assert_eq!(markers(&app, gate), ["alive", "harmless"]);
}

#[test]
fn markers_follow_a_late_start_a_replacement_and_a_removal() {
    let (mut app, _) = marked_guard();
    let wall = app.spawn(StateMachine::<Guard>::default());
    app.command(wall, |wall| {
        wall.send::<Guard>(GuardEvent::Noise).insert((Health(1), Post("wall")));
    });
    assert!(markers(&app, wall).is_empty());
    app.frames(1);
    assert_eq!(markers(&app, wall), ["alive", "alert"]);
    app.command(wall, |wall| _ = wall.insert(StateMachine::<Guard>::default()));
    assert_eq!(markers(&app, wall), ["alive", "harmless"]);
    app.command(wall, |wall| _ = wall.remove::<StateMachine<Guard>>());
    assert!(markers(&app, wall).is_empty());
}

#[test]
fn an_observer_of_a_marker_can_despawn_the_entity() {
    let (mut app, gate) = marked_guard();
    app.add_observer(|removed: On<Remove<Harmless>>, mut commands: Commands| {
        commands.entity(removed.entity).despawn();
    });
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    assert_eq!(app.take_diary(), ["gate is alert", "gate relaxes", "gate leaves with 10"]);
}

#[test]
fn an_observer_of_a_marker_can_move_the_machine_on() {
    let (mut app, gate) = marked_guard();
    app.add_observer(|added: On<Add<Alert>>, mut commands: Commands| {
        commands.entity(added.entity).send::<Guard>(GuardEvent::Stun);
    });
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    assert_eq!(markers(&app, gate), ["alive", "harmless"]);
}
