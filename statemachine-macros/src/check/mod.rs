//! Stage 3: a [`Graph`] to a [`Checked`] one.
//!
//! The first checks also cut out what they refuse, so that the rest, and the plan, can rely on a
//! well-formed statechart.

mod conduits;
mod coverage;
mod devices;
mod fields;
mod reachability;
mod rest;
mod shadowing;
mod structure;
mod targets;
mod typestate;
mod usage;

use crate::errors::Errors;
use crate::resolve::graph::{Attributes, Graph, Lint, ROOT, StateId};

/// A graph whose conduits have no cycle, and whose every transition has a domain that holds its goals.
pub struct Checked(pub Graph);

pub fn check(mut graph: Graph, errors: &mut Errors) -> Checked {
    structure::check_machine(&mut graph, errors);
    structure::check_states(&mut graph, errors);
    structure::check_rules(&mut graph, errors);
    typestate::check(&mut graph, errors);
    conduits::cut_cycles(&mut graph, errors);
    targets::check_initials(&mut graph, errors);
    targets::check_branches(&mut graph, errors);
    targets::check_transitions(&mut graph, errors);
    devices::check(&mut graph, errors);

    structure::check_finishing(&graph, errors);
    fields::check_values(&graph, errors);
    fields::check_takes(&graph, errors);
    rest::check(&graph, errors);
    reachability::check(&graph, errors);
    shadowing::check(&graph, errors);
    usage::check_events(&graph, errors);
    usage::check_delegates(&graph, errors);
    Checked(graph)
}

/// Whether `lint` is off for an item in `state`: on the item, on a state around it or on the machine.
fn is_allowed(graph: &Graph, lint: Lint, item: &Attributes, state: StateId) -> bool {
    let around = graph.lineage(state).map(|state| &graph[state].attributes);
    around.chain([item]).any(|attributes| attributes.allowed.contains(&lint))
}

fn is_off_everywhere(graph: &Graph, lint: Lint) -> bool {
    graph[ROOT].attributes.allowed.contains(&lint) || graph.doubts.unsure.contains(&lint)
}

fn or_allow(lint: Lint) -> String {
    format!("or allow it with `#[allow({})]`", lint.name())
}
