//! Counted ticks, and the time scales of entities.

use std::time::Duration;

use bevy_app::{App, FixedMainScheduleOrder, FixedPostUpdate, FixedUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Fixed, Time};
use statemachine::state_machine;
use statemachine_bevy::{
    EntityMachine, MachineCommands, MachinePlugin, StateMachine, TimeScale, entity_context,
};

use crate::guard::{Guard, GuardEvent, GuardState, app_and_guard, guard, state};
use crate::rig::{FRAME, Rig, app_with};

#[derive(Component, Default)]
struct Frames(Vec<u32>);

state_machine! {
    machine Jab(frames: Frames) {
        time u32;
        initial Startup;
        state Startup { update(dt) { frames.0.push(dt); } after 30 => Active; }
        state Active;
    }
}

impl EntityMachine for Jab {
    type Context = &'static mut Frames;
}

fn jab(app: &mut App, extra: impl Bundle) -> Entity {
    app.spawn((StateMachine::<Jab>::default(), Frames::default(), extra))
}

fn counted() -> MachinePlugin<Jab> {
    MachinePlugin::new().one_unit_per_tick()
}

#[test]
fn thirty_units_are_thirty_fixed_steps() {
    let mut app = app_with(counted().in_schedule(FixedUpdate));
    app.insert_resource(Time::<Fixed>::from_duration(FRAME));
    let jab = jab(&mut app, ());
    app.frames(29);
    assert!(app.get::<StateMachine<Jab>>(jab).is_in(JabState::Startup));
    app.frames(1);
    assert!(app.get::<StateMachine<Jab>>(jab).is_in(JabState::Active));
    assert_eq!(app.get::<Frames>(jab).0, [1; 30]);
}

#[test]
fn counted_ticks_stop_in_a_pause_unless_they_are_on_real_time() {
    for (plugin, expected) in [(counted(), 0), (counted().on_real_time(), 3)] {
        let mut app = app_with(plugin);
        let jab = jab(&mut app, ());
        app.clock().pause();
        app.frames(3);
        assert_eq!(app.get::<Frames>(jab).0.len(), expected);
    }
}

#[test]
fn a_scale_changes_the_number_of_counted_ticks() {
    let mut app = app_with(counted());
    let jabs = [0.0, 1.0 / 3.0, 0.5, 1.0, 2.0].map(|scale| jab(&mut app, TimeScale(scale)));
    app.frames(6);
    assert_eq!(
        jabs.map(|jab| app.get::<Frames>(jab).0.clone()),
        [0, 2, 3, 6, 12].map(|count| vec![1; count])
    );
}

#[test]
fn a_scale_changes_the_length_of_other_ticks_and_carries_what_is_left() {
    let mut app = app_with(MachinePlugin::<Jab>::new().time_unit(Duration::from_millis(25)));
    let jabs = [jab(&mut app, ()), jab(&mut app, TimeScale(0.5))];
    app.frames(4);
    assert_eq!(jabs.map(|jab| app.get::<Frames>(jab).0.clone()), [[5; 4], [2, 3, 2, 3]]);
}

#[test]
fn a_hit_stop_holds_up_one_entity_which_still_takes_events() {
    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    let wall = app.spawn((guard("wall"), TimeScale(0.0)));
    for entity in [gate, wall] {
        app.command(entity, |guard| _ = guard.send::<Guard>(GuardEvent::Noise));
    }
    app.frames(8);
    assert_eq!([gate, wall].map(|guard| state(&app, guard)), [GuardState::Calm, GuardState::Alert]);
    app.world_mut().entity_mut(wall).remove::<TimeScale>();
    app.frames(3);
    assert_eq!(state(&app, wall), GuardState::Alert);
    app.frames(1);
    assert_eq!(state(&app, wall), GuardState::Calm);
}

entity_context! {
    struct Tempo<'a> {
        scale: Mut<'a, TimeScale>,
    }
}

state_machine! {
    machine HitStop(tempo: Tempo<'_>) {
        initial Frozen;
        state Frozen { enter { tempo.scale.0 = 0.0; } exit { tempo.scale.0 = 1.0; } after 0.25s => Over; }
        final Over;
    }
}

impl EntityMachine for HitStop {
    type Context = Tempo<'static>;
}

#[test]
fn a_machine_on_real_time_can_set_the_scale_of_its_own_entity() {
    let mut app = app_with(MachinePlugin::<HitStop>::new().on_real_time());
    let fighter = app.spawn((StateMachine::<HitStop>::default(), TimeScale::default()));
    let mut scale_after_a_frame = || {
        app.frames(1);
        app.get::<TimeScale>(fighter).0
    };
    assert_eq!([scale_after_a_frame(), scale_after_a_frame()], [0.0, 1.0]);
}

#[test]
#[should_panic = "is -1; it must be from 0 to 1000"]
fn a_negative_scale() {
    let mut app = app_with(counted());
    jab(&mut app, TimeScale(-1.0));
    app.frames(1);
}

#[test]
#[should_panic = "`Jab` cannot tick on real time in `FixedPostUpdate`"]
fn real_time_in_another_of_bevys_fixed_schedules() {
    _ = app_with(MachinePlugin::<Jab>::new().on_real_time().in_schedule(FixedPostUpdate));
}

#[test]
#[should_panic = "`Jab` cannot tick on real time in a fixed step"]
fn real_time_in_a_fixed_schedule_of_the_games_own() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Physics;

    let mut app = app_with(MachinePlugin::<Jab>::new().on_real_time().in_schedule(Physics));
    app.world_mut().resource_mut::<FixedMainScheduleOrder>().insert_after(FixedUpdate, Physics);
    app.frames(1);
}
