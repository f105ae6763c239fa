use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use statemachine::signals::Signal;
use statemachine::state_machine;
use statemachine_bevy::{
    EntityMachine, MachineCommands, MachinePlugin, MachineSignal, StateMachine, entity_context,
};

use crate::guard::{Guard, GuardEvent, GuardState, Health, Post, app_and_guard, guard, state};
use crate::rig::{Diary, Rig, app_with, take_log};

fn alert_guard() -> (bevy_app::App, Entity) {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    app.take_diary();
    (app, gate)
}

#[test]
fn a_machine_starts_as_it_is_spawned() {
    let mut app = app_with(MachinePlugin::<Guard>::new());
    let gate = app.spawn(guard("gate"));
    assert_eq!(app.take_diary(), ["gate is calm"]);
    let machine = app.get::<StateMachine<Guard>>(gate);
    assert!(machine.is_in(GuardState::Alive) && !machine.is_in(GuardState::Alert));
    assert_eq!(format!("{machine:?}"), "StateMachine([Calm])");
}

#[test]
fn a_batch_starts_each_machine_once() {
    let mut app = app_with(MachinePlugin::<Guard>::new());
    app.world_mut().commands().spawn_batch([guard("gate"), guard("wall")]);
    app.world_mut().flush();
    app.frames(1);
    assert_eq!(app.take_diary(), ["gate is calm", "wall is calm"]);
}

#[test]
fn a_machine_waits_for_the_rest_of_its_context_even_in_a_pause() {
    for is_paused in [false, true] {
        let mut app = app_with(MachinePlugin::<Guard>::new());
        if is_paused {
            app.clock().pause();
        }
        let gate = app.spawn(StateMachine::<Guard>::default());
        assert!(app.get::<StateMachine<Guard>>(gate).get().is_none());

        app.world_mut().entity_mut(gate).insert((Health(10), Post("gate")));
        app.frames(2);
        assert_eq!(app.take_diary(), ["gate is calm"]);
        assert!(take_log().is_empty());
    }
}

#[test]
fn a_despawn_runs_the_exit_hooks_on_the_components() {
    let (mut app, gate) = alert_guard();
    app.command(gate, |gate| gate.send::<Guard>(GuardEvent::Hit(3)).despawn());
    assert_eq!(app.take_diary(), ["gate relaxes", "gate leaves with 7"]);
}

#[test]
fn despawning_a_parent_stops_the_machines_of_its_children() {
    let (mut app, gate) = alert_guard();
    let castle = app.world_mut().spawn_empty().add_child(gate).id();
    app.world_mut().despawn(castle);
    assert_eq!(app.take_diary(), ["gate relaxes", "gate leaves with 10"]);
}

#[test]
fn a_removal_runs_the_exit_hooks_even_if_the_context_goes_too() {
    let (mut app, gate) = alert_guard();
    app.world_mut().entity_mut(gate).remove::<(Health, StateMachine<Guard>)>();
    app.frames(8);
    app.world_mut().despawn(gate);
    assert_eq!(app.take_diary(), ["gate relaxes", "gate leaves with 10"]);
}

#[test]
fn a_replacement_stops_the_old_machine_and_starts_the_new() {
    let (mut app, gate) = alert_guard();
    app.world_mut().entity_mut(gate).insert(guard("wall"));
    assert_eq!(app.take_diary(), ["gate relaxes", "gate leaves with 10", "wall is calm"]);
}

#[test]
fn a_hook_can_despawn_its_entity() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    app.world_mut().get_mut::<Health>(gate).unwrap().0 = 0;
    app.frames(1);
    assert!(app.world().get_entity(gate).is_err());
    assert_eq!(app.take_diary(), ["gate leaves with 0"]);
}

#[test]
fn a_running_machine_is_taken_over_without_hooks() {
    let (mut app, gate) = alert_guard();
    app.frames(3);
    let saved = app.get::<StateMachine<Guard>>(gate).get().unwrap().clone();
    let wall = app.spawn((StateMachine::running(saved), Health(1), Post("wall")));
    assert_eq!((state(&app, wall), app.take_diary().len()), (GuardState::Alert, 0));
    app.frames(1);
    assert_eq!(state(&app, wall), GuardState::Calm);
}

#[test]
fn a_disabled_entity_is_not_ticked_but_takes_events_and_stops() {
    let (mut app, gate) = alert_guard();
    app.command(gate, |gate| _ = gate.insert(Disabled).send::<Guard>(GuardEvent::Hit(1)));
    app.frames(8);
    assert_eq!(state(&app, gate), GuardState::Alert);
    app.world_mut().despawn(gate);
    assert_eq!(app.take_diary(), ["gate relaxes", "gate leaves with 9"]);
    assert!(take_log().is_empty());
}

#[test]
fn a_disabling_component_of_the_games_own_acts_as_bevys_does() {
    #[derive(Component)]
    struct Dormant;

    let mut app = app_with(|app: &mut bevy_app::App| {
        app.world_mut().register_disabling_component::<Dormant>();
        app.add_plugins(MachinePlugin::<Guard>::new());
    });
    let gate = app.spawn((guard("gate"), Dormant));
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    app.frames(8);
    assert_eq!(app.world_mut().query::<&Health>().iter(app.world()).count(), 0);
    app.world_mut().despawn(gate);
    assert_eq!(
        app.take_diary(),
        ["gate is calm", "gate is alert", "gate relaxes", "gate leaves with 10"]
    );
    assert!(take_log().is_empty());
}

#[test]
fn with_a_late_start_an_observer_of_the_spawn_hears_the_first_states() {
    let mut app = app_with(MachinePlugin::<Guard>::new().start_on_first_tick());
    let listen = |heard: On<MachineSignal<Guard>>, mut diary: ResMut<Diary>| {
        if let Signal::Entered(state) = heard.signal {
            diary.note(state);
        }
    };
    let mut commands = app.world_mut().commands();
    commands.spawn(guard("gate")).observe(listen);
    commands.spawn(guard("wall")).observe(listen).send::<Guard>(GuardEvent::Hit(1));
    app.world_mut().flush();
    assert_eq!(app.take_diary(), ["wall is calm", "Alive", "Calm"]);
    app.frames(1);
    assert_eq!(app.take_diary(), ["gate is calm", "Alive", "Calm"]);
}

#[derive(Component)]
struct Soot;

entity_context! {
    struct Hearth<'a> {
        entity: Entity,
        post: Option<&'a Post>,
        commands: Commands<'a, 'a>,
    }
}

state_machine! {
    machine Fire(cx: Hearth<'_>) {
        initial Burning;
        state Burning {
            exit {
                cx.commands.entity(cx.entity).insert(Soot).queue(|_: EntityWorldMut| -> Result { Ok(()) });
                if cx.post.is_some() {
                    cx.commands.queue(|_: &mut World| -> Result { Err("the chimney is blocked".into()) });
                }
                cx.commands.spawn(Soot);
            }
            after 0.125s => Out;
        }
        final Out;
    }
}

impl EntityMachine for Fire {
    type Context = Hearth<'static>;
}

#[test]
fn the_commands_of_an_exit_hook_for_its_despawned_entity_are_dropped() {
    let mut app = app_with(MachinePlugin::<Fire>::new());
    app.add_observer(|heard: On<MachineSignal<Fire>>, mut commands: Commands| {
        if heard.signal == Signal::Finished {
            commands.entity(heard.entity).despawn();
        }
    });
    let [doused, _] = [(); 2].map(|()| app.spawn(StateMachine::<Fire>::default()));
    app.world_mut().despawn(doused);
    app.frames(1);
    assert_eq!(app.world_mut().query::<&Soot>().iter(app.world()).count(), 2);
    assert!(take_log().is_empty());
}

#[test]
#[should_panic = "the chimney is blocked"]
fn another_error_of_such_a_command_still_reaches_bevys_handler() {
    let mut app = app_with(MachinePlugin::<Fire>::new());
    let fire = app.spawn((StateMachine::<Fire>::default(), Post("hall")));
    app.world_mut().despawn(fire);
}

#[test]
#[should_panic = "despawned"]
fn afterwards_the_games_own_command_for_a_gone_entity_is_an_error_again() {
    let mut app = app_with(MachinePlugin::<Fire>::new());
    let fire = app.spawn(StateMachine::<Fire>::default());
    app.command(fire, |fire| fire.despawn());
    app.command(fire, |fire| _ = fire.insert(Soot));
}

#[test]
fn the_commands_of_a_reaction_come_after_those_of_its_cause() {
    state_machine! {
        machine Lamp(cx: Hearth<'_>) {
            events { Switch }
            initial Off;
            state Off { on Switch => Lit; }
            state Lit {
                enter { cx.commands.entity(cx.entity).insert(Soot); }
                exit { cx.commands.entity(cx.entity).remove::<Soot>(); }
                on Switch => Off;
            }
        }
    }
    impl EntityMachine for Lamp {
        type Context = Hearth<'static>;
    }

    let mut app = app_with(MachinePlugin::<Lamp>::new());
    app.add_observer(|heard: On<MachineSignal<Lamp>>, mut commands: Commands| {
        if heard.signal == Signal::Entered(LampState::Lit) {
            commands.entity(heard.entity).send::<Lamp>(LampEvent::Switch);
        }
    });
    let mut lamp = app.world_mut().spawn(StateMachine::<Lamp>::default());
    assert!(!lamp.send::<Lamp>(LampEvent::Switch).contains::<Soot>());
}
