use bevy_app::App;
use bevy_ecs::prelude::*;
use statemachine::signals::{Observer as _, Signal};
use statemachine_bevy::{MachineCommands, MachinePlugin, MachineSignal};

use crate::guard::{Guard, GuardDelegates, GuardEvent, GuardState, Health, app_and_guard, guard};
use crate::rig::{Diary, Rig, app_with};

#[derive(Resource, Default)]
struct Heard(Vec<String>);

fn listen(heard: On<MachineSignal<Guard>>, mut all: ResMut<Heard>) {
    if !matches!(heard.signal, Signal::Entering(_) | Signal::Exiting(_)) {
        all.0.push(heard.signal.to_string());
    }
}

fn take_heard(app: &mut App) -> Vec<String> {
    std::mem::take(&mut app.world_mut().resource_mut::<Heard>().0)
}

#[test]
fn a_start_an_event_a_delegate_a_tick_and_a_despawn_are_all_heard() {
    let mut app = app_with(MachinePlugin::<Guard>::new());
    app.init_resource::<Heard>().add_observer(listen);
    let gate = app.spawn(guard("gate"));
    assert_eq!(take_heard(&mut app), ["entered Alive", "entered Calm"]);

    app.command(gate, |gate| {
        gate.call::<Guard>(|guard, cx, signals| _ = guard.stand_down_observed(cx, signals));
        gate.send::<Guard>(GuardEvent::Noise);
    });
    assert_eq!(
        take_heard(&mut app),
        ["ignored (bind stand_down)", "exited Calm", "Calm => Alert (on Noise)", "entered Alert"]
    );

    app.frames(4);
    assert_eq!(take_heard(&mut app), ["exited Alert", "Alert => Calm (after)", "entered Calm"]);

    app.world_mut().despawn(gate);
    assert_eq!(take_heard(&mut app), ["exited Calm", "exited Alive"]);
}

#[test]
fn an_observer_from_before_the_plugin_hears_too() {
    let mut app = App::new();
    app.init_resource::<Diary>().init_resource::<Heard>().add_observer(listen);
    app.add_plugins(MachinePlugin::<Guard>::new()).spawn(guard("gate"));
    assert_eq!(take_heard(&mut app), ["entered Alive", "entered Calm"]);
}

#[test]
fn an_entitys_observer_hears_only_it_and_up_to_the_end() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    app.init_resource::<Heard>();
    let wall = app.spawn(guard("wall"));
    app.command(gate, |gate| _ = gate.observe(listen));
    app.command(wall, |wall| _ = wall.send::<Guard>(GuardEvent::Noise));
    assert!(take_heard(&mut app).is_empty());

    app.world_mut().get_mut::<Health>(gate).unwrap().0 = 0;
    app.frames(1);
    assert_eq!(take_heard(&mut app)[3..], ["entered Dead", "finished", "exited Dead"]);
}

#[test]
fn the_signals_of_a_reaction_come_after_those_of_its_cause() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    app.init_resource::<Heard>().add_observer(listen);
    app.add_observer(|heard: On<MachineSignal<Guard>>, mut commands: Commands| {
        if heard.signal == Signal::Exiting(GuardState::Calm) {
            commands.entity(heard.entity).send::<Guard>(GuardEvent::Noise);
        }
    });
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    assert_eq!(
        take_heard(&mut app),
        ["exited Calm", "Calm => Alert (on Noise)", "entered Alert", "ignored (on Noise)"]
    );
}

#[test]
fn an_observer_finds_the_markers_set() {
    #[derive(Component, Default)]
    struct Alert;

    let (mut app, gate) = app_and_guard(MachinePlugin::new().mark::<Alert>(GuardState::Alert));
    app.add_observer(
        |heard: On<MachineSignal<Guard>>, alert: Query<&Alert>, mut diary: ResMut<Diary>| {
            if let Signal::Entered(state) = heard.signal {
                diary.note(format!("{state}: {}", alert.contains(heard.entity)));
            }
        },
    );
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    app.frames(4);
    assert_eq!(
        app.take_diary(),
        ["gate is alert", "Alert: true", "gate relaxes", "gate is calm", "Calm: false"]
    );
}

#[test]
fn a_machine_is_told_that_nobody_listens() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    let (answer, answers) = std::sync::mpsc::channel();
    let ask = |app: &mut App| {
        let answer = answer.clone();
        app.command(gate, |gate| {
            gate.call::<Guard>(move |_, _, signals| answer.send(signals.is_listening()).unwrap());
        });
    };
    ask(&mut app);
    app.init_resource::<Heard>().add_observer(listen);
    ask(&mut app);
    assert_eq!(answers.try_iter().collect::<Vec<_>>(), [false, true]);
}

#[test]
fn each_entity_has_a_probe_from_its_start_to_its_stop() {
    let inspector = statemachine_inspector::Inspector::offline();
    let watching = inspector.clone();
    let mut app =
        app_with(MachinePlugin::<Guard>::new().watch(move |entity| watching.watch(entity)));
    let [gate, wall] = ["gate", "wall"].map(|name| app.spawn(guard(name)));
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Noise));
    app.frames(4);
    app.world_mut().despawn(gate);

    let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/guards.html");
    inspector.save(file).unwrap();
    let recording = std::fs::read_to_string(file).unwrap();
    let count = |text: &str| recording.matches(text).count();
    assert_eq!([gate, wall].map(|entity| count(&format!(r#""label":"{entity}""#))), [1, 1]);
    assert_eq!(
        ["start", "Noise", "stop"].map(|name| count(&format!(r#""name":"{name}""#))),
        [2, 1, 1]
    );
    assert_eq!([r#""hasEnded":true"#, r#""outcome":"transitioned""#].map(count), [1, 2]);
}
