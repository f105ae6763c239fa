//! Values that no `answer` takes.
//!
//! This judges what it can read off the tokens: yes and no, and literal limits, of which rustc knows
//! nothing. For any other type, the expansion has a `match` that lets rustc judge.

use crate::errors::Errors;
use crate::resolve::graph::{Graph, StateId, Trigger};
use crate::resolve::patterns::is_irrefutable;
use crate::tokens::{Kind, Token, starts_with};

/// Inclusive.
type Interval = (i128, i128);

/// Whether it could tell.
pub fn judge(graph: &Graph, leaf: StateId, errors: &mut Errors) -> bool {
    let (name, answering) = (&graph[leaf].name, graph.answering(leaf));
    let rules = answering.iter().flat_map(|&state| graph.answers_of(state));
    let patterns =
        rules.filter(|rule| graph.is_sure(rule)).filter_map(|rule| match &rule.trigger {
            Trigger::Answer { pattern, .. } => Some(pattern),
            _ => None,
        });
    let alternatives: Vec<&[Token]> =
        patterns.flat_map(|pattern| pattern.split(|token| token.is_punct('|'))).collect();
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
    intervals.sort_unstable();
    let mut next = min;
    for (start, end) in intervals {
        if start <= next && end >= next {
            next = end.checked_add(1)?;
        }
    }
    (next <= max).then_some(next)
}

/// What one alternative of a pattern matches.
fn interval(pattern: &[Token]) -> Option<Interval> {
    let pattern = pattern.rsplit(|token| token.is_punct('@')).next()?;
    if let [group] = pattern {
        if group.group().is_some() {
            return None;
        }
    }
    if let Some(value) = number(pattern) {
        return Some((value, value));
    }
    let Some((start, end)) = range(pattern) else {
        return is_irrefutable(pattern).then_some((i128::MIN, i128::MAX));
    };
    let is_open = |side: Option<&Token>| side.is_some_and(|token| token.is_punct('.'));
    let start = start.or(is_open(pattern.first()).then_some(i128::MIN))?;
    Some((start, end.or(is_open(pattern.last()).then_some(i128::MAX))?))
}

/// The inclusive ends of a range, where they are literals.
fn range(tokens: &[Token]) -> Option<(Option<i128>, Option<i128>)> {
    let dots = (0..tokens.len()).find(|&index| starts_with(&tokens[index..], ".."))?;
    let end = if starts_with(&tokens[dots..], "..=") {
        number(&tokens[dots + 3..])
    } else {
        number(&tokens[dots + 2..]).map(|above| above - 1)
    };
    Some((number(&tokens[..dots]), end))
}

/// An integer literal, or 1 and 0 for `true` and `false`.
fn number(tokens: &[Token]) -> Option<i128> {
    match tokens {
        [minus, size] if minus.is_punct('-') => Some(-number(std::slice::from_ref(size))?),
        [word] if word.is_word("true") || word.is_word("false") => {
            Some(word.is_word("true").into())
        }
        [literal] if literal.kind == Kind::Literal => {
            syn::parse2::<syn::LitInt>(literal.tree.clone().into()).ok()?.base10_parse().ok()
        }
        _ => None,
    }
}
