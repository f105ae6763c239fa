//! The components of abilities in scenes.

use bevy_app::{App, First};
use bevy_ecs::prelude::*;
#[allow(
    unused_imports,
    reason = "it has a method `set`, which must not hide that of the stats"
)]
use bevy_reflect::Reflect as _;
use statemachine::abilities::{Definition, Effect, Size, StatBounds, Tag};
use statemachine_bevy::{
    AbilitiesPlugin, AbilityNotice, AbilityRegistry, ApplyEffect, CommitAbility, GrantedAbilities,
    HeldTags, ItemCounts, RemoveEffect, StatAmounts, TryAbility, entity_of,
};

use crate::rig::{
    app_with, extract, frames, load, quickload, read, save, spawn, take_log, to_text,
};

fn registry(app: &mut App) -> Mut<'_, AbilityRegistry> {
    app.world_mut().resource_mut()
}

fn tag(app: &App, path: &str) -> Tag {
    app.world().resource::<AbilityRegistry>().names()[path]
}

fn define(app: &mut App) {
    let mut registry = registry(app);
    registry.define_stat(StatBounds::new("Health").max("MaxHealth")).unwrap();
    let blessing = Effect::new("Blessing").duration(1.0).holds(["Blessed"]);
    registry.define_effect(blessing.add("MaxHealth", Size::of_source("Faith"))).unwrap();
    registry.define(Definition::new("Dash").add(["Dashing"]).cooldown(2.0)).unwrap();
}

/// An app in which each tag has another id.
fn next_build() -> App {
    let mut app = app_with(AbilitiesPlugin::<()>::new());
    registry(&mut app).tag("Added.By.A.Patch").unwrap();
    app
}

/// A priest, and a knight in the middle of a dash whose blessing has half its time left.
fn chapel() -> (App, [Entity; 2]) {
    let mut app = app_with(AbilitiesPlugin::<()>::new());
    define(&mut app);
    let [sworn, bread] = ["Oath.Sworn", "Bread"].map(|path| registry(&mut app).tag(path).unwrap());
    let [health, most, faith, blessing, ability] =
        ["Health", "MaxHealth", "Faith", "Blessing", "Dash"].map(|path| tag(&app, path));
    let mut tags = HeldTags::default();
    tags.add(sworn, registry(&mut app).names());

    let world = app.world_mut();
    let priest = world.spawn(StatAmounts::new([(faith, 50.0)])).id();
    let stats = StatAmounts::new([(health, 100.0), (most, 100.0)]);
    let entity = world
        .spawn((GrantedAbilities::<()>::new([ability]), tags, stats, ItemCounts::new([(bread, 3)])))
        .id();
    world.trigger(ApplyEffect::new(entity, blessing).by(priest));
    world.get_mut::<StatAmounts>(entity).unwrap().set(health, 140.0);
    world.trigger(TryAbility { entity, ability });
    world.trigger(CommitAbility { entity, ability });
    frames(&mut app, 4);
    (app, [priest, entity])
}

#[track_caller]
fn assert_goes_on(app: &mut App, [priest, knight]: [Entity; 2]) {
    app.world_mut().run_schedule(First);
    let health =
        |app: &App| app.world().get::<StatAmounts>(knight).unwrap().get(tag(app, "Health"));
    let parts =
        app.world().entity(knight).components::<(&GrantedAbilities, &HeldTags, &ItemCounts)>();
    let (granted, tags, items) = parts;
    assert_eq!(
        ["Oath", "Blessed", "Dashing"].map(|path| tags.has(tag(app, path))),
        [true, true, false]
    );
    assert_eq!((health(app), items.get(tag(app, "Bread"))), (140.0, 3));
    assert_eq!(
        granted.active_effects().iter().next().unwrap().source.and_then(entity_of),
        Some(priest)
    );
    let charges =
        granted.charges(tag(app, "Dash"), app.world().resource::<AbilityRegistry>(), tags);
    assert_eq!((charges.unwrap().next_in, granted.run_of(tag(app, "Dash"))), (Some(1.5), None));

    frames(app, 3);
    assert_eq!(health(app), 140.0);
    frames(app, 1);
    assert_eq!((health(app), take_log()), (100.0, vec![]));
}

#[test]
fn a_character_goes_through_a_scene_by_names_even_if_that_is_read_before_the_definitions() {
    let (app, saved) = chapel();
    let (text, mut other) = (save(&app, &saved), next_build());
    let scene = read(&other, &text).unwrap();
    assert_eq!(to_text(&other, &scene).unwrap(), text);

    define(&mut other);
    let loaded = spawn(&mut other, &scene);
    assert_goes_on(&mut other, loaded);
}

/// The file is never rewritten.
#[test]
fn a_scene_of_the_first_format_loads() {
    let mut app = next_build();
    define(&mut app);
    let loaded = load(&mut app, include_str!("../golden/abilities.v1.ron"));
    assert_goes_on(&mut app, loaded);
}

#[test]
fn the_order_of_the_components_in_a_scene_does_not_matter() {
    for turn in 0..8 {
        let (mut app, all @ [_, entity]) = chapel();
        let mut scene = extract(&app, app.world(), &all);
        for saved in &mut scene.entities {
            let count = saved.components.len();
            saved.components.rotate_left(turn % count);
            if turn >= 4 {
                saved.components.reverse();
            }
        }
        let loaded = spawn(&mut app, &scene);
        assert_goes_on(&mut app, loaded);

        let effect = tag(&app, "Blessing");
        app.world_mut().trigger(RemoveEffect { entity, effect });
        scene.write_to_world(app.world_mut(), &mut all.map(|own| (own, own)).into()).unwrap();
        assert_goes_on(&mut app, all);
    }
}

#[test]
fn a_half_loaded_character_reaches_no_bound() {
    let (mut app, [_, entity]) = chapel();
    let curse = Effect::new("Curse").duration(9.0).paused_by(["Oath"]).add("MaxHealth", -150.0);
    let curse = registry(&mut app).define_effect(curse).unwrap();
    app.world_mut().trigger(ApplyEffect::new(entity, curse));
    frames(&mut app, 1);
    let text = save(&app, &[entity]);
    app.add_observer(|heard: On<AbilityNotice>| -> () { panic!("{:?}", heard.notice) });

    for turn in 0..8 {
        let mut scene = read(&app, &text).unwrap();
        scene.entities[0].components.rotate_left(turn % 4);
        if turn >= 4 {
            scene.entities[0].components.reverse();
        }
        let fresh =
            app.world_mut().spawn((GrantedAbilities::<()>::default(), StatAmounts::default())).id();
        scene.write_to_world(app.world_mut(), &mut [(entity, fresh)].into()).unwrap();
        let [new] = spawn(&mut app, &scene);
        app.world_mut().run_schedule(First);
        let health =
            |entity| app.world().get::<StatAmounts>(entity).unwrap().get(tag(&app, "Health"));
        assert_eq!([fresh, new].map(health), [140.0; 2]);
    }
}

#[test]
fn a_quickload_brings_an_effect_back() {
    let (mut app, all) = chapel();
    let text = save(&app, &all);
    frames(&mut app, 8);
    quickload(&mut app, &text);
    assert_goes_on(&mut app, all);
}

#[test]
fn what_the_game_no_longer_defines_is_left_out_and_logged() {
    let (app, saved) = chapel();
    let mut other = next_build();
    let [_, knight] = load(&mut other, &save(&app, &saved));
    let log = take_log();
    assert!(
        matches!(&log[..], [dash, blessing] if dash.contains("`Dash`") && blessing.contains("`Blessing`")),
        "{log:?}"
    );
    assert_eq!(other.world().get::<ItemCounts>(knight).unwrap().get(tag(&other, "Bread")), 3);
}

#[test]
fn a_tag_from_this_very_frame_is_refused_until_the_next() {
    let (mut app, [_, knight]) = chapel();
    let wine = registry(&mut app).tag("Wine").unwrap();
    app.world_mut().get_mut::<ItemCounts>(knight).unwrap().set(wine, 1);
    let error = to_text(&app, &extract(&app, app.world(), &[knight])).unwrap_err();
    assert!(
        error.contains(
            "`ItemCounts` cannot be saved: it has a tag that was registered in this very frame"
        ),
        "{error}"
    );
    frames(&mut app, 1);
    assert!(save(&app, &[knight]).contains(r#""Wine": 1"#));
}
