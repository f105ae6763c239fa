//! Clones and snapshots of a whole character. The files in `golden` are never rewritten.

use serde::{Deserialize, Serialize};
use statemachine::abilities::{
    Application, Body, Cast, Character, MachineBody, Notice, Registry, Snapshot, Status, Target,
    UnknownName, WithEvents, bodies,
};
use statemachine::state_machine;

const JSON: &str = include_str!("golden/snapshot.v1.json");
const POSTCARD: &[u8] = include_bytes!("golden/snapshot.v1.postcard");

const FILE: &str = r#"
stats.Health = { min = 0, max = "MaxHealth" }
[effects]
Burn = { duration = 3, period = 1, add = { Health = "-source.Power" }, holds = ["Burning"] }
Fortify = { duration = 9, add = { MaxHealth = "given" } }
Rooted = { duration = "until_removed", set = { Speed = 0 } }
Slow = { duration = 2, multiply = { Speed = 0.5 }, paused_by = ["Casting"] }
[abilities]
Bolt = { body = "bolt", add = ["Casting"], held_effects = ["Rooted"], target_effects = ["Burn"], item_costs = { Rune = 1 }, cooldown = 4, charges = 2 }
Hum = { body = "hum", canceled_by = ["Hit"] }
"#;

struct Scene<'a> {
    sounds: &'a mut Vec<&'static str>,
}

state_machine! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    machine Bolt(cx: Cast<'_, Scene<'_>>) {
        data cast_time: f32;
        events { Hurry }
        initial Casting;
        state Casting {
            enter { cx.world.sounds.push("chant"); }
            after *cast_time => Done do cx.commit().unwrap();
            on Hurry => Done do cx.commit().unwrap();
        }
        final Done;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hum {}

impl<'a> Body<Scene<'a>> for Hum {
    fn tick(&mut self, _: f32, cx: &mut Cast<'_, Scene<'a>>) -> Status {
        cx.world.sounds.push("hum");
        Status::Running
    }
}

bodies! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    enum Spell {
        Bolt(WithEvents<MachineBody<Bolt, (f32,)>, BoltEvent>),
        Hum(Hum),
    }
}

fn registry(first_tags: &[&str], file: &str, cast_time: f32) -> Registry<Spell> {
    let mut registry = Registry::new();
    for path in first_tags {
        registry.tag(path).unwrap();
    }
    registry.set_body("bolt", move || {
        Box::new(Spell::Bolt(MachineBody::new((cast_time,)).with_events()))
    });
    registry.set_body("hum", || Box::new(Spell::Hum(Hum {})));
    registry.load(file, toml::from_str).unwrap();
    registry
}

/// In the middle of a cast, with something in every part of a snapshot.
fn mage(registry: &Registry<Spell>) -> Character<Spell> {
    let (mut mage, names) = (Character::new(), registry.names());
    registry.abilities().for_each(|ability| mage.grant(ability, registry).unwrap());
    for (stat, base) in [("MaxHealth", 50.0), ("Health", 50.0), ("Speed", 6.0), ("Power", 4.0)] {
        mage.stats.set(names[stat], base);
    }
    mage.inventory.set(names["Rune"], 3);
    let scene = &mut Scene { sounds: &mut Vec::new() };
    let mut actor = mage.actor(registry, scene);
    actor.effects().apply(Application::new(names["Fortify"]).size(25.0)).unwrap();
    actor.effects().apply(names["Burn"]).unwrap();
    actor.effects().apply(names["Slow"]).unwrap();
    let run = actor.try_start_at(names["Bolt"], Target(3)).unwrap();
    actor.send(run, BoltEvent::Hurry).unwrap();
    actor.update(0.75);
    actor.try_start_at(names["Bolt"], Target(4)).unwrap();
    actor.try_start(names["Hum"]).unwrap();
    actor.update(0.5);
    mage.stats.set(names["Health"], 500.0);
    mage.tags.add(names["Hit"], names);
    mage.tags.remove(names["Hit"]);
    mage.tags.add(names["Burning"], names);
    mage
}

/// What the next seconds bring, in words that do not depend on the ids of tags.
fn future(mage: &mut Character<Spell>, registry: &Registry<Spell>) -> Vec<String> {
    let (names, mut lines) = (registry.names(), Vec::new());
    for _ in 0..20 {
        let (mut sounds, mut heard) = (Vec::new(), Vec::new());
        let observer = &mut |notice: Notice| heard.push(std::mem::discriminant(&notice));
        mage.actor(registry, &mut Scene { sounds: &mut sounds }).observed_by(observer).update(0.25);
        let stats = ["Health", "Speed"].map(|stat| mage.stats.get(names[stat]));
        let sent = mage.next_outgoing(Target(0)).map(|(to, it)| (to, names.path(it.effect())));
        lines.push(format!(
            "{sounds:?} {heard:?} {stats:?} {sent:?} {:?}",
            mage.charges(names["Bolt"], registry)
        ));
    }
    lines
}

#[test]
fn a_clone_from_the_middle_of_a_cast_plays_the_same() {
    let registry = registry(&[], FILE, 1.0);
    let mut mage = mage(&registry);
    let earlier = mage.clone();
    let (first, end) = (future(&mut mage, &registry), mage.clone());
    assert!(first[1].contains("Target(4)") && !first.concat().contains("hum"), "{first:#?}");
    assert_ne!(mage, earlier);
    mage.clone_from(&earlier);
    assert_eq!(mage, earlier);
    assert_eq!((future(&mut mage, &registry), mage), (first, end));
}

#[test]
fn a_snapshot_is_the_same_character_in_every_format() {
    let registry = registry(&[], FILE, 1.0);
    let mage = mage(&registry);
    let snapshot = mage.snapshot(&registry);
    assert_eq!(
        serde_json::to_value(&snapshot).unwrap(),
        JSON.parse::<serde_json::Value>().unwrap()
    );
    assert_eq!(postcard::to_stdvec(&snapshot).unwrap(), POSTCARD);
    let ron = ron::to_string(&snapshot).unwrap();
    let toml = toml::to_string(&snapshot).unwrap();
    for read in [ron::from_str::<Snapshot<Spell>>(&ron).unwrap(), toml::from_str(&toml).unwrap()] {
        assert_eq!(read.restore(&registry).unwrap(), mage);
    }
}

#[test]
fn a_pause_that_is_still_to_come_and_an_endless_stat_survive_a_snapshot() {
    let registry = registry(&[], FILE, 1.0);
    let (mut mage, names) = (Character::new(), registry.names());
    mage.effects(&registry).apply(names["Slow"]).unwrap();
    mage.tags.add(names["Casting"], names);
    assert_eq!(mage.snapshot(&registry).restore(&registry).unwrap(), mage);

    mage.stats.set(names["Power"], f32::INFINITY);
    let text = serde_json::to_string(&mage.snapshot(&registry)).unwrap();
    let loaded = serde_json::from_str::<Snapshot<Spell>>(&text).unwrap().restore(&registry);
    assert_eq!(loaded.unwrap().stats.get(names["Power"]), f32::MAX);
}

#[test]
fn golden_snapshots_restore_by_name() {
    let old = registry(&[], FILE, 1.0);
    let expected = future(&mut mage(&old), &old);
    let new = registry(&["Slow", "Hit", "Speed", "Hum", "MaxHealth"], FILE, 1.0);
    let edited = format!("\u{feff}{}", JSON.replace('\n', "\r\n").replace(".0", ""));
    for snapshot in [
        Snapshot::<Spell>::from_text(&edited, serde_json::from_str).unwrap(),
        postcard::from_bytes(POSTCARD).unwrap(),
    ] {
        assert_eq!(future(&mut snapshot.restore(&new).unwrap(), &new), expected);
    }
}

#[test]
fn after_a_patch_the_saved_body_serves_only_its_run() {
    let patched = registry(&[], &FILE.replace("Speed = 0 ", "Speed = 1 "), 0.125);
    let (snapshot, names) =
        (serde_json::from_str::<Snapshot<Spell>>(JSON).unwrap(), patched.names());
    let mut mage = snapshot.restore(&patched).unwrap();
    assert_eq!(mage.stats.get(names["Speed"]), 1.0);
    let scene = &mut Scene { sounds: &mut Vec::new() };
    mage.actor(&patched, scene).update(0.25);
    assert!(mage.abilities.run_of(names["Bolt"]).is_some());
    mage.actor(&patched, scene).update(10.0);
    mage.tags.expire(names["Cooldown"]);
    mage.actor(&patched, scene).try_start_at(names["Bolt"], Target(1)).unwrap();
    mage.actor(&patched, scene).update(0.25);
    assert!(mage.abilities.run_of(names["Bolt"]).is_none());
}

#[test]
fn an_unknown_name_is_refused_until_it_is_dropped() {
    let file = ["Slow", "Hum", "Power", "Rune"]
        .iter()
        .fold(FILE.to_owned(), |file, name| file.replace(name, &format!("New{name}")));
    let (registry, mut snapshot) =
        (registry(&[], &file, 1.0), serde_json::from_str::<Snapshot<Spell>>(JSON).unwrap());
    assert_eq!(snapshot.restore(&registry), Err(UnknownName::Tag("Power".into())));
    let dropped: Vec<_> =
        snapshot.drop_unknown(&registry).iter().map(ToString::to_string).collect();
    let expected = [
        "no ability `Hum` is defined",
        "no effect `Slow` is defined",
        "the tag `Power` is not registered",
        "the tag `Rune` is not registered",
    ];
    assert_eq!(dropped, expected);
    assert_eq!(snapshot.restore(&registry).unwrap().active_effects().iter().len(), 3);
}

#[test]
fn a_damaged_snapshot_names_the_cause() {
    let value = r#"{ "stat": "Power", "value": 1 },"#.repeat(4);
    for (right, wrong, cause) in [
        ("\"version\": 1", "\"version\": 2", "has version 2, and this release reads version 1"),
        ("\"effect_clock\": ", "\"effect_clock\": -", "a time is -1.25 seconds"),
        ("\"began\"", "\"begun\"", "unknown field `begun`"),
        ("\"source_stats\": [\n", &format!("\"source_stats\": [{value}"), "at most 4"),
    ] {
        let error =
            serde_json::from_str::<Snapshot<Spell>>(&JSON.replacen(right, wrong, 1)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
