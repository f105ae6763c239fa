//! Random calls.

use fastrand::Rng;

use crate::chart::TimeType;
use crate::rig::call::{Call, Name, Signal, Verb};

/// Calls cost little beside compiling a machine. Several scripts get past an early finish or panic.
const SCRIPTS: usize = 16;
const MOST_CALLS: usize = 60;

pub fn for_time(rng: &mut Rng, time: TimeType) -> Vec<Vec<Call>> {
    let has_bad_dt = matches!(time, TimeType::F32 | TimeType::F64);
    (0..SCRIPTS).map(|_| script(rng, has_bad_dt)).collect()
}

fn script(rng: &mut Rng, has_bad_dt: bool) -> Vec<Call> {
    let mut verbs = vec![Verb::Start];
    for _ in 0..rng.usize(..=MOST_CALLS) {
        verbs.push(match rng.u8(..100) {
            0..2 => Verb::Restart,
            2 if has_bad_dt => Verb::Tick(rng.i8(-3..0)),
            2..7 => Verb::Tick(rng.i8(4..10)),
            7..30 => Verb::Tick(rng.i8(0..4)),
            30..42 => Verb::Signal(signal(rng, &Name::DELEGATES)),
            _ => Verb::Signal(signal(rng, &Name::EVENTS)),
        });
    }
    verbs.push(Verb::Stop);
    verbs.into_iter().map(|verb| Call { flips: rng.u8(..16) & rng.u8(..16), verb }).collect()
}

/// Some scripts get many saves, and some few, so that a machine also runs long on one load.
pub fn add_saves(rng: &mut Rng, scripts: &mut [Vec<Call>]) {
    for script in scripts {
        for _ in 0..rng.usize(..=script.len() / 2) {
            script.insert(rng.usize(1..script.len()), Call { flips: 0, verb: Verb::Save });
        }
    }
}

pub fn signal(rng: &mut Rng, names: &[Name]) -> Signal {
    let name = names[rng.usize(..names.len())];
    Signal { name, n: if name.has_n() { rng.u8(..4) } else { 0 } }
}
