//! Events that are sent to the entities of a Bevy app.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use statemachine::state_machine;
use statemachine_bevy::{EntityMachine, MachineCommands, MachinePlugin, StateMachine};

use super::Body;
use super::in_bevy::{Flesh, spawn_crowd, version};
use crate::workload::Workload;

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

pub fn workload() -> Workload {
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
