//! Values that no `answer` takes.
//!
//! This judges what it can read off the tokens: yes and no, and literal limits, of which rustc knows
//! nothing. For any other type, the expansion has a `match` that lets rustc judge.

use super::values::{Interval, interval, range};
use crate::collections::{Gather, sort_by_key};
use crate::errors::Errors;
use crate::resolve::graph::{Graph, StateId, Trigger};
use crate::tokens::Token;

/// Whether it could tell, for `state` and the rules of the states that are `answering` there.
pub fn judge(graph: &Graph, state: StateId, answering: &[StateId], errors: &mut Errors) -> bool {
    let name = &graph[state].name;
    let rules = answering.iter().gather(|&state| graph.answers_of(state));
    let patterns =
        rules.filter(|rule| graph.is_sure(rule)).filter_map(|rule| match &rule.trigger {
            Trigger::Answer { pattern, .. } => Some(pattern),
            _ => None,
        });
    let alternatives: Vec<&[Token]> =
        patterns.gather(|pattern| pattern.split(|token| token.is_punct('|'))).collect();
    if alternatives.is_empty() {
        errors.report(name.span(), format!("every answer of `{name}` can fail to match, by its guard or its target; end with one that cannot, such as `answer _;`"));
        return true;
    }
    let question = answering.iter().find_map(|&state| graph[state].page.question.as_ref());
    let (is_yes_no, limits) = match question.and_then(|question| question.kind.as_ref()) {
        Some(("YesNo", None)) => (true, (0, 1)),
        Some(("Int", Some(limits))) => match range(limits) {
            Some((min, max)) => (false, (min.unwrap_or(i128::MIN), max.unwrap_or(i128::MAX))),
            None => return false,
        },
        _ => return false,
    };
    let Some(intervals) = alternatives.into_iter().map(interval).collect() else { return false };
    let value = match first_gap(limits, intervals) {
        None => return true,
        Some(_) if limits.0 == i128::MIN || limits.1 == i128::MAX => return false,
        Some(value) if is_yes_no => if value == 0 { "no" } else { "yes" }.to_owned(),
        Some(value) => value.to_string(),
    };
    errors.report(name.span(), format!("`{name}` is not sure to have an answer for `{value}`; add `answer {value}`, without a guard"));
    true
}

fn first_gap((min, max): Interval, mut intervals: Vec<Interval>) -> Option<i128> {
    sort_by_key(&mut intervals, |&own| own);
    let mut next = min;
    for (start, end) in intervals {
        if start <= next && end >= next {
            next = end.checked_add(1)?;
        }
    }
    (next <= max).then_some(next)
}
