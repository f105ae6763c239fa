//! The machine of most tests. Its context has a part of each kind.

use bevy_app::App;
use bevy_ecs::prelude::*;
use statemachine::state_machine;
use statemachine_bevy::{EntityContext, EntityMachine, MachinePlugin, Parts, StateMachine};

use crate::rig::{Diary, Rig, app_with};

#[derive(Component, Clone)]
pub struct Health(pub u32);

#[derive(Component, Clone)]
pub struct Post(pub &'static str);

pub struct Duty<'a> {
    entity: Entity,
    health: Mut<'a, Health>,
    post: &'a Post,
    diary: &'a mut Diary,
    commands: Commands<'a, 'a>,
}

impl Duty<'_> {
    fn note(&mut self, what: &str) {
        self.diary.note(format!("{} {what}", self.post.0));
    }
}

impl EntityContext for Duty<'static> {
    type Components = (&'static mut Health, &'static Post);
    type Resources = ResMut<'static, Diary>;
    type Item<'a> = Duty<'a>;

    fn lend<R>(parts: Parts<Self>, call: impl FnOnce(&mut Duty) -> R) -> R {
        let Parts { entity, components: (health, post), resources: diary, commands, .. } = parts;
        call(&mut Duty { entity, health, post, diary, commands })
    }
}

state_machine! {
    #[derive(Clone)]
    pub machine Guard(cx: Duty<'_>) {
        events { Noise, Hit(u32), Stun }
        delegates { heal(amount: u32); stand_down(); }
        initial Alive;

        state Alive {
            initial Calm;
            stack 1;
            exit { let health = cx.health.0; cx.note(&format!("leaves with {health}")); }
            on Hit(damage) do cx.health.0 -= damage;
            on Stun => push Stunned;
            always if cx.health.0 == 0 => Dead;
            bind heal(amount) do cx.health.0 += amount;

            state Calm {
                enter { cx.note("is calm"); }
                on Noise => Alert;
            }
            state Alert {
                enter { cx.note("is alert"); }
                exit { cx.note("relaxes"); }
                after 0.5s => Calm;
                bind stand_down() => Calm;
            }
            state Stunned { after 0.25s => pop; }
        }
        final Dead { enter { cx.commands.entity(cx.entity).despawn(); } }
    }
}

impl EntityMachine for Guard {
    type Context = Duty<'static>;
}

pub fn guard(post: &'static str) -> (StateMachine<Guard>, Health, Post) {
    (StateMachine::<Guard>::default(), Health(10), Post(post))
}

/// One calm guard, and an empty diary.
pub fn app_and_guard(plugin: MachinePlugin<Guard>) -> (App, Entity) {
    let mut app = app_with(plugin);
    let gate = app.spawn(guard("gate"));
    app.take_diary();
    (app, gate)
}

pub fn state(app: &App, entity: Entity) -> GuardState {
    app.get::<StateMachine<Guard>>(entity).get().unwrap().state()
}
