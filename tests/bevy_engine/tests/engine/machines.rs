//! Machines in scenes.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_reflect::enums::Enum;
use bevy_reflect::{GetPath, Reflect};
use serde::{Deserialize, Serialize};
use statemachine::saving::Saved;
use statemachine::state_machine;
use statemachine_bevy::{
    ActiveStates, EntityMachine, MachineCommands, MachinePlugin, StateMachine, TimeScale,
};

use crate::rig::{
    app_with, extract, frames, load, quickload, read, save, spawn, take_log, to_text,
};
use crate::wolf::{
    self, Hunting, Pace, Stalk, StalkData, Wolf, WolfData, WolfEvent, WolfHuntingData, WolfState,
};

fn send(app: &mut App, wolf: Entity, event: WolfEvent) {
    app.world_mut().commands().entity(wolf).send::<Wolf>(event);
    app.world_mut().flush();
}

fn machine(app: &App, wolf: Entity) -> &Wolf {
    app.world().get::<StateMachine<Wolf>>(wolf).unwrap().get().unwrap()
}

/// The leader, a hare, a deer, and a wolf that has hunted the hare for half its time.
fn hunt() -> (App, [Entity; 4]) {
    let mut app = app_with(wolf::plugin);
    let [leader, hare, deer] = [(); 3].map(|()| app.world_mut().spawn(Pace(0)).id());
    let wolf =
        app.world_mut().spawn((StateMachine::<Wolf>::new((leader,)), Pace(1), TimeScale(1.0))).id();
    send(&mut app, wolf, WolfEvent::Smell(hare));
    frames(&mut app, 4);
    (app, [leader, hare, deer, wolf])
}

#[track_caller]
fn assert_hunts(app: &App, [leader, prey, _, wolf]: [Entity; 4]) {
    let machine = machine(app, wolf);
    let hunting = machine.data::<WolfHuntingData>().unwrap();
    assert_eq!((machine.data::<WolfData>().unwrap().leader, hunting.prey), (leader, prey));
    assert_eq!(hunting.trail, [None, Some(Entity::PLACEHOLDER), Some(prey)]);
    assert_eq!(hunting.grudges, [(prey, (1, leader))].into());
    assert_eq!(Vec::from_iter(hunting.pack.iter().copied()), [leader]);
    assert_eq!(machine.mounted::<Stalk>().unwrap().data::<StalkData>().unwrap().prey, Some(prey));

    let wolf = app.world().entity(wolf);
    assert_eq!((wolf.contains::<Hunting>(), wolf.get::<Pace>().unwrap().0), (true, 11));
    assert_eq!(wolf.get::<ActiveStates<Wolf>>().unwrap().leaves(), [WolfState::Hunting]);
}

#[track_caller]
fn assert_goes_on(app: &mut App, all @ [.., wolf]: [Entity; 4]) {
    assert_hunts(app, all);
    frames(app, 3);
    assert_eq!(machine(app, wolf).state(), WolfState::Hunting);
    frames(app, 1);
    assert_eq!(
        (machine(app, wolf).state(), app.world().get::<Pace>(wolf).unwrap().0),
        (WolfState::Roaming, 1)
    );
    assert_eq!(take_log(), [""; 0]);
}

#[test]
fn a_running_machine_goes_through_a_scene_with_its_entities_remapped() {
    let (app, saved) = hunt();
    let mut other = app_with(wolf::plugin);
    let loaded = load(&mut other, &save(&app, &saved));
    assert!(loaded.iter().all(|entity| !saved.contains(entity)));
    assert_goes_on(&mut other, loaded);
}

/// The file is never rewritten.
#[test]
fn a_scene_of_the_first_format_loads() {
    let mut app = app_with(wolf::plugin);
    let loaded = load(&mut app, include_str!("../golden/machine.v1.ron"));
    assert_goes_on(&mut app, loaded);
}

#[test]
fn suspended_states_and_kept_events_are_remapped_too() {
    let (mut app, saved @ [_, _, deer, wolf]) = hunt();
    send(&mut app, wolf, WolfEvent::Stun);
    let stunned = save(&app, &saved);
    send(&mut app, wolf, WolfEvent::Smell(deer));
    let distracted = save(&app, &saved);

    let loaded = load(&mut app, &stunned);
    let [leader, hare, deer, wolf] = load(&mut app, &distracted);
    frames(&mut app, 2);
    assert_hunts(&app, loaded);
    frames(&mut app, 1);
    assert_hunts(&app, [leader, deer, hare, wolf]);
}

#[test]
fn a_quickload_onto_the_live_entity_runs_no_hook() {
    let (mut app, all @ [_, _, deer, wolf]) = hunt();
    let text = save(&app, &all);
    send(&mut app, wolf, WolfEvent::Smell(deer));
    quickload(&mut app, &text);
    assert_goes_on(&mut app, all);
    quickload(&mut app, &text);
    assert_goes_on(&mut app, all);
}

#[test]
fn a_clone_has_the_entities_that_were_cloned_with_it() {
    let (mut app, [_, hare, deer, _]) = hunt();
    let wolf = app.world_mut().spawn(Pace(1)).id();
    app.world_mut().entity_mut(wolf).insert(StateMachine::<Wolf>::new((wolf,)));
    send(&mut app, wolf, WolfEvent::Smell(hare));
    frames(&mut app, 1);
    let twin = app.world_mut().entity_mut(wolf).clone_and_spawn();
    assert_hunts(&app, [twin, hare, deer, twin]);
}

#[test]
fn a_level_has_machines_that_start_when_it_is_spawned() {
    let (mut app, mut level) = (app_with(wolf::plugin), World::new());
    let leader = level.spawn(Pace(0)).id();
    let wolf = level.spawn((StateMachine::<Wolf>::new((leader,)), Pace(1))).id();
    let scene = extract(&app, &level, &[leader, wolf]);
    let text = to_text(&app, &scene).unwrap();
    assert!(text.contains(&format!("Unstarted(({}))", leader.to_bits())), "{text}");

    let spawned = [spawn(&mut app, &scene), load(&mut app, &text)];
    for [_, wolf] in spawned {
        // It must not start before the scene has written the other components.
        assert!(app.world().get::<StateMachine<Wolf>>(wolf).unwrap().get().is_none());
    }
    frames(&mut app, 1);
    for [leader, wolf] in spawned {
        assert_eq!(machine(&app, wolf).data::<WolfData>().unwrap().leader, leader);
    }
}

state_machine! {
    #[derive(Clone, Reflect, Serialize, Deserialize)]
    machine Hare(pace: Pace) {
        initial Grazing;
        state Grazing { after 9s => Fleeing; }
        state Fleeing { initial Dodging; state Dodging { enter { pace.0 += 5; } } }
    }
}

impl EntityMachine for Hare {
    type Context = &'static mut Pace;
}

#[test]
fn a_level_can_be_typed_by_hand_and_an_old_save_repaired_in_a_call() {
    let mut app = app_with((wolf::plugin, MachinePlugin::<Hare>::new().reflect()));
    let level = r#"(resources: {}, entities: { 1: (components: {
        "statemachine_bevy::StateMachine<engine::machines::Hare>": Unstarted(()),
        "engine::wolf::Pace": (1),
    }) })"#;
    let [hare] = load(&mut app, level);
    let saved: Saved<Hare> = ron::from_str(r#"{"version": 2, "states": {"Fleeing": {}}}"#).unwrap();
    let mut hare = app.world_mut().entity_mut(hare);
    hare.call::<Hare>(|hare, pace, _| *hare = saved.restore(pace, |_| {}).unwrap());
    assert!(hare.get::<StateMachine<Hare>>().unwrap().is_in(HareState::Dodging));
    assert_eq!(hare.get::<Pace>().unwrap().0, 6);
}

#[test]
fn a_scene_that_does_not_fit_names_the_cause() {
    let (app, all) = hunt();
    let error =
        read(&app, &save(&app, &all).replace(r#""Hunting""#, r#""Howling""#)).err().unwrap();
    assert!(error.contains("machine `Wolf` has no state `Howling`"), "{error}");
}

#[test]
fn a_plugin_that_does_not_register_its_machine_is_logged() {
    _ = app_with(MachinePlugin::<Wolf>::new());
    assert_eq!(
        take_log(),
        ["scenes will leave `StateMachine<Wolf>` out; add `.reflect()` to `MachinePlugin<Wolf>`"]
    );
}

#[test]
fn an_inspector_finds_the_states_by_reflection() {
    let (app, [.., wolf]) = hunt();
    let types = app.world().resource::<AppTypeRegistry>().read();
    let reflect = |name| {
        let component =
            types.get_with_short_type_path(name).unwrap().data::<ReflectComponent>().unwrap();
        component.reflect(app.world().entity(wolf)).unwrap()
    };
    let leaf = reflect("ActiveStates<Wolf>").path::<WolfState>("leaves[0]").unwrap();
    assert_eq!(leaf.variant_name(), "Hunting");
    assert_eq!(format!("{:?}", reflect("StateMachine<Wolf>")), "StateMachine([Hunting])");
}

#[derive(Clone, Default)]
struct Texture;

state_machine! {
    #[derive(Clone, Reflect, Serialize, Deserialize)]
    machine Banner<T: Clone + Send + Sync> {
        #[serde(skip)]
        #[reflect(ignore)]
        #[allow(dead_code)]
        data texture: Texture;
        data bearer: T;
        initial Flying;
        state Flying;
    }
}

impl EntityMachine for Banner<Entity> {
    type Context = ();
}

#[test]
fn a_generic_machine_with_an_argument_that_is_not_saved_has_to_start_first() {
    let (mut app, mut level) =
        (app_with(MachinePlugin::<Banner<Entity>>::new().reflect()), World::new());
    let bearer = app.world_mut().spawn_empty().id();
    let banner = StateMachine::<Banner<Entity>>::new((Texture, bearer));

    let unstarted = level.spawn(banner.clone()).id();
    let error = to_text(&app, &extract(&app, &level, &[unstarted])).unwrap_err();
    assert!(error.contains("can be in a save only once it has started"), "{error}");

    let banner = app.world_mut().spawn(banner).id();
    let text = save(&app, &[bearer, banner]);
    let [bearer, banner] = load(&mut app, &text);
    let banner = app.world().get::<StateMachine<Banner<Entity>>>(banner).unwrap().get().unwrap();
    assert_eq!(banner.data::<BannerData<Entity>>().unwrap().bearer, bearer);
}

#[test]
fn a_machine_that_says_it_is_opaque_keeps_its_own_reflection() {
    state_machine! {
        #[derive(Clone, Reflect)]
        #[reflect(opaque)]
        machine Lamp { initial Lit; state Lit; }
    }
    bevy_reflect::impl_type_path!((in lamps) LampState);

    let lamp: Box<dyn Reflect> = Box::new(Lamp::start());
    assert_eq!(lamp.downcast_ref::<Lamp>().unwrap().state(), LampState::Lit);
}
