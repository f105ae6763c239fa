//! The crowd as entities of a Bevy app, and events that are sent to entities.

use std::time::Duration;

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use statemachine::state_machine;
use statemachine_bevy::{
    EntityContext, EntityMachine, MachineCommands, MachinePlugin, MachineSignal, Parts,
    StateMachine,
};

use super::generated::{Npc, NpcState};
use super::{Body, Brain, DT, TICKS, bodies, by_hand};
use crate::workload::{Checksum, Version, Workload};

const ENTITIES: usize = 10_000;

#[derive(Component)]
pub struct Flesh(Body);

#[derive(Component)]
struct ByHand(by_hand::Npc);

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
    ];
    Workload { name: "bevy", unit: "entity and frame", versions }
}

fn think_by_hand(mut crowd: Query<(&mut ByHand, &mut Flesh)>, time: Res<Time>) {
    let dt = time.delta_secs();
    crowd.iter_mut().for_each(|(mut npc, mut flesh)| npc.0.think(dt, &mut flesh.0));
}

fn spawn_machines(app: &mut App, plugin: MachinePlugin<Npc>) -> Vec<Entity> {
    app.add_plugins(plugin);
    spawn_crowd(app, |_| StateMachine::<Npc>::default())
}

state_machine! {
    machine Target(body: Body) {
        events { Hit(i32) }
        initial Standing;
        state Standing { on Hit(damage) => Reeling do body.health -= damage; }
        state Reeling { on Hit => Standing; }
    }
}

impl EntityMachine for Target {
    type Context = Flesh;
}

#[derive(Component)]
struct IsReeling(bool);

#[derive(EntityEvent)]
struct Hit {
    entity: Entity,
    damage: i32,
}

pub fn events() -> Workload {
    let versions = vec![
        version("hand-written observer", |app| {
            app.add_observer(take_hit_by_hand);
            hit_all(app, |mut target| _ = target.trigger(|entity| Hit { entity, damage: 2 }));
            spawn_crowd(app, |_| IsReeling(false))
        }),
        version("statemachine-bevy", |app| {
            app.add_plugins(MachinePlugin::<Target>::new());
            hit_all(app, |mut target| _ = target.send::<Target>(TargetEvent::Hit(2)));
            spawn_crowd(app, |_| StateMachine::<Target>::default())
        }),
    ];
    Workload { name: "bevy-events", unit: "event", versions }
}

fn take_hit_by_hand(hit: On<Hit>, mut targets: Query<(&mut IsReeling, &mut Flesh)>) {
    if let Ok((mut is_reeling, mut flesh)) = targets.get_mut(hit.entity) {
        is_reeling.0 = !is_reeling.0;
        if is_reeling.0 {
            flesh.0.health -= hit.damage;
        }
    }
}

fn hit_all(app: &mut App, hit: impl Fn(EntityCommands) + Send + Sync + 'static) {
    app.add_systems(Update, move |all: Query<Entity, With<Flesh>>, mut commands: Commands| {
        all.iter().for_each(|target| hit(commands.entity(target)));
    });
}

fn spawn_crowd<B: Bundle>(app: &mut App, brain: fn(&mut Body) -> B) -> Vec<Entity> {
    // The first frame has no length, and sets the systems up.
    app.update();
    let spawn = |mut body| app.world_mut().spawn((brain(&mut body), Flesh(body))).id();
    bodies(ENTITIES).map(spawn).collect()
}

/// Measures whole frames of the app that `set_up` fills.
fn version(name: &'static str, set_up: fn(&mut App) -> Vec<Entity>) -> Version {
    Version::new(name, ENTITIES * TICKS, move || {
        let mut app = App::new();
        app.add_plugins(TimePlugin);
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
