//! Paths, the hierarchy, counts and timers.

use statemachine::abilities::{Names, PathError, Registry, Tag, Tags};
use statemachine::state_machine;

use super::game::Game;

#[test]
fn case_and_spaces_do_not_matter_and_the_first_spelling_is_kept() {
    let mut game = Game::new([]);
    for (first, other) in [
        ("Movement.Blocked", " movement .\tBLOCKED "),
        ("État.Größe", "ÉTAT.GRÖSSE"),
        ("Θεός", "ΘΕΌΣ"),
        ("Status.On Fire", "status.on fire"),
    ] {
        let tag = game.tag(first);
        assert_eq!(game.registry.names().find(other), Some(tag));
        assert_eq!(game.tag(other), tag);
        assert_eq!(game.registry.names().path(tag), first);
    }
    let rooted = game.tag("MOVEMENT.blocked. Rooted");
    assert_eq!(game.registry.names().path(rooted), "Movement.Blocked.Rooted");
    for unknown in ["Status.OnFire", "Blocked", "Movement.Block", "Movement.", ""] {
        assert_eq!(game.registry.names().find(unknown), None, "{unknown}");
    }
}

#[test]
fn a_malformed_path_registers_nothing() {
    let mut registry: Registry = Registry::new();
    for path in ["", " ", "A..B", ".A", "A.", "A. .B"] {
        assert_eq!(registry.tag(path), Err(PathError::EmptySegment(path.into())));
    }
    assert_eq!(registry.tag(&["a"; 65].join(".")), Err(PathError::TooDeep));
    assert_eq!(registry.names().iter().len(), 0);
    registry.tag(&["a"; 64].join(".")).unwrap();
    assert_eq!(registry.names().iter().len(), 64);
}

#[test]
#[should_panic(expected = "the tag `Stuned` is not registered")]
fn indexing_by_an_unknown_path_names_it() {
    _ = Game::new([]).registry.names()["Stuned"];
}

#[test]
fn ids_are_small_and_outnumber_a_u16() {
    let mut game = Game::new([]);
    let path = |number: u32| format!("T{}.T{number}", number % 300);
    let tags: Vec<_> = (0..70_000).map(|number| game.tag(&path(number))).collect();
    assert_eq!(game.add(&path(69_999)), tags[69_999]);
    assert_eq!(tags.iter().filter(|&&tag| game.hero.tags.has(tag)).count(), 1);
    assert_eq!(size_of::<Tag>(), 4);
}

#[test]
fn a_tag_answers_for_its_ancestors_only() {
    let mut game = Game::new([]);
    game.add("Movement.Blocked");
    for (path, answer) in [
        ("Movement", true),
        ("Movement.Blocked", true),
        ("Movement.Blocked.Stunned", false),
        ("Movement.Block", false),
        ("Blocked", false),
    ] {
        let tag = game.tag(path);
        assert_eq!(game.hero.tags.has(tag), answer, "{path}");
    }
}

#[test]
fn holds_are_counted() {
    let mut game = Game::new([]);
    let (stunned, blocked) = (game.add("Blocked.Stunned"), game.tag("Blocked"));
    game.add("Blocked.Stunned");
    game.add("Blocked.Rooted");
    assert_eq!((game.hero.tags.count(stunned), game.hero.tags.count(blocked)), (2, 3));

    assert!(!game.hero.tags.remove(blocked));
    assert!(game.hero.tags.remove(stunned));
    assert_eq!(game.held(), ["Blocked.Rooted", "Blocked.Stunned"]);
    assert!(game.hero.tags.remove(stunned));
    assert!(!game.hero.tags.remove(stunned));
    assert_eq!(game.held(), ["Blocked.Rooted"]);
}

#[test]
fn each_timer_holds_its_tag_for_its_own_time() {
    let mut game = Game::new([]);
    let (stunned, blocked) = (game.add_for("Blocked.Stunned", 1.0), game.tag("Blocked"));
    game.add_for("Blocked.Stunned", 2.0);
    game.add_for("Blocked.Rooted", 3.0);
    assert!(!game.hero.tags.remove(stunned));

    game.update(1.5);
    let tags = &game.hero.tags;
    assert_eq!((tags.time_left(stunned), tags.time_left(blocked)), (Some(0.5), Some(1.5)));
    assert_eq!(game.held(), ["Blocked.Rooted", "Blocked.Stunned"]);
    game.update(0.5);
    assert_eq!((game.held(), game.hero.tags.time_left(stunned)), (vec!["Blocked.Rooted"], None));
}

#[test]
fn a_second_is_fifty_steps_of_a_fiftieth() {
    let mut game = Game::new([]);
    game.add_for("Stunned", 1.0);
    (0..49).for_each(|_| game.update(0.02));
    assert_eq!(game.held(), ["Stunned"]);
    game.update(0.02);
    assert!(game.held().is_empty());
}

#[test]
fn expiring_ends_only_the_timers_below_a_tag() {
    let mut game = Game::new([]);
    game.add_for("Debuff.Burning", 9.0);
    game.add_for("Buff.Haste", 9.0);
    game.add_for("Debuff.Slowed", 9.0);
    game.add("Debuff.Slowed");
    let debuff = game.tag("Debuff");
    game.hero.tags.expire(debuff);
    assert_eq!(game.held(), ["Buff.Haste", "Debuff.Slowed"]);
}

#[test]
#[should_panic(expected = "`Stunned` cannot be held for NaN seconds")]
fn a_timer_needs_a_real_time() {
    Game::new([]).add_for("Stunned", f32::NAN);
}

#[test]
#[should_panic(expected = "`dt` is -1; it must be finite and not negative")]
fn time_does_not_run_backwards() {
    Game::new([]).update(-1.0);
}

struct Pawn<'a> {
    tags: &'a mut Tags,
    names: &'a Names,
}

state_machine! {
    machine Legs(cx: Pawn<'_>) {
        events { Jump, Land }
        initial Ground;
        state Ground { on Jump if !cx.tags.has(cx.names["Blocked"]) => Air; }
        state Air {
            enter { cx.tags.add(cx.names["Airborne"], cx.names); }
            exit { cx.tags.remove(cx.names["Airborne"]); }
            on Land => Ground;
        }
    }
}

#[test]
fn a_state_holds_a_tag_and_a_guard_asks_for_one() {
    let mut game = Game::new([]);
    let airborne = game.tag("Airborne");
    game.add_for("Blocked.Stunned", 1.0);
    let mut pawn = Pawn { tags: &mut game.hero.tags, names: game.registry.names() };
    let mut legs = Legs::start(&mut pawn);

    legs.send(LegsEvent::Jump, &mut pawn);
    assert_eq!(legs.state(), LegsState::Ground);
    pawn.tags.update(1.0);
    legs.send(LegsEvent::Jump, &mut pawn);
    assert!(pawn.tags.has(airborne));
    legs.send(LegsEvent::Land, &mut pawn);
    assert!(!pawn.tags.has(airborne));
}
