//! The components in `bsn!`.

use bevy_ecs::prelude::*;
use bevy_scene::ScenePlugin;
use bevy_scene::prelude::*;
use statemachine::abilities::Definition;
use statemachine::signals::Signal;
use statemachine::state_machine;
use statemachine_bevy::{
    AbilitiesPlugin, AbilityRegistry, EntityMachine, GrantedAbilities, HeldTags, ItemCounts,
    MachinePlugin, MachineSignal, StatAmounts, StateMachine, TimeScale,
};

use crate::rig::{app_with, frames};
use crate::wolf::{self, Pace, Wolf, WolfData};

state_machine! {
    #[derive(Clone)]
    machine Door { initial Shut; state Shut; }
}

impl EntityMachine for Door {
    type Context = ();
}

#[derive(Resource, Default)]
struct Heard(Vec<DoorState>);

#[test]
fn a_machine_is_a_template_and_its_observer_hears_the_start() {
    let mut app = app_with((ScenePlugin, MachinePlugin::<Door>::new().start_on_first_tick()));
    let door = || {
        bsn! {
            StateMachine::<Door>
            TimeScale(0.5)
            on(|heard: On<MachineSignal<Door>>, mut all: ResMut<Heard>| {
                if let Signal::Entered(state) = heard.signal {
                    all.0.push(state);
                }
            })
        }
    };
    app.init_resource::<Heard>();
    (0..2).for_each(|_| _ = app.world_mut().spawn_scene(door()).unwrap());
    frames(&mut app, 1);
    assert_eq!(app.world().resource::<Heard>().0, [DoorState::Shut; 2]);
}

#[test]
fn a_machine_takes_its_arguments() {
    let mut app = app_with((ScenePlugin, wolf::plugin));
    let leader = app.world_mut().spawn_empty().id();
    let wolf = app
        .world_mut()
        .spawn_scene(bsn! { ~StateMachine::<Wolf>::new((leader,)) Pace(1) })
        .unwrap();
    let machine = wolf.get::<StateMachine<Wolf>>().unwrap().get().unwrap();
    assert_eq!(machine.data::<WolfData>().unwrap().leader, leader);
}

#[test]
fn the_components_of_abilities_are_templates() {
    let mut app = app_with((ScenePlugin, AbilitiesPlugin::<()>::new()));
    let mut registry = app.world_mut().resource_mut::<AbilityRegistry>();
    let dash = registry.define(Definition::new("Dash").stat_cost("Stamina", 1.0)).unwrap();
    let stamina = registry.names()["Stamina"];
    let hero = bsn! { GrantedAbilities::<()>::new([dash]) StatAmounts::new([(stamina, 5.0)]) HeldTags ItemCounts };
    let hero = app.world_mut().spawn_scene(hero).unwrap();
    assert!(hero.get::<GrantedAbilities>().unwrap().get(dash).is_some());
    assert_eq!(hero.get::<StatAmounts>().unwrap().get(stamina), 5.0);
}
