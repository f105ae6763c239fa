//! Entities that are ticked on all of Bevy's threads.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use statemachine::state_machine;
use statemachine_bevy::{EntityMachine, MachinePlugin, StateMachine, entity_context};

use super::in_bevy::{ByHand, Flesh, spawn_crowd, spawn_machines, version_of};
use super::{Body, Brain};
use crate::workload::{Version, Workload};

/// Enough that waking the threads does not outweigh the work.
const ENTITIES: usize = 100_000;

fn version(name: &'static str, set_up: fn(&mut App) -> Vec<Entity>) -> Version {
    Version { is_counted: false, ..version_of(ENTITIES, name, set_up) }
}

/// The crowd, whose tick is a few dozen instructions.
pub fn light() -> Workload {
    fn think(mut crowd: Query<(&mut ByHand, &mut Flesh)>, time: Res<Time>) {
        let dt = time.delta_secs();
        crowd.par_iter_mut().for_each(|(mut npc, mut flesh)| npc.0.think(dt, &mut flesh.0));
    }

    let versions = vec![
        version("hand-written, in parallel", |app| {
            app.add_systems(Update, think);
            spawn_crowd(app, |body| ByHand(Brain::new(body)))
        }),
        version("statemachine-bevy, in parallel", |app| {
            spawn_machines(app, MachinePlugin::new().in_parallel())
        }),
        version("statemachine-bevy, on one thread", |app| {
            spawn_machines(app, MachinePlugin::new())
        }),
    ];
    Workload { name: "bevy-threads-light", unit: "entity and frame", versions }
}

#[derive(Resource)]
struct Beacons(Vec<i32>);

impl Beacons {
    fn steer(&self, body: &mut Body) {
        let pull = |beacon: &i32| f64::from((beacon - body.distance).abs()).sqrt();
        body.distance = self.0.iter().map(pull).sum::<f64>() as i32 % 1000;
    }
}

entity_context! {
    struct Sky<'a> {
        flesh: Mut<'a, Flesh>,
        beacons: Res<'a, Beacons>,
    }
}

state_machine! {
    machine Drone(sky: Sky<'_>) {
        initial Flying;
        state Flying { update(_dt) { sky.beacons.steer(&mut sky.flesh.0); } }
    }
}

impl EntityMachine for Drone {
    type Context = Sky<'static>;
}

/// Each tick looks at 64 beacons in a resource.
pub fn heavy() -> Workload {
    fn steer(mut drones: Query<&mut Flesh>, beacons: Res<Beacons>) {
        drones.par_iter_mut().for_each(|mut flesh| beacons.steer(&mut flesh.0));
    }

    fn with_beacons(app: &mut App) -> &mut App {
        app.insert_resource(Beacons((0..64).map(|number| number * 17).collect()))
    }

    fn spawn_drones(app: &mut App, plugin: MachinePlugin<Drone>) -> Vec<Entity> {
        spawn_crowd(with_beacons(app).add_plugins(plugin), |_| StateMachine::<Drone>::default())
    }

    let versions = vec![
        version("hand-written, in parallel", |app| {
            spawn_crowd(with_beacons(app).add_systems(Update, steer), |_| ())
        }),
        version("statemachine-bevy, in parallel", |app| {
            spawn_drones(app, MachinePlugin::new().in_parallel())
        }),
        version("statemachine-bevy, on one thread", |app| spawn_drones(app, MachinePlugin::new())),
    ];
    Workload { name: "bevy-threads-heavy", unit: "entity and frame", versions }
}
