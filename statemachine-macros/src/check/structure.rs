//! Clauses that stand where they can have no meaning.

use crate::collections::Gather;
use crate::errors::Errors;
use crate::resolve::code::Fact;
use crate::resolve::graph::{Effect, Graph, ROOT, RuleId, StateId, StateKind, Trigger};

pub fn check_machine(graph: &mut Graph, errors: &mut Errors) {
    if let Some(span) = graph.dry_run.take_if(|_| graph.events.is_none()) {
        if !graph.doubts.names.contains("events") {
            errors.report(span, "`dry_run` tries an event, and this machine has none; declare them with `events { … }`, or use a query");
        }
    }
    let attributes = &mut graph[ROOT].attributes;
    if let Some(span) = attributes.forget {
        errors.report(span, "`#[forget]` belongs on a state; remove it here");
    }
    attributes.derives.retain(|path| {
        let default = path.last().filter(|name| name.is_word("Default"));
        if let Some(name) = default {
            errors.report(
                name.span(),
                "a machine is made by `start`, which runs its `enter` hooks; remove `Default`",
            );
        }
        default.is_none()
    });
}

pub fn check_states(graph: &mut Graph, errors: &mut Errors) {
    for id in graph.state_ids() {
        let state = &graph[id];
        let name = &state.name;
        if let Some(span) = state.always_update.filter(|_| state.updates.is_empty()) {
            if !state.is_incomplete {
                errors.report(span, format!("`{name}` has no `update` to run; add `update(dt) {{ … }}`, or remove `always_update`"));
            }
        }
        if let (Some(span), Some(parent)) = (state.attributes.forget, state.parent) {
            let parent = &graph[parent];
            if parent.remember.is_none()
                && !parent.is_incomplete
                && !graph.doubts.names.contains("remember")
            {
                let parent = &parent.name;
                errors.report(span, format!("`{parent}` remembers no children; add `remember N;` to it, or remove `#[forget]`"));
            }
        }
        if state.kind != StateKind::Final {
            continue;
        }
        let is_query = |rule: RuleId| matches!(graph[rule].effect, Effect::Return(_));
        if graph.is_region(id) {
            errors.report(
                name.span(),
                format!(
                    "final `{name}` cannot be a region; put it inside one, which it then finishes"
                ),
            );
            graph[id].kind = StateKind::Leaf;
            graph[id].is_incomplete = true;
        } else if let Some(&rule) = state.rules.iter().find(|&&rule| !is_query(rule)) {
            errors.report(graph[rule].span, format!("final `{name}` cannot have rules; make it a `state`, or move the rule to the state around it"));
        } else if let Some(&rule) = state.rules.first().filter(|_| graph.ends_machine(id)) {
            errors.report(graph[rule].span, format!("the machine has finished in `{name}`, so a query gives its default; make `{name}` a `state`, or make this value the default"));
        }
    }
}

pub fn check_rules(graph: &mut Graph, errors: &mut Errors) {
    for id in graph.rule_ids() {
        let rule = &graph[id];
        let state = &graph[rule.state];
        if let Some(span) = rule.reenter().filter(|_| rule.state == ROOT) {
            errors.report(span, "the machine itself is never exited and entered again; remove `reenter`, or call `restart`");
        }
        if matches!(rule.effect, Effect::Forward(_)) && state.mount.is_none() {
            if !state.is_incomplete {
                errors.report(rule.span, format!("`{}` runs no machine to forward to; move this into a `state … runs Machine`", state.name));
            }
            graph[id].effect = Effect::Broken;
        }
    }
}

pub fn check_finishing(graph: &Graph, errors: &mut Errors) {
    let listeners = graph.rules.iter().filter_map(|rule| match rule.trigger {
        Trigger::Done(state, span) => Some((state, span)),
        _ => None,
    });
    let facts =
        graph.code().into_iter().gather(|code| &code.uses.facts).filter_map(|fact| match *fact {
            (Fact::IsDone(state), span) => Some((state, span)),
            _ => None,
        });
    for (state, span) in listeners.chain(facts) {
        if state == ROOT {
            errors.report(span, "a finished machine takes no more rules; use the `enter` hook of its `final`, or name a state with `on done(State)`");
        } else if let Some(obstacle) = obstacle_to_finishing(graph, state) {
            let (name, culprit) = (&graph[state].name, &graph[obstacle].name);
            let message = if obstacle != state {
                format!(
                    "`{name}` can never finish, because its region `{culprit}` cannot; put a `final` state in `{culprit}`"
                )
            } else if let (StateKind::Final, Some(parent)) =
                (graph[state].kind, graph[state].parent.filter(|&parent| parent != ROOT))
            {
                format!(
                    "final `{name}` finishes the state around it, not itself; name `{}` here",
                    graph[parent].name
                )
            } else {
                format!("`{name}` can never finish; put a `final` state in it")
            };
            errors.report(span, message);
        }
    }
}

fn obstacle_to_finishing(graph: &Graph, state: StateId) -> Option<StateId> {
    if graph.is_parallel(state) {
        return graph[state]
            .children
            .iter()
            .find_map(|&region| obstacle_to_finishing(graph, region));
    }
    let is_unsure = |state: &StateId| graph[*state].is_incomplete;
    (!graph.can_finish(state) && !is_unsure(&state) && !graph[state].children.iter().any(is_unsure))
        .then_some(state)
}
