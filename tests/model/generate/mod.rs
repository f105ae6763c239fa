//! Makes random machines that are valid, and random calls for them.

mod code;
mod extras;
mod manners;
mod rules;
mod scripts;
mod shape;
mod targets;
mod timers;

use fastrand::Rng;

use crate::chart::{Chart, Events, Manner, TimeType};
use crate::print;
use crate::rig::call::Call;

/// A machine and the scripts to play on it, all of which follow from the seed.
pub struct Case {
    pub seed: u64,
    pub chart: Chart,
    pub scripts: Vec<Vec<Call>>,
    /// Just one, since each is compiled anew for each machine. With none, nothing is derived.
    pub format: Option<Format>,
    /// Whether it is called through the `_observed` twins.
    pub is_observed: bool,
    /// Whether unreachable states make it large, which changes the form of its code.
    pub is_padded: bool,
}

/// Named as the types in `rig::saving`.
#[derive(Clone, Copy, Debug)]
pub enum Format {
    Json,
    Ron,
    Postcard,
}

/// A seed with this bit gives a machine that only timers drive, and scripts that cut the same time differently.
pub const CLOCKWORK: u64 = 1 << 32;

impl Case {
    pub fn is_clockwork(&self) -> bool {
        self.seed & CLOCKWORK != 0
    }

    pub fn new(seed: u64) -> Self {
        use TimeType::{Duration, F32, F64, U32, U64};
        let rng = &mut Rng::with_seed(seed);
        let time = [F32, F32, F64, Duration, U32, U64][rng.usize(..6)];
        let is_clockwork = seed & CLOCKWORK != 0;
        let manner = Manner {
            fails: matches!(seed % 7, 1 | 3 | 5) && !is_clockwork,
            is_async: seed % 4 == 2,
        };
        let chart = Builder::chart(rng, &mut 0, time, manner, 0, is_clockwork);
        let mut scripts =
            if is_clockwork { scripts::cuts(rng) } else { scripts::for_chart(rng, &chart) };
        let formats = [None, Some(Format::Json), Some(Format::Ron), Some(Format::Postcard)];
        let format = formats[rng.usize(..formats.len())];
        if format.is_some() {
            scripts::add_saves(rng, &mut scripts);
        }
        if !is_clockwork {
            scripts::add_advances(rng, &mut scripts);
        }
        Self { seed, chart, scripts, format, is_observed: seed % 3 == 0, is_padded: seed % 5 == 0 }
    }
}

/// A part of the language. Each machine does without some, since the macro then emits other code.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Hooks,
    Regions,
    Finals,
    History,
    Rings,
    Stacks,
    Conduits,
    Defer,
    Priority,
    Delegates,
    Timers,
    ChangingLengths,
    Updates,
    Always,
    Raise,
    Data,
    Intrinsics,
    Mounts,
}

const PERCENT_OF_MACHINES: [(Part, u8); 18] = [
    (Part::Hooks, 85),
    (Part::Regions, 65),
    (Part::Finals, 60),
    (Part::History, 60),
    (Part::Rings, 55),
    (Part::Stacks, 55),
    (Part::Conduits, 50),
    (Part::Defer, 50),
    (Part::Priority, 50),
    (Part::Delegates, 60),
    (Part::Timers, 70),
    (Part::ChangingLengths, 75),
    (Part::Updates, 60),
    (Part::Always, 50),
    (Part::Raise, 60),
    (Part::Data, 75),
    (Part::Intrinsics, 75),
    (Part::Mounts, 30),
];

/// Parts whose corners take a rare run of luck to reach. Each machine has far more of one of them.
const FAVOURITES: [Part; 9] = [
    Part::Regions,
    Part::Finals,
    Part::Rings,
    Part::Stacks,
    Part::Defer,
    Part::Delegates,
    Part::Timers,
    Part::ChangingLengths,
    Part::Mounts,
];

/// The others run on each tick, can hold a timer back, or suspend a state in the middle of one.
const CLOCKWORK_PARTS: [Part; 9] = [
    Part::Hooks,
    Part::Regions,
    Part::Finals,
    Part::History,
    Part::Rings,
    Part::Timers,
    Part::Raise,
    Part::Data,
    Part::Mounts,
];

struct Builder<'a> {
    rng: &'a mut Rng,
    last_number: &'a mut u64,
    parts: Vec<Part>,
    favourite: Part,
    /// How many machines this one is mounted in.
    nesting: u8,
    is_clockwork: bool,
    chart: Chart,
}

impl Builder<'_> {
    fn chart(
        rng: &mut Rng,
        last_number: &mut u64,
        time: TimeType,
        manner: Manner,
        nesting: u8,
        is_clockwork: bool,
    ) -> Chart {
        // One machine in five is lean, with each part half as likely.
        let scale = if rng.u8(..5) == 0 { 200 } else { 100 };
        let parts = PERCENT_OF_MACHINES.iter().filter(|(_, percent)| rng.u8(..scale) < *percent);
        let mut parts: Vec<_> = parts.map(|(part, _)| *part).collect();
        let favourite = match FAVOURITES[rng.usize(..FAVOURITES.len())] {
            // Few mounted machines get many ticks in a row.
            _ if nesting > 0 && rng.u8(..5) == 0 => Part::ChangingLengths,
            favourite => favourite,
        };
        parts.push(favourite);
        parts.extend((nesting > 0).then_some(Part::Finals));
        parts.extend((favourite == Part::Mounts).then_some(Part::Stacks));
        parts.extend((favourite == Part::Stacks).then_some(Part::History));
        parts.extend((favourite == Part::Finals).then_some(Part::Regions));
        if favourite == Part::ChangingLengths {
            // These end a state before its timers have waited long.
            parts.retain(|part| !matches!(part, Part::Timers | Part::Updates | Part::Always));
            parts.extend([Part::Data, Part::Intrinsics, Part::Stacks, Part::History]);
        }
        let favourite = if is_clockwork { Part::Timers } else { favourite };
        if is_clockwork {
            parts = CLOCKWORK_PARTS.to_vec();
        }
        *last_number += 1;
        let is_top = nesting == 0;
        let chart = Chart {
            name: if is_top { "Top".into() } else { format!("Inner{last_number}") },
            is_mounted: !is_top,
            time,
            events: if rng.bool() { Events::Own } else { Events::Shared },
            queue: (rng.u8(..4) > 0).then(|| rng.usize(1..=4)),
            settle: (!is_top || rng.u8(..20) > 0)
                .then(|| rng.u32(1..=12) + 40 * u32::from(is_clockwork)),
            has_fault_hook: !is_top || rng.u8(..8) > 0,
            has_dry_run: false,
            manner,
            states: Vec::new(),
            conduits: Vec::new(),
        };
        let mut builder =
            Builder { rng, last_number, parts, favourite, nesting, is_clockwork, chart };
        builder.grow_states();
        for id in builder.chart.ids() {
            builder.add_initial(id);
            builder.add_hooks(id);
            builder.add_rules(id);
        }
        // With numbers of its own, so that a seed gives the same machine in every manner.
        let rng = &mut builder.rng.clone().fork();
        let mut builder = Builder { rng, ..builder };
        builder.add_manner();
        if is_clockwork {
            builder.reduce_to_clockwork();
        } else {
            builder.add_extras();
        }
        let definition = print::definition(&builder.chart);
        for (id, state) in builder.chart.states.iter_mut().enumerate() {
            state.is_timed = definition.contains(&format!("time_in!(S{id})"));
        }
        builder.chart
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn uses(&self, part: Part) -> bool {
        self.parts.contains(&part)
    }

    fn maybe(&mut self, part: Part, percent: u8) -> bool {
        self.uses(part) && self.chance(percent)
    }

    fn favours(&mut self, part: Part, percent: u8) -> bool {
        self.favourite == part && self.chance(percent)
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        self.rng.choice(options).copied()
    }

    fn number(&mut self) -> u64 {
        *self.last_number += 1;
        *self.last_number
    }
}
