//! Effects, targets and charges as events and components.

use bevy_app::App;
use bevy_ecs::prelude::*;
use statemachine::abilities::{Definition, Effect, Notice, Size, StatBounds, Tag};
use statemachine_bevy::{
    AbilitiesPlugin, AbilityNotice, AbilityRegistry, ApplyEffect, CommitAbility, EndAbility,
    GrantedAbilities, HeldTags, RemoveEffect, StatAmounts, TimeScale, TryAbility, TryAbilityAt,
    entity_of,
};

use crate::rig::{Diary, Rig, app_with, take_log};

#[derive(Component)]
struct Dormant;

struct Duel {
    app: App,
    hero: Entity,
    orc: Entity,
}

impl Duel {
    fn new() -> Self {
        let mut app = app_with(|app: &mut App| {
            app.world_mut().register_disabling_component::<Dormant>();
            app.add_plugins(AbilitiesPlugin::<()>::new());
        });
        let mut registry = app.world_mut().resource_mut::<AbilityRegistry>();
        registry.define_stat(StatBounds::new("Health").min(0.0).max(100.0)).unwrap();
        for effect in [
            Effect::new("Wound").add("Health", Size::of_source("Attack").times(-1.0)),
            Effect::new("Heal").add("Health", Size::given()),
            Effect::new("Slow").duration(0.5).multiply("Speed", 0.5).holds(["Slowed"]),
            Effect::new("Brace").until_removed().multiply("Speed", 0.25),
        ] {
            registry.define_effect(effect).unwrap();
        }
        let abilities = [
            Definition::new("Strike").target_effects(["Wound"]).cooldown(1.0).charges(2),
            Definition::new("Block").add(["Blocking"]).held_effects(["Brace"]),
        ]
        .map(|definition| registry.define(definition).unwrap());
        let stats = [("Health", 50.0), ("Attack", 30.0), ("Speed", 8.0)];
        let stats = StatAmounts::new(stats.map(|(stat, amount)| (registry.names()[stat], amount)));

        let hero = app.spawn((GrantedAbilities::<()>::new(abilities), stats.clone()));
        let orc = app.spawn((GrantedAbilities::<()>::default(), stats));
        app.add_observer(note_notice).frames(2);
        Self { app, hero, orc }
    }

    fn tag(&self, path: &str) -> Tag {
        self.app.world().resource::<AbilityRegistry>().names()[path]
    }

    fn stat(&self, entity: Entity, path: &str) -> f32 {
        self.app.get::<StatAmounts>(entity).get(self.tag(path))
    }

    fn holds(&self, entity: Entity, path: &str) -> bool {
        self.app.get::<HeldTags>(entity).has(self.tag(path))
    }

    fn trigger<'a>(&mut self, event: impl Event<Trigger<'a>: Default>) {
        self.app.world_mut().commands().trigger(event);
        self.app.world_mut().flush();
    }

    fn strike(&mut self, target: Entity) {
        let (entity, ability) = (self.hero, self.tag("Strike"));
        self.trigger(TryAbilityAt { entity, ability, target });
        self.trigger(CommitAbility { entity, ability });
        self.trigger(EndAbility { entity, ability });
    }

    /// Whether a frame changes the abilities, the tags and the stats of `entity`.
    fn changes_in_a_frame(&mut self, entity: Entity) -> [bool; 3] {
        let (mut tags, mut stats) = (false, false);
        let abilities = self.app.changes::<GrantedAbilities>(entity, |app| {
            tags = app.changes::<HeldTags>(entity, |app| {
                stats = app.changes::<StatAmounts>(entity, App::update);
            });
        });
        [abilities, tags, stats]
    }
}

fn note_notice(heard: On<AbilityNotice>, registry: Res<AbilityRegistry>, mut diary: ResMut<Diary>) {
    let (entity, names) = (heard.entity, registry.names());
    match heard.notice {
        Notice::Committed(run) => {
            diary.note(format!("{entity} pays for {}", names.path(run.ability())));
        }
        Notice::EffectApplied { effect, source: Some(source), .. } => {
            diary.note(format!(
                "{entity} takes {} from {}",
                names.path(effect),
                entity_of(source).unwrap()
            ));
        }
        Notice::StatAtMin(stat) => diary.note(format!("{entity} is out of {}", names.path(stat))),
        _ => {}
    }
}

#[test]
fn the_effects_of_a_run_land_on_its_target_and_use_up_charges() {
    let mut duel = Duel::new();
    let Duel { hero, orc, .. } = duel;
    duel.strike(orc);
    assert_eq!(
        duel.app.take_diary(),
        [format!("{hero} pays for Strike"), format!("{orc} takes Wound from {hero}")]
    );
    assert_eq!(duel.stat(orc, "Health"), 20.0);

    let (granted, tags) = (duel.app.get::<GrantedAbilities>(hero), duel.app.get::<HeldTags>(hero));
    let charges =
        granted.charges(duel.tag("Strike"), duel.app.world().resource::<AbilityRegistry>(), tags);
    assert_eq!(charges.map(|charges| (charges.left, charges.most)), Some((1, 2)));

    duel.strike(orc);
    assert_eq!(duel.app.take_diary()[2], format!("{orc} is out of Health"));
}

#[test]
fn an_effect_for_a_target_that_cannot_take_it_is_dropped_with_a_log_line() {
    let mut duel = Duel::new();
    let rock = duel.app.spawn(());
    duel.strike(rock);
    let reason = "the entity has no `GrantedAbilities`";
    assert_eq!(
        take_log(),
        [format!("WARN dropped a change of the effect `Wound` to {rock}: {reason}")]
    );
}

#[test]
fn events_apply_and_remove_effects_also_on_a_disabled_entity() {
    let mut duel = Duel::new();
    let Duel { hero, orc, .. } = duel;
    duel.app.world_mut().entity_mut(orc).insert(Dormant);
    duel.trigger(ApplyEffect::new(orc, duel.tag("Wound")).by(hero));
    duel.trigger(ApplyEffect::new(orc, duel.tag("Heal")).size(5.0));
    duel.trigger(ApplyEffect::new(orc, duel.tag("Slow")));
    duel.app.frames(8);
    assert_eq!((duel.stat(orc, "Health"), duel.stat(orc, "Speed")), (25.0, 4.0));
    duel.trigger(RemoveEffect { entity: orc, effect: duel.tag("Slowed") });
    assert_eq!(duel.stat(orc, "Speed"), 8.0);
}

#[test]
fn an_idle_entity_keeps_its_bounds_and_tells_of_them() {
    let mut duel = Duel::new();
    let (orc, health) = (duel.orc, duel.tag("Health"));
    duel.app.world_mut().get_mut::<StatAmounts>(orc).unwrap().set(health, -5.0);
    assert_eq!(duel.stat(orc, "Health"), 0.0);
    duel.app.frames(1);
    assert_eq!(duel.app.take_diary(), [format!("{orc} is out of Health")]);
}

#[test]
fn a_time_scale_slows_effects_and_the_timers_of_tags() {
    let mut duel = Duel::new();
    let (orc, slowed) = (duel.orc, duel.tag("Slowed"));
    let mut tags = HeldTags::default();
    tags.add_for(slowed, 0.5, duel.app.world().resource::<AbilityRegistry>().names());
    let puddle = duel.app.spawn((tags, TimeScale(0.5)));
    duel.app.world_mut().entity_mut(orc).insert(TimeScale(0.5));
    duel.trigger(ApplyEffect::new(orc, duel.tag("Slow")));
    duel.app.frames(7);
    assert_eq!([orc, puddle].map(|entity| duel.holds(entity, "Slowed")), [true; 2]);
    duel.app.frames(1);
    assert_eq!([orc, puddle].map(|entity| duel.holds(entity, "Slowed")), [false; 2]);
}

#[test]
fn each_component_counts_as_changed_only_when_it_is() {
    let mut duel = Duel::new();
    let orc = duel.orc;
    duel.trigger(ApplyEffect::new(orc, duel.tag("Brace")));
    assert_eq!(duel.changes_in_a_frame(orc), [false; 3]);

    duel.trigger(ApplyEffect::new(orc, duel.tag("Slow")));
    let frames = [(); 5].map(|()| duel.changes_in_a_frame(orc));
    assert_eq!(frames[2..], [[true, false, false], [true; 3], [false; 3]]);

    let (entity, ability) = (orc, duel.tag("Block"));
    assert!(!duel.app.changes::<GrantedAbilities>(orc, |app| {
        app.world_mut().trigger(TryAbility { entity, ability });
    }));
}

#[test]
fn a_clone_has_the_grants_cooldowns_and_effects_but_nothing_of_a_run() {
    let mut duel = Duel::new();
    let Duel { hero, orc, .. } = duel;
    let block = duel.tag("Block");
    duel.strike(orc);
    duel.trigger(ApplyEffect::new(hero, duel.tag("Slow")).by(hero));
    duel.trigger(TryAbility { entity: hero, ability: block });

    let twin = duel.app.world_mut().entity_mut(hero).clone_and_spawn();
    assert_eq!([hero, twin].map(|entity| duel.stat(entity, "Speed")), [1.0, 4.0]);
    assert_eq!(["Blocking", "Slowed"].map(|tag| duel.holds(twin, tag)), [false, true]);
    let cooldown =
        duel.app.world().resource::<AbilityRegistry>().cooldown_tag(duel.tag("Strike")).unwrap();
    assert_eq!(duel.app.get::<HeldTags>(twin).time_left(cooldown), Some(1.0));
    let slow = duel.app.get::<GrantedAbilities>(twin).active_effects().iter().next().unwrap();
    assert_eq!(slow.source.and_then(entity_of), Some(twin));

    duel.app.frames(4);
    assert_eq!(duel.stat(twin, "Speed"), 8.0);
    duel.trigger(TryAbility { entity: twin, ability: block });
    assert_eq!(duel.stat(twin, "Speed"), 2.0);
}

#[test]
fn copies_that_are_assigned_lose_what_a_run_held() {
    let mut duel = Duel::new();
    let hero = duel.hero;
    duel.trigger(TryAbility { entity: hero, ability: duel.tag("Block") });
    let copy = duel.app.get::<GrantedAbilities>(hero).clone();
    *duel.app.world_mut().get_mut::<GrantedAbilities>(hero).unwrap() = copy;
    duel.app.frames(1);
    assert_eq!((duel.holds(hero, "Blocking"), duel.stat(hero, "Speed")), (false, 8.0));
}
