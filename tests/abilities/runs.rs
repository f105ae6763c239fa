//! What lets an ability start, and what ends it.

use statemachine::abilities::{Definition, Ending, Refusal, UnknownName};

use super::game::Game;

#[test]
fn an_ability_must_be_granted_and_not_running() {
    let mut game = Game::new([Definition::new("Jump")]);
    game.registry.define(Definition::new("Jump.Double")).unwrap();
    assert_eq!(game.start("Jump.Double"), Err(Refusal::NotGranted));
    let run = game.start("Jump").unwrap();
    assert_eq!(game.start("Jump"), Err(Refusal::AlreadyRunning));
    assert_eq!(game.finish(run), Some(Ending::Finished));
    assert_eq!(
        game.heard(),
        [
            "Jump.Double refused: not granted",
            "Jump started",
            "Jump refused: already running",
            "Jump finished"
        ]
    );
}

#[test]
fn a_grant_needs_a_definition_and_a_second_one_changes_nothing() {
    let mut game = Game::new([Definition::new("Ability.Jump")]);
    let run = game.start("Ability.Jump").unwrap();
    game.hero.grant(run.ability(), &game.registry).unwrap();
    let parent = game.tag("Ability");
    assert_eq!(
        game.hero.grant(parent, &game.registry),
        Err(UnknownName::Ability("Ability".into()))
    );
    assert_eq!(
        game.hero.abilities.iter().map(|it| (it.tag(), it.run())).collect::<Vec<_>>(),
        [(run.ability(), Some(run))]
    );
}

#[test]
fn every_check_reads_the_hierarchy_the_same_way() {
    for (held, answers) in [("A", false), ("A.B", true), ("A.B.C", true), ("A.X", false)] {
        let mut game = Game::new([
            Definition::new("Needs").required(["A.B"]),
            Definition::new("Blocked").blocked_by(["A.B"]),
            Definition::new("Fragile").canceled_by(["A.B"]),
            Definition::new("Running").canceled_by(["A.B"]),
            Definition::new("Cooling").cooldown(1.0).cooldown_tag("A.B"),
        ]);
        game.start("Running").unwrap();
        let (tag, rule) = (game.add_for(held, 2.0), game.tag("A.B"));
        game.update(0.0);

        assert_eq!(game.start("Needs").err(), (!answers).then_some(Refusal::Missing(rule)));
        assert_eq!(game.start("Blocked").err(), answers.then_some(Refusal::Blocked(tag)));
        assert_eq!(game.start("Fragile").err(), answers.then_some(Refusal::Blocked(tag)));
        assert_eq!(game.start("Cooling").err(), answers.then_some(Refusal::Cooldown { left: 2.0 }));
        assert_eq!(game.is_running("Running"), !answers);
    }
}

#[test]
fn all_required_tags_are_needed_and_any_blocker_is_enough() {
    let shoot = Definition::new("Shoot").required(["Armed", "Aiming"]).blocked_by(["Wet", "Down"]);
    let mut game = Game::new([shoot]);
    game.add("Armed");
    assert_eq!(game.refusal("Shoot"), "needs `Aiming`");
    game.add("Aiming");
    let asleep = game.add("Down.Asleep");
    assert_eq!(game.refusal("Shoot"), "blocked by `Down.Asleep`");
    game.hero.tags.remove(asleep);
    assert!(game.start("Shoot").is_ok());
}

#[test]
fn required_and_blocked_by_do_not_end_a_run() {
    let mut game = Game::new([Definition::new("Shoot").required(["Armed"]).blocked_by(["Wet"])]);
    let armed = game.add("Armed");
    game.start("Shoot").unwrap();
    game.hero.tags.remove(armed);
    game.add("Wet");
    game.update(1.0);
    assert!(game.is_running("Shoot"));
}

#[test]
fn asking_changes_nothing_and_tells_nobody() {
    let mut game = Game::new([Definition::new("Guard").add(["Guarding"])]);
    let guard = game.tag("Guard");
    assert_eq!(game.hero.check(guard, &game.registry), Ok(()));
    assert!(!game.is_running("Guard") && game.held().is_empty() && game.heard().is_empty());
}

#[test]
fn a_tag_that_came_and_went_cancels_at_the_next_update() {
    let mut game = Game::new([Definition::new("Cast").canceled_by(["Hit"]).add(["Casting"])]);
    game.start("Cast").unwrap();
    let hit = game.add("Hit.Heavy");
    game.hero.tags.remove(hit);
    assert!(game.is_running("Cast"));
    game.update(0.0);
    assert_eq!(game.heard(), ["Cast started", "Cast cancelled by Hit.Heavy"]);
    assert!(game.held().is_empty());

    game.start("Cast").unwrap();
    game.update(1.0);
    assert!(game.is_running("Cast"), "the earlier hit must not reach a later run");
    game.add_for("Hit", 0.01);
    game.update(1.0);
    assert_eq!(game.heard(), ["Cast started", "Cast cancelled by Hit"]);
}

#[test]
fn one_ability_cancels_others_with_its_tags() {
    let mut game = Game::new([
        Definition::new("Aim").canceled_by(["Rolling"]),
        Definition::new("Roll").add(["Rolling"]),
        Definition::new("Reload").canceled_by(["Rolling"]),
        Definition::new("Talk"),
    ]);
    for ability in ["Aim", "Reload", "Talk"] {
        game.start(ability).unwrap();
    }
    game.perform("Roll");
    game.heard();
    game.update(0.1);
    assert_eq!(game.heard(), ["Aim cancelled by Rolling", "Reload cancelled by Rolling"]);
    assert!(game.is_running("Talk"));
}

#[test]
fn a_run_that_a_tag_has_reached_cannot_pay_or_finish() {
    let mut game = Game::new([Definition::new("Cast").canceled_by(["Hit"]).stat_cost("Mana", 1.0)]);
    let mana = game.set_stat("Mana", 1.0);
    let run = game.start("Cast").unwrap();
    let hit = game.add("Hit");
    assert_eq!(game.commit(run), Err(Refusal::Blocked(hit)));
    assert_eq!(game.finish(run), Some(Ending::Canceled { by: Some(hit) }));
    assert_eq!(game.hero.stats.get(mana), 1.0);
}

#[test]
fn ending_removes_exactly_the_tags_of_that_run() {
    let mut game = Game::new([
        Definition::new("Cast").add(["Busy", "Glowing"]),
        Definition::new("Climb").add(["Busy"]),
    ]);
    let (cast, climb) = (game.start("Cast").unwrap(), game.start("Climb").unwrap());
    let busy = game.tag("Busy");
    assert!(!game.hero.tags.remove(busy), "the game holds none of them");
    game.add("Glowing");
    game.add_for("Busy", 1.0);

    game.finish(cast);
    assert_eq!(game.held(), ["Busy", "Busy", "Glowing"]);
    game.update(1.0);
    assert_eq!(game.act(|actor| actor.cancel(climb)), Some(Ending::Canceled { by: None }));
    assert_eq!(game.held(), ["Glowing"]);
}

#[test]
fn an_old_run_does_not_stand_for_a_new_one() {
    let mut game = Game::new([Definition::new("Jump")]);
    let old = game.start("Jump").unwrap();
    game.update(2.0);
    game.commit(old).unwrap();
    game.finish(old);
    let new = game.start("Jump").unwrap();
    game.update(0.5);

    assert_eq!(game.commit(old), Err(Refusal::NotRunning));
    assert_eq!((game.finish(old), game.act(|actor| actor.cancel(old))), (None, None));
    let jump = game.hero.abilities.get(new.ability()).unwrap();
    assert_eq!((jump.run(), jump.elapsed(), jump.is_committed()), (Some(new), Some(0.5), false));
}

#[test]
fn revoking_cancels_and_keeps_the_cooldown() {
    let mut game = Game::new([Definition::new("Fly").add(["Airborne"]).cooldown(3.0)]);
    let run = game.start("Fly").unwrap();
    game.commit(run).unwrap();
    assert!(game.act(|actor| actor.revoke(run.ability())));
    assert!(!game.act(|actor| actor.revoke(run.ability())));
    assert_eq!(game.heard(), ["Fly started", "Fly committed", "Fly cancelled"]);
    assert_eq!(game.held(), ["Cooldown.Fly.Own"]);

    assert_eq!(game.start("Fly"), Err(Refusal::NotGranted));
    game.hero.grant(run.ability(), &game.registry).unwrap();
    assert_eq!(game.start("Fly"), Err(Refusal::Cooldown { left: 3.0 }));
}
