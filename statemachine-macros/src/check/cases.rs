//! What a rule answers, in a form that tells whether another rule answers all of that.

use std::collections::HashSet;

use crate::collections::Gather;
use crate::resolve::graph::{Alternative, Effect, Rule, Rust, Shape, StateId, Trigger};
use crate::resolve::key;
use crate::resolve::patterns::is_irrefutable;
use crate::tokens;

/// `None` stands for any name, or any payload.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Case {
    Event { is_priority: bool, name: Option<String>, payload: Option<String> },
    Done(StateId),
    Bind { delegate: usize, arguments: Option<String> },
    Answer(Option<String>),
    Error(Option<String>),
    Always,
}

/// Whether `won` has a case that includes `case`, and is tried before it if written before it.
pub fn is_won(case: &Case, won: &HashSet<Case>) -> bool {
    !won.is_empty() && wider(case).iter().any(|wider| won.contains(wider))
}

pub fn cases(rule: &Rule) -> Vec<Case> {
    match &rule.trigger {
        Trigger::Event { alternatives, is_priority } => {
            let case = |alternative: &Alternative| Case::Event {
                is_priority: *is_priority,
                name: alternative.name().map(key).filter(|_| !has_path(&alternative.shape)),
                payload: match &alternative.shape {
                    Shape::Constant { path: value, .. } if has_path(&alternative.shape) => {
                        Some(tokens::stream(value).to_string())
                    }
                    Shape::Value(value) => Some(tokens::stream(value).to_string()),
                    _ => refutable_text(&[alternative.inner_pattern()]),
                },
            };
            alternatives.iter().map(case).collect()
        }
        Trigger::Done(state, _) => vec![Case::Done(*state)],
        Trigger::Bind { delegate, patterns, .. } if competes(rule) => {
            vec![Case::Bind { delegate: *delegate, arguments: refutable_text(patterns) }]
        }
        Trigger::Answer { pattern, .. } => {
            vec![Case::Answer(refutable_text(std::slice::from_ref(pattern)))]
        }
        Trigger::Error(pattern) => vec![Case::Error(refutable_text(std::slice::from_ref(pattern)))],
        Trigger::Always => vec![Case::Always],
        _ => Vec::new(),
    }
}

/// Bindings with neither a target nor a value all run.
pub fn competes(binding: &Rule) -> bool {
    matches!(binding.effect, Effect::Go { .. } | Effect::Return(_))
}

fn has_path(shape: &Shape) -> bool {
    matches!(shape, Shape::Constant { path, .. } if path.len() > 1)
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

pub fn wider(case: &Case) -> Vec<Case> {
    match case {
        Case::Event { is_priority, name, payload } => {
            let shapes = [(name.clone(), payload.clone()), (name.clone(), None), (None, None)];
            shapes
                .into_iter()
                .gather(|(name, payload)| {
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
        Case::Error(_) => vec![case.clone(), Case::Error(None)],
        Case::Done(_) | Case::Always => vec![case.clone()],
    }
}
