//! The NPC: a machine on its own components and one resource.

use bevy_app::App;
use bevy_ecs::prelude::*;
use statemachine::state_machine;
use statemachine_bevy::{EntityMachine, MachinePlugin, StateMachine, entity_context};

/// How far from the caster a ghoul is, in metres.
#[derive(Component)]
pub struct Distance(pub f32);

#[derive(Component)]
pub struct Speed(pub f32);

#[derive(Resource, Default)]
pub struct Tally {
    pub bites: u32,
    pub gone: u32,
}

#[derive(Component, Default)]
pub struct Hunting;

#[derive(Component, Default)]
pub struct Frozen;

entity_context! {
    pub struct Body<'a> {
        entity: Entity,
        distance: Mut<'a, Distance>,
        speed: &'a Speed,
        tally: ResMut<'a, Tally>,
        commands: Commands<'a, 'a>,
    }
}

state_machine! {
    pub machine Ghoul(body: Body<'_>) {
        events { Frost }
        data patience: f32;
        initial Lurking;
        exit { body.tally.gone += 1; }

        state Lurking { after *patience => Hunting; }
        state Hunting {
            initial Running;
            on Frost => Frozen;

            state Running {
                update(dt) { body.distance.0 -= body.speed.0 * dt; }
                when body.distance.0 < 1.0 => Biting;
            }
            state Biting {
                enter { body.tally.bites += 1; }
                every 1s do body.tally.bites += 1;
            }
        }
        state Frozen { after 2s => Shattered; }
        final Shattered { enter { body.commands.entity(body.entity).despawn(); } }
    }
}

impl EntityMachine for Ghoul {
    type Context = Body<'static>;
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Tally>().add_plugins(
        MachinePlugin::<Ghoul>::new()
            .mark::<Hunting>(GhoulState::Hunting)
            .mark::<Frozen>(GhoulState::Frozen),
    );
}

pub fn ghoul(number: u16) -> (StateMachine<Ghoul>, Distance, Speed) {
    let patience = 0.5 + f32::from(number % 7) / 2.0;
    let (distance, speed) = (25.0 + f32::from(number % 41), 4.0 + f32::from(number % 5));
    (StateMachine::<Ghoul>::new((patience,)), Distance(distance), Speed(speed))
}
