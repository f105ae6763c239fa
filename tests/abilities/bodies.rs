//! Machines and hand-written bodies. The example has a behaviour tree.

use statemachine::abilities::{Body, Cast, Definition, MachineBody, Registry, Status};
use statemachine::state_machine;

use super::game::{Game, Log, Spell};

state_machine! {
    machine Bolt(cx: Cast<'_, Log>) {
        data power: u8;
        initial Casting;
        exit {
            let is_busy = cx.tags.has(cx.names["Busy"]);
            cx.world.push(format!("stop, busy: {is_busy}, {:?}", cx.ending().unwrap()));
        }

        state Casting {
            enter { cx.hold(cx.names["Glowing"]); cx.world.push(format!("cast {power}")); }
            exit { cx.world.push("exit Casting".into()); }
            update(_) { *power += 1; }
            after 1s => Flying do if cx.commit().is_err() { cx.cancel(); };
        }
        state Flying {
            enter { cx.release(cx.names["Glowing"]); }
            after 1s => Done;
        }
        final Done;
    }
}

fn game_with(make: fn() -> Box<Spell>) -> Game {
    let mut registry = Registry::new();
    registry.set_body("Spell", make);
    registry.tag("Glowing").unwrap();
    let spell = Definition::new("Spell").add(["Busy"]).canceled_by(["Hit"]).stat_cost("Mana", 4.0);
    let mut game = Game::with(registry, [spell.body(" spell")]);
    game.set_stat("Mana", 10.0);
    game
}

fn bolt() -> Game {
    game_with(|| Box::new(MachineBody::<Bolt, _>::new((7,))))
}

#[test]
fn a_machine_starts_with_the_run_and_ends_it_by_finishing() {
    let mut game = bolt();
    for mana in [6.0, 2.0] {
        game.start("Spell").unwrap();
        assert_eq!(game.held(), ["Busy", "Glowing"]);
        game.update(1.0);
        assert_eq!(game.held(), ["Busy"]);
        game.update(1.0);
        assert_eq!(game.heard(), ["Spell started", "Spell committed", "Spell finished"]);
        assert_eq!(game.log.split_off(0), ["cast 7", "exit Casting", "stop, busy: true, Finished"]);
        assert_eq!(
            (game.hero.stats.get(game.registry.names()["Mana"]), game.held().len()),
            (mana, 0)
        );
    }
}

#[test]
fn every_way_of_ending_runs_the_exit_hooks_and_lets_go_of_the_tags() {
    for way in ["tag", "cancel", "cancel_all", "revoke", "finish"] {
        let mut game = bolt();
        let (run, hit) = (game.start("Spell").unwrap(), game.tag("Hit"));
        let mut ending = "Canceled { by: None }".to_owned();
        match way {
            "tag" => {
                game.add_for("Hit", 0.5);
                game.update(1.0);
                ending = format!("Canceled {{ by: Some({hit:?}) }}");
            }
            "cancel" => _ = game.act(|actor| actor.cancel(run)),
            "cancel_all" => game.hero.actor(&game.registry, &mut game.log).cancel_all(),
            "revoke" => _ = game.act(|actor| actor.revoke(run.ability())),
            _ => ending = format!("{:?}", game.finish(run).unwrap()),
        }
        assert_eq!(game.log, ["cast 7", "exit Casting", &format!("stop, busy: true, {ending}")]);
        assert_eq!(
            (game.hero.stats.get(game.registry.names()["Mana"]), game.held().len()),
            (10.0, 0)
        );
    }
}

#[test]
fn a_body_cancels_its_own_run() {
    let mut game = bolt();
    game.start("Spell").unwrap();
    game.set_stat("Mana", 3.0);
    game.update(1.0);
    assert_eq!(
        game.heard(),
        ["Spell started", "Spell unpaid: short of `Mana` by 1", "Spell cancelled"]
    );
}

struct Instant;

impl Body<Log> for Instant {
    fn start(&mut self, cx: &mut Cast<'_, Log>) -> Status {
        cx.commit().unwrap();
        cx.inventory.add(cx.names["Glowing"], 2, cx.names);
        cx.tags.add(cx.names["Hit"], cx.names);
        Status::Finished
    }

    fn tick(&mut self, _: f32, _: &mut Cast<'_, Log>) -> Status {
        unreachable!("it has finished")
    }

    fn stop(&mut self, cx: &mut Cast<'_, Log>) {
        cx.world.push(format!("paid: {}, after {} s", cx.is_committed(), cx.elapsed()));
    }
}

#[test]
fn a_body_may_finish_as_it_starts() {
    let mut game = game_with(|| Box::new(Instant));
    game.start("Spell").unwrap();
    game.update(1.0);
    assert_eq!(game.heard(), ["Spell started", "Spell committed", "Spell finished"]);
    assert_eq!(game.log, ["paid: true, after 0 s"]);
    assert_eq!(game.hero.inventory.get(game.registry.names()["Glowing"]), 2);
}

struct Watcher;

impl Body<Log> for Watcher {
    fn tick(&mut self, _: f32, cx: &mut Cast<'_, Log>) -> Status {
        cx.world.push(format!("busy: {}", cx.tags.has(cx.names["Busy"])));
        cx.hold(cx.names["Noise"]);
        Status::Running
    }
}

#[test]
fn a_cancelled_run_is_neither_ticked_nor_seen() {
    let mut registry = Registry::<Spell>::new();
    registry.set_body("watch", || Box::new(Watcher));
    let mut game = Game::with(
        registry,
        [
            Definition::new("Watch").body("watch"),
            Definition::new("Work").add(["Busy"]).canceled_by(["Hit"]),
            Definition::new("Sleep").canceled_by(["Noise"]).body("watch"),
        ],
    );
    for ability in ["Watch", "Work", "Sleep"] {
        game.start(ability).unwrap();
    }
    game.add("Hit");
    game.update(0.1);
    assert_eq!(game.log, ["busy: false"]);
    assert_eq!(game.heard()[3..], ["Work cancelled by Hit", "Sleep cancelled by Noise"]);
}

state_machine! {
    machine Bell(log: Log) {
        initial Ringing;
        state Ringing { exit { log.push("silence".into()); } after 1s => Done; }
        final Done;
    }
}

#[test]
fn a_machine_may_know_only_the_world() {
    let mut game = game_with(|| Box::new(MachineBody::<Bell>::new(()).on_world()));
    let run = game.start("Spell").unwrap();
    game.update(0.5);
    game.finish(run);
    assert_eq!(game.log, ["silence"]);
}

macro_rules! one_second {
    ($($name:ident: $time:ident = $second:tt;)*) => {$(
        state_machine! {
            machine $name {
                time $time;
                initial Waiting;
                state Waiting { after $second => Done; }
                final Done;
            }
        }
    )*};
}

one_second! {
    Single: f32 = 1.0;
    Double: f64 = 1.0;
    Span: Duration = 1s;
    Millis: u32 = 1000;
    Whole: u64 = 1;
}

#[test]
fn a_second_is_the_same_in_every_time_type() {
    let makers: [fn() -> Box<Spell>; 5] = [
        || Box::new(MachineBody::<Single>::new(())),
        || Box::new(MachineBody::<Double>::new(())),
        || Box::new(MachineBody::<Span>::new(())),
        || Box::new(MachineBody::<Millis>::new(()).units_per_second(1000)),
        || Box::new(MachineBody::<Whole>::new(())),
    ];
    for (index, make) in makers.into_iter().enumerate() {
        let mut game = game_with(make);
        for rate in 1..=240_u8 {
            game.start("Spell").unwrap();
            let frames = (1..=250).find(|_| {
                game.update(1.0 / f32::from(rate));
                !game.is_running("Spell")
            });
            assert_eq!(frames, Some(rate), "machine {index}");
        }
    }
}

#[test]
fn setting_a_body_again_changes_only_later_grants() {
    let mut game = bolt();
    game.registry.set_body("SPELL", || Box::new(Instant));
    let spell = game.start("Spell").unwrap().ability();
    assert!(game.is_running("Spell"));
    game.act(|actor| actor.revoke(spell));
    game.hero.grant(spell, &game.registry).unwrap();
    game.start("Spell").unwrap();
    assert!(!game.is_running("Spell"));
}
