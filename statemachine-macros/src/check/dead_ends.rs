//! Leaves that no rule leaves.

use super::leaves_to_check;
use crate::errors::Errors;
use crate::resolve::graph::{Graph, Lint, Rule, StateId, Target, Trigger};
use crate::resolve::statechart::Inside;

const LINT: Lint = Lint::DeadEnd;

pub fn check(graph: &Graph, errors: &mut Errors) {
    for (leaf, level) in leaves_to_check(graph, LINT) {
        if !graph
            .rules
            .iter()
            .any(|rule| can_fire(graph, rule, leaf) && leads_out(graph, rule, leaf))
        {
            let name = &graph[leaf].name;
            let message = format!("no rule leads out of `{name}`; add one, make the state `final`");
            errors.report_at(level, LINT, name.span(), &message);
        }
    }
}

/// Whether `rule` can be selected while `leaf` is active.
fn can_fire(graph: &Graph, rule: &Rule, leaf: StateId) -> bool {
    let is_active_with_leaf =
        |state| graph.covers(state, leaf) || graph.is_parallel(graph.common_ancestor(state, leaf));
    let can_be_triggered = match rule.trigger {
        Trigger::Done(state, _) if graph.covers(state, leaf) => {
            graph[leaf].mount.is_some()
                && graph.path_up(leaf, state).all(|own| graph.is_region(own))
        }
        Trigger::Done(state, _) => is_active_with_leaf(state),
        _ => true,
    };
    is_active_with_leaf(rule.state) && can_be_triggered
}

fn leads_out(graph: &Graph, rule: &Rule, leaf: StateId) -> bool {
    graph.ways(rule).into_iter().any(|way| {
        let domain = graph.domain(rule, way.target).filter(|&domain| graph.encloses(domain, leaf));
        domain.is_some_and(|domain| match way.target {
            Target::Goals(goals) => {
                !ends_in(graph, domain, &graph.inside_domain(domain, goals), leaf)
            }
            _ => true,
        })
    })
}

/// Whether `leaf` is sure to be active again once `state`, which covers it, is entered by way of `inside`.
fn ends_in(graph: &Graph, state: StateId, inside: &Inside, leaf: StateId) -> bool {
    match inside {
        Inside::Initial => {
            state == leaf || ends_in(graph, state, &graph.initial_inside(state), leaf)
        }
        Inside::Children(entries) => {
            match entries.iter().find(|entry| graph.covers(entry.state, leaf)) {
                Some(entry) => ends_in(graph, entry.state, &entry.inside, leaf),
                // A region without a goal stays as it is.
                None => graph.is_parallel(state),
            }
        }
        Inside::History { .. } => false,
    }
}
