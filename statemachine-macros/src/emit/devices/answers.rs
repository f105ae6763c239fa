//! The `answer` rules, as `match`es on the local `value`.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::turns;
use crate::collections::{Gather, sort_by_key};
use crate::emit::engine::selection::{admission, arms};
use crate::emit::engine::steps::stages;
use crate::emit::engine::steps::stages::Surroundings;
use crate::emit::engine::{patterns, triggers};
use crate::emit::writing::Writer;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::locals::CX;
use crate::emit::writing::names::at;
use crate::plan::sharing::Family;
use crate::resolve::graph::{RuleId, StateId};

/// Offers the value to each state around the speaker, innermost first, and settles.
pub fn take_answer(w: &Writer, outermost: StateId, leaves: &[StateId]) -> TokenStream {
    let this = &w.this;
    let mut heard: Vec<(StateId, StateId)> = Vec::new();
    for &leaf in leaves {
        heard.extend(w.graph.answering(leaf).into_iter().map(|state| (state, leaf)));
    }
    heard.retain(|&(state, _)| {
        state >= outermost && !w.selection.rules_of(Family::Answer, state).is_empty()
    });
    sort_by_key(&mut heard, |&own| own);
    let offers = heard.chunk_by(|first, second| first.0 == second.0).rev().map(|pairs| {
        let (state, leaves): (_, Vec<_>) = (pairs[0].0, pairs.iter().map(|pair| pair.1).collect());
        let rules = w.selection.rules_of(Family::Answer, state);
        let chosen = arms::chosen_local(w, rules);
        let arms = rules.iter().map(|&rule| answer_arm(w, rule));
        let speakers = super::any_speaker(w, &leaves);
        let lints = w.inherited_lints(state, false);
        let offer = match_value(w, state, &code!(#(#arms)* value => value));
        code!(let value = match speaker {
            #lints #speakers => { #chosen #offer }
            _ => value,
        };)
    });
    let proofs = leaves.iter().map(|&leaf| proof_of_coverage(w, leaf));
    let support = &w.names.support;
    let notes = triggers::selection_notes(w, &[Family::Answer]);
    let take =
        code!(#notes let outcome = 'answers: { #(#offers)* #(#proofs)* #support::broken() };);
    let rest = turns::changing(w, &take, &code!(outcome));
    let change = quote_spanned!(turns::question_span(w, leaves[0])=> turn.change());
    code!(let (#this, #CX) = #change; #rest)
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
    let around = Surroundings { bail: code!(break 'answers #outcome::Faulted;), commit: code!() };
    let (step, result) = stages::perform(w, id, &around).into_parts();
    code!(#lints #pattern #condition => { #step break 'answers #result; })
}

/// A `match` that never runs, on which rustc reports the values that `leaf` has no answer for.
fn proof_of_coverage(w: &Writer, leaf: StateId) -> TokenStream {
    let support = &w.names.support;
    let span = w.graph[leaf].name.span();
    let answering = w.graph.answering(leaf).into_iter();
    let arms = answering.gather(|state| w.selection.rules_of(Family::Answer, state)).map(|&rule| {
        let pattern = patterns::trigger_pattern(w, rule, false);
        let guard = (!w.graph.is_sure(&w.graph[rule])).then(|| code!(if false));
        code!(#pattern #guard => {})
    });
    let rest = w.graph[leaf].page.is_coverage_judged.then(|| code!(_ => {}));
    // After two arms from different expansions, rustc suggests no edit to our own source.
    let foreign = quote_spanned!(span=> _ if false => {});
    let proof = match_value(w, leaf, &code!(#(#arms)* #rest #foreign _ if false => {}));
    code!(#[allow(unused, nonstandard_style, clippy::all, clippy::pedantic)] if false { #proof #support::broken() })
}
