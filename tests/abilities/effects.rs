//! Applying, refusing, pausing and removing effects.

use statemachine::abilities::{
    Application, Character, Effect, Effects, Names, Refusal, Registry, Stack, Stats, Tag, Target,
};
use statemachine::state_machine;

use super::game::Game;

const FILE: &str = r#"
[effects]
Poison = { duration = 6, period = 1, add = { Health = -5 }, holds = ["Harm.Poisoned"], blocked_by = ["Immune"], paused_by = ["Stasis"] }
"Harm.Slow" = { duration = 4, multiply = { Speed = 0.5 }, holds = ["Slowed"], paused_by = ["Unstoppable"] }
Rage = { duration = 1, holds = ["Unstoppable.Raging"] }
Cleanse = { removes = ["Harm"], required = ["Blessed"], add = { Health = 1 } }
Heal = { add = { Health = "2 * given" } }
Drain = { duration = 2, period = 1, add = { Health = "-source.Attack" } }

[abilities]
Run = { canceled_by = ["Slowed"] }
Charge = { add = ["Unstoppable"] }
"#;

fn game() -> Game {
    let mut game = Game::of(FILE);
    game.set_stat("Health", 100.0);
    game.set_stat("Speed", 6.0);
    game
}

#[test]
fn a_refused_effect_says_why_and_changes_nothing() {
    let mut game = game();
    game.add("Immune.Wholly");
    let before = format!("{:?}", game.hero);
    let heal = Application::new(game.tag("Heal"));
    for effect in ["Poison", "Cleanse", "Run", "Heal"].map(|path| game.tag(path)) {
        game.try_apply(effect).unwrap_err();
    }
    assert_eq!(game.try_apply(heal.size(f32::NAN)), Err(Refusal::NoSize));
    let expected = [
        "Poison refused: blocked by `Immune.Wholly`",
        "Cleanse refused: needs `Blessed`",
        "Run refused: not an effect",
        "Heal refused: needs a finite size from its caller",
    ];
    assert_eq!(game.heard()[..4], expected);
    assert_eq!(format!("{:?}", game.hero), before);
}

#[test]
fn a_cleanse_ends_what_has_or_holds_its_tag() {
    let mut game = game();
    game.add("Blessed");
    let _ = ["Poison", "Rage", "Harm.Slow"].map(|effect| game.apply(effect));
    game.heard();
    game.apply("Cleanse");
    assert_eq!(
        game.heard(),
        ["Cleanse applied", "Poison removed by Cleanse", "Harm.Slow removed by Cleanse"]
    );
    assert_eq!(game.held(), ["Blessed", "Unstoppable.Raging"]);
    assert_eq!(game.stat("Health"), 101.0);
}

#[test]
fn a_size_comes_from_the_caller_or_from_the_source_as_it_was() {
    let mut game = game();
    let (heal, drain) = (game.tag("Heal"), game.tag("Drain"));
    game.try_apply(Application::new(heal).size(4.0)).unwrap();
    assert_eq!(game.stat("Health"), 108.0);

    let attack = game.set_stat("Attack", 1.0);
    let mut witch = Character::<dyn Send>::new();
    witch.stats.set(attack, 10.0);
    game.try_apply(Application::new(drain).by(Target(7), &witch.stats, &game.registry)).unwrap();
    game.apply("Drain");
    game.set_stat("Attack", 50.0);
    let sources: Vec<_> = game.hero.active_effects().iter().map(|stack| stack.source).collect();
    assert_eq!(sources, [Some(Target(7)), None]);
    game.update(2.0);
    assert_eq!(game.stat("Health"), 108.0 - 20.0 - 2.0);
}

#[test]
fn a_paused_effect_holds_nothing_and_loses_no_time() {
    let mut game = game();
    game.apply("Harm.Slow");
    game.update(1.0);
    game.apply("Rage");
    assert_eq!((game.stat("Speed"), game.held()), (6.0, vec!["Unstoppable.Raging"]));
    assert!(game.hero.active_effects().iter().next().unwrap().is_paused);
    game.update(1.5);
    assert_eq!((game.stat("Speed"), game.held()), (3.0, vec!["Slowed"]));
    assert_eq!(game.times_left(), [2.5]);

    let unstoppable = game.add("Unstoppable");
    game.update(100.0);
    game.hero.tags.remove(unstoppable);
    game.update(0.5);
    assert_eq!(game.times_left(), [2.0]);
}

#[test]
fn its_tags_cancel_a_run_unless_it_is_paused_from_the_start() {
    let mut game = game();
    game.start("Run").unwrap();
    game.apply("Rage");
    game.apply("Harm.Slow");
    game.update(0.5);
    assert!(game.is_running("Run"));
    game.heard();
    game.update(10.0);
    assert_eq!(game.heard(), ["Rage expired", "Harm.Slow expired", "Run cancelled by Slowed"]);
}

#[test]
fn the_tags_of_a_run_pause_it_at_once() {
    let mut game = game();
    game.apply("Harm.Slow");
    let run = game.start("Charge").unwrap();
    assert_eq!(game.stat("Speed"), 6.0);
    game.finish(run);
    assert_eq!(game.stat("Speed"), 3.0);
}

#[test]
fn the_game_cannot_take_away_the_tag_of_an_effect() {
    let mut game = game();
    game.apply("Harm.Slow");
    let slowed = game.tag("Slowed");
    game.hero.tags.expire(slowed);
    assert!(!game.hero.tags.remove(slowed) && game.hero.tags.has(slowed));
    assert_eq!(game.act(|actor| actor.effects().remove(slowed)), 1);
    assert_eq!((game.held().len(), game.stat("Speed")), (0, 6.0));
}

#[test]
fn restoring_a_save_ends_the_effects_and_keeps_none_of_their_tags() {
    let mut game = game();
    game.apply("Harm.Slow");
    let save = game.hero.save(&game.registry);
    game.act(|actor| actor.restore(&save)).unwrap();
    assert_eq!((game.held().len(), game.times_left().len(), game.stat("Speed")), (0, 0, 6.0));
}

state_machine! {
    machine Stance(effects: Effects<'_>) {
        data slow: Tag;
        events { Toggle }
        initial Standing;
        state Standing { on Toggle => Crouching; }
        state Crouching {
            data held: Option<Stack> = None;
            enter { *held = effects.apply(*slow).ok(); }
            exit { if let Some(stack) = *held { effects.remove_stack(stack); } }
            on Toggle => Standing;
        }
    }
}

#[test]
fn a_state_holds_its_own_stack_from_enter_to_exit() {
    let mut game = game();
    let slow = game.tag("Harm.Slow");
    let mut stance = Stance::start(slow, &mut game.hero.effects(&game.registry));
    stance.send(StanceEvent::Toggle, &mut game.hero.effects(&game.registry));
    game.apply("Harm.Slow");
    assert_eq!(game.stat("Speed"), 1.5);
    stance.send(StanceEvent::Toggle, &mut game.hero.effects(&game.registry));
    assert_eq!(game.stat("Speed"), 3.0);
}

struct Health(f32);

impl Stats for Health {
    fn amount(&self, _: Tag, _: &Names) -> f32 {
        self.0
    }

    fn add(&mut self, _: Tag, change: f32, _: &Names) {
        self.0 += change;
    }
}

#[test]
fn stats_of_the_games_own_type_take_changes_and_refuse_modifiers() {
    let mut registry: Registry = Registry::new();
    let [halve, poison, boost] = [
        Effect::new("Halve").multiply("Health", 0.5),
        Effect::new("Poison").duration(3.0).period(1.0).add("Health", -1.0),
        Effect::new("Boost").until_removed().add("Health", 5.0),
    ]
    .map(|effect| registry.define_effect(effect).unwrap());
    let mut hero = Character::with(Health(40.0), ());
    hero.effects(&registry).apply(halve).unwrap();
    hero.effects(&registry).apply(poison).unwrap();
    hero.actor(&registry, &mut ()).update(5.0);
    assert_eq!(hero.stats.0, 17.0);
    let refusal = Refusal::Unmodifiable(registry.names()["Health"]);
    assert_eq!(hero.effects(&registry).apply(boost), Err(refusal));
}
