//! Several applications of one effect.

use statemachine::abilities::{Application, Refusal, Target};

use super::game::Game;

fn game(fields: &str) -> Game {
    Game::of(&format!("effects.Burn = {{ duration = 4, holds = ['Burning'], {fields} }}"))
}

/// Applies it three times, a second apart.
fn thrice(game: &mut Game) -> Result<(), Refusal> {
    for _ in 0..2 {
        game.apply("Burn");
        game.update(1.0);
    }
    let burn = game.tag("Burn");
    game.try_apply(burn).map(|_| ())
}

#[test]
fn each_rule_of_refreshing() {
    for (fields, answer, times) in [
        ("refresh = 'oldest'", Ok(()), &[2.0, 3.0, 4.0][..]),
        ("stack_limit = 2", Ok(()), &[3.0, 4.0]),
        ("stack_limit = 2, refresh = 'all'", Ok(()), &[4.0, 4.0]),
        ("stack_limit = 2, refresh = 'never'", Err(Refusal::StackLimit), &[2.0, 3.0]),
    ] {
        let mut game = game(fields);
        assert_eq!((thrice(&mut game), &game.times_left()[..]), (answer, times), "{fields}");
    }
}

#[test]
fn the_tag_stays_until_the_last_stack_ends() {
    let mut game = game("add = { Heat = 1 }");
    thrice(&mut game).unwrap();
    game.update(3.0);
    let burn = game.tag("Burn");
    let active = game.hero.active_effects();
    assert_eq!((active.stacks(burn), active.time_left(burn)), (1, Some(1.0)));
    assert_eq!((game.held(), game.stat("Heat")), (vec!["Burning"], 1.0));
    game.update(1.0);
    assert_eq!((game.held().len(), game.hero.active_effects().time_left(burn)), (0, None));
}

#[test]
fn each_source_has_its_own_limit_if_it_stacks_by_source() {
    for (stack_by, left) in [("source", &[2, 1][..]), ("target", &[1])] {
        let mut game = game(&format!("stack_limit = 1, stack_by = '{stack_by}'"));
        for source in [1, 2, 1] {
            let burn = Application::new(game.tag("Burn")).by(Target(source), &(), &game.registry);
            game.try_apply(burn).unwrap();
        }
        let sources = game.hero.active_effects().iter().map(|stack| stack.source.unwrap().0);
        assert_eq!(sources.collect::<Vec<_>>(), left);
        assert_eq!(game.heard().last().unwrap(), "Burn replaced");
    }
}

#[test]
fn applying_it_faster_than_its_period_neither_stops_nor_hastens_the_ticks() {
    let mut game = game("stack_limit = 1, period = 1, add = { Health = -1 }");
    for _ in 0..12 {
        game.apply("Burn");
        game.update(0.25);
    }
    assert_eq!(game.stat("Health"), -3.0);
}

#[test]
fn a_stack_that_a_run_holds_covers_the_others_and_replaces_none() {
    let mut game = Game::of(
        "effects.Slow = { duration = 9, multiply = { Speed = 0.5 }, stack_limit = 1 }
        abilities = { Aim.held_effects = ['Slow'], Block.held_effects = ['Slow'] }",
    );
    let slow = game.tag("Slow");
    game.set_stat("Speed", 8.0);
    let aim = game.start("Aim").unwrap();
    let enemys = game.apply("Slow");
    let block = game.start("Block").unwrap();
    assert_eq!((game.stat("Speed"), game.hero.active_effects().stacks(slow)), (4.0, 1));
    game.finish(block);
    assert!(game.remove(enemys));
    assert_eq!(game.stat("Speed"), 4.0);
    game.finish(aim);
    assert_eq!(game.stat("Speed"), 8.0);
}
