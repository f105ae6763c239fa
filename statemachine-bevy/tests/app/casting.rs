//! The game of the tests of abilities: a fireball that has a machine as its body, and a dash that has none.

use bevy_app::App;
use bevy_ecs::prelude::*;
use statemachine::abilities::{Cast, Definition, Ending, MachineBody, Notice, Tag};
use statemachine::state_machine;
use statemachine_bevy::{
    AbilitiesPlugin, AbilityNotice, AbilityRegistry, EntityContext, GrantedAbilities, HeldTags,
    ItemCounts, Parts, StatAmounts,
};

use crate::rig::{Diary, Rig, app_with};

#[derive(Component, Clone)]
pub struct Voice(pub &'static str);

pub struct Scene<'a> {
    voice: &'a Voice,
    diary: &'a mut Diary,
}

pub type Stage = Scene<'static>;

impl EntityContext for Stage {
    type Components = &'static Voice;
    type Resources = ResMut<'static, Diary>;
    type Item<'a> = Scene<'a>;

    fn lend<R>(parts: Parts<Self>, call: impl FnOnce(&mut Scene) -> R) -> R {
        call(&mut Scene { voice: parts.components, diary: parts.resources })
    }
}

state_machine! {
    machine Fireball(cx: Cast<'_, Scene<'_>>) {
        initial Chanting;
        state Chanting {
            exit { cx.world.diary.note(format!("{} stops", cx.world.voice.0)); }
            after 0.5s => Done do cx.commit().unwrap();
        }
        final Done;
    }
}

pub struct Game {
    pub app: App,
    pub mage: Entity,
    pub fireball: Tag,
    pub dash: Tag,
}

impl Game {
    pub fn new() -> Self {
        Self::with(AbilitiesPlugin::<Stage>::new())
    }

    /// The mage has both abilities, 30 mana and two coals.
    pub fn with(plugin: impl bevy_app::Plugin) -> Self {
        let mut app = app_with(plugin);
        let mut registry = app.world_mut().resource_mut::<AbilityRegistry<Stage>>();
        registry.set_body("fireball", || Box::new(MachineBody::<Fireball>::new(())));
        let fireball = Definition::new("Fireball").canceled_by(["Stunned"]).body("fireball");
        let fireball = fireball.stat_cost("Mana", 20.0).item_cost("Coal", 1).add(["Casting"]);
        let fireball = registry.define(fireball).unwrap();
        let dash = registry.define(Definition::new("Dash").add(["Dashing"]).cooldown(1.0)).unwrap();
        let stats = StatAmounts::new([(registry.names()["Mana"], 30.0)]);
        let items = ItemCounts::new([(registry.names()["Coal"], 2)]);

        app.add_observer(note_notice);
        let abilities = GrantedAbilities::<Stage>::new([fireball, dash]);
        let mage = app.spawn((abilities, stats, items, Voice("the chant")));
        Self { app, mage, fireball, dash }
    }

    pub fn trigger<'a>(&mut self, event: impl Event<Trigger<'a>: Default>) {
        self.app.world_mut().commands().trigger(event);
        self.app.world_mut().flush();
    }

    pub fn tag(&self, path: &str) -> Tag {
        self.app.world().resource::<AbilityRegistry<Stage>>().names()[path]
    }

    pub fn holds(&self, entity: Entity, path: &str) -> bool {
        self.app.get::<HeldTags>(entity).has(self.tag(path))
    }

    pub fn stun(&mut self, entity: Entity, seconds: f32) {
        self.app.world_mut().resource_scope(|world, registry: Mut<AbilityRegistry<Stage>>| {
            let names = registry.names();
            world.get_mut::<HeldTags>(entity).unwrap().add_for(names["Stunned"], seconds, names);
        });
    }
}

fn note_notice(
    heard: On<AbilityNotice>,
    registry: Res<AbilityRegistry<Stage>>,
    mut diary: ResMut<Diary>,
) {
    let names = registry.names();
    let (ability, what) = match heard.notice {
        Notice::Started(run) => (run.ability(), "started".into()),
        Notice::Committed(run) => (run.ability(), "committed".into()),
        Notice::Refused(ability, why) => (ability, why.describe(names).to_string()),
        Notice::Ended(run, Ending::Finished) => (run.ability(), "finished".into()),
        Notice::Ended(run, Ending::Canceled { by }) => {
            (run.ability(), format!("canceled by {}", by.map_or("the game", |by| names.path(by))))
        }
        Notice::EffectApplied { .. } | Notice::EffectTicked { .. } | Notice::EffectEnded { .. } => {
            return;
        }
        other => panic!("unexpected {other:?}"),
    };
    diary.note(format!("{}: {what}", names.path(ability)));
}
