use std::time::Duration;

use bevy_app::{App, FixedUpdate};
use bevy_ecs::prelude::*;
use statemachine_bevy::{
    AbilitiesPlugin, AbilityCommands, AbilityRegistry, GrantedAbilities, HeldTags, MachineCommands,
    MachinePlugin, StateMachine,
};

use crate::guard::{Guard, GuardEvent, GuardState, Health, Post, app_and_guard, guard, state};
use crate::rig::{Diary, Rig, app_with, assert_logged_once, take_log};

const NO_COMPONENT: &str = "the entity lacks a component of `(&mut Health, &Post)`";

#[test]
fn a_missing_component_is_logged_once_and_holds_up_only_its_entity() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    let wall = app.spawn((StateMachine::<Guard>::default(), Post("wall")));
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    app.frames(4);
    assert_logged_once(&format!(
        "ERROR `StateMachine<Guard>` of {wall} cannot run: {NO_COMPONENT}"
    ));
    assert_eq!(state(&app, gate), GuardState::Calm);

    app.world_mut().entity_mut(wall).insert(Health(1));
    app.frames(1);
    assert_eq!(state(&app, wall), GuardState::Calm);
    assert!(take_log().is_empty());
}

#[test]
fn a_component_that_is_taken_from_a_running_machine_is_logged_by_each_call() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    app.command(gate, |gate| _ = gate.remove::<Post>().send::<Guard>(GuardEvent::Noise));
    assert_logged_once(&format!(
        "WARN dropped an event or call for `Guard` to {gate}: {NO_COMPONENT}"
    ));
    app.world_mut().despawn(gate);
    assert_logged_once(&format!(
        "ERROR `Guard` of {gate} was dropped without its `exit` hooks: {NO_COMPONENT}"
    ));
}

#[test]
fn a_resource_is_not_needed_before_the_first_tick_of_a_machine() {
    let mut app = app_with(MachinePlugin::<Guard>::new());
    app.world_mut().remove_resource::<Diary>();
    app.frames(1);
    app.spawn(guard("gate"));
    app.init_resource::<Diary>().frames(1);
    assert_eq!(app.take_diary(), ["gate is calm"]);
}

#[test]
#[should_panic = "`StateMachine<Guard>` cannot run: the world lacks a part of `ResMut<Diary>`"]
fn a_missing_resource() {
    let (mut app, _) = app_and_guard(MachinePlugin::new());
    app.world_mut().remove_resource::<Diary>();
    app.frames(1);
}

#[test]
#[should_panic = "a `StateMachine<Guard>` was inserted, but the app has no `MachinePlugin<Guard>`"]
fn a_machine_without_its_plugin() {
    app_with(()).spawn(guard("gate"));
}

#[test]
#[should_panic = "add `TimePlugin` to the app"]
fn an_app_without_time() {
    App::new().add_plugins(MachinePlugin::<Guard>::new()).update();
}

#[test]
#[should_panic = "the time unit of `Guard` must not be zero"]
fn a_time_unit_of_zero() {
    _ = MachinePlugin::<Guard>::new().time_unit(Duration::ZERO);
}

#[test]
#[should_panic = "`Guard` cannot tick on real time in `FixedUpdate`"]
fn real_time_in_fixed_steps() {
    _ = app_with(MachinePlugin::<Guard>::new().on_real_time().in_schedule(FixedUpdate));
}

#[test]
#[should_panic = "a `HeldTags` was inserted, but the app has no `AbilitiesPlugin`"]
fn tags_without_the_plugin() {
    app_with(()).spawn(HeldTags::default());
}

#[test]
#[should_panic = "a `GrantedAbilities` was inserted, but the app has no `AbilitiesPlugin<()>`"]
fn abilities_for_another_world() {
    app_with(AbilitiesPlugin::<&mut Health>::new()).spawn(GrantedAbilities::<()>::default());
}

#[test]
#[should_panic = "`with_actor` was called, but the app has no `AbilitiesPlugin<()>`"]
fn an_actor_for_another_world() {
    let mut app = app_with(AbilitiesPlugin::<&mut Health>::new());
    app.command(Entity::PLACEHOLDER, |nobody| _ = nobody.with_actor::<()>(|_| {}));
}

#[test]
#[should_panic = "statemachine_bevy::AbilitiesPlugin"]
fn a_second_abilities_plugin() {
    _ = app_with((AbilitiesPlugin::<()>::new(), AbilitiesPlugin::<&mut Health>::new()));
}

#[test]
#[should_panic = "`Status.Wet`"]
fn a_grant_of_a_tag_that_is_no_ability() {
    let mut app = app_with(AbilitiesPlugin::<()>::new());
    let wet = app.world_mut().resource_mut::<AbilityRegistry>().tag("Status.Wet").unwrap();
    app.spawn(GrantedAbilities::<()>::new([wet]));
}
