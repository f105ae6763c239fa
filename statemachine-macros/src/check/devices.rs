//! What each state of a device must have, and the clauses that no player would ever meet.

use std::collections::HashSet;

use super::coverage;
use crate::errors::{Errors, list};
use crate::resolve::devices::Speech;
use crate::resolve::graph::{Graph, ROOT, StateId, StateKind, Trigger};

pub fn check(graph: &mut Graph, errors: &mut Errors) {
    let Some(device) = &graph.device else { return };
    if !device.is_declared {
        graph.states.iter_mut().for_each(|state| state.page.is_coverage_judged = true);
        return;
    }
    for state in graph.state_ids() {
        check_ending(graph, state, errors);
        check_placement(graph, state, errors);
    }
    let is_clear = check_regions(graph, errors);
    let mut used = HashSet::new();
    for leaf in graph.speakers(ROOT) {
        let (speech, answering) = (graph.speech(leaf), graph.answering(leaf));
        let is_sound = answering.iter().all(|&state| !graph[state].is_incomplete)
            && (matches!(speech, Speech::Mounted | Speech::Silent)
                || is_complete(graph, leaf, errors));
        if !matches!(speech, Speech::Mounted | Speech::Silent) {
            used.extend(answering);
            graph[leaf].page.is_coverage_judged = !is_sound || coverage::judge(graph, leaf, errors);
        }
    }
    for state in graph.state_ids().filter(|state| is_clear && !used.contains(state)) {
        let is_sure = graph
            .lineage(state)
            .chain(graph.descendants(state))
            .all(|other| !graph[other].is_incomplete);
        let span = graph.first_question_or_answer(state);
        if let Some(span) = span.filter(|_| is_sure && graph[state].kind != StateKind::Final) {
            let name = &graph[state].name;
            errors.report(span, format!("no leaf in `{name}` takes its input from here; move this to the state that asks, or remove it"));
        }
    }
}

fn check_ending(graph: &Graph, id: StateId, errors: &mut Errors) {
    let (state, machine) = (&graph[id], &graph[ROOT].name);
    let has_output = graph.device.as_ref().is_some_and(|device| device.output.is_some());
    let name = &state.name;
    match &state.page.ending {
        _ if state.is_incomplete => {}
        Some((span, _)) if !graph.ends_machine(id) => {
            errors.report(*span, format!("`{name}` does not end the device; move this to a `final` directly in `{machine}`"));
        }
        Some((span, Some(_))) if !has_output && errors.is_first("result type".to_owned()) => {
            errors.report(
                *span,
                format!("`{machine}` has no type of result; write `device -> Type;`"),
            );
        }
        None if has_output && graph.ends_machine(id) => {
            errors.report(name.span(), format!("final `{name}` ends the device without a result; add `result value;`, or `cancel;`"));
        }
        _ => {}
    }
}

/// Cuts out a clause that cannot stand in `id`.
fn check_placement(graph: &mut Graph, id: StateId, errors: &mut Errors) {
    let (state, name) = (&graph[id], &graph[id].name);
    let question = state.page.question.as_ref();
    let show = state.page.shows.first().map(|(span, _)| *span);
    let open = question.filter(|question| question.is_open).map(|question| question.span);
    let is_left_at_once = state.children.is_empty()
        && state.rules.iter().map(|&rule| &graph[rule]).any(|rule| {
            matches!(rule.trigger, Trigger::Always)
                && rule.target().is_some()
                && graph.is_sure(rule)
        });
    let clause = show.or(question.map(|question| question.span));
    let (span, message) = match (clause, open, show) {
        (Some(span), ..) if graph.ends_machine(id) || is_left_at_once => (
            span,
            format!(
                "no frame is made while `{name}` is active, as it does not wait for input; say this in a state with `ask AnyKey;`"
            ),
        ),
        (_, Some(span), _) if !state.children.is_empty() => (
            span,
            format!(
                "`{name}` has children, and only a leaf waits for another device; move `open` to one of them"
            ),
        ),
        (_, Some(_), Some(span)) => (
            span,
            format!(
                "only the device that `{name}` opens is shown; pass the text to that device, or remove `show`"
            ),
        ),
        _ => match question.filter(|_| state.kind == StateKind::Final) {
            Some(question) => {
                (question.span, format!("final `{name}` takes no input; make it a `state`"))
            }
            None => return,
        },
    };
    errors.report(span, message);
    graph[id].is_incomplete = true;
    if !graph[id].children.is_empty() {
        graph[id].page.question = None;
    }
}

/// Whether each parallel has at most one region that asks.
fn check_regions(graph: &mut Graph, errors: &mut Errors) -> bool {
    let mut is_clear = true;
    let parallels: Vec<StateId> =
        graph.state_ids().filter(|&state| graph.is_parallel(state)).collect();
    for parallel in parallels {
        let asking = graph.asking_region(parallel);
        for region in
            graph[parallel].children.clone().into_iter().filter(|&region| region != asking)
        {
            let states = || std::iter::once(region).chain(graph.descendants(region));
            let Some(span) = states().find_map(|state| graph.first_question_or_answer(state))
            else {
                continue;
            };
            let (first, second) = (&graph[asking].name, &graph[region].name);
            errors.report(span, format!("regions `{first}` and `{second}` both take input, and a frame asks one thing; let one of them only `show`, and `raise!` events for it"));
            is_clear = false;
            for state in states() {
                graph[state].page.question = None;
                for rule in graph[state].rules.clone() {
                    if matches!(graph[rule].trigger, Trigger::Answer { .. }) {
                        graph[rule].trigger = Trigger::Broken;
                    }
                }
            }
        }
    }
    is_clear
}

fn is_complete(graph: &Graph, leaf: StateId, errors: &mut Errors) -> bool {
    let (speech, name) = (graph.speech(leaf), &graph[leaf].name);
    let has_answer =
        graph.answering(leaf).into_iter().any(|state| graph.answers_of(state).next().is_some());
    let parts = [
        (speech == Speech::Opens || !graph[leaf].page.shows.is_empty(), "show", "show(out) { … }"),
        (speech != Speech::Lacking, "ask", "ask Kind;"),
        (has_answer, "answer", "answer pattern => Target;"),
    ];
    let (words, clauses): (Vec<_>, Vec<_>) =
        parts.into_iter().filter(|part| !part.0).map(|(_, word, clause)| (word, clause)).unzip();
    let is_stand_in = name == "__Missing";
    if !words.is_empty() && !is_stand_in {
        let other_way =
            if words.len() == parts.len() { ", or let it move on by `always`" } else { "" };
        errors.report(
            name.span(),
            format!(
                "state `{name}` of a device lacks {}; add {}{other_way}",
                list(&words),
                list(clauses)
            ),
        );
    }
    words.is_empty()
}
