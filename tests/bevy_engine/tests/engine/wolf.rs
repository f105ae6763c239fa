//! A machine that has entities in every place where one can be.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use serde::{Deserialize, Serialize};
use statemachine::state_machine;
use statemachine_bevy::{EntityMachine, MachinePlugin};

#[derive(Component, Clone, Default, Reflect)]
#[reflect(Component)]
pub struct Pace(pub u32);

#[derive(Component, Clone, Default)]
pub struct Hunting;

state_machine! {
    #[derive(Clone, Reflect, Serialize, Deserialize)]
    pub machine Stalk {
        events = Entity;
        pub data prey: Option<Entity> = None;
        initial Creeping;
        state Creeping { on seen @ _ do *prey = Some(seen); }
    }
}

state_machine! {
    #[derive(Clone, Reflect, Serialize, Deserialize)]
    pub machine Wolf(pace: Pace) {
        #[derive(Clone, Reflect, Serialize, Deserialize)]
        events { Smell(Entity), Stun }
        pub data leader: Entity;
        initial Awake;

        state Awake {
            initial Roaming;
            stack 1;
            on Stun => push Stunned;

            state Roaming { on Smell(prey) => Hunting { prey }; }
            state Hunting runs stalk: Stalk {
                pub data prey: Entity;
                pub data trail: Vec<Option<Entity>> = vec![None, Some(Entity::PLACEHOLDER)];
                pub data grudges: BTreeMap<Entity, (u8, Entity)> = BTreeMap::new();
                pub data pack: EntityHashSet = EntityHashSet::new();
                enter {
                    pace.0 += 10;
                    trail.push(Some(*prey));
                    grudges.insert(*prey, (1, *leader));
                    pack.insert(*leader);
                }
                update(_dt) { stalk.send(*prey); }
                exit { pace.0 -= 10; }
                on Smell(prey) => Hunting { prey };
                after 1s => Roaming;
            }
            state Stunned { defer Smell; after 0.25s => pop; }
        }
    }
}

impl EntityMachine for Wolf {
    type Context = &'static mut Pace;
}

pub fn plugin(app: &mut App) {
    let plugin = MachinePlugin::<Wolf>::new().mark::<Hunting>(WolfState::Hunting).track_states();
    app.register_type::<Pace>().add_plugins(plugin.reflect());
}
