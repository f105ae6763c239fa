//! What effects do does not depend on the frame rate.

use super::game::Game;

fn poisoned(duration: &str, period: f32) -> Game {
    let mut game = Game::of(&format!(
        "effects.Poison = {{ duration = {duration}, period = {period}, add = {{ Ticks = 1 }}, paused_by = ['Stasis'] }}"
    ));
    game.apply("Poison");
    game
}

#[test]
fn every_tick_comes_in_any_number_of_updates() {
    for (duration, period, ticks) in [
        (6.0, 1.0, 6.0),
        (0.7, 0.1, 7.0),
        (2.0, 2.0 / 3.0, 3.0),
        (2.5, 1.0, 2.0),
        (3600.0, 0.1, 36000.0_f32),
    ] {
        for updates in [1, 2, 7, 60, 144, 1000_u16] {
            let mut game = poisoned(&format!("{duration:?}"), period);
            (0..updates).for_each(|_| game.update(duration / f32::from(updates)));
            let what = format!("{duration} s by {period} s in {updates} updates");
            assert_eq!((game.stat("Ticks"), game.times_left()), (ticks, vec![]), "{what}");
            assert_eq!(game.heard().last().unwrap(), "Poison expired");
        }
    }
}

#[test]
fn a_timer_that_pauses_it_ends_in_the_middle_of_an_update() {
    for updates in [1, 3, 50_u16] {
        let mut game = poisoned("6", 1.0);
        game.add_for("Stasis", 2.5);
        (0..updates).for_each(|_| game.update(5.0 / f32::from(updates)));
        assert_eq!(game.stat("Ticks"), 2.0);
        assert!((game.times_left()[0] - 3.5).abs() < 1e-5);
    }
}

#[test]
fn ticks_and_ends_of_different_effects_keep_their_order() {
    let file = r#"
        stats.Health = { min = 0, max = "MaxHealth" }
        effects.Regen = { duration = 6, period = 1.5, add = { Health = 30 } }
        effects.Poison = { duration = 6, period = 1, add = { Health = -10 } }
        effects.Curse = { duration = 4, multiply = { MaxHealth = 0.1 } }
    "#;
    let stories = [1, 4, 600_u16].map(|updates| {
        let mut game = Game::of(file);
        game.set_stat("MaxHealth", 100.0);
        game.set_stat("Health", 5.0);
        let _ = ["Regen", "Poison", "Curse"].map(|effect| game.apply(effect));
        (0..updates).for_each(|_| game.update(6.0 / f32::from(updates)));
        assert_eq!(game.stat("Health"), 40.0);
        game.heard()
    });
    assert!(stories.iter().all(|story| *story == stories[0]));
}

#[test]
fn an_effect_that_has_lasted_for_days_does_not_blur_a_short_one() {
    let mut game = Game::of(
        "effects = { Regen = { duration = 'until_removed', period = 60 }, Flash = { duration = 0.02 } }",
    );
    game.apply("Regen");
    game.update(1e6);
    game.apply("Flash");
    game.update(0.019);
    assert_eq!(game.times_left().len(), 2);
    game.update(0.001);
    assert_eq!(game.times_left(), [f32::INFINITY]);
}

#[test]
fn the_longest_update_leaves_time_as_fine_as_it_was() {
    let mut game =
        Game::of("effects = { Ring = { duration = 'until_removed' }, Flash = { duration = 1 } }");
    game.apply("Ring");
    game.apply("Flash");
    game.update(f32::MAX);
    game.update(f32::MAX);
    game.apply("Flash");
    game.update(0.25);
    assert_eq!(game.times_left(), [f32::INFINITY, 0.75]);
}

#[test]
#[should_panic = "in which `Poison` would tick more than 10000000 times"]
fn an_update_of_endless_ticks_is_refused() {
    poisoned("'until_removed'", 1.0).update(1e30);
}

#[test]
fn the_effects_of_a_cancelled_run_tick_no_more() {
    let mut game = Game::of(
        "effects.Heal = { duration = 'until_removed', period = 0.25, add = { Ticks = 1 } }
        abilities.Channel = { held_effects = ['Heal'], canceled_by = ['Stunned'] }",
    );
    game.start("Channel").unwrap();
    game.update(1.0);
    game.add_for("Stunned", 1.0);
    game.update(5.0);
    assert_eq!((game.stat("Ticks"), game.is_running("Channel")), (4.0, false));
}
