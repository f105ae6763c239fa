//! Events and delegates that nothing answers.

use std::collections::HashSet;

use super::{is_off_everywhere, or_allow};
use crate::errors::Errors;
use crate::resolve::graph::{Events, Graph, Lint, Trigger};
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
    if has_wildcard || attributes.allowed.contains(&LINT) || is_off_everywhere(graph, LINT) {
        return;
    }
    for variant in variants.iter().filter(|variant| !variant.attributes.allowed.contains(&LINT)) {
        let name = key(&variant.name);
        if !graph.doubts.names.contains(&name) && !handled.contains(&Some(name.clone())) {
            errors.report(variant.name.span(), format!("no rule handles event `{name}`; add `on {name}` to a state, remove the event, {}", or_allow(LINT)));
        }
    }
}

pub fn check_delegates(graph: &Graph, errors: &mut Errors) {
    const LINT: Lint = Lint::UnboundDelegate;
    let mut is_bound = vec![is_off_everywhere(graph, LINT); graph.delegates.len()];
    for rule in &graph.rules {
        if let Trigger::Bind { delegate, .. } = rule.trigger {
            is_bound[delegate] = true;
        }
    }
    for (delegate, is_bound) in graph.delegates.iter().zip(is_bound) {
        let name = key(&delegate.name);
        if !is_bound
            && !delegate.attributes.allowed.contains(&LINT)
            && !graph.doubts.names.contains(&name)
        {
            errors.report(delegate.name.span(), format!("no state binds delegate `{name}`; add `bind {name}(…)` to a state, remove the delegate, {}", or_allow(LINT)));
        }
    }
}
