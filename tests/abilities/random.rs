//! Random definitions and calls, against a model that compares paths as text.

use std::collections::BTreeMap;

use fastrand::Rng;
use statemachine::abilities::{Definition, Refusal, Registry, Run};

use super::game::Game;

const PATHS: [&str; 8] = ["A", "A.B", "A.B.C", "A.D", "E", "E.F", "G.H", "I"];
const ABILITIES: usize = 6;

pub fn is_within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn random_game(random: &mut Rng) -> (Game, Vec<Definition>) {
    let (mut registry, mut definitions) = (Registry::new(), Vec::new());
    while definitions.len() < ABILITIES {
        let mut paths = |most| -> Vec<_> {
            (0..random.usize(..=most)).map(|_| PATHS[random.usize(..PATHS.len())]).collect()
        };
        let mut definition = Definition::new(format!("Ability{}", definitions.len()))
            .required(paths(1))
            .blocked_by(paths(1))
            .canceled_by(paths(2))
            .add(paths(3));
        if let [shared] = paths(1)[..] {
            definition = definition.cooldown(2.0).cooldown_tag(shared);
        }
        if registry.define(definition.clone()).is_ok() {
            definitions.push(definition);
        }
    }
    (Game::with(registry, []), definitions)
}

#[derive(Default)]
struct Model {
    definitions: Vec<Definition>,
    is_revoked: [bool; ABILITIES],
    /// Each running ability, and whether a tag has cancelled it.
    running: BTreeMap<usize, (Run, bool)>,
    timers: Vec<(String, f32)>,
}

impl Model {
    fn held(&self) -> Vec<&str> {
        let added = self.running.keys().flat_map(|&index| &self.definitions[index].add);
        let timed = self.timers.iter().map(|(path, _)| path);
        let mut held: Vec<_> = added.chain(timed).map(String::as_str).collect();
        held.sort_unstable();
        held
    }

    fn count(&self, query: &str) -> usize {
        self.held().iter().filter(|path| is_within(path, query)).count()
    }

    fn may_start(&self, index: usize) -> bool {
        let rules = &self.definitions[index];
        let mut blockers =
            rules.blocked_by.iter().chain(&rules.canceled_by).chain(&rules.cooldown_tag);
        !self.is_revoked[index]
            && !self.running.contains_key(&index)
            && rules.required.iter().all(|path| self.count(path) > 0)
            && blockers.all(|path| self.count(path) == 0)
    }

    fn arrive(&mut self, path: &str) {
        for (&index, (_, is_canceled)) in &mut self.running {
            *is_canceled |=
                self.definitions[index].canceled_by.iter().any(|it| is_within(path, it));
        }
    }

    fn start_timer(&mut self, path: &str, seconds: f32) {
        self.arrive(path);
        self.timers.push((path.into(), seconds));
    }
}

fn random_call(random: &mut Rng, game: &mut Game, model: &mut Model) {
    let index = random.usize(..ABILITIES);
    let definition = model.definitions[index].clone();
    let ability = game.tag(&definition.tag);
    match (random.u8(..12), model.running.get(&index).copied()) {
        (0 | 1, Some((run, is_canceled))) => match game.commit(run) {
            Ok(()) => {
                assert!(!is_canceled);
                if let Some(path) = &definition.cooldown_tag {
                    model.start_timer(path, 2.0);
                }
            }
            Err(why) => assert_ne!(why, Refusal::NotRunning),
        },
        (call @ (2 | 3), Some((run, _))) => {
            game.act(|actor| if call == 2 { actor.finish(run) } else { actor.cancel(run) })
                .unwrap();
            model.running.remove(&index);
        }
        (4, _) if model.is_revoked[index] => {
            game.hero.grant(ability, &game.registry).unwrap();
            model.is_revoked[index] = false;
        }
        (4, _) => {
            assert!(game.act(|actor| actor.revoke(ability)));
            model.running.remove(&index);
            model.is_revoked[index] = true;
        }
        (5, _) => {
            let (path, seconds) = (PATHS[random.usize(..PATHS.len())], f32::from(random.u8(..4)));
            game.add_for(path, seconds);
            model.start_timer(path, seconds);
        }
        (6 | 7, _) => {
            let dt = f32::from(random.u8(..4)) / 2.0;
            game.update(dt);
            model.running.retain(|_, (_, is_canceled)| !*is_canceled);
            model.timers.retain_mut(|(_, left)| {
                *left -= dt;
                *left > 0.0
            });
        }
        _ => {
            let answer = game.start(&definition.tag);
            assert_eq!(answer.is_ok(), model.may_start(index), "{answer:?}");
            if let Ok(run) = answer {
                definition.add.iter().for_each(|path| model.arrive(path));
                model.running.insert(index, (run, false));
            }
        }
    }
}

#[test]
fn the_counts_are_those_of_the_running_abilities_and_the_timers() {
    let mut heard = Vec::new();
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let (mut game, definitions) = random_game(&mut random);
        let mut model = Model { definitions, ..Model::default() };
        for _ in 0..200 {
            random_call(&mut random, &mut game, &mut model);
            assert_eq!(game.held(), model.held(), "seed {seed}");
            for tag in game.registry.names().iter() {
                let count = model.count(game.registry.names().path(tag));
                assert_eq!(game.hero.tags.count(tag), count as u64, "seed {seed}");
                assert_eq!(game.hero.tags.has(tag), count > 0, "seed {seed}");
            }
            for (index, definition) in model.definitions.iter().enumerate() {
                assert_eq!(game.is_running(&definition.tag), model.running.contains_key(&index));
            }
        }
        game.hero.actor(&game.registry, &mut game.log).cancel_all();
        game.update(3.0);
        assert!(game.held().is_empty(), "seed {seed}");
        heard.extend(game.heard());
    }
    for kind in ["committed", "finished", "cancelled by", "blocked by", "needs", "of cooldown"] {
        assert!(heard.iter().filter(|line| line.contains(kind)).count() > 50, "too few: {kind}");
    }
}
