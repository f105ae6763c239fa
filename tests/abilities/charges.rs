//! Abilities that store several uses.

use statemachine::abilities::{Definition, Refusal};

use super::game::Game;

fn charges(game: &Game) -> (u32, u32, Option<f32>) {
    let charges = game.hero.charges(game.registry.names()["Dash"], &game.registry).unwrap();
    (charges.left, charges.most, charges.next_in)
}

fn dasher() -> Game {
    Game::new([Definition::new("Dash").charges(2).cooldown(4.0).cooldown_tag("Tired")])
}

#[test]
fn they_come_back_one_at_a_time() {
    let mut game = dasher();
    assert_eq!(charges(&game), (2, 2, None));
    game.perform("Dash");
    game.update(1.0);
    assert_eq!(charges(&game), (1, 2, Some(3.0)));
    game.perform("Dash");
    assert_eq!(charges(&game), (0, 2, Some(3.0)));
    assert_eq!(game.start("Dash"), Err(Refusal::Cooldown { left: 3.0 }));
    game.update(3.5);
    assert_eq!(charges(&game), (1, 2, Some(3.5)));
    game.update(3.5);
    assert_eq!(charges(&game), (2, 2, None));
}

#[test]
fn they_are_saved_reset_and_blocked_as_a_cooldown_is() {
    let mut game = dasher();
    game.perform("Dash");
    game.perform("Dash");
    let save = game.hero.save(&game.registry);
    let tired = game.tag("Tired");
    game.hero.tags.expire(tired);
    assert_eq!(charges(&game), (2, 2, None));

    game.act(|actor| actor.restore(&save)).unwrap();
    game.update(5.0);
    assert_eq!(charges(&game), (1, 2, Some(3.0)));
    game.add("Tired");
    assert_eq!(game.start("Dash"), Err(Refusal::Blocked(tired)));
}

#[test]
fn an_ability_without_them_has_one() {
    let mut game = Game::new([Definition::new("Dash").cooldown(4.0)]);
    game.perform("Dash");
    assert_eq!(charges(&game), (0, 1, Some(4.0)));
    assert_eq!(charges(&Game::new([Definition::new("Dash")])), (1, 1, None));
}
