//! The sink that every stage reports to, and the wording that errors share.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};

use crate::parse::syntax::Lint;

/// The mistakes found in one definition.
#[derive(Default)]
pub struct Errors {
    refusals: Vec<syn::Error>,
    causes: HashSet<String>,
    warnings: Vec<Warning>,
}

pub struct Warning {
    pub span: Span,
    pub check: &'static str,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Allow,
    Warn,
    Deny,
}

/// Proof that a failure is already in the sink, so that the caller only has to recover.
#[derive(Debug)]
pub struct Reported;

impl Errors {
    /// A message says what is wrong and then, after a semicolon, how to mend it.
    pub fn report(&mut self, span: Span, message: impl AsRef<str>) -> Reported {
        self.refusals.push(syn::Error::new(span, message.as_ref()));
        Reported
    }

    /// Reports what a check has found that an attribute can allow.
    pub fn report_at(&mut self, level: Level, lint: Lint, span: Span, message: &str) {
        let check = lint.name();
        let message = format!("{message}, or allow it with `#[allow({check})]`");
        match level {
            Level::Allow => {}
            Level::Warn => self.warnings.push(Warning { span, check, message }),
            Level::Deny => drop(self.report(span, message)),
        }
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Whether `cause` comes up for the first time. One mistake can show in several places.
    pub fn is_first(&mut self, cause: String) -> bool {
        self.causes.insert(cause)
    }

    pub fn report_once(&mut self, cause: String, span: Span, message: impl AsRef<str>) -> Reported {
        if self.is_first(cause) { self.report(span, message) } else { Reported }
    }

    pub fn is_empty(&self) -> bool {
        self.refusals.is_empty()
    }

    pub fn to_compile_errors(&self) -> TokenStream {
        self.refusals.iter().map(syn::Error::to_compile_error).collect()
    }

    #[cfg(test)]
    pub fn iter(&self) -> impl Iterator<Item = &syn::Error> {
        self.refusals.iter()
    }
}

/// The candidate that `typed` is most likely a misspelling of.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 64;
    let fold = |name: &str| -> Vec<u8> { name.to_lowercase().replace('_', "").into_bytes() };
    let typed = fold(typed);
    let tolerance = (typed.len() / 3).max(1);
    candidates
        .into_iter()
        .filter_map(|candidate| {
            let folded = fold(candidate);
            if typed.len() > LONGEST_NAME || folded.len().abs_diff(typed.len()) > tolerance {
                return None;
            }
            let distance = edit_distance(&typed, &folded);
            (distance <= tolerance && distance < typed.len()).then_some((distance, candidate))
        })
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Counts insertions, deletions, substitutions and swaps of neighbours.
fn edit_distance(from: &[u8], to: &[u8]) -> usize {
    let mut previous: Vec<usize> = (0..=to.len()).collect();
    let mut before_previous = previous.clone();
    for (row, &letter) in from.iter().enumerate() {
        let mut current = vec![row + 1; to.len() + 1];
        for (column, &other) in to.iter().enumerate() {
            let mut cost = previous[column] + usize::from(letter != other);
            cost = cost.min(previous[column + 1] + 1).min(current[column] + 1);
            if row > 0 && column > 0 && letter == to[column - 1] && from[row - 1] == other {
                cost = cost.min(before_previous[column - 1] + 1);
            }
            current[column + 1] = cost;
        }
        before_previous = std::mem::replace(&mut previous, current);
    }
    previous[to.len()]
}

/// Writes names as `` `a`, `b` and `c` ``, and cuts a long list short.
pub fn list(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    const SHOWN: usize = 6;
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if names.len() > SHOWN + 1 {
        let more = format!("{} more", names.len() - SHOWN);
        names.truncate(SHOWN);
        names.push(more);
    }
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::{closest, list};

    #[test]
    fn suggests_only_near_names() {
        let names = ["Running", "Idle", "A", "AutoAim"];
        assert_eq!(closest("Runing", names), Some("Running"));
        assert_eq!(closest("Idel", names), Some("Idle"));
        assert_eq!(closest("auto_aim", names), Some("AutoAim"));
        assert_eq!(closest("Flying", names), None);
        assert_eq!(closest("B", names), None);
    }

    #[test]
    fn lists_read_as_prose() {
        assert_eq!(list(["a"]), "`a`");
        assert_eq!(list(["a", "b", "c"]), "`a`, `b` and `c`");
        assert_eq!(list(1..=9), "`1`, `2`, `3`, `4`, `5`, `6` and 3 more");
    }
}
