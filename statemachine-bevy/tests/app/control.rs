//! Calls that are made at once, and events that do not name their machine.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use statemachine::{Outcome, state_machine};
use statemachine_bevy::{
    EntityMachine, MachineCommands, MachinePlugin, MachineSignal, Machines, StateMachine,
};

use crate::guard::{Guard, GuardEvent, GuardState, Health, Post, app_and_guard, guard};
use crate::rig::{Diary, Rig, app_with, take_log};

#[derive(Component, Default)]
struct Alert;

#[test]
fn a_system_gets_the_outcome_at_once_and_the_rest_follows() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new().mark::<Alert>(GuardState::Alert));
    app.add_observer(|heard: On<MachineSignal<Guard>>, mut diary: ResMut<Diary>| {
        if let statemachine::signals::Signal::Entered(state) = heard.signal {
            diary.note(format!("heard {state}"));
        }
    });
    let seen = app.world_mut().run_system_once(move |mut guards: Machines<Guard>| {
        let outcomes =
            [GuardEvent::Noise, GuardEvent::Noise].map(|noise| guards.send(gate, noise).unwrap());
        let healed = guards.call(gate, |guard, cx, _| guard.heal(5, cx)).unwrap();
        (outcomes, healed, guards.get(gate).unwrap().state())
    });
    assert_eq!(
        seen.unwrap(),
        ([Outcome::Transitioned, Outcome::Ignored], Outcome::Handled, GuardState::Alert)
    );
    assert_eq!(app.take_diary(), ["gate is alert", "heard Alert"]);
    assert!(app.world().entity(gate).contains::<Alert>() && app.get::<Health>(gate).0 == 15);
}

#[test]
fn the_markers_of_all_the_calls_of_a_system_come_before_their_signals() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new().mark::<Alert>(GuardState::Alert));
    let wall = app.spawn(guard("wall"));
    app.add_observer(|heard: On<MachineSignal<Guard>>, alert: Query<&Alert>| {
        assert!(alert.contains(heard.entity));
    });
    let alarm = move |mut guards: Machines<Guard>| {
        [gate, wall].map(|it| guards.send(it, GuardEvent::Noise).unwrap())
    };
    assert_eq!(app.world_mut().run_system_once(alarm).unwrap(), [Outcome::Transitioned; 2]);
}

#[test]
fn asking_does_not_start_a_machine() {
    let mut app = app_with(MachinePlugin::<Guard>::new().start_on_first_tick());
    let gate = app.spawn(guard("gate"));
    let ask =
        move |mut guards: Machines<Guard>| guards.ask(gate, |_, _| ()).unwrap_err().to_string();
    assert!(app.world_mut().run_system_once(ask).unwrap().ends_with("the machine is not running"));
    assert!(app.take_diary().is_empty());
}

#[test]
fn setting_up_a_system_amid_pending_events_leaves_the_default_filters_alone() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    app.spawn((guard("wall"), Disabled));
    let world = app.world_mut();
    world.commands().entity(gate).send::<Guard>(GuardEvent::Noise);
    world.run_system_once(|_: Machines<Guard>| {}).unwrap();
    assert_eq!(world.query::<&Health>().iter(world).count(), 1);
}

#[test]
fn asking_changes_nothing() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    let ask =
        move |mut guards: Machines<Guard>| guards.ask(gate, |guard, _| guard.state()).unwrap();
    assert!(!app.changes::<StateMachine<Guard>>(gate, |app| {
        assert_eq!(app.world_mut().run_system_once(ask).unwrap(), GuardState::Calm);
    }));
}

#[test]
fn with_the_world_at_hand_a_call_is_complete_when_it_returns() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new().mark::<Alert>(GuardState::Alert));
    let mut gate = app.world_mut().entity_mut(gate);
    assert!(gate.send::<Guard>(GuardEvent::Noise).contains::<Alert>());
    assert!(!gate.call::<Guard>(|guard, cx, _| _ = guard.stand_down(cx)).contains::<Alert>());
    assert!(gate.send::<Guard>(GuardEvent::Hit(10)).is_despawned());
}

#[test]
fn a_call_that_cannot_be_made_says_why() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    let rock = app.spawn(());
    app.world_mut().despawn(gate);
    let errors = app.world_mut().run_system_once(move |mut guards: Machines<Guard>| {
        [gate, rock].map(|entity| guards.send(entity, GuardEvent::Noise).unwrap_err().to_string())
    });
    assert_eq!(
        errors.unwrap(),
        [
            format!("cannot call the machine of {gate}: the entity is gone"),
            format!("cannot call the machine of {rock}: the entity has no `StateMachine<Guard>`"),
        ]
    );
}

state_machine! {
    machine Barrel {
        events { Burst }
        initial Whole;
        state Whole { on Burst => Broken; }
        final Broken;
    }
}

impl EntityMachine for Barrel {
    type Context = ();
}

#[derive(EntityEvent)]
struct Damage {
    entity: Entity,
    amount: u32,
}

#[test]
fn one_event_of_bevys_reaches_whichever_machines_the_entity_has() {
    let mut app = app_with((
        MachinePlugin::<Guard>::new().forward(|damage: &Damage| GuardEvent::Hit(damage.amount)),
        MachinePlugin::<Barrel>::new().forward(|_: &Damage| BarrelEvent::Burst),
    ));
    let gate = app.spawn((guard("gate"), Disabled));
    let barrel = app.spawn(StateMachine::<Barrel>::default());
    let both = app.spawn((
        StateMachine::<Barrel>::default(),
        StateMachine::<Guard>::default(),
        Health(5),
        Post("cellar"),
    ));
    for entity in [gate, barrel, both, app.spawn(())] {
        app.command(entity, |victim| _ = victim.trigger(|entity| Damage { entity, amount: 3 }));
    }
    assert_eq!([gate, both].map(|entity| app.get::<Health>(entity).0), [7, 2]);
    assert!(
        [barrel, both]
            .iter()
            .all(|&it| app.get::<StateMachine<Barrel>>(it).is_in(BarrelState::Broken))
    );
    assert!(take_log().is_empty());
}
