//! A character with six leaves, three levels deep, 19 rules, and a hook on every entry and exit.

mod by_hand;
mod generated;

use crate::Version;

pub const VERSIONS: [Version<Input>; 2] = [
    Version { name: "hand-written", run: by_hand::run },
    Version { name: "statemachine", run: generated::run },
];

#[derive(Clone, Copy)]
pub enum Input {
    Move,
    Stop,
    Sprint,
    Jump,
    Apex,
    Land,
    Hit,
    Revive,
}

pub fn inputs(count: usize) -> Vec<Input> {
    use Input::{Apex, Hit, Jump, Land, Move, Revive, Sprint, Stop};
    let mut random = fastrand::Rng::with_seed(1);
    let all = [Move, Stop, Sprint, Jump, Apex, Land, Hit, Revive];
    (0..count).map(|_| all[random.usize(..all.len())]).collect()
}

pub struct Body {
    /// Depends on every hook and action, and on their order.
    checksum: u64,
    health: u32,
}

impl Body {
    const FULL_HEALTH: u32 = 8;

    fn new() -> Self {
        Self { checksum: 0, health: Self::FULL_HEALTH }
    }

    #[inline]
    fn note(&mut self, what: u64) {
        self.checksum = self.checksum.wrapping_mul(3).wrapping_add(what);
    }
}
