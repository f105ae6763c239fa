//! Random effects and calls, against a model that counts time in whole steps and works every value out
//! anew. Along the way the character is swapped for its clone and for its snapshot.

use std::collections::BTreeMap;
use std::mem::discriminant;

use fastrand::Rng;
use statemachine::abilities::{
    Application, Character, Definition, Effect, NoBody, Notice, Refresh, Registry, Size, Snapshot,
    Stack, StackBy, StatBounds, Target,
};

use super::random::is_within;

const STEP: f32 = 0.25;
const PATHS: [&str; 5] = ["A", "A.B", "C", "C.D", "E"];
/// Each comes after the one that bounds it.
const STATS: [&str; 3] = ["Most", "Life", "Pace"];
const EFFECTS: usize = 6;

fn random_effect(random: &mut Rng, number: usize) -> Effect {
    let mut paths = |odds| (random.u8(..odds) == 0).then(|| PATHS[random.usize(..PATHS.len())]);
    let (holds, paused_by) = ([paths(2), paths(4)], paths(3));
    let mut effect = Effect::new(format!("A.Effect{number}"))
        .required(paths(12))
        .blocked_by(paths(6))
        .removes(paths(6));
    if random.u8(..4) > 0 {
        effect = effect.holds(holds.into_iter().flatten()).paused_by(paused_by);
        effect.duration = Some([0.5, 1.0, 2.75, 4.0, f32::INFINITY][random.usize(..5)]);
        effect.period = random.bool().then(|| [0.25, 0.5][random.usize(..2)]);
        effect.stack_limit = (random.u8(..6) > 0).then(|| random.u32(1..4));
        effect.stack_by = [StackBy::Target, StackBy::Source][random.usize(..2)];
        effect.refresh = [Refresh::Oldest, Refresh::All, Refresh::Never][random.usize(..3)];
    }
    for _ in 0..random.usize(..4) {
        let stat = STATS[random.usize(..STATS.len())];
        effect = match random.u8(..8) {
            0 => effect.percent(stat, [-50.0, 25.0][random.usize(..2)]),
            1 => effect.multiply(stat, [0.5, 2.0][random.usize(..2)]),
            2 => effect.set(stat, f32::from(random.u8(..40))),
            3 => effect.add(stat, Size::given()),
            4 => effect.add(stat, Size::of_source("Pace").times(0.5)),
            _ => effect.add(stat, f32::from(random.i8(-8..8))),
        };
    }
    effect
}

fn random_registry(random: &mut Rng) -> (Registry<NoBody>, Vec<Effect>) {
    let (mut registry, mut effects) = (Registry::new(), Vec::new());
    registry.define_stat(StatBounds::new("Life").min(0.0).max("Most")).unwrap();
    registry.define_stat(StatBounds::new("Most").min(1.0).max(1000.0)).unwrap();
    registry.define_stat(StatBounds::new("Pace").min(-64.0).max(64.0)).unwrap();
    for path in PATHS {
        registry.tag(path).unwrap();
    }
    while effects.len() < EFFECTS {
        let effect = random_effect(random, effects.len());
        if registry.define_effect(effect.clone()).is_ok() {
            effects.push(effect);
        }
    }
    registry.define(Definition::new("Roll").cooldown(1.0).charges(3).cooldown_tag("Rest")).unwrap();
    (registry, effects)
}

#[derive(Clone)]
struct Applied {
    effect: Effect,
    stack: Stack,
    source: Option<Target>,
    given: f32,
    pace: f32,
    left: f32,
    since_tick: f32,
}

#[derive(Default)]
struct Model {
    bases: BTreeMap<&'static str, f32>,
    stacks: Vec<Applied>,
    timers: Vec<(&'static str, f32)>,
    /// The seconds until all charges are back.
    rest: f32,
}

impl Model {
    fn count(&self, query: &str) -> usize {
        let held = |it: &Applied| {
            let count = it.effect.holds.iter().filter(|path| is_within(path, query)).count();
            if count == 0 || self.is_paused(it) { 0 } else { count }
        };
        let timed = self.timers.iter().filter(|(path, _)| is_within(path, query));
        timed.count() + self.stacks.iter().map(held).sum::<usize>()
    }

    fn is_paused(&self, it: &Applied) -> bool {
        it.effect.paused_by.iter().any(|path| self.count(path) > 0)
    }

    fn current(&self, stat: &str) -> f32 {
        let lasting =
            self.stacks.iter().filter(|it| it.effect.period.is_none() && !self.is_paused(it));
        self.bounded(stat, combined(self.bases[stat], stat, &lasting.collect::<Vec<_>>()))
    }

    fn bounded(&self, stat: &str, value: f32) -> f32 {
        match stat {
            "Life" => value.clamp(0.0, self.current("Most")),
            "Most" => value.clamp(1.0, 1000.0),
            _ => value.clamp(-64.0, 64.0),
        }
    }

    fn change_bases(&mut self, by: &[&Applied]) {
        for stat in STATS {
            self.bases.insert(stat, self.bounded(stat, combined(self.bases[stat], stat, by)));
        }
    }

    fn group_of(&self, new: &Applied) -> Vec<usize> {
        let is_in = |old: &Applied| {
            old.effect.tag == new.effect.tag
                && (new.effect.stack_by == StackBy::Target || old.source == new.source)
        };
        (0..self.stacks.len()).filter(|&place| is_in(&self.stacks[place])).collect()
    }

    fn is_full(&self, new: &Applied) -> bool {
        new.effect.stack_limit.is_some_and(|limit| self.group_of(new).len() >= limit as usize)
    }

    fn accepts(&self, new: &Applied) -> bool {
        new.effect.required.iter().all(|path| self.count(path) > 0)
            && new.effect.blocked_by.iter().all(|path| self.count(path) == 0)
            && !(new.effect.refresh == Refresh::Never && self.is_full(new))
    }

    fn remove(&mut self, query: &str) {
        let answers = |it: &Applied| {
            it.effect.holds.iter().chain([&it.effect.tag]).any(|path| is_within(path, query))
        };
        self.stacks.retain(|it| !answers(it));
    }

    fn apply(&mut self, mut new: Applied) {
        new.effect.removes.iter().for_each(|path| self.remove(path));
        if new.effect.duration.is_none() {
            self.change_bases(&[]);
            return self.change_bases(&[&new]);
        }
        if self.is_full(&new) {
            new.since_tick = self.stacks.remove(self.group_of(&new)[0]).since_tick;
        }
        if new.effect.refresh == Refresh::All {
            self.group_of(&new).into_iter().for_each(|place| self.stacks[place].left = new.left);
        }
        self.stacks.push(new);
    }

    fn step(&mut self) {
        let running: Vec<_> =
            (0..self.stacks.len()).filter(|&place| !self.is_paused(&self.stacks[place])).collect();
        for place in running {
            let it = &mut self.stacks[place];
            (it.left, it.since_tick) = (it.left - STEP, it.since_tick + STEP);
            if it.effect.period == Some(it.since_tick) {
                it.since_tick = 0.0;
                self.change_bases(&[&self.stacks[place].clone()]);
            }
        }
        self.stacks.retain(|it| it.left > 0.0);
        self.timers.iter_mut().for_each(|(_, left)| *left -= STEP);
        self.timers.retain(|&(_, left)| left > 0.0);
        self.rest = (self.rest - STEP).max(0.0);
        self.change_bases(&[]);
    }
}

#[expect(clippy::cast_possible_truncation)]
fn combined(base: f32, stat: &str, stacks: &[&Applied]) -> f32 {
    let sizes = |field: fn(&Effect) -> &Vec<(String, Size)>| {
        stacks.iter().flat_map(move |it| {
            field(&it.effect).iter().filter(move |(own, _)| own == stat).map(|(_, size)| match size
            {
                Size::Number(number) => f64::from(*number),
                Size::Given(factor) => f64::from(factor * it.given),
                Size::OfSource(factor, _) => f64::from(factor * it.pace),
                _ => unreachable!(),
            })
        })
    };
    let value = (f64::from(base) + sizes(|it| &it.add).sum::<f64>())
        * (1.0 + sizes(|it| &it.percent).sum::<f64>() / 100.0).max(0.0)
        * sizes(|it| &it.multiply).product::<f64>();
    sizes(|it| &it.set).last().unwrap_or(value) as f32
}

struct Table {
    registry: Registry<NoBody>,
    effects: Vec<Effect>,
    hero: Character<NoBody>,
    model: Model,
    heard: Vec<Notice>,
}

impl Table {
    fn call(&mut self, random: &mut Rng) {
        let Self { registry, effects, hero, model, heard } = self;
        let (names, observer, world) =
            (registry.names(), &mut |notice| heard.push(notice), &mut ());
        let path = PATHS[random.usize(..PATHS.len())];
        match random.u8(..16) {
            0 => {
                let seconds = f32::from(random.u8(1..8)) * STEP;
                hero.tags.add_for(names[path], seconds, names);
                hero.actor(registry, world).update(0.0);
                model.timers.push((path, seconds));
            }
            1 => {
                hero.effects(registry).remove(names[path]);
                model.remove(path);
            }
            2 if !model.stacks.is_empty() => {
                let gone = model.stacks.remove(random.usize(..model.stacks.len()));
                assert!(hero.effects(registry).remove_stack(gone.stack));
            }
            3 => {
                let (stat, base) =
                    (STATS[random.usize(..STATS.len())], f32::from(random.u8(..100)));
                hero.stats.set(names[stat], base);
                model.bases.insert(stat, base);
            }
            4 | 5 => {
                let mut actor = hero.actor(registry, world);
                let answer = actor.try_start(names["Roll"]).and_then(|run| actor.commit(run));
                actor.cancel_all();
                assert_eq!(answer.is_ok(), model.rest <= 2.0);
                model.rest += f32::from(answer.is_ok());
            }
            6..=9 => {
                let steps = random.u8(..8);
                // The same time, in frames of any length.
                let frames = random.u8(1..=4).next_power_of_two();
                let mut actor = hero.actor(registry, world).observed_by(observer);
                (0..frames).for_each(|_| actor.update(f32::from(steps) * STEP / f32::from(frames)));
                (0..steps).for_each(|_| model.step());
            }
            _ => {
                let effect = effects[random.usize(..EFFECTS)].clone();
                let (given, source) =
                    (f32::from(random.i8(-9..9)), random.bool().then(|| Target(random.u64(..2))));
                let own = Application::new(names[&effect.tag]).size(given);
                let application =
                    source.map_or(own, |source| own.by(source, &hero.stats, registry));
                let answer = hero.effects(registry).observed_by(observer).apply(application);
                let stack = answer.unwrap_or_else(|_| serde_json::from_str("0").unwrap());
                let (left, pace) = (effect.duration.unwrap_or(0.0), model.current("Pace"));
                let new = Applied { effect, stack, source, given, pace, left, since_tick: 0.0 };
                assert_eq!(answer.is_ok(), model.accepts(&new), "{answer:?}");
                if answer.is_ok() {
                    model.apply(new);
                }
            }
        }
        model.change_bases(&[]);
    }

    fn compare(&self, seed: u64) {
        let Self { registry, hero, model, .. } = self;
        let names = registry.names();
        for stat in STATS {
            let own = (hero.stats.base(names[stat]), hero.stats.get(names[stat]));
            assert_eq!(own, (model.bases[stat], model.current(stat)), "{stat}, seed {seed}");
        }
        for path in PATHS {
            assert_eq!(
                hero.tags.count(names[path]),
                model.count(path) as u64,
                "{path}, seed {seed}"
            );
        }
        let own: Vec<_> =
            hero.active_effects().iter().map(|it| (it.stack, it.time_left, it.is_paused)).collect();
        let expected: Vec<_> =
            model.stacks.iter().map(|it| (it.stack, it.left, model.is_paused(it))).collect();
        assert_eq!(own, expected, "seed {seed}");
        let charges = hero.charges(names["Roll"], registry).unwrap();
        assert_eq!(f64::from(charges.left), 3.0 - f64::from(model.rest.ceil()), "seed {seed}");
    }
}

#[test]
fn stats_tags_and_stacks_are_those_of_the_model_through_clones_and_snapshots() {
    let mut heard = Vec::new();
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let (registry, effects) = random_registry(&mut random);
        let mut table =
            Table { registry, effects, hero: Character::new(), model: Model::default(), heard };
        table.hero.grant(table.registry.names()["Roll"], &table.registry).unwrap();
        for stat in STATS {
            table.hero.stats.set(table.registry.names()[stat], 32.0);
            table.model.bases.insert(stat, 32.0);
        }
        let mut spare = Character::new();
        for _ in 0..150 {
            table.call(&mut random);
            match random.u8(..16) {
                0 => spare.clone_from(&table.hero),
                1 => {
                    let text =
                        serde_json::to_string(&table.hero.snapshot(&table.registry)).unwrap();
                    let snapshot: Snapshot<NoBody> = serde_json::from_str(&text).unwrap();
                    spare = snapshot.restore(&table.registry).unwrap();
                }
                _ => {
                    table.compare(seed);
                    continue;
                }
            }
            assert_eq!(spare, table.hero, "seed {seed}");
            std::mem::swap(&mut spare, &mut table.hero);
            table.compare(seed);
        }
        heard = table.heard;
    }
    let mut counts = std::collections::HashMap::new();
    for notice in &heard {
        *counts.entry(discriminant(notice)).or_insert(0) += 1;
    }
    assert!(counts.len() == 6 && counts.values().all(|&count| count > 200), "{counts:?}");
}
