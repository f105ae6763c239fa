//! Rules that can never be taken, because an earlier one of the same state always is.

use std::collections::HashSet;

use super::{is_allowed, or_allow};
use crate::errors::Errors;
use crate::resolve::graph::{
    Alternative, Effect, Graph, Lint, ROOT, Rule, Rust, StateId, Target, Trigger,
};
use crate::resolve::key;
use crate::resolve::patterns::is_irrefutable;
use crate::tokens;

const LINT: Lint = Lint::ShadowedRule;

/// Something that a rule answers. `None` stands for any name, or any payload.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Case {
    Event { is_priority: bool, name: Option<String>, payload: Option<String> },
    Done(StateId),
    Bind { delegate: usize, arguments: Option<String> },
    Answer(Option<String>),
    Always,
}

pub fn check(graph: &Graph, errors: &mut Errors) {
    for state in &graph.states {
        let mut won = HashSet::new();
        for rule in state.rules.iter().map(|&rule| &graph[rule]) {
            let cases = cases(rule);
            let is_lost = |case: &Case| wider(case).iter().any(|wider| won.contains(wider));
            if !cases.is_empty()
                && cases.iter().all(is_lost)
                && !is_allowed(graph, LINT, &rule.attributes, rule.state)
            {
                errors.report(
                    rule.span,
                    format!("an earlier rule of `{}` always wins over this one; guard the earlier rule, move this one above it, {}", state.name, or_allow(LINT)),
                );
            }
            if always_matches(graph, rule) {
                won.extend(cases);
            }
        }
    }
    for conduit in
        graph.conduits.iter().filter(|conduit| !is_allowed(graph, LINT, &conduit.attributes, ROOT))
    {
        let mut branches = conduit.branches.iter();
        branches.find(|branch| {
            branch.guard.is_none() && branch.target.as_ref().is_some_and(is_always_open)
        });
        if let Some(branch) = branches.next() {
            errors.report(
                branch.span,
                format!(
                    "the `else` of `{}` always wins over this branch; move `else` to the end, {}",
                    conduit.name,
                    or_allow(LINT)
                ),
            );
        }
    }
}

fn cases(rule: &Rule) -> Vec<Case> {
    match &rule.trigger {
        Trigger::Event { alternatives, is_priority } => {
            let case = |alternative: &Alternative| Case::Event {
                is_priority: *is_priority,
                name: alternative.variant().map(key),
                payload: refutable_text(&[alternative.inner_pattern()]),
            };
            alternatives.iter().map(case).collect()
        }
        Trigger::Done(state, _) => vec![Case::Done(*state)],
        // Bindings without a target all run, and compete with nothing.
        Trigger::Bind { delegate, patterns, .. } if rule.target().is_some() => {
            vec![Case::Bind { delegate: *delegate, arguments: refutable_text(patterns) }]
        }
        Trigger::Answer { pattern, .. } => {
            vec![Case::Answer(refutable_text(std::slice::from_ref(pattern)))]
        }
        Trigger::Always => vec![Case::Always],
        _ => Vec::new(),
    }
}

fn refutable_text(patterns: &[Rust]) -> Option<String> {
    let text = || {
        patterns
            .iter()
            .map(|pattern| tokens::stream(pattern).to_string())
            .collect::<Vec<_>>()
            .join(",")
    };
    (!patterns.iter().all(|pattern| is_irrefutable(pattern))).then(text)
}

/// The cases that include `case`, and are tried before it if written before it.
fn wider(case: &Case) -> Vec<Case> {
    match case {
        Case::Event { is_priority, name, payload } => {
            let shapes = [(name.clone(), payload.clone()), (name.clone(), None), (None, None)];
            shapes
                .into_iter()
                .flat_map(|(name, payload)| {
                    [true, *is_priority].map(|is_priority| Case::Event {
                        is_priority,
                        name: name.clone(),
                        payload: payload.clone(),
                    })
                })
                .collect()
        }
        Case::Bind { delegate, .. } => {
            vec![case.clone(), Case::Bind { delegate: *delegate, arguments: None }]
        }
        Case::Answer(_) => vec![case.clone(), Case::Answer(None)],
        Case::Done(_) | Case::Always => vec![case.clone()],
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
