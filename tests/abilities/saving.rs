//! Saves of a character. The files in `golden` are never rewritten: every release must read them.

use statemachine::abilities::{Definition, Refusal, Save, UnknownName};

use super::game::Game;

const JSON: &str = include_str!("golden/mage.v1.json");
const RON: &str = include_str!("golden/mage.v1.ron");
const TOML: &str = include_str!("golden/mage.v1.toml");
const POSTCARD: &[u8] = include_bytes!("golden/mage.v1.postcard");

fn definitions() -> [Definition; 2] {
    [
        Definition::new("Ability.Stun").add(["Casting"]).cooldown(5.0),
        Definition::new("Ability.Walk"),
    ]
}

/// In the middle of a cast.
fn mage() -> Game {
    let mut game = Game::new(definitions());
    let run = game.start("Ability.Stun").unwrap();
    game.commit(run).unwrap();
    game.add("Blessed");
    game.add("Blessed");
    game.update(1.0);
    game.add_for("Status.Wet", 2.0);
    game.update(0.25);
    game
}

/// The same game in a later version, in which every id is another.
fn newcomer() -> Game {
    let fly = Definition::new("Ability.Fly").add(["STATUS.WET", "blessed"]);
    let mut game = Game::new(definitions().into_iter().chain([fly]).rev());
    game.start("Ability.Fly").unwrap();
    game.add("Cursed");
    game.heard();
    game
}

#[test]
fn golden_saves_restore_by_name() {
    let edited = format!("\u{feff}{}", JSON.replace('\n', "\r\n").replace(".0", ""));
    for save in [
        serde_json::from_str(JSON).unwrap(),
        Save::from_text(&edited, serde_json::from_str).unwrap(),
        ron::from_str(RON).unwrap(),
        toml::from_str(TOML).unwrap(),
        postcard::from_bytes(POSTCARD).unwrap(),
    ] {
        let mut game = newcomer();
        game.act(|actor| actor.restore(&save)).unwrap();
        assert_eq!(game.heard(), ["Ability.Fly cancelled"]);
        assert_eq!(game.held(), ["Cooldown.Ability.Stun.Own", "STATUS.WET", "blessed", "blessed"]);
        assert_eq!(game.hero.tags.time_left(game.registry.names()["Status"]), Some(1.75));
        assert_eq!(game.start("Ability.Stun"), Err(Refusal::Cooldown { left: 3.75 }));
        assert_eq!(game.start("Ability.Fly"), Err(Refusal::NotGranted));
        assert!(game.start("Ability.Walk").is_ok());
        assert!(game.hero.tags.remove(game.registry.names()["Blessed"]));
    }
}

#[test]
fn this_release_writes_version_1() {
    let game = mage();
    let save = game.hero.save(&game.registry);
    let json: serde_json::Value = serde_json::from_str(JSON).unwrap();
    assert_eq!(serde_json::to_value(&save).unwrap(), json);
    assert_eq!(postcard::to_stdvec(&save).unwrap(), POSTCARD);
    assert_eq!(ron::from_str(&ron::to_string(&save).unwrap()), Ok(save.clone()));
    assert_eq!(toml::from_str(&toml::to_string(&save).unwrap()), Ok(save));
}

#[test]
fn a_cooldown_ends_on_the_same_frame_after_any_number_of_saves() {
    let mut game = Game::new(definitions());
    game.perform("Ability.Stun");
    let frames = (1..300).find(|_| {
        let text = serde_json::to_string(&game.hero.save(&game.registry)).unwrap();
        game.act(|actor| actor.restore(&serde_json::from_str(&text).unwrap())).unwrap();
        game.update(0.02);
        game.held().is_empty()
    });
    assert_eq!(frames, Some(250));
}

#[test]
fn an_unknown_name_changes_nothing_until_it_is_dropped() {
    for (known, unknown) in [
        ("Ability.Walk", UnknownName::Ability("Cursed".into())),
        ("Blessed", UnknownName::Tag("Gone".into())),
        ("Status.Wet", UnknownName::Tag("Gone".into())),
    ] {
        let (UnknownName::Ability(name) | UnknownName::Tag(name)) = &unknown else { panic!() };
        let mut save: Save = serde_json::from_str(&JSON.replace(known, name)).unwrap();
        let mut game = newcomer();
        let before = format!("{:?}", game.hero);
        assert_eq!(game.act(|actor| actor.restore(&save)), Err(unknown.clone()));
        assert_eq!((format!("{:?}", game.hero), game.heard().len()), (before, 0));

        assert_eq!(save.drop_unknown(&game.registry), [unknown]);
        game.act(|actor| actor.restore(&save)).unwrap();
        assert_eq!(game.start("Ability.Stun"), Err(Refusal::Cooldown { left: 3.75 }));
    }
}

#[test]
fn a_damaged_save_names_the_cause() {
    for (right, wrong, cause) in [
        ("\"version\": 1", "\"version\": 2", "has version 2, and this release reads version 1"),
        ("\"version\": 1,", "", "missing field `version`"),
        ("timers", "timer", "unknown field `timer`"),
        ("5.0", "-5.0", "the timer on `Cooldown.Ability.Stun.Own` is at 1.25 of -5 seconds"),
        ("0.25", "-0.25", "the timer on `Status.Wet` is at -0.25 of 2 seconds"),
    ] {
        let error = serde_json::from_str::<Save>(&JSON.replace(right, wrong)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_count_of_zero_holds_nothing() {
    let save = serde_json::from_str(&JSON.replace("\"count\": 2", "\"count\": 0")).unwrap();
    let mut game = newcomer();
    game.act(|actor| actor.restore(&save)).unwrap();
    assert!(!game.hero.tags.has(game.registry.names()["Blessed"]));
}
