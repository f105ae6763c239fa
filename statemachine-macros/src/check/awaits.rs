//! In an async machine, `awaits` and `answer` come together, and need `run`.

use super::coverage;
use crate::errors::Errors;
use crate::resolve::graph::{Graph, ROOT, RuleId, StateId, StateKind, TimeType, Trigger};

pub fn check(graph: &mut Graph, errors: &mut Errors) {
    if !graph.is_async {
        return;
    }
    for state in graph.state_ids() {
        if !is_sound(graph, state, errors) {
            graph.cut_awaits(state);
            continue;
        }
        let is_broken = |&rule: &RuleId| matches!(graph[rule].trigger, Trigger::Broken);
        graph[state].page.is_coverage_judged = graph[state].is_incomplete
            || graph[state].rules.iter().any(is_broken)
            || coverage::judge(graph, state, &[state], errors);
    }
}

fn is_sound(graph: &Graph, id: StateId, errors: &mut Errors) -> bool {
    let (state, name) = (&graph[id], &graph[id].name);
    let may_have_more = state.is_incomplete
        || state.rules.iter().any(|&rule| matches!(graph[rule].trigger, Trigger::Broken));
    let (span, message) = match (&state.awaits, graph.answers_of(id).next()) {
        (Some((span, _)), _) if state.kind == StateKind::Final => (
            *span,
            format!(
                "final `{name}` has no rules to take an answer; make it a `state`, or await in its `enter` hook"
            ),
        ),
        (Some((span, _)), _) if graph.time != TimeType::Duration => {
            let machine = &graph[ROOT].name;
            let message = format!(
                "a state's future lives in `run`, which counts time in `Duration`; give `{machine}` the setting `time Duration;`"
            );
            errors.report_once("time of run".to_owned(), *span, message);
            return false;
        }
        (Some((_, future)), Some(_)) => return !future.uses.is_broken,
        (Some((span, _)), None) if !may_have_more => (
            *span,
            format!(
                "nothing takes the output of this future; add `answer pattern => Target;` to `{name}`"
            ),
        ),
        (None, Some(answer)) if !state.is_incomplete => (
            answer.span,
            format!(
                "`{name}` awaits nothing, and only a state's own future is answered; add `awaits future;`, or move this rule"
            ),
        ),
        _ => return false,
    };
    errors.report(span, message);
    false
}
