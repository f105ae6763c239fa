//! Looks names up, and says what an unknown one may have been meant as.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, Span};

use super::code::{Code, Scope};
use super::graph::{FieldId, Lint, StateId};
use super::{Resolver, key};
use crate::collections::sort_by_key;
use crate::errors::closest;

/// How many comparisons of names one definition may spend on suggestions, so that thousands of
/// unknown names cannot take quadratic time.
pub const SUGGESTION_BUDGET: usize = 100_000;

impl Resolver<'_> {
    pub(super) fn state(&mut self, name: &Ident) -> Option<StateId> {
        let word = key(name);
        if self.ambiguous.contains(&word) {
            return None;
        }
        if let Some(&state) = self.state_ids.get(&word) {
            return Some(state);
        }
        if self.conduit_ids.contains_key(&word) {
            self.errors.report(
                name.span(),
                format!("`{name}` is a conduit, which is never active; name a state here"),
            );
            self.graph.doubts.unsure.push(Lint::UnreachableState);
        } else {
            let meant = suggest(&word, &self.state_ids, &mut self.suggestion_budget)
                .or_else(|| suggest(&word, &self.conduit_ids, &mut self.suggestion_budget));
            self.report_unknown(
                "state",
                name,
                meant,
                &format!("declare it with `state {name};`"),
                Lint::UnreachableState,
            );
        }
        None
    }

    /// Whether `name` is no state, but a binding or a field that the code in `scope` sees.
    pub(super) fn is_variable(&self, name: &Ident, scope: Scope) -> bool {
        let word = key(name);
        !self.state_ids.contains_key(&word)
            && (scope.bindings.iter().any(|binding| binding.name == *name)
                || scope.state.is_some_and(|state| self.visible_field(state, &word).is_some()))
    }

    /// The index of a variant of the declared `events`.
    pub(super) fn event(&mut self, name: &Ident) -> Option<usize> {
        let word = key(name);
        if let Some(&index) = self.event_ids.get(&word) {
            return Some(index);
        }
        if self.delegate_ids.contains_key(&word) {
            self.errors.report(name.span(), format!("`{name}` is a delegate, not an event; it is called as a method, and `bind {name}(…)` answers it"));
            self.graph.doubts.names.insert(word);
        } else if word == "error" {
            self.report_no_error_type(name.span(), "on error");
        } else if self.graph.events.is_none() {
            self.report_no_events(name.span(), &word);
        } else {
            let meant = suggest(&word, &self.event_ids, &mut self.suggestion_budget);
            let advice = if word.starts_with(char::is_lowercase) {
                format!("write `{name} @ _` to bind any event")
            } else {
                "add it to `events { … }`".to_owned()
            };
            self.report_unknown("event", name, meant, &advice, Lint::UnhandledEvent);
        }
        None
    }

    pub(super) fn report_no_events(&mut self, span: Span, name: &str) {
        // The first report covers every rule, and so does a broken `events` clause.
        if self.gaps.skipped.insert("events".to_owned()) && !self.gaps.skipped.contains(name) {
            self.errors.report(
                span,
                format!("this machine has no events; declare them with `events {{ {name} }}`"),
            );
        }
    }

    pub(super) fn delegate(&mut self, name: &Ident) -> Option<usize> {
        let word = key(name);
        if let Some(&index) = self.delegate_ids.get(&word) {
            return Some(index);
        }
        if self.event_ids.contains_key(&word) {
            self.errors.report(
                name.span(),
                format!("`{name}` is an event, not a delegate; write `on {name}`"),
            );
            self.graph.doubts.names.insert(word);
        } else {
            let meant = suggest(&word, &self.delegate_ids, &mut self.suggestion_budget);
            let advice = format!("declare it with `delegates {{ {name}(…); }}`");
            self.report_unknown("delegate", name, meant, &advice, Lint::UnboundDelegate);
        }
        None
    }

    fn report_unknown(
        &mut self,
        what: &str,
        name: &Ident,
        meant: Option<String>,
        advice: &str,
        lint: Lint,
    ) {
        let word = key(name);
        let message = match &meant {
            _ if self.gaps.disabled.contains(&word) => {
                format!(
                    "{what} `{name}` is turned off by `#[cfg]` in this build; put the same `#[cfg]` on what names it"
                )
            }
            Some(meant) => format!("no {what} `{name}`; did you mean `{meant}`?"),
            None => format!("no {what} `{name}`; {advice}"),
        };
        let may_be_nameless = self.gaps.has_nameless && lint == Lint::UnreachableState;
        if !self.gaps.skipped.contains(&word) && !may_be_nameless && !self.gaps.has_macro_call {
            self.errors.report(name.span(), message);
        }
        match meant {
            Some(meant) => drop(self.graph.doubts.names.insert(meant)),
            None => self.graph.doubts.unsure.push(lint),
        }
    }

    pub(super) fn report_self(&mut self, span: Span) {
        let context = self.graph.context.as_ref();
        let context = context.map(|context| format!(", and the context as `{}`", context.name));
        self.errors.report(
            span,
            format!(
                "there is no `self` in a machine; use a `data` field by its name{}",
                context.unwrap_or_default()
            ),
        );
    }

    /// rustc would only say that it cannot find a field, or a mounted machine, that is out of sight.
    pub(super) fn explain_hidden_names(&mut self, code: &mut Code, free: &[Ident], scope: Scope) {
        let is_taken = |name: &Ident| {
            scope.bindings.iter().any(|binding| binding.name == *name)
                || self.graph.context.as_ref().is_some_and(|context| context.name == *name)
                || code.uses.fields.iter().any(|&field| self.graph[field].name == *name)
                || self.lost_fields.contains(&key(name))
        };
        let mount = scope
            .state
            .filter(|_| !scope.sees_mount)
            .and_then(|state| self.graph[state].mount.as_ref()?.name.as_ref());
        for name in free.iter().filter(|name| !is_taken(name)) {
            let owner = self.field_ids.get(&key(name)).and_then(|owners| owners.keys().min());
            let message = match owner.map(|&owner| &self.graph[owner].name) {
                _ if mount == Some(name) => format!(
                    "`{name}` is not running here, since it starts after `enter` and stops before `exit`; use it in a guard, in `update` or in a rule that stays in the state"
                ),
                Some(owner) if scope.state.is_some() => format!(
                    "`{name}` is data of `{owner}`, which this code is not inside; move the code, or move the field to a state around both"
                ),
                Some(owner) => format!(
                    "conduits, defaults, `initial` and `runs` see no data, and `{name}` is data of `{owner}`; keep it in the context, or use it in a rule"
                ),
                None => continue,
            };
            self.errors.report(name.span(), message);
            code.uses.is_broken = true;
            return;
        }
    }

    /// The visible fields that are not among `words`, but that one of them could be a misspelling of.
    pub(super) fn fields_near(&mut self, state: StateId, words: &HashSet<String>) -> Vec<FieldId> {
        let mut near = Vec::new();
        for state in self.graph.lineage(state) {
            for (index, field) in self.graph[state].fields.iter().enumerate() {
                let Some(budget) = self.field_budget.checked_sub(words.len()) else { return near };
                self.field_budget = budget;
                let name = key(&field.name);
                let unknown = words
                    .iter()
                    .filter(|word| word.len() > 3 && !self.field_ids.contains_key(*word));
                if !words.contains(&name) && closest(&name, unknown.map(String::as_str)).is_some() {
                    near.push(FieldId { state, index });
                }
            }
        }
        near
    }

    pub(super) fn visible_field(&self, state: StateId, name: &str) -> Option<FieldId> {
        let fields = self.field_ids.get(name)?;
        self.graph
            .lineage(state)
            .find_map(|state| fields.get(&state).map(|&index| FieldId { state, index }))
    }
}

fn suggest<T>(word: &str, known: &HashMap<String, T>, budget: &mut usize) -> Option<String> {
    *budget = budget.checked_sub(known.len())?;
    let mut names: Vec<&str> = known.keys().map(String::as_str).collect();
    sort_by_key(&mut names, |&own| own);
    closest(word, names).map(str::to_owned)
}
