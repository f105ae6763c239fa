//! Events and delegates that nothing answers.

use std::collections::HashSet;

use super::level;
use crate::errors::{Errors, Level};
use crate::resolve::graph::{Events, Graph, Lint, ROOT, Trigger};
use crate::resolve::key;

pub fn check_events(graph: &Graph, errors: &mut Errors) {
    const LINT: Lint = Lint::UnhandledEvent;
    let Some(Events::Declared { attributes, variants, .. }) = &graph.events else { return };
    let mut handled = HashSet::new();
    for rule in &graph.rules {
        if let Trigger::Event { alternatives, .. } = &rule.trigger {
            handled.extend(alternatives.iter().map(|alternative| alternative.variant().map(key)));
        }
    }
    let has_wildcard = handled.contains(&None) || graph.doubts.names.contains("_");
    if has_wildcard || graph.doubts.unsure.contains(&LINT) {
        return;
    }
    for variant in variants {
        let name = key(&variant.name);
        if !graph.doubts.names.contains(&name) && !handled.contains(&Some(name.clone())) {
            let level = variant.attributes.level(LINT).or(level(graph, LINT, attributes, ROOT));
            let message = format!(
                "no rule handles event `{name}`; add `on {name}` to a state, remove the event"
            );
            errors.report_at(level.unwrap_or(Level::Deny), LINT, variant.name.span(), &message);
        }
    }
}

pub fn check_delegates(graph: &Graph, errors: &mut Errors) {
    const LINT: Lint = Lint::UnboundDelegate;
    let mut is_bound = vec![graph.doubts.unsure.contains(&LINT); graph.delegates.len()];
    for rule in &graph.rules {
        if let Trigger::Bind { delegate, .. } = rule.trigger {
            is_bound[delegate] = true;
        }
    }
    for (delegate, is_bound) in graph.delegates.iter().zip(is_bound) {
        let name = key(&delegate.name);
        if !is_bound && !graph.doubts.names.contains(&name) {
            let level = level(graph, LINT, &delegate.attributes, ROOT).unwrap_or(Level::Deny);
            let message = format!(
                "no state binds delegate `{name}`; add `bind {name}(…)` to a state, remove the delegate"
            );
            errors.report_at(level, LINT, delegate.name.span(), &message);
        }
    }
}
