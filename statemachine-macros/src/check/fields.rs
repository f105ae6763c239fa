//! Every field has a value while its state is active, and is moved out only when it no longer is.

use proc_macro2::Span;

use crate::collections::Gather;
use crate::errors::{Errors, list};
use crate::resolve::graph::{Effect, FieldValue, Graph, Rule, StateId, Target};
use crate::resolve::statechart::Inside;

pub fn check_values(graph: &Graph, errors: &mut Errors) {
    let any_required =
        graph.states[1..].iter().gather(|state| &state.fields).any(|field| field.default.is_none());
    if !any_required {
        return;
    }
    for id in graph.state_ids().filter(|&id| !graph[id].is_incomplete) {
        if let Some(first) = graph[id].initial.first() {
            report(
                graph,
                first.span,
                lack_inside(graph, id, &graph.inside(id, &graph[id].initial)),
                errors,
            );
        }
    }
    for rule in &graph.rules {
        for way in graph.ways(rule) {
            let Some(domain) = graph.domain(rule, way.target) else { continue };
            let mut lack =
                lack_inside(graph, domain, &graph.inside_domain(domain, way.target.goals()));
            if let Target::Revert { steps, .. } = way.target {
                lack = lack.or_else(|| {
                    lack_in_ring(graph, domain, if steps.is_some() { "revert" } else { "last" })
                });
            }
            // Several rules may share the branch of a conduit.
            if lack.is_some()
                && way.branch.is_none_or(|branch| errors.is_first(format!("{branch:?}")))
            {
                report(graph, way.target.span(), lack, errors);
            }
        }
    }
}

/// A state that would be entered without values for some of its fields.
struct Lack {
    state: StateId,
    fields: Vec<usize>,
    cause: Cause,
}

#[derive(Clone, Copy)]
enum Cause {
    Named(Span),
    OnTheWay,
    Restored(&'static str),
}

fn report(graph: &Graph, target: Span, lack: Option<Lack>, errors: &mut Errors) {
    let Some(Lack { state, fields, cause }) = lack else { return };
    let (name, names) =
        (&graph[state].name, fields.iter().map(|&index| &graph[state].fields[index].name));
    let usage = names.clone().map(|field| format!("{field}: …")).collect::<Vec<_>>().join(", ");
    let (fields, defaults) = (
        list(names),
        if fields.len() == 1 { "give the field a default" } else { "give the fields defaults" },
    );
    match cause {
        Cause::Named(span) => errors.report(span, format!("`{name}` is entered without {fields}; write `{name} {{ {usage} }}`, or {defaults}")),
        Cause::OnTheWay => errors.report(target, format!("this also enters `{name}`, without {fields}; add it to the target, as in `({name} {{ {usage} }}, …)`, or {defaults}")),
        Cause::Restored(how) => errors.report(target, format!("`{how}` may enter `{name}` afresh, with no value for {fields}; {defaults}")),
    };
}

fn lack_of(graph: &Graph, state: StateId, given: &[FieldValue], cause: Cause) -> Option<Lack> {
    let lacks = |&index: &usize| {
        graph[state].fields[index].default.is_none()
            && given.iter().all(|value| value.field.index != index)
    };
    let fields: Vec<usize> = (0..graph[state].fields.len()).filter(lacks).collect();
    (!fields.is_empty()).then_some(Lack { state, fields, cause })
}

fn lack_inside(graph: &Graph, state: StateId, inside: &Inside) -> Option<Lack> {
    match inside {
        Inside::Initial => lack_in_regions(graph, state, Cause::OnTheWay),
        Inside::Children(entries) => entries.iter().find_map(|entry| {
            let cause = entry.goal.map_or(Cause::OnTheWay, |goal| Cause::Named(goal.span));
            lack_of(graph, entry.state, entry.values(), cause)
                .or_else(|| lack_inside(graph, entry.state, &entry.inside))
        }),
        Inside::History { is_deep, fallback } => {
            let cause = Cause::Restored("history");
            let restored = if *is_deep {
                graph.descendants(state).find_map(|inner| lack_of(graph, inner, &[], cause))
            } else {
                graph[state].children.iter().find_map(|&child| lack_by_default(graph, child, cause))
            };
            restored.or_else(|| lack_inside(graph, state, fallback))
        }
    }
}

/// A compound state answers for its own `initial`, but regions are entered by whatever enters their parallel.
fn lack_in_regions(graph: &Graph, state: StateId, cause: Cause) -> Option<Lack> {
    let mut regions = graph[state].children.iter().filter(|_| graph.is_parallel(state));
    regions.find_map(|&region| lack_by_default(graph, region, cause))
}

fn lack_by_default(graph: &Graph, state: StateId, cause: Cause) -> Option<Lack> {
    lack_of(graph, state, &[], cause).or_else(|| lack_in_regions(graph, state, cause))
}

fn lack_in_ring(graph: &Graph, owner: StateId, keyword: &'static str) -> Option<Lack> {
    let cause = Cause::Restored(keyword);
    graph.remembered_tips(owner).into_iter().find_map(|tip| {
        let on_path = graph.path_up(tip, owner).find_map(|state| lack_of(graph, state, &[], cause));
        on_path.or_else(|| lack_in_regions(graph, tip, cause))
    })
}

pub fn check_takes(graph: &Graph, errors: &mut Errors) {
    for rule in graph.rules.iter().filter(|rule| !matches!(rule.effect, Effect::Broken)) {
        for &(field, span) in rule.acting_code().gather(|code| &code.uses.takes) {
            let (name, owner) = (&graph[field].name, &graph[field.state].name);
            if !always_exits(graph, rule, field.state) {
                errors.report(span, format!("`{owner}` may keep its data through this rule, so `{name}` cannot be moved out; take it in a rule that exits `{owner}`, or make it an `Option`"));
            } else if graph.lane(rule.state) != graph.lane(field.state) {
                errors.report(span, format!("other regions also see `{name}` of `{owner}`, so it cannot be moved out here; take it in a rule of `{owner}`, or make it an `Option`"));
            }
        }
    }
}

fn always_exits(graph: &Graph, rule: &Rule, state: StateId) -> bool {
    rule.target().is_some()
        && graph.ways(rule).iter().all(|way| {
            let is_below_domain =
                graph.domain(rule, way.target).is_some_and(|domain| graph.encloses(domain, state));
            is_below_domain && !matches!(way.target, Target::Push(..))
        })
}
