//! Bases, current values and bounds.

use super::game::Game;

const FILE: &str = r#"
[stats]
Health = { min = 0, max = "MaxHealth" }
MaxHealth = { max = "Vigour" }
Speed = { max = 100 }
Mana = { min = 0 }

[effects]
Boots = { duration = "until_removed", add = { Speed = 2 } }
Haste = { duration = "until_removed", percent = { Speed = 30 } }
Wind = { duration = "until_removed", percent = { Speed = 20 } }
Mud = { duration = "until_removed", percent = { Speed = -60 } }
Half = { duration = "until_removed", multiply = { Speed = 0.5 } }
Root = { duration = "until_removed", set = { Speed = 0 } }
Launch = { duration = "until_removed", set = { Speed = 500 } }
Fortify = { duration = 5, add = { MaxHealth = 50 }, stack_limit = 1 }
Ring = { duration = "until_removed", add = { Mana = 20 } }
LevelUp = { add = { Health = 10, MaxHealth = 10 } }
Hit = { add = { Health = -60 } }
Heal = { add = { Health = 1000 } }

[abilities]
Blast = { stat_costs = { Mana = 5 } }
"#;

fn game() -> Game {
    let mut game = Game::of(FILE);
    for (stat, base) in [("Health", 100.0), ("MaxHealth", 100.0), ("Speed", 6.0), ("Mana", 5.0)] {
        game.set_stat(stat, base);
    }
    game
}

#[test]
fn modifiers_combine_in_the_stated_order_whatever_theirs() {
    let mut game = game();
    let _ = ["Half", "Haste", "Boots", "Half", "Wind"].map(|effect| game.apply(effect));
    assert_eq!((game.stat("Speed"), game.base("Speed")), ((6.0 + 2.0) * 1.5 * 0.25, 6.0));
    let (root, launch) = (game.apply("Root"), game.apply("Launch"));
    assert_eq!(game.stat("Speed"), 100.0);
    game.remove(launch);
    assert_eq!(game.stat("Speed"), 0.0);
    game.remove(root);
    game.set_stat("Speed", 14.0);
    assert_eq!(game.stat("Speed"), 6.0);
    let _ = ["Mud"; 3].map(|effect| game.apply(effect));
    assert_eq!(game.stat("Speed"), 0.0);
}

#[test]
fn removing_modifiers_restores_the_value_exactly() {
    let mut game = game();
    game.set_stat("Speed", 0.1);
    let first = game.apply("Haste");
    let with_first = game.stat("Speed");
    for _ in 0..100 {
        for stack in ["Mud", "Boots", "Wind", "Half"].map(|effect| game.apply(effect)) {
            assert!(game.remove(stack));
        }
    }
    assert_eq!(game.stat("Speed"), with_first);
    assert!(game.remove(first) && !game.remove(first));
    assert_eq!(game.stat("Speed"), 0.1);
}

#[test]
fn health_follows_its_maximum_down_and_not_up() {
    let mut game = game();
    game.apply("Fortify");
    assert_eq!(game.stat("Health"), 100.0);
    game.apply("Heal");
    game.apply("Fortify");
    assert_eq!(game.base("Health"), 150.0, "a refresh does not dip");
    game.update(5.0);
    assert_eq!(game.base("Health"), 100.0);
    game.apply("LevelUp");
    assert_eq!(game.stat("Health"), 110.0);
    game.set_stat("Vigour", 30.0);
    assert_eq!((game.stat("MaxHealth"), game.stat("Health")), (30.0, 30.0));
}

#[test]
fn reaching_a_bound_is_heard_once_whoever_does_it() {
    let mut game = game();
    game.update(0.0);
    assert!(game.heard().is_empty(), "starting at the maximum is not reaching it");
    let _ = ["Hit", "Hit", "Hit", "Heal"].map(|effect| game.apply(effect));
    let expected = [
        "Hit applied",
        "Hit applied",
        "Health at min",
        "Hit applied",
        "Heal applied",
        "Health at max",
    ];
    assert_eq!(game.heard(), expected);

    game.perform("Blast");
    assert_eq!(game.heard(), ["Blast started", "Blast committed", "Mana at min", "Blast finished"]);

    game.set_stat("Health", -5.0);
    assert_eq!(game.base("Health"), 0.0);
    game.update(0.0);
    game.update(0.0);
    assert_eq!(game.heard(), ["Health at min"]);
}

#[test]
fn a_bound_that_is_reached_unobserved_waits_for_the_next_update_only() {
    let mut game = game();
    let (hit, heal) = (game.tag("Hit"), game.tag("Heal"));
    let _ = [hit; 2].map(|effect| game.hero.effects(&game.registry).apply(effect).unwrap());
    game.update(0.0);
    assert_eq!(game.heard(), ["Health at min"]);

    game.hero.effects(&game.registry).apply(heal).unwrap();
    game.hero.actor(&game.registry, &mut game.log).update(0.0);
    game.update(0.0);
    assert!(game.heard().is_empty());
}

#[test]
fn a_bound_that_was_never_set_is_none_and_only_set_stats_are_listed() {
    let mut game = Game::of(FILE);
    let health = game.set_stat("Health", 40.0);
    game.update(0.0);
    assert_eq!(game.hero.stats.iter().collect::<Vec<_>>(), [(health, 40.0)]);
}

#[test]
fn a_lasting_bonus_pays_for_nothing() {
    let mut game = game();
    game.apply("Ring");
    game.perform("Blast");
    assert_eq!((game.stat("Mana"), &*game.refusal("Blast")), (20.0, "short of `Mana` by 5"));
}

#[test]
fn stats_that_are_swapped_for_an_old_clone_lose_its_modifiers() {
    let mut game = game();
    let half = game.apply("Half");
    let checkpoint = game.hero.stats.clone();
    assert!(checkpoint.bases().any(|base| base == (game.tag("Speed"), 6.0)));
    game.remove(half);
    game.hero.stats = checkpoint;
    game.update(0.0);
    assert_eq!(game.stat("Speed"), 6.0);
}
