//! Rules that can never be taken, because an earlier one of the same state always is.

use std::collections::HashSet;

use super::cases::{Case, cases, is_won};
use super::level;
use crate::errors::{Errors, Level};
use crate::resolve::graph::{Effect, Graph, Lint, ROOT, Rule, RuleId, Target};

const LINT: Lint = Lint::ShadowedRule;

/// Gives the rules that it has found.
pub fn check(graph: &Graph, errors: &mut Errors) -> HashSet<RuleId> {
    let mut shadowed = HashSet::new();
    for state in &graph.states {
        let mut won: HashSet<Case> = HashSet::new();
        for &id in &state.rules {
            let (rule, cases) = (&graph[id], cases(&graph[id]));
            if !cases.is_empty() && cases.iter().all(|case| is_won(case, &won)) {
                let level = level(graph, LINT, &rule.attributes, rule.state).unwrap_or(Level::Deny);
                let message = format!(
                    "an earlier rule of `{}` always wins over this one; guard the earlier rule, move this one above it",
                    state.name
                );
                errors.report_at(level, LINT, rule.span, &message);
                shadowed.insert(id);
            }
            if always_matches(graph, rule) {
                won.extend(cases);
            }
        }
    }
    check_branches(graph, errors);
    shadowed
}

fn check_branches(graph: &Graph, errors: &mut Errors) {
    for conduit in &graph.conduits {
        let mut branches = conduit.branches.iter();
        branches.find(|branch| {
            branch.guard.is_none() && branch.target.as_ref().is_some_and(is_always_open)
        });
        if let Some(branch) = branches.next() {
            let level = level(graph, LINT, &conduit.attributes, ROOT).unwrap_or(Level::Deny);
            let message = format!(
                "the `else` of `{}` always wins over this branch; move `else` to the end",
                conduit.name
            );
            errors.report_at(level, LINT, branch.span, &message);
        }
    }
}

fn always_matches(graph: &Graph, rule: &Rule) -> bool {
    rule.guard.is_none()
        && !matches!(rule.effect, Effect::Broken)
        && rule.target().is_none_or(|target| {
            is_always_open(target) && graph.skipped_while(rule, target).is_none()
        })
}

fn is_always_open(target: &Target) -> bool {
    !matches!(target, Target::Conduit(..) | Target::Pop(_, None))
}
