//! Once a character is set up, checking, starting, committing, updating and ending leave the heap alone.
//! So do effects, and rolling back to a clone.

use std::collections::HashSet;
use std::hint::black_box;
use std::mem::discriminant;

use statemachine::abilities::{
    Cast, Character, Definition, MachineBody, Registry, Tag, Target, WithEvents,
};
use statemachine::state_machine;
use stats_alloc::Region;

use crate::ALLOCATOR;

state_machine! {
    #[derive(Clone)]
    machine Spell(cx: Cast<'_>) {
        events { Hurry }
        initial Casting;
        state Casting {
            enter { cx.hold(cx.names["Glowing"]); }
            after 1s => Done do _ = cx.commit();
            on Hurry => Done do _ = cx.commit();
        }
        final Done;
    }
}

fn definition(number: usize) -> Definition {
    Definition::new(format!("Ability.{number}"))
        .required(["Passive"])
        .canceled_by(["Status.Hit", "Status.Dead"])
        .add((0..3).map(|part| format!("Busy{number}.Part{part}.Of.It")))
        .stat_cost("Mana", 1.0)
        .item_cost("Rune", 1)
        .cooldown(2.0)
}

fn allocations_in(work: impl FnOnce()) -> usize {
    let region = Region::new(ALLOCATOR);
    work();
    region.change().allocations + region.change().reallocations
}

pub fn check() {
    let mut registry: Registry = Registry::new();
    registry.set_body("spell", || Box::new(MachineBody::<Spell>::new(())));
    registry.define_all((0..10).map(definition)).unwrap();
    registry.define(definition(10).body("spell")).unwrap();
    let [_, hit] = ["Glowing", "Status.Hit.Hard"].map(|path| registry.tag(path).unwrap());
    let passives: Vec<_> =
        (0..100).map(|n| registry.tag(&format!("Passive.{n}")).unwrap()).collect();
    let (names, abilities) = (registry.names(), registry.abilities().collect::<Vec<_>>());

    let grant =
        |ability: Tag| allocations_in(|| Character::new().grant(ability, &registry).unwrap());
    assert_eq!(grant(abilities[10]), grant(abilities[0]) + 1, "a body is one box");

    let mut hero = Character::new();
    for &ability in &abilities {
        hero.grant(ability, &registry).unwrap();
    }
    for tag in passives {
        hero.tags.add(tag, names);
    }
    hero.stats.set(names["Mana"], 1e6);
    hero.inventory.set(names["Rune"], 500);

    let (mut random, mut heard) = (fastrand::Rng::with_seed(7), HashSet::with_capacity(100));
    let mut observer = |notice| _ = heard.insert(discriminant(&notice));
    let in_play = allocations_in(|| {
        for &ability in &abilities {
            let world = &mut ();
            let mut actor = hero.actor(&registry, world);
            actor.try_start(ability).and_then(|run| actor.commit(run)).unwrap();
        }
        for _ in 0..50_000 {
            let ability = abilities[random.usize(..abilities.len())];
            black_box(hero.check(ability, &registry)).ok();
            if random.u8(..100) == 0 && hero.tags.count(hit) < 4 {
                hero.tags.add_for(hit, 0.5, names);
            }
            let (run, world) = (hero.abilities.run_of(ability), &mut ());
            let mut actor = hero.actor(&registry, world).observed_by(&mut observer);
            match (random.u8(..8), run) {
                (0, Some(run)) => _ = actor.commit(run),
                (1, Some(run)) => _ = actor.finish(run),
                (2, Some(run)) => _ = actor.cancel(run),
                (3 | 4, _) => actor.update(random.f32()),
                _ => _ = actor.try_start(ability),
            }
        }
    });
    assert_eq!((in_play, heard.len()), (0, 5));
    check_effects();
    println!("abilities_allocations: 2 passed, 0 failed");
}

const EFFECTS: &str = r#"
tags = ["Glowing"]
stats.Health = { min = 0, max = 20 }
[effects]
Poison = { duration = 3, period = 0.5, add = { Health = "-source.Power" }, holds = ["Status.Poisoned.Badly"], stack_limit = 3 }
Slow = { duration = 2, multiply = { Speed = 0.5 }, holds = ["Slowed.A", "Slowed.B"], paused_by = ["Glowing"], stack_limit = 3 }
Rooted = { duration = "until_removed", set = { Speed = 0 }, stack_limit = 2 }
Cleanse = { removes = ["Status"], add = { Health = 20, NeverSet = 1 } }
[abilities]
Cast = { body = "spell", charges = 3, cooldown = 1, held_effects = ["Rooted"], owner_effects = ["Slow"], target_effects = ["Poison", "Slow"] }
"#;

fn check_effects() {
    let mut registry = Registry::<WithEvents<MachineBody<Spell>, SpellEvent>>::new();
    registry.set_body("spell", || Box::new(MachineBody::new(()).with_events()));
    registry.load(EFFECTS, toml::from_str).unwrap();
    let names = registry.names();
    let mut original = Character::new();
    original.grant(names["Cast"], &registry).unwrap();
    original.stats.set(names["Power"], 4.0);
    let (mut hero, mut earlier) = (original.clone(), original.clone());

    let (mut random, mut heard) = (fastrand::Rng::with_seed(7), HashSet::with_capacity(100));
    let mut observer = |notice| _ = heard.insert(discriminant(&notice));
    let in_play = allocations_in(|| {
        for _ in 0..50_000 {
            let (run, world) = (hero.abilities.run_of(names["Cast"]), &mut ());
            let mut actor = hero.actor(&registry, world).observed_by(&mut observer);
            match (random.u8(..8), run) {
                (0, Some(run)) => actor.send(run, SpellEvent::Hurry).unwrap(),
                (1, _) => _ = actor.try_start_with(names["Cast"], Some(Target(0)), &[0; 100]),
                (2, _) => {
                    _ = actor
                        .effects()
                        .apply(names[["Poison", "Slow", "Cleanse"][random.usize(..3)]]);
                }
                (3, _) => earlier.clone_from(&hero),
                (4, _) => hero.clone_from(&earlier),
                _ => actor.update(random.f32()),
            }
            while let Some((_, effect)) = hero.next_outgoing(Target(0)) {
                hero.effects(&registry).apply(effect).unwrap();
            }
        }
    });
    assert_eq!((in_play, heard.len()), (0, 9));
}
