//! What the programs of a chart share: they print the checksum of what a million events run.

use super::Chart;

pub const EVENTS: usize = 1_000_000;

/// Actions have a sum of their own, since statig runs an action before the exits. Each event takes
/// a call, or a small machine would live in registers while a large one cannot.
const DRIVER: &str = "
#[derive(Default)]
pub struct Log { hooks: u64, actions: u64 }

impl Log {
    #[inline]
    pub fn note(&mut self, what: u64) { self.hooks = self.hooks.wrapping_mul(3).wrapping_add(what); }
    #[inline]
    pub fn act(&mut self, what: u64) { self.actions = self.actions.wrapping_mul(3).wrapping_add(what); }
}

#[inline(never)]
fn counted(inputs: &[Input]) -> (u64, u64) {
    let (mut program, send) = (Program::new(), std::hint::black_box(Program::send as fn(&mut _, _)));
    for &input in inputs { send(&mut program, input); }
    (program.log().hooks, program.log().actions)
}

fn main() {
    let draw = |seed: &mut u64, _| {
        *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
        Some(ALPHABET[(*seed >> 33) as usize % ALPHABET.len()])
    };
    let inputs: Vec<Input> = (0..EVENTS).scan(1, draw).collect();
    println!(\"{:?}\", counted(std::hint::black_box(&inputs)));
}
";

pub(super) fn source(chart: &Chart) -> String {
    let list = |prefix| -> String {
        (0..chart.events).map(|event| format!("{prefix}Event{event}, ")).collect()
    };
    let (variants, alphabet) = (list(""), list("Input::"));
    format!(
        "#[derive(Clone, Copy)]
        pub enum Input {{ {variants} }}

        const ALPHABET: &[Input] = &[{alphabet}];
        const EVENTS: usize = {EVENTS};
        {DRIVER}"
    )
}
