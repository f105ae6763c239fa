//! Stage 3: a [`Graph`] to a [`Checked`] one.
//!
//! The first checks also cut out what they refuse, so that the rest, and the plan, can rely on a
//! well-formed statechart.

mod awaits;
mod cases;
mod claims;
mod conduits;
mod coverage;
mod dead_ends;
mod devices;
mod fields;
mod hiding;
mod ignored_events;
mod reachability;
mod rest;
mod saving;
mod shadowing;
mod structure;
mod targets;
mod typestate;
mod usage;
mod values;

use crate::errors::{Errors, Level};
use crate::resolve::graph::{Attributes, Graph, Lint, StateId, StateKind};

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
    awaits::check(&mut graph, errors);

    structure::check_finishing(&graph, errors);
    fields::check_values(&graph, errors);
    fields::check_takes(&graph, errors);
    rest::check(&graph, errors);
    reachability::check(&graph, errors);
    let shadowed = shadowing::check(&graph, errors);
    hiding::check(&graph, &shadowed, errors);
    usage::check_events(&graph, errors);
    usage::check_delegates(&graph, errors);
    saving::check(&graph, errors);
    // What is missing after a mistake would look like a gap to these two.
    if errors.is_empty() {
        dead_ends::check(&graph, errors);
        ignored_events::check(&graph, errors);
    }
    Checked(graph)
}

/// The level of `lint` for an item in `state`, by the nearest attribute that sets one.
fn level(graph: &Graph, lint: Lint, item: &Attributes, state: StateId) -> Option<Level> {
    let around = graph.lineage(state).map(|state| &graph[state].attributes);
    [item].into_iter().chain(around).find_map(|attributes| attributes.level(lint))
}

/// The leaves that are not `final` and for which `lint`, which is off by default, is turned on.
fn leaves_to_check(graph: &Graph, lint: Lint) -> Vec<(StateId, Level)> {
    let leaves = graph.state_ids().filter(|&state| graph[state].kind == StateKind::Leaf);
    let levels =
        leaves.filter_map(|leaf| Some((leaf, level(graph, lint, &graph[leaf].attributes, leaf)?)));
    levels.filter(|&(_, level)| level != Level::Allow).collect()
}
