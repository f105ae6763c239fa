//! One `match`, with every exit, entry and inherited rule written out.

use super::{Chart, Rule, State, driver};

pub fn source(chart: &Chart) -> String {
    let driver = driver::source(chart);
    let variants: String = chart.level(0).map(|leaf| leaf.name() + ", ").collect();
    let arms: String = chart.level(0).map(|leaf| arms(chart, leaf)).collect();
    let start = entries(chart.state(0, 0).lineage());
    format!(
        "{driver}
        #[derive(Clone, Copy)]
        enum State {{ {variants} }}

        struct Program(State, Log);

        impl Program {{
            fn new() -> Self {{ let mut log = Log::default(); {start} Self(State::Leaf0, log) }}
            fn send(&mut self, input: Input) {{ let log = &mut self.1; self.0 = match (self.0, input) {{\n{arms} }}; }}
            fn log(&self) -> &Log {{ &self.1 }}
        }}"
    )
}

fn arms(chart: &Chart, leaf: State) -> String {
    let rules: Vec<Rule> = leaf.lineage().flat_map(|state| chart.rules(state)).collect();
    let innermost = |event| rules.iter().find(|rule| rule.event == event);
    let mut arms: Vec<String> =
        (0..chart.events).filter_map(innermost).map(|rule| arm(leaf, rule)).collect();
    if arms.len() < chart.events {
        arms.push(format!("(State::{}, _) => return,\n", leaf.name()));
    }
    arms.concat()
}

fn arm(leaf: State, rule: &Rule) -> String {
    let only_in = |own: State, other: State| {
        own.lineage().filter(move |&state| other.lineage().all(|common| common != state))
    };
    let target = rule.target.unwrap_or(leaf);
    let exits: String = only_in(leaf, target).map(|state| note(state.notes().1)).collect();
    let body = exits + &rule.act_on("log") + &entries(only_in(target, leaf));
    let (from, event, to) = (leaf.name(), rule.event, target.name());
    format!("(State::{from}, Input::Event{event}) => {{ {body} State::{to} }}\n")
}

/// The `enter` hooks of `states`, which go from the inside out.
fn entries(states: impl Iterator<Item = State>) -> String {
    states.fold(String::new(), |inner, state| note(state.notes().0) + &inner)
}

fn note(what: usize) -> String {
    format!("log.note({what});")
}
