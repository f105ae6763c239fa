//! Costs, commits and cooldowns.

use statemachine::abilities::{Definition, Refusal};

use super::game::Game;

fn ritual() -> Game {
    let ritual = Definition::new("Ritual")
        .stat_cost("Mana", 10.0)
        .stat_cost("Health", 5.0)
        .stat_cost("mana", 15.0)
        .item_cost("Candle", 1)
        .item_cost(" CANDLE", 2)
        .cooldown(4.0);
    let mut game = Game::new([ritual]);
    game.set_stat("Mana", 25.0);
    game.set_stat("Health", 50.0);
    game.set_items("Candle", 3);
    game
}

fn purse(game: &Game) -> (f32, f32, u32) {
    let (hero, names) = (&game.hero, game.registry.names());
    (
        hero.stats.get(names["Mana"]),
        hero.stats.get(names["Health"]),
        hero.inventory.get(names["Candle"]),
    )
}

#[test]
fn costs_of_one_kind_add_up_and_a_refusal_has_the_shortfall() {
    let mut game = ritual();
    let mana = game.set_stat("Mana", 20.0);
    assert_eq!(game.start("Ritual"), Err(Refusal::StatShort { stat: mana, by: 5.0 }));
    assert_eq!(game.refusal("Ritual"), "short of `Mana` by 5");
    game.set_stat("Mana", 25.0);
    let candle = game.set_items("Candle", 2);
    assert_eq!(game.start("Ritual"), Err(Refusal::ItemShort { item: candle, by: 1 }));
}

#[test]
fn only_a_commit_pays_and_only_once() {
    let mut game = ritual();
    let run = game.start("Ritual").unwrap();
    game.update(1.0);
    game.finish(run);
    assert_eq!((purse(&game), game.held().len()), ((25.0, 50.0, 3), 0));

    let run = game.start("Ritual").unwrap();
    assert_eq!(game.commit(run), Ok(()));
    assert_eq!(game.commit(run), Err(Refusal::AlreadyCommitted));
    assert_eq!(purse(&game), (0.0, 45.0, 0));
}

#[test]
fn a_commit_checks_again_and_pays_all_or_nothing() {
    let mut game = ritual();
    let run = game.start("Ritual").unwrap();
    game.set_items("Candle", 1);
    assert!(game.commit(run).is_err());
    assert_eq!((purse(&game), game.held().len()), ((25.0, 50.0, 1), 0));

    game.set_items("Candle", 4);
    game.commit(run).unwrap();
    assert_eq!(purse(&game), (0.0, 45.0, 1));
    assert_eq!(
        game.heard(),
        ["Ritual started", "Ritual unpaid: short of `Candle` by 2", "Ritual committed"]
    );
}

#[test]
fn two_runs_cannot_spend_the_same_mana() {
    let mut game =
        Game::new(["Fire", "Ice"].map(|tag| Definition::new(tag).stat_cost("Mana", 6.0)));
    let mana = game.set_stat("Mana", 10.0);
    let (fire, ice) = (game.start("Fire").unwrap(), game.start("Ice").unwrap());
    game.commit(fire).unwrap();
    assert_eq!(game.commit(ice), Err(Refusal::StatShort { stat: mana, by: 2.0 }));
}

#[test]
fn a_nan_stat_pays_for_nothing_and_a_debt_meets_a_cost_of_zero() {
    let mut game = Game::new([
        Definition::new("Dear").stat_cost("Mana", 1.0),
        Definition::new("Free").stat_cost("Gold", 0.0),
    ]);
    game.set_stat("Mana", f32::NAN);
    game.set_stat("Gold", -5.0);
    assert_eq!(game.refusal("Dear"), "short of `Mana` by 1");
    assert!(game.start("Free").is_ok());
}

#[test]
fn a_cooldown_is_a_timed_tag_from_the_commit_on() {
    let mut game = Game::new([Definition::new("Dash").cooldown(2.0)]);
    let run = game.start("Dash").unwrap();
    game.update(5.0);
    game.commit(run).unwrap();
    game.finish(run);
    game.update(0.5);
    assert_eq!(game.start("Dash"), Err(Refusal::Cooldown { left: 1.5 }));
    assert_eq!(game.refusal("Dash"), "1.50 s of cooldown left");
    assert_eq!(
        game.hero.tags.time_left(game.registry.cooldown_tag(run.ability()).unwrap()),
        Some(1.5)
    );
    game.update(1.5);
    game.perform("Dash");

    let every_cooldown = game.tag("Cooldown");
    game.hero.tags.expire(every_cooldown);
    assert!(game.start("Dash").is_ok());
}

#[test]
fn cooldowns_are_shared_only_by_name() {
    let potion = |tag| Definition::new(tag).cooldown(9.0).cooldown_tag("Cooldown.Potions");
    let mut game = Game::new([
        Definition::new("Attack").cooldown(1.0),
        Definition::new("Attack.Heavy").cooldown(1.0),
        potion("Red"),
        potion("Blue"),
    ]);
    game.perform("Attack.Heavy");
    game.perform("Attack");

    let blue = game.start("Blue").unwrap();
    game.perform("Red");
    assert_eq!(game.commit(blue), Err(Refusal::Cooldown { left: 9.0 }));
}

#[test]
fn a_cooldown_of_zero_is_none_and_one_without_a_timer_blocks() {
    let mut game = Game::new([Definition::new("Jab").cooldown(0.0)]);
    game.perform("Jab");
    game.perform("Jab");
    game.add("Cooldown.Jab.Own");
    assert_eq!(game.refusal("Jab"), "blocked by `Cooldown.Jab.Own`");
}

#[test]
fn rounding_makes_no_stat_short_and_leaves_no_debt() {
    let spark = Definition::new("Spark").stat_cost("Mana", 0.1).stat_cost("Mana", 0.6);
    let drip = Definition::new("Drip").stat_cost("Mana", 0.1);
    let castle = Definition::new("Castle").stat_cost("Mana", 1_000_000.0);
    let mut game = Game::new([spark, drip, castle]);
    let mana = game.set_stat("Mana", 0.7);
    game.perform("Spark");
    assert_eq!(game.hero.stats.get(mana).to_bits(), 0);

    game.set_stat("Mana", 1.0);
    (0..10).for_each(|_| game.perform("Drip"));
    assert_eq!(game.refusal("Drip"), "short of `Mana` by 0.1");

    game.set_stat("Mana", 999_999.0);
    assert_eq!(game.refusal("Castle"), "short of `Mana` by 1");
}

#[test]
fn the_last_moment_of_a_cooldown_does_not_read_as_none() {
    assert_eq!(Refusal::Cooldown { left: 0.004 }.to_string(), "0.01 s of cooldown left");
}
