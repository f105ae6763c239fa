//! The source of a program with a large chart: five leaves to a parent, five parents to a grandparent,
//! three rules a leaf, and a hook on every entry and exit.

use std::fmt::Write;
use std::ops::Range;

pub const EVENTS: usize = 1_000_000;

/// The event, and how many leaves further on it leads: mostly a sibling, a cousin, or a stranger.
const RULES: [(&str, usize); 3] = [("Step", 1), ("Hop", 7), ("Leap", 31)];

/// What the programs share: they print the checksum of the hooks that a million events run. Each
/// event takes a call, or a small machine would live in registers while a large one cannot.
const DRIVER: &str = "
#[derive(Clone, Copy)]
pub enum Input { Step, Hop, Leap }

pub struct Log(u64);

impl Log {
    #[inline]
    fn note(&mut self, what: u64) { self.0 = self.0.wrapping_mul(3).wrapping_add(what); }
}

#[inline(never)]
fn counted(inputs: &[Input]) -> u64 {
    let (mut program, send) = (Program::new(), std::hint::black_box(Program::send as fn(&mut _, _)));
    for &input in inputs { send(&mut program, input); }
    program.checksum()
}

fn main() {
    let draw = |seed: &mut u64, _| {
        *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
        Some([Input::Step, Input::Hop, Input::Leap][(*seed >> 33) as usize % 3])
    };
    let inputs: Vec<Input> = (0..EVENTS).scan(1, draw).collect();
    println!(\"{}\", counted(std::hint::black_box(&inputs)));
}
";

#[derive(Clone, Copy, PartialEq)]
struct State {
    /// 0 for a leaf, 2 for a grandparent.
    level: u32,
    index: usize,
    fan_out: usize,
}

impl State {
    fn name(self) -> String {
        format!("{}{}", ["Leaf", "Parent", "Grandparent"][self.level as usize], self.index)
    }

    fn function(self) -> String {
        self.name().to_lowercase()
    }

    /// What its `enter` and `exit` hooks note.
    fn notes(self) -> (usize, usize) {
        let own = 2 * (3 * self.index + self.level as usize);
        (own + 1, own + 2)
    }

    /// The state and those around it.
    fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |state| state.parent())
    }

    fn parent(self) -> Option<Self> {
        (self.level < 2).then_some(Self {
            level: self.level + 1,
            index: self.index / self.fan_out,
            ..self
        })
    }
}

fn note(what: usize) -> String {
    format!("log.note({what});")
}

/// The `enter` hooks of `states`, which go from the inside out.
fn entries(states: impl Iterator<Item = State>) -> String {
    states.fold(String::new(), |inner, state| note(state.notes().0) + &inner)
}

pub struct Chart {
    leaves: usize,
    fan_out: usize,
}

impl Chart {
    /// Five to a parent, unless that makes more states than a machine can have.
    pub fn new(leaves: usize) -> Self {
        Self { leaves, fan_out: if leaves <= 3300 { 5 } else { 50 } }
    }

    fn state(&self, level: u32, index: usize) -> State {
        State { level, index, fan_out: self.fan_out }
    }

    fn states(&self, level: u32, indices: Range<usize>) -> impl Iterator<Item = State> {
        let count = self.leaves.div_ceil(self.fan_out.pow(level));
        (indices.start..indices.end.min(count)).map(move |index| self.state(level, index))
    }

    fn rules(&self, leaf: State) -> impl Iterator<Item = (&'static str, State)> {
        let target = move |ahead| self.state(0, (leaf.index + ahead) % self.leaves);
        RULES.into_iter().map(move |(event, ahead)| (event, target(ahead)))
    }

    /// One `match`, with every exit and entry written out.
    pub fn by_hand(&self) -> String {
        let leaves = || self.states(0, 0..usize::MAX);
        let variants: String = leaves().map(|leaf| leaf.name() + ", ").collect();
        let arms: String = leaves().map(|leaf| self.arms(leaf)).collect();
        let start = entries(self.state(0, 0).lineage());
        format!(
            "const EVENTS: usize = {EVENTS};{DRIVER}
            #[derive(Clone, Copy)]
            enum State {{ {variants} }}

            struct Program(State, Log);

            impl Program {{
                fn new() -> Self {{ let mut log = Log(0); {start} Self(State::Leaf0, log) }}
                fn send(&mut self, input: Input) {{ let log = &mut self.1; self.0 = match (self.0, input) {{\n{arms} }}; }}
                fn checksum(&self) -> u64 {{ self.1.0 }}
            }}"
        )
    }

    fn arms(&self, leaf: State) -> String {
        let only_in = |own: State, other: State| {
            own.lineage().filter(move |&state| other.lineage().all(|common| common != state))
        };
        let arm = |(event, target): (&str, State)| {
            let exits: String = only_in(leaf, target).map(|state| note(state.notes().1)).collect();
            let (from, entries, to) = (leaf.name(), entries(only_in(target, leaf)), target.name());
            format!("(State::{from}, Input::{event}) => {{ {exits} {entries} State::{to} }}\n")
        };
        self.rules(leaf).map(arm).collect()
    }

    pub fn for_statemachine(&self) -> String {
        let states: String =
            self.states(2, 0..usize::MAX).map(|state| self.clause(state)).collect();
        format!(
            "const EVENTS: usize = {EVENTS};{DRIVER}
            statemachine::state_machine! {{
                pub machine Large(log: Log) {{ events = Input; initial Grandparent0;\n{states} }}
            }}

            struct Program(Large, Log);

            impl Program {{
                fn new() -> Self {{ let mut log = Log(0); Self(Large::start(&mut log), log) }}
                fn send(&mut self, input: Input) {{ self.0.send(input, &mut self.1); }}
                fn checksum(&self) -> u64 {{ self.1.0 }}
            }}"
        )
    }

    fn clause(&self, state: State) -> String {
        let (name, (enter, exit)) = (state.name(), state.notes());
        let mut text = format!(
            "state {name} {{ enter {{ log.note({enter}); }} exit {{ log.note({exit}); }}\n"
        );
        if let Some(level) = state.level.checked_sub(1) {
            let first = self.state(level, state.index * self.fan_out);
            let _ = writeln!(text, "initial {};", first.name());
            text.extend(
                self.states(level, first.index..first.index + self.fan_out)
                    .map(|child| self.clause(child)),
            );
        } else {
            text.extend(
                self.rules(state)
                    .map(|(event, target)| format!("on {event} => {};\n", target.name())),
            );
        }
        text + "}\n"
    }

    pub fn for_statig(&self) -> String {
        let states = (0..=2).flat_map(|level| self.states(level, 0..usize::MAX));
        let methods: String = states.map(|state| self.methods(state)).collect();
        format!(
            "use statig::prelude::*;
            const EVENTS: usize = {EVENTS};{DRIVER}
            #[state_machine(initial = \"State::leaf0()\")]
            impl Log {{\n{methods} }}

            struct Program(statig::blocking::InitializedStateMachine<Log>);

            impl Program {{
                fn new() -> Self {{ Self(Log(0).uninitialized_state_machine().init()) }}
                fn send(&mut self, input: Input) {{ self.0.handle(&input); }}
                fn checksum(&self) -> u64 {{ self.0.inner().0 }}
            }}"
        )
    }

    fn methods(&self, state: State) -> String {
        let (name, (enter, exit)) = (state.function(), state.notes());
        let parent =
            state.parent().map(|parent| format!("superstate = \"{}\", ", parent.function()));
        let options = parent.unwrap_or_default()
            + &format!("entry_action = \"enter_{name}\", exit_action = \"exit_{name}\"");
        let handler = if state.level == 0 {
            let arm = |(event, target): (&str, State)| {
                format!("Input::{event} => Transition(State::{}()),\n", target.function())
            };
            let arms: String = self.rules(state).map(arm).collect();
            format!(
                "#[state({options})] fn {name}(event: &Input) -> Outcome<State> {{ match event {{ {arms} }} }}"
            )
        } else {
            format!("#[superstate({options})] fn {name}() -> Outcome<State> {{ Super }}")
        };
        format!(
            "{handler}
            #[action] fn enter_{name}(&mut self) {{ self.note({enter}); }}
            #[action] fn exit_{name}(&mut self) {{ self.note({exit}); }}\n"
        )
    }
}
