//! The nested workload with a `?` on every note. Each version is compiled twice, for two kinds of note.

#![allow(clippy::duplicate_mod)]

use crate::nested::{ALPHABET, Being, Input};
use crate::workload::Workload;

/// No note can fail, and the optimiser sees that.
pub fn sure() -> Workload {
    Workload::of_events("nested-errors", ALPHABET, sure::RUNS)
}

/// Each note has a check, which never fails.
pub fn checked() -> Workload {
    Workload::of_events("nested-checked", ALPHABET, checked::RUNS)
}

macro_rules! versions {
    ($name:ident, $checks:literal) => {
        #[path = "."]
        mod $name {
            mod by_hand;
            mod generated;

            use super::{Input, Refused};

            type Body = crate::nested::Being<super::Fallible<$checks>>;

            pub const RUNS: &[(&str, crate::workload::Run<Input>)] = &[
                ("hand-written", |inputs| by_hand::run(inputs).expect("no note fails")),
                ("statemachine", |inputs| generated::run(inputs).expect("no note fails")),
            ];
        }
    };
}

versions!(sure, false);
versions!(checked, true);

#[derive(Debug)]
pub struct Refused(#[allow(dead_code, reason = "only a panic shows it")] u64);

pub struct Fallible<const CHECKS: bool>;

impl<const CHECKS: bool> Being<Fallible<CHECKS>> {
    #[inline]
    pub fn note(&mut self, what: u64) -> Result<(), Refused> {
        self.checksum.note(what);
        if CHECKS && self.checksum.0 == u64::MAX { Err(Refused(what)) } else { Ok(()) }
    }
}
