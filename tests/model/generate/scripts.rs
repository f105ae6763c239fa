//! Random calls.

use fastrand::Rng;

use crate::chart::{Chart, Length, TimeType};
use crate::rig::call::{Call, Name, Signal, Verb};

/// Calls cost little beside compiling a machine. Several scripts get past an early finish or panic.
const SCRIPTS: usize = 16;
const MOST_CALLS: usize = 60;

/// Each timer whose length changes adds scripts that are mostly ticks, so that its state lasts.
pub fn for_chart(rng: &mut Rng, chart: &Chart) -> Vec<Vec<Call>> {
    let has_bad_dt = matches!(chart.time, TimeType::F32 | TimeType::F64);
    let count = SCRIPTS + 2 * changing_timers(chart);
    (0..count).map(|place| script(rng, has_bad_dt, place >= SCRIPTS)).collect()
}

fn changing_timers(chart: &Chart) -> usize {
    let rules = chart.states.iter().flat_map(|state| &state.rules);
    let own = rules.filter(|rule| matches!(rule.trigger.length(), Some(Length::Changing { .. })));
    own.count() + chart.mounted_charts().into_iter().map(|it| changing_timers(it)).sum::<usize>()
}

fn script(rng: &mut Rng, has_bad_dt: bool, waits: bool) -> Vec<Call> {
    let mut verbs = vec![Verb::Start];
    for _ in 0..rng.usize(..=MOST_CALLS) {
        let rolls = if waits && rng.bool() { 3..30 } else { 0..100 };
        verbs.push(match rng.u8(rolls) {
            0..2 => Verb::Restart,
            2 if has_bad_dt => Verb::Tick(rng.i8(-3..0)),
            2..5 => Verb::Tick(rng.i8(4..10)),
            5..7 => Verb::Tick(rng.i8(10..40)),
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

/// In every fourth script, most ticks become calls of `advance`.
pub fn add_advances(rng: &mut Rng, scripts: &mut [Vec<Call>]) {
    for call in scripts.iter_mut().step_by(4).flatten() {
        if let (Verb::Tick(units), true) = (call.verb, rng.u8(..4) > 0) {
            call.verb = Verb::Advance(units);
        }
    }
}

/// The same time in one piece, unit by unit, and cut at random.
pub fn cuts(rng: &mut Rng) -> Vec<Vec<Call>> {
    const WHOLE: i8 = 100;
    let lengths = [WHOLE..=WHOLE, 1..=1, 0..=3, 2..=9, 0..=20, 7..=60];
    let script = |lengths: std::ops::RangeInclusive<i8>| {
        let (mut verbs, mut left) = (vec![Verb::Start], WHOLE);
        while left > 0 {
            let units = rng.i8(lengths.clone()).min(left);
            verbs.push(Verb::Advance(units));
            left -= units;
        }
        verbs.push(Verb::Stop);
        verbs.into_iter().map(|verb| Call { flips: 0, verb }).collect()
    };
    lengths.into_iter().map(script).collect()
}

pub fn signal(rng: &mut Rng, names: &[Name]) -> Signal {
    let name = names[rng.usize(..names.len())];
    Signal { name, n: if name.has_n() { rng.u8(..4) } else { 0 } }
}
