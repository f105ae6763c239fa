//! A character with six leaves, three levels deep, 19 rules, and a hook on every entry and exit.

mod by_hand;
mod generated;
mod with_sml;
mod with_smlang;
mod with_statig;

use crate::workload::{Checksum, Run, Workload};

const ALPHABET: &[Input] = {
    use Input::{Apex, Hit, Jump, Land, Move, Revive, Sprint, Stop};
    &[Move, Stop, Sprint, Jump, Apex, Land, Hit, Revive]
};

const RUNS: &[(&str, Run<Input>)] = &[
    ("hand-written", by_hand::run),
    ("statemachine", generated::run),
    ("statig", with_statig::run),
    ("smlang, flattened by hand", with_smlang::run),
    ("stateforward-sml, flattened by hand", with_sml::run),
];

pub fn workload() -> Workload {
    Workload::of_events("nested", ALPHABET, RUNS)
}

pub fn scripted() -> Workload {
    Workload::of_script("nested-script", 100, ALPHABET, RUNS)
}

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

pub struct Body {
    checksum: Checksum,
    health: u32,
    /// Not part of the checksum's order, since statig runs an action before the exits.
    leaps: u64,
}

impl Body {
    const FULL_HEALTH: u32 = 8;

    fn new() -> Self {
        Self { checksum: Checksum::default(), health: Self::FULL_HEALTH, leaps: 0 }
    }

    #[inline]
    fn note(&mut self, what: u64) {
        self.checksum.note(what);
    }

    fn result(&self) -> u64 {
        self.checksum.0 ^ self.leaps
    }
}
