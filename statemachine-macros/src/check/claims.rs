//! What a rule answers, down to the values of its patterns, and what some rules together are sure to take.

use std::collections::HashMap;

use super::cases::{Case, cases, competes, wider};
use super::values::Values;
use crate::parse::extent;
use crate::resolve::graph::{Alternative, Effect, Graph, Rule, Shape, Target, Trigger};
use crate::resolve::key;

pub struct Claim {
    /// With any payload.
    pub case: Case,
    pub values: Values,
}

impl Claim {
    pub fn of_event(is_priority: bool, name: Option<String>, values: Values) -> Self {
        Self { case: Case::Event { is_priority, name, payload: None }, values }
    }
}

pub fn claims(graph: &Graph, rule: &Rule) -> Vec<Claim> {
    match &rule.trigger {
        Trigger::Event { alternatives, is_priority } => alternatives
            .iter()
            .map(|alternative| of_alternative(graph, alternative, *is_priority))
            .collect(),
        &Trigger::Bind { delegate, ref patterns, .. } if competes(rule) => {
            let arguments: Vec<_> = patterns.iter().map(Vec::as_slice).collect();
            vec![Claim {
                case: Case::Bind { delegate, arguments: None },
                values: Values::built(String::new(), &arguments),
            }]
        }
        Trigger::Answer { pattern, .. } => {
            vec![Claim { case: Case::Answer(None), values: Values::of(pattern) }]
        }
        Trigger::Error(pattern) => {
            vec![Claim { case: Case::Error(None), values: Values::of(pattern) }]
        }
        _ => cases(rule).into_iter().map(|case| Claim { case, values: Values::Any }).collect(),
    }
}

fn of_alternative(graph: &Graph, alternative: &Alternative, is_priority: bool) -> Claim {
    let external = graph.external_events();
    let pattern = alternative.inner_pattern();
    let (name, values) = match &alternative.shape {
        Shape::Any(_) => (None, Values::Any),
        Shape::VariantOrConstant(name) | Shape::Variant { name, payload: None } => {
            (Some(name), Values::Any)
        }
        Shape::Variant { name, .. } => {
            let is_struct = external.is_some_and(|events| events.is_struct(name));
            (
                (!is_struct).then_some(name),
                Values::built(String::new(), &extent::split_patterns(&pattern)),
            )
        }
        Shape::Constant { .. } | Shape::Value(_) => {
            match external.and_then(|events| events.member(&pattern)) {
                Some(name) => (Some(name), Values::Any),
                None => (None, Values::of(&pattern)),
            }
        }
    };
    Claim::of_event(is_priority, name.map(key), values)
}

#[derive(Default)]
pub struct Won<'c>(HashMap<&'c Case, Vec<&'c Values>>);

impl<'c> Won<'c> {
    /// Adds what `rule` is sure to take once it is tried.
    pub fn add(&mut self, graph: &Graph, rule: &Rule, claims: &'c [Claim]) {
        let may_be_skipped = matches!(rule.trigger, Trigger::Always)
            && rule.target().is_some_and(|target| {
                matches!(target, Target::Conduit(..)) || graph.skipped_while(rule, target).is_some()
            });
        if !may_be_skipped && !matches!(rule.effect, Effect::Broken) && graph.is_sure(rule) {
            for Claim { case, values } in claims {
                self.0.entry(case).or_default().push(values);
            }
        }
    }

    pub fn includes(&self, claim: &Claim) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let mut found = Vec::new();
        for case in &wider(&claim.case) {
            found.extend(self.0.get(case).map_or(&[][..], Vec::as_slice));
        }
        claim.values.is_covered_by(&found)
    }
}
