//! What each state of a device must have, and the clauses that no player would ever meet.

use std::collections::HashSet;

use proc_macro2::Span;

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
    let speakers = graph.speakers(ROOT);
    for state in graph.state_ids() {
        check_ending(graph, state, errors);
        if let Some((span, message)) =
            misplaced(graph, state, speakers.binary_search(&state).is_ok())
        {
            errors.report(span, message);
            graph[state].is_incomplete = true;
            if !graph[state].children.is_empty() {
                graph[state].page.question = None;
            }
        }
    }
    check_regions(graph, errors);
    let mut heard = HashSet::new();
    for leaf in graph.speakers(ROOT) {
        check_way_on(graph, leaf, errors);
        if !matches!(graph.speech(leaf), Speech::Mounted | Speech::Silent) {
            let answering = graph.answering(leaf);
            graph[leaf].page.is_coverage_judged =
                answering.iter().any(|&state| graph[state].is_incomplete)
                    || !is_complete(graph, leaf, errors)
                    || coverage::judge(graph, leaf, &answering, errors);
            heard.extend(answering);
        }
    }
    for state in graph.state_ids().filter(|state| !heard.contains(state)) {
        report_unheard(graph, state, errors);
    }
}

/// An inner `final` asks nothing, so a rule around it has to lead on.
fn check_way_on(graph: &Graph, leaf: StateId, errors: &mut Errors) {
    let may_lead_on = |state: StateId| {
        let mut rules = graph[state].rules.iter().map(|&rule| &graph[rule]);
        graph[state].is_incomplete
            || graph.is_parallel(state)
            || rules.any(|rule| !matches!(rule.trigger, Trigger::Answer { .. }))
    };
    let is_inner_final = graph[leaf].kind == StateKind::Final && !graph.ends_machine(leaf);
    if is_inner_final && !graph.lineage(leaf).any(may_lead_on) {
        let (name, parent) = (&graph[leaf].name, &graph[graph[leaf].parent.unwrap_or(ROOT)].name);
        errors.report(name.span(), format!("the device would be stuck in final `{name}`; add `on done => Target;` to `{parent}`"));
    }
}

fn report_unheard(graph: &Graph, state: StateId, errors: &mut Errors) {
    let Some(span) = graph.first_question_or_answer(state) else { return };
    let mut relatives = graph.lineage(state).chain(graph.descendants(state));
    if graph[state].kind != StateKind::Final && relatives.all(|other| !graph[other].is_incomplete) {
        let name = &graph[state].name;
        errors.report(span, format!("no leaf in `{name}` takes its input from here; move this to the state that asks, or remove it"));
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

/// A clause that cannot stand in `id`, and why.
fn misplaced(graph: &Graph, id: StateId, is_speaker: bool) -> Option<(Span, String)> {
    let (state, name) = (&graph[id], &graph[id].name);
    let (is_final, is_leaf) = (state.kind == StateKind::Final, state.children.is_empty());
    let show = state.page.shows.first().map(|(span, _)| *span);
    let question = state.page.question.as_ref();
    let opens = question.is_some_and(|question| question.is_open);
    let question = question.map(|question| question.span);
    let is_left_at_once = is_leaf
        && state.rules.iter().map(|&rule| &graph[rule]).any(|rule| {
            matches!(rule.trigger, Trigger::Always)
                && rule.target().is_some()
                && graph.is_sure(rule)
        });
    Some(if is_final && question.is_some() {
        (question?, format!("final `{name}` takes no input; make it a `state`"))
    } else if is_left_at_once || (is_final && is_speaker) {
        (
            show.or(question)?,
            format!(
                "no frame is made while `{name}` is active, as it does not wait for input; say this in a state with `ask AnyKey;`"
            ),
        )
    } else if opens && !is_leaf {
        (
            question?,
            format!(
                "`{name}` has children, and only a leaf waits for another device; move `open` to one of them"
            ),
        )
    } else {
        (
            show.filter(|_| opens)?,
            format!(
                "only the device that `{name}` opens is shown; pass the text to that device, or remove `show`"
            ),
        )
    })
}

/// Cuts the questions and answers out of each region but the one that takes the input.
fn check_regions(graph: &mut Graph, errors: &mut Errors) {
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
