//! Changing a file while the game runs.

use statemachine::abilities::{Body, Cast, Refusal, Registry, Status};

use super::game::{Game, Log, Spell};

const FILE: &str = r#"
stats.Speed = { max = 50 }
effects.Slow = { duration = 4, multiply = { Speed = 0.5 }, holds = ["Slowed"] }
effects.Poison = { duration = 60, period = 10, add = { Ticks = 1 } }
abilities.Dash = { cooldown = 2, add = ["Dashing"], stat_costs = { Mana = 1 }, owner_effects = ["Slow"] }
"#;

fn reload(game: &mut Game, old: &str, new: &str) -> Result<(), String> {
    game.registry.reload(&FILE.replace(old, new), toml::from_str).map_err(|why| why.to_string())
}

fn game() -> Game {
    let mut game = Game::of(FILE);
    game.set_stat("Speed", 8.0);
    game.set_stat("Mana", 10.0);
    game
}

#[test]
fn an_effect_that_is_on_takes_on_its_new_size_time_and_tags() {
    let mut game = game();
    game.apply("Slow");
    game.update(1.0);
    let old = r#"4, multiply = { Speed = 0.5 }, holds = ["Slowed"]"#;
    reload(&mut game, old, r#"6, add = { Armour = 3 }, holds = ["Heavy"]"#).unwrap();
    game.update(1.0);
    assert_eq!((game.stat("Speed"), game.stat("Armour")), (8.0, 3.0));
    assert_eq!((game.held(), game.times_left()), (vec!["Heavy"], vec![4.0]));

    reload(&mut game, &format!("duration = {old}"), "").unwrap();
    game.update(0.0);
    assert_eq!((game.held().len(), game.times_left().len(), game.stat("Armour")), (0, 0, 0.0));
}

#[test]
fn a_shorter_period_makes_up_for_one_tick_only_and_a_new_bound_holds() {
    let mut game = game();
    game.apply("Poison");
    game.update(9.0);
    reload(&mut game, "period = 10", "period = 1").unwrap();
    game.update(1.5);
    assert_eq!(game.stat("Ticks"), 2.0);
    reload(&mut game, "max = 50", "max = 5").unwrap();
    game.update(0.0);
    assert_eq!(game.stat("Speed"), 5.0);
}

#[test]
fn a_lower_limit_holds_at_once_and_a_new_end_counts_from_the_reload() {
    let mut game = game();
    reload(&mut game, "duration = 4", "duration = 'until_removed'").unwrap();
    let _ = ["Slow", "Slow", "Slow", "Poison"].map(|effect| game.apply(effect));
    game.update(20.0);
    reload(&mut game, "duration = 4", "duration = 4, stack_limit = 1").unwrap();
    game.update(1.0);
    assert_eq!((game.stat("Speed"), game.times_left()), (4.0, vec![3.0, 3.0, 3.0, 39.0]));
    game.apply("Slow");
    assert_eq!(game.times_left(), [39.0, 4.0]);
}

#[test]
fn a_run_commits_by_the_new_numbers_and_lets_go_of_its_old_tags() {
    let mut game = game();
    let run = game.start("Dash").unwrap();
    let old = r#"2, add = ["Dashing"], stat_costs = { Mana = 1 }"#;
    reload(&mut game, old, r#"7, add = ["Fast"], stat_costs = { Mana = 3 }"#).unwrap();
    game.commit(run).unwrap();
    game.finish(run);
    assert_eq!((game.stat("Mana"), game.held()), (7.0, vec!["Cooldown.Dash.Own", "Slowed"]));
    assert_eq!(game.start("Dash"), Err(Refusal::Cooldown { left: 7.0 }));
}

#[test]
fn a_bad_file_changes_nothing() {
    let mut game = game();
    let before = format!("{:?}", game.registry);
    let changed = FILE.replace("50", "'New.Stat'").replace("0.5", "0.1");
    for (bad, cause) in [
        (changed.replace("cooldown = 2", "cooldown = -2"), "ability `Dash`, field `cooldown`"),
        (
            changed.replace("Poison", "slow"),
            "effect `slow`, field `tag`: this effect is defined already",
        ),
        (
            "effects.Slow.add.Speed = 'given'".into(),
            "ability `Dash`, field `owner_effects`: `Slow` needs a size",
        ),
        (changed[..90].into(), "TOML parse error"),
    ] {
        let error = game.registry.reload(&bad, toml::from_str).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(format!("{:?}", game.registry), before);
    }
    game.apply("Slow");
    assert_eq!(game.stat("Speed"), 4.0);
}

struct Say(&'static str);

impl Body<Log> for Say {
    fn tick(&mut self, _: f32, cx: &mut Cast<'_, Log>) -> Status {
        cx.world.push(self.0.into());
        Status::Finished
    }
}

#[test]
fn another_body_serves_from_the_next_run_on() {
    let mut registry = Registry::<Spell>::new();
    registry.set_body("old", || Box::new(Say("old")));
    registry.set_body("new", || Box::new(Say("new")));
    registry.load("abilities.Shout.body = 'old'", toml::from_str).unwrap();
    let mut game = Game::with(registry, []);
    for _ in 0..2 {
        game.start("Shout").unwrap();
        game.registry.reload("abilities.Shout.body = 'new'", toml::from_str).unwrap();
        game.update(0.1);
    }
    assert_eq!(game.log, ["old", "new"]);
}
