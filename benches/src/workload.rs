//! One piece of work, written in several ways.

use std::hint::black_box;

/// The work itself, with all that it needs set up. It returns a checksum of what happened.
pub type Job = Box<dyn FnMut() -> u64>;

pub struct Workload {
    pub name: &'static str,
    /// What the figures are per.
    pub unit: &'static str,
    /// The first is the base of the ratios.
    pub versions: Vec<Version>,
}

pub struct Version {
    pub name: &'static str,
    /// How many units one job does. Versions that do equally many must give the same checksum.
    pub units: usize,
    /// What this does is not measured.
    pub prepare: Box<dyn Fn() -> Job>,
    /// callgrind follows only the thread that starts the job.
    pub is_counted: bool,
}

impl Version {
    pub fn new(name: &'static str, units: usize, prepare: impl Fn() -> Job + 'static) -> Self {
        Self { name, units, prepare: Box::new(prepare), is_counted: true }
    }
}

const EVENTS: usize = 1_000_000;

/// Gives a new machine all the inputs, and returns the checksum.
pub type Run<Input> = fn(&[Input]) -> u64;

impl Workload {
    /// A million seeded draws from `alphabet`, which the optimiser cannot see.
    pub fn of_events<Input: Copy>(
        name: &'static str,
        alphabet: &'static [Input],
        runs: &[(&'static str, Run<Input>)],
    ) -> Self {
        Self::of_script(name, EVENTS, alphabet, runs)
    }

    /// The same, but only `length` draws, over and over. A processor learns a short script.
    pub fn of_script<Input: Copy>(
        name: &'static str,
        length: usize,
        alphabet: &'static [Input],
        runs: &[(&'static str, Run<Input>)],
    ) -> Self {
        let versions = runs.iter().map(|&(name, run)| {
            Version::new(name, EVENTS, move || {
                let mut random = fastrand::Rng::with_seed(1);
                let script: Vec<Input> =
                    (0..length).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
                let inputs: Vec<Input> = script.into_iter().cycle().take(EVENTS).collect();
                Box::new(move || run(black_box(&inputs)))
            })
        });
        Self { name, unit: "event", versions: versions.collect() }
    }
}

/// Depends on every hook and action, and on their order.
#[derive(Clone, Copy, Default)]
pub struct Checksum(pub u64);

impl Checksum {
    #[inline]
    pub fn note(&mut self, what: u64) {
        self.0 = self.0.wrapping_mul(3).wrapping_add(what);
    }
}
