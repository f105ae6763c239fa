use std::time::Duration;

use bevy_app::{App, FixedUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use statemachine::state_machine;
use statemachine_bevy::{EntityMachine, MachinePlugin, MachineSystems, StateMachine};

use crate::rig::{FRAME, Rig, app_with};

#[derive(Component, Default)]
struct Steps<T>(Vec<T>);

macro_rules! stopwatch {
    ($name:ident, $time:ident) => {
        state_machine! {
            machine $name(steps: Steps<$time>) {
                time $time;
                initial Running;
                state Running { update(dt) { steps.0.push(dt); } }
            }
        }

        impl EntityMachine for $name {
            type Context = &'static mut Steps<$time>;
        }
    };
}

stopwatch!(Single, f32);
stopwatch!(Double, f64);
stopwatch!(Exact, Duration);
stopwatch!(Narrow, u32);
stopwatch!(Wide, u64);

fn stopwatch(plugin: MachinePlugin<Single>) -> (App, Entity) {
    let mut app = app_with(plugin);
    let watch = app.spawn((StateMachine::<Single>::default(), Steps::<f32>::default()));
    (app, watch)
}

/// Runs a frame as it is, one at twice the speed, two in a pause, and one at half the speed.
fn vary_the_time(app: &mut App) {
    app.frames(1);
    app.clock().set_relative_speed(2.0);
    app.frames(1);
    app.clock().pause();
    app.frames(2);
    app.clock().unpause();
    app.clock().set_relative_speed(0.5);
    app.frames(1);
}

#[test]
fn update_follows_speed_and_pause() {
    let (mut app, watch) = stopwatch(MachinePlugin::new());
    vary_the_time(&mut app);
    assert_eq!(app.get::<Steps<f32>>(watch).0, [0.125, 0.25, 0.0625]);
}

#[test]
fn fixed_update_changes_the_number_of_steps_and_not_their_length() {
    let (mut app, watch) = stopwatch(MachinePlugin::new().in_schedule(FixedUpdate));
    app.insert_resource(Time::<Fixed>::from_duration(FRAME / 2));
    vary_the_time(&mut app);
    assert_eq!(app.get::<Steps<f32>>(watch).0, [0.0625; 2 + 4 + 1]);
}

#[test]
fn real_time_knows_no_speed_or_pause() {
    let (mut app, watch) = stopwatch(MachinePlugin::new().on_real_time());
    vary_the_time(&mut app);
    assert_eq!(app.get::<Steps<f32>>(watch).0, [0.125; 5]);
}

#[test]
fn every_time_type_is_ticked_and_integers_carry_what_is_left() {
    let mut app = app_with((
        MachinePlugin::<Double>::new(),
        MachinePlugin::<Exact>::new(),
        MachinePlugin::<Narrow>::new(),
        MachinePlugin::<Wide>::new().time_unit(Duration::from_millis(100)),
    ));
    let watch = app.spawn((
        (StateMachine::<Double>::default(), Steps::<f64>::default()),
        (StateMachine::<Exact>::default(), Steps::<Duration>::default()),
        (StateMachine::<Narrow>::default(), Steps::<u32>::default()),
        (StateMachine::<Wide>::default(), Steps::<u64>::default()),
    ));
    app.clock().set_relative_speed(0.5);
    app.frames(4);
    assert_eq!(app.get::<Steps<f64>>(watch).0, [0.0625; 4]);
    assert_eq!(app.get::<Steps<Duration>>(watch).0, [FRAME / 2; 4]);
    assert_eq!(app.get::<Steps<u32>>(watch).0, [62, 63, 62, 63]);
    assert_eq!(app.get::<Steps<u64>>(watch).0, [0, 1, 0, 1]);
}

#[test]
fn systems_can_be_ordered_around_the_ticks() {
    let (mut app, watch) = stopwatch(MachinePlugin::new());
    let push =
        |value| move |mut all: Query<&mut Steps<f32>>| all.single_mut().unwrap().0.push(value);
    app.add_systems(Update, (push(2.0).after(MachineSystems), push(1.0).before(MachineSystems)));
    app.frames(1);
    assert_eq!(app.get::<Steps<f32>>(watch).0, [1.0, 0.125, 2.0]);
}

#[test]
fn a_set_gives_the_ticks_a_condition() {
    #[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
    struct Playing;
    #[derive(Resource)]
    struct Level;

    let (mut app, watch) = stopwatch(MachinePlugin::new().in_set(Playing));
    app.configure_sets(Update, Playing.run_if(resource_exists::<Level>));
    app.frames(2);
    app.insert_resource(Level).frames(1);
    assert_eq!(app.get::<Steps<f32>>(watch).0, [0.125]);
}

state_machine! {
    machine Ticker(steps: Steps<Duration>) {
        time Duration;
        initial Running;
        state Running { update(dt) { steps.0.push(dt); } every FRAME / 2; }
    }
}

impl EntityMachine for Ticker {
    type Context = &'static mut Steps<Duration>;
}

#[test]
fn a_frame_can_be_split_at_the_timers() {
    let mut app = app_with(MachinePlugin::<Ticker>::new().split_at_timers());
    let ticker = app.spawn((StateMachine::<Ticker>::default(), Steps::<Duration>::default()));
    app.update();
    assert_eq!(app.world().get::<Steps<Duration>>(ticker).unwrap().0, [FRAME / 2; 2]);
}
