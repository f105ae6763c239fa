//! A character with six leaves, three levels deep, 19 rules, and a hook on every entry and exit.

mod by_hand;
mod generated;
mod with_sml;
mod with_smlang;
mod with_statig;

use std::marker::PhantomData;

use crate::workload::{Checksum, Run, Workload};

pub const ALPHABET: &[Input] = {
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

type Body = Being<()>;

/// Each `Manner` has a `note` of its own.
pub struct Being<Manner> {
    pub checksum: Checksum,
    pub health: u32,
    /// Not part of the checksum's order, since statig runs an action before the exits.
    pub leaps: u64,
    manner: PhantomData<Manner>,
}

impl<Manner> Being<Manner> {
    pub const FULL_HEALTH: u32 = 8;

    pub fn new() -> Self {
        Self {
            checksum: Checksum::default(),
            health: Self::FULL_HEALTH,
            leaps: 0,
            manner: PhantomData,
        }
    }

    pub fn result(&self) -> u64 {
        self.checksum.0 ^ self.leaps
    }
}

impl Body {
    #[inline]
    fn note(&mut self, what: u64) {
        self.checksum.note(what);
    }
}
