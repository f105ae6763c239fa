//! Writes random machines. `MACHINES` and `SEED` in the environment give more, or others.

use std::fmt::Write;
use std::{env, fs};

use fastrand::Rng;

const EVENTS: [&str; 5] = ["A", "B", "C", "Set(_)", "Set(1)"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Leaf,
    Compound,
    Parallel,
}

struct State {
    kind: Kind,
    parent: Option<usize>,
    children: Vec<usize>,
}

struct Chart {
    states: Vec<State>,
    random: Rng,
}

impl Chart {
    fn grow(&mut self, parent: Option<usize>, depth: usize) -> usize {
        let is_region = parent.is_some_and(|parent| self.states[parent].kind == Kind::Parallel);
        let kind = match self.random.u8(..6) {
            _ if depth == 0 || is_region => Kind::Compound,
            _ if depth >= 3 => Kind::Leaf,
            0 | 1 if depth == 1 => Kind::Parallel,
            2 => Kind::Compound,
            _ => Kind::Leaf,
        };
        let own = self.states.len();
        self.states.push(State { kind, parent, children: Vec::new() });
        for _ in 0..if kind == Kind::Leaf { 0 } else { self.random.usize(2..4) } {
            let child = self.grow(Some(own), depth + 1);
            self.states[own].children.push(child);
        }
        own
    }

    /// A target that exits `state`: a sibling of it, or of a state around it that is no region.
    fn target(&mut self, mut state: usize) -> String {
        let mut parent = self.states[state].parent.unwrap_or(0);
        while self.states[parent].kind == Kind::Parallel || (parent > 0 && self.random.u8(..6) == 0)
        {
            (state, parent) = (parent, self.states[parent].parent.unwrap_or(0));
        }
        let siblings = self.states[parent].children.iter().filter(|&&other| other != state);
        let goal = *self.random.choice(siblings.collect::<Vec<_>>()).unwrap();
        let history = match self.states[goal].kind {
            Kind::Compound => ["", "history ", "deep history "][self.random.usize(..3)],
            _ => "",
        };
        format!("{history}S{goal}")
    }

    /// Only a timer that exits its state, since a clock that runs on would make the space endless.
    fn rule(&mut self, state: usize) -> String {
        let (event, target) = (EVENTS[self.random.usize(..EVENTS.len())], self.target(state));
        let time = self.random.u32(1..5);
        match self.random.u8(..12) {
            0..3 => format!("on {event} => {target};"),
            3 => format!("on {event} if world.count % 2 == 1 => {target};"),
            4 => format!("on {event} => {target} do raise!(B);"),
            5 => format!("on {event} do world.count = (world.count + 1) % 4;"),
            6 => "on Set(value) do world.count = value;".to_owned(),
            7 => format!("every {time} do world.count = (world.count + 1) % 4;"),
            8 => format!("when world.is_high => {target};"),
            9 => format!("defer {event};"),
            _ => format!("after {time} => {target};"),
        }
    }

    fn body(&mut self, state: usize) -> String {
        let mut body = String::new();
        if self.states[state].kind == Kind::Compound {
            write!(body, "initial S{};", self.states[state].children[0]).unwrap();
        }
        let rules = match self.states[state].kind {
            _ if state == 0 => 0,
            Kind::Leaf => self.random.usize(2..5),
            _ => self.random.usize(..2),
        };
        for _ in 0..rules {
            body += &self.rule(state);
        }
        for child in self.states[state].children.clone() {
            let keyword =
                if self.states[child].kind == Kind::Parallel { "parallel" } else { "state" };
            write!(body, "\n{keyword} S{child} {{ {} }}", self.body(child)).unwrap();
        }
        body
    }
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(default, |text| text.parse().expect("a number"))
}

fn main() {
    let (count, seed) = (setting("MACHINES", 60), setting("SEED", 0));
    let (mut machines, mut calls) = (String::new(), String::new());
    for number in seed..seed + count {
        let mut chart = Chart { states: Vec::new(), random: Rng::with_seed(number) };
        chart.grow(None, 0);
        let body = chart.body(0);
        writeln!(
            machines,
            "statemachine::state_machine! {{
                #[derive(Clone, Debug, PartialEq, Eq, Hash)]
                #[allow(unreachable_state, shadowed_rule, unhandled_event, unreachable_patterns)]
                machine M{number}(world: World) {{
                    events = Event; time u32; queue 2; settle 20; fault(_fault) {{}}
                    {body}
                }}
            }}"
        )
        .unwrap();
        write!(calls, "compare::<M{number}>,").unwrap();
    }
    let source = format!("{machines} const COMPARISONS: &[fn() -> Comparison] = &[{calls}];");
    fs::write(format!("{}/machines.rs", env::var("OUT_DIR").unwrap()), source).unwrap();
}
