//! Characters with four abilities, of which one has a cast time, a cost and a cooldown.

mod by_hand;
mod by_rules;
mod effects;

use std::hint::black_box;

use crate::workload::{Checksum, Version, Workload};
use by_rules::Game;
pub use effects::{busy_effects, effects};

const CHECKS: usize = 1_000_000;
const CHARACTERS: usize = 10_000;
const FRAMES: usize = 128;
const DT: f32 = 1.0 / 64.0;

const MANA: f32 = 100.0;
const COST: f32 = 25.0;
const CAST_TIME: f32 = 0.5;
const COOLDOWN: f32 = 1.0;
const STUN_TIME: f32 = 0.25;

const SIZES: [(&str, usize); 2] = [("50 registered tags", 50), ("5,000 registered tags", 5_000)];

pub fn checks() -> Workload {
    let versions = SIZES.map(|(name, tags)| {
        Version::new(name, CHECKS, move || {
            let game = Game::new(tags);
            let character = game.character();
            Box::new(move || {
                let mut ready = 0;
                for turn in 0..CHECKS {
                    let answer =
                        black_box(&character).check(game.abilities[turn % 4], &game.registry);
                    ready += u64::from(black_box(answer).is_ok());
                }
                ready
            })
        })
    });
    Workload { name: "ability-checks", unit: "check", versions: versions.into() }
}

pub fn updates() -> Workload {
    let mut versions = vec![version("hand-written, with no tags", || by_hand::Game)];
    versions.extend(SIZES.map(|(name, tags)| version(name, move || Game::new(tags))));
    Workload { name: "ability-updates", unit: "character and frame", versions }
}

trait Rules: 'static {
    type Character;

    fn character(&self) -> Self::Character;
    fn update(&self, character: &mut Self::Character, dt: f32, hits: &mut u64);
    fn stun(&self, character: &mut Self::Character);
    fn try_cast(&self, character: &mut Self::Character) -> bool;
}

fn version<R: Rules>(name: &'static str, rules: impl Fn() -> R + 'static) -> Version {
    Version::new(name, CHARACTERS * FRAMES, move || {
        let rules = rules();
        let mut characters: Vec<_> = (0..CHARACTERS).map(|_| rules.character()).collect();
        Box::new(move || {
            let mut checksum = Checksum::default();
            for frame in 0..FRAMES {
                let (dt, mut hits) = (black_box(DT), 0);
                for (turn, character) in (frame..).zip(&mut characters) {
                    rules.update(character, dt, &mut hits);
                    if turn % 128 == 5 {
                        rules.stun(character);
                    }
                    if turn % 16 == 0 {
                        checksum.note(rules.try_cast(character).into());
                    }
                }
                checksum.note(hits);
            }
            checksum.0
        })
    })
}
