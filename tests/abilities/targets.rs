//! Abilities that apply effects, and the targets, payloads and events of their runs.

use std::iter;

use statemachine::abilities::{Application, Cast, MachineBody, Refusal, Registry, Target};
use statemachine::state_machine;

use super::game::{Game, Log};

const FILE: &str = r#"
[effects]
Haste = { duration = "until_removed", multiply = { Speed = 2 } }
Aiming = { duration = "until_removed", multiply = { Speed = 0.5 } }
Tired = { duration = 3, holds = ["Weary"] }
Wound = { add = { Health = "-source.Attack" } }
Arrow = { add = { Health = "-given" } }

[abilities]
Sprint = { held_effects = ["Haste"], owner_effects = ["Tired"] }
Stab = { target_effects = ["Wound"], stat_costs = { Attack = 1 } }
Bow = { body = "bow", canceled_by = ["Hit"] }
Deaf = { body = "deaf" }
"#;

struct Draw(f32);

state_machine! {
    machine Bow(cx: Cast<'_, Log>) {
        data draw: f32 = cx.payload().map_or(1.0, |Draw(draw)| *draw);
        events { Loose, Land(Target) }
        initial Aiming;
        state Aiming {
            enter { _ = cx.hold_effect(cx.names["Aiming"]); }
            exit { cx.release_effect(cx.names["Aiming"]); }
            on Loose => Flying do assert!(cx.payload::<Draw>().is_none());
        }
        state Flying {
            on Land(victim) => Done do cx.send_effect(victim, Application::new(cx.names["Arrow"]).size(*draw));
        }
        final Done;
    }
}

fn game() -> Game {
    let mut registry = Registry::<super::game::Spell>::new();
    registry.set_body("bow", || Box::new(MachineBody::<Bow>::new(()).with_events::<BowEvent>()));
    registry.set_body("deaf", || Box::new(MachineBody::<Bow>::new(())));
    registry.load(FILE, toml::from_str).unwrap();
    let mut game = Game::with(registry, []);
    game.set_stat("Speed", 4.0);
    game
}

/// Applies what the hero has sent to the hero, and gives the targets that it was meant for.
fn deliver(game: &mut Game) -> Vec<Target> {
    let sent: Vec<_> = iter::from_fn(|| game.hero.next_outgoing(Target(0))).collect();
    sent.into_iter()
        .map(|(target, effect)| game.try_apply(effect).map(|_| target).unwrap())
        .collect()
}

#[test]
fn held_effects_end_with_the_run_and_those_of_a_commit_do_not() {
    let mut game = game();
    let run = game.start("Sprint").unwrap();
    game.apply("Haste");
    assert_eq!(game.stat("Speed"), 16.0);
    game.heard();
    game.commit(run).unwrap();
    game.finish(run);
    assert_eq!(
        game.heard(),
        ["Sprint committed", "Tired applied", "Haste removed", "Sprint finished"]
    );
    assert_eq!((game.stat("Speed"), game.held()), (8.0, vec!["Weary"]));
}

#[test]
fn a_commit_needs_a_target_and_sends_it_the_stats_of_that_moment() {
    let mut game = game();
    game.set_stat("Attack", 9.0);
    let run = game.start("Stab").unwrap();
    assert_eq!((game.commit(run), game.stat("Attack")), (Err(Refusal::NoTarget), 9.0));
    game.finish(run);

    let run = game.act(|actor| actor.try_start_at(run.ability(), Target(5))).unwrap();
    assert_eq!(game.hero.abilities.get(run.ability()).unwrap().target(), Some(Target(5)));
    game.commit(run).unwrap();
    game.set_stat("Attack", 100.0);
    assert_eq!(deliver(&mut game), [Target(5)]);
    assert_eq!(game.stat("Health"), -8.0);
}

#[test]
fn a_machine_gets_the_payload_and_then_events() {
    let mut game = game();
    let bow = game.tag("Bow");
    let run = game.act(|actor| actor.try_start_with(bow, None, &Draw(30.0))).unwrap();
    assert_eq!(game.stat("Speed"), 2.0);
    assert_eq!(game.act(|actor| actor.send(run, "loose")), Err(Refusal::WrongEvent));
    game.act(|actor| actor.send(run, BowEvent::Loose)).unwrap();
    assert_eq!(game.stat("Speed"), 4.0);
    game.act(|actor| actor.send(run, BowEvent::Land(Target(2)))).unwrap();
    assert_eq!(game.heard().last().unwrap(), "Bow finished");
    assert_eq!((deliver(&mut game), game.stat("Health")), (vec![Target(2)], -30.0));
    assert_eq!(game.act(|actor| actor.send(run, BowEvent::Loose)), Err(Refusal::NotRunning));
}

#[test]
fn an_event_is_refused_by_a_cancelled_run_and_by_a_body_that_takes_none() {
    let mut game = game();
    let (bow, deaf) = (game.start("Bow").unwrap(), game.start("Deaf").unwrap());
    game.add_for("Hit", 1.0);
    assert_eq!(game.act(|actor| actor.send(bow, BowEvent::Loose)), Err(Refusal::NotRunning));
    assert_eq!(game.heard().last().unwrap(), "Bow cancelled by Hit");
    let refusal = game.act(|actor| actor.send(deaf, BowEvent::Loose)).unwrap_err();
    assert!(refusal.to_string().contains("needs `with_events`"));
}
