//! The `answer` rules of a device or a future, as `match`es on the local `value`.
//!
//! Only rustc knows its type, so they stand in the function that has made it.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::{admission, arms};
use crate::collections::Gather;
use crate::emit::engine::steps::stages;
use crate::emit::engine::steps::stages::Surroundings;
use crate::emit::engine::{patterns, triggers};
use crate::emit::writing::Writer;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::names::at;
use crate::plan::sharing::Family;
use crate::resolve::graph::{RuleId, StateId};

/// A statement that gives the local `outcome`. In `offers`, a rule that matches leaves with its own.
pub fn take(w: &Writer, offers: &TokenStream, proofs: &TokenStream) -> TokenStream {
    let support = &w.names.support;
    let notes = triggers::selection_notes(w, &[Family::Answer]);
    code!(#notes let outcome = 'answers: { #offers #proofs #support::broken() };)
}

/// A block that tries the rules of `state`, and otherwise gives the value back.
pub fn offer(w: &Writer, state: StateId) -> TokenStream {
    let rules = w.selection.rules_of(Family::Answer, state);
    let chosen = arms::chosen_local(w, rules);
    let arms = rules.iter().map(|&rule| answer_arm(w, rule));
    let offer = match_value(w, state, &code!(#(#arms)* value => value));
    code!({ #chosen #offer })
}

/// With one span for both copies of a pattern, rustc reports a mistake in it once.
fn match_value(w: &Writer, state: StateId, arms: &TokenStream) -> TokenStream {
    quote_spanned!(at(w.graph[state].name.span())=> match value { #arms })
}

fn answer_arm(w: &Writer, id: RuleId) -> TokenStream {
    let outcome = &w.names.outcome;
    let conditions = admission::admission(w, id);
    let condition = (!conditions.is_empty()).then(|| code!(if #(#conditions)&&*));
    let lints = lint_attributes(&w.graph[id].attributes);
    let pattern = patterns::trigger_pattern(w, id, false);
    let around = Surroundings {
        bail: code!(break 'answers #outcome::Faulted;),
        commit: code!(),
        dropped: code!(break 'answers #outcome::Handled;),
    };
    let (step, result) = stages::perform(w, id, &around).into_parts();
    code!(#lints #pattern #condition => { #step break 'answers #result; })
}

/// A `match` that never runs, on which rustc reports the values for which the states that are
/// `answering` in `state` have no rule.
pub fn proof_of_coverage(w: &Writer, state: StateId, answering: &[StateId]) -> TokenStream {
    let support = &w.names.support;
    let span = w.graph[state].name.span();
    let arms =
        answering.iter().gather(|&own| w.selection.rules_of(Family::Answer, own)).map(|&rule| {
            let pattern = patterns::trigger_pattern(w, rule, false);
            let guard = (!w.graph.is_sure(&w.graph[rule])).then(|| code!(if false));
            code!(#pattern #guard => {})
        });
    let rest = w.graph[state].page.is_coverage_judged.then(|| code!(_ => {}));
    // After two arms from different expansions, rustc suggests no edit to our own source.
    let foreign = quote_spanned!(span=> _ if false => {});
    let proof = match_value(w, state, &code!(#(#arms)* #rest #foreign _ if false => {}));
    code!(#[allow(unused, nonstandard_style, clippy::all, clippy::pedantic)] if false { #proof #support::broken() })
}
