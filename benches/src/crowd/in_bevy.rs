//! The crowd as entities of a Bevy app.

use std::thread::available_parallelism;
use std::time::Duration;

use bevy_app::{App, TaskPoolOptions, TaskPoolPlugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};
use statemachine_bevy::{
    EntityContext, EntityMachine, MachinePlugin, MachineSignal, Parts, StateMachine, TimeScale,
};

use super::generated::{Npc, NpcState};
use super::{Body, Brain, DT, TICKS, bodies, by_hand};
use crate::workload::{Checksum, Version, Workload};

const ENTITIES: usize = 10_000;

#[derive(Resource)]
struct Headcount(usize);

#[derive(Component)]
pub struct Flesh(pub Body);

#[derive(Component)]
pub struct ByHand(pub by_hand::Npc);

#[derive(Component, Default)]
struct Fleeing;

impl EntityContext for Flesh {
    type Components = &'static mut Flesh;
    type Resources = ();
    type Item<'a> = Body;

    #[inline]
    fn lend<R>(mut parts: Parts<Self>, call: impl FnOnce(&mut Body) -> R) -> R {
        call(&mut parts.components.0)
    }
}

impl EntityMachine for Npc {
    type Context = Flesh;
}

pub fn ticks() -> Workload {
    let versions = vec![
        version("hand-written system", |app| {
            app.add_systems(Update, think_by_hand);
            spawn_crowd(app, |body| ByHand(Brain::new(body)))
        }),
        version("statemachine-bevy", |app| spawn_machines(app, MachinePlugin::new())),
        version("with a marker", |app| {
            spawn_machines(app, MachinePlugin::new().mark::<Fleeing>(NpcState::Flee))
        }),
        version("with an observer", |app| {
            app.add_observer(|heard: On<MachineSignal<Npc>>| {
                _ = std::hint::black_box(heard.signal)
            });
            spawn_machines(app, MachinePlugin::new())
        }),
        version("with tracked states", |app| {
            spawn_machines(app, MachinePlugin::new().track_states())
        }),
        version("with a time scale on each", |app| {
            app.add_plugins(MachinePlugin::<Npc>::new());
            // The work stays the same, since the scale makes up for the speed of the clock.
            app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.5);
            spawn_crowd(app, |_| (StateMachine::<Npc>::default(), TimeScale(2.0)))
        }),
    ];
    Workload { name: "bevy", unit: "entity and frame", versions }
}

fn think_by_hand(mut crowd: Query<(&mut ByHand, &mut Flesh)>, time: Res<Time>) {
    let dt = time.delta_secs();
    crowd.iter_mut().for_each(|(mut npc, mut flesh)| npc.0.think(dt, &mut flesh.0));
}

pub fn spawn_machines(app: &mut App, plugin: MachinePlugin<Npc>) -> Vec<Entity> {
    app.add_plugins(plugin);
    spawn_crowd(app, |_| StateMachine::<Npc>::default())
}

pub fn spawn_crowd<B: Bundle>(app: &mut App, brain: fn(&mut Body) -> B) -> Vec<Entity> {
    // The counts follow only one thread.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    let count = app.world().resource::<Headcount>().0;
    // The first frame has no length, and sets the systems up.
    app.update();
    let spawn = |mut body| app.world_mut().spawn((brain(&mut body), Flesh(body))).id();
    bodies(count).map(spawn).collect()
}

pub fn version(name: &'static str, set_up: fn(&mut App) -> Vec<Entity>) -> Version {
    version_of(ENTITIES, name, set_up)
}

/// Measures whole frames of the app that `set_up` fills.
pub fn version_of(
    entities: usize,
    name: &'static str,
    set_up: fn(&mut App) -> Vec<Entity>,
) -> Version {
    Version::new(name, entities * TICKS, move || {
        let mut app = App::new();
        app.add_plugins(TimePlugin).insert_resource(Headcount(entities));
        if entities > ENTITIES {
            // Bevy sets threads aside for other work, which on two cores would leave only one.
            let mut task_pool_options = TaskPoolOptions::default();
            task_pool_options.compute.min_threads = available_parallelism().map_or(1, usize::from);
            app.add_plugins(TaskPoolPlugin { task_pool_options });
        }
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)));
        let crowd = set_up(&mut app);
        Box::new(move || {
            (0..TICKS).for_each(|_| app.update());
            let mut checksum = Checksum::default();
            let query = app.world_mut().query::<&Flesh>();
            for Flesh(body) in crowd.iter().flat_map(|&npc| query.get_manual(app.world(), npc)) {
                checksum.note((body.distance * 16 + body.health) as u64);
            }
            checksum.0
        })
    })
}
