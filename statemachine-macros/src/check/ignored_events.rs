//! Leaves in which some event has no rule.

use super::leaves_to_check;
use crate::collections::Gather;
use crate::errors::{Errors, Level, list};
use crate::resolve::graph::{Alternative, Events, Graph, Lint, Shape, StateId, StateKind, Trigger};
use crate::resolve::key;

const LINT: Lint = Lint::IgnoredEvent;

pub fn check(graph: &Graph, errors: &mut Errors) {
    let leaves = leaves_to_check(graph, LINT);
    if leaves.is_empty() {
        return;
    }
    let events: Vec<Event> =
        demanded(graph).into_iter().map(|name| Event::new(graph, name)).collect();
    for (leaf, level) in leaves.into_iter().filter(|&(leaf, _)| can_rest_in(graph, leaf)) {
        let ignored = events.iter().filter(|event| event.is_ignored_in(graph, leaf));
        let names: Vec<&str> = ignored.map(|event| event.name.as_str()).collect();
        if let Some(first) = names.first() {
            let (state, names) = (&graph[leaf].name, list(&names));
            let message = format!(
                "`{state}` has no rule for {names}; add one, write `on {first};` to do nothing on purpose"
            );
            errors.report_at(level, LINT, state.span(), &message);
        }
    }
}

fn can_rest_in(graph: &Graph, leaf: StateId) -> bool {
    !graph[leaf].rules.iter().map(|&rule| &graph[rule]).any(|rule| {
        matches!(rule.trigger, Trigger::Always) && rule.target().is_some() && graph.is_sure(rule)
    })
}

/// The events that need a rule everywhere. Of a type from elsewhere, only those that a rule names are known.
fn demanded(graph: &Graph) -> Vec<String> {
    let Some(Events::Declared { variants, .. }) = &graph.events else {
        return graph.named_events();
    };
    let variants = variants.iter().filter(|own| own.attributes.level(LINT) != Some(Level::Allow));
    variants.map(|variant| key(&variant.name)).collect()
}

/// Where an event has rules. Each list is by state.
struct Event {
    name: String,
    has_own_rule: Vec<bool>,
    /// In the state or inside it.
    has_some_rule: Vec<bool>,
    /// The same, whichever states are active inside it.
    always_has_rule: Vec<bool>,
}

impl Event {
    fn new(graph: &Graph, name: String) -> Self {
        let matches = |own: &Alternative| {
            matches!(own.shape, Shape::Any(_)) || own.name().is_some_and(|own| key(own) == name)
        };
        let has_own_rule = graph.states.iter().map(|state| {
            state.rules.iter().any(|&rule| {
                matches!(&graph[rule].trigger, Trigger::Event { alternatives, .. } if alternatives.iter().any(matches))
            })
        });
        let has_own_rule: Vec<bool> = has_own_rule.collect();
        let (mut has_some_rule, mut always_has_rule) = (has_own_rule.clone(), has_own_rule.clone());
        for state in graph.state_ids().rev() {
            let children = || graph[state].children.iter();
            has_some_rule[state.0] |= children().any(|child| has_some_rule[child.0]);
            always_has_rule[state.0] |= match graph[state].kind {
                StateKind::Compound => children().all(|child| always_has_rule[child.0]),
                _ => children().any(|child| always_has_rule[child.0]),
            };
        }
        Self { name, has_own_rule, has_some_rule, always_has_rule }
    }

    /// A region that has no rule at all for an event leaves it to those that do.
    fn is_ignored_in(&self, graph: &Graph, leaf: StateId) -> bool {
        let is_left_to_others = |region: StateId| {
            let siblings = graph[region].parent.iter().gather(|&parent| &graph[parent].children);
            siblings.filter(|&&other| other != region).any(|other| {
                self.always_has_rule[other.0]
                    || (self.has_some_rule[other.0] && !self.has_some_rule[region.0])
            })
        };
        !graph.lineage(leaf).any(|state| {
            self.has_own_rule[state.0] || (graph.is_region(state) && is_left_to_others(state))
        })
    }
}
