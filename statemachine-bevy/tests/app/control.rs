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
