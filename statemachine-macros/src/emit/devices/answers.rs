//! The `answer` rules, as `match`es on the local `value`.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use crate::emit::Emitter;
use crate::emit::names::at;
use crate::emit::routines::lint_attributes;
use crate::plan::sharing::Family;
use crate::resolve::graph::{RuleId, StateId};

impl Emitter<'_> {
    /// Offers the value to each state around the speaker, innermost first, and settles.
    pub(super) fn take_answer(&self, outermost: StateId, leaves: &[StateId]) -> TokenStream {
        let mut heard: Vec<(StateId, StateId)> = Vec::new();
        for &leaf in leaves {
            heard.extend(self.graph.answering(leaf).into_iter().map(|state| (state, leaf)));
        }
        heard.retain(|&(state, _)| {
            state >= outermost && !self.rules_of(Family::Answer, state).is_empty()
        });
        heard.sort_unstable();
        let offers = heard.chunk_by(|first, second| first.0 == second.0).rev().map(|pairs| {
            let (state, leaves): (_, Vec<_>) =
                (pairs[0].0, pairs.iter().map(|pair| pair.1).collect());
            let rules = self.rules_of(Family::Answer, state);
            let (chosen, arms) =
                (self.chosen_local(rules), rules.iter().map(|&rule| self.answer_arm(rule)));
            let (speakers, lints) = (self.any_speaker(&leaves), self.inherited_lints(state, false));
            let offer = self.match_value(state, &code!(#(#arms)* value => value));
            code!(let value = match speaker {
                #lints #speakers => { #chosen #offer }
                _ => value,
            };)
        });
        let proofs = leaves.iter().map(|&leaf| self.proof_of_coverage(leaf));
        let (support, notes) = (&self.names.support, self.selection_notes(&[Family::Answer]));
        let take =
            code!(#notes let outcome = 'answers: { #(#offers)* #(#proofs)* #support::broken() };);
        let rest = self.changing(&take, &code!(outcome));
        let change = quote_spanned!(self.question_span(leaves[0])=> turn.change());
        code!(let (self, cx) = #change; #rest)
    }

    /// With one span for both copies of a pattern, rustc reports a mistake in it once.
    fn match_value(&self, state: StateId, arms: &TokenStream) -> TokenStream {
        quote_spanned!(at(self.graph[state].name.span())=> match value { #arms })
    }

    fn answer_arm(&self, id: RuleId) -> TokenStream {
        let (outcome, conditions) = (&self.names.outcome, self.admission(id));
        let condition = (!conditions.is_empty()).then(|| code!(if #(#conditions)&&*));
        let (lints, pattern) =
            (lint_attributes(&self.graph[id].attributes), self.trigger_pattern(id, false));
        let (step, result) = (
            self.perform(id, &code!(break 'answers #outcome::Faulted;), &code!()),
            self.outcome_of(id),
        );
        code!(#lints #pattern #condition => { #step break 'answers #result; })
    }

    /// A `match` that never runs, on which rustc reports the values that `leaf` has no answer for.
    fn proof_of_coverage(&self, leaf: StateId) -> TokenStream {
        let (support, span) = (&self.names.support, self.graph[leaf].name.span());
        let answering = self.graph.answering(leaf).into_iter();
        let arms = answering.flat_map(|state| self.rules_of(Family::Answer, state)).map(|&rule| {
            let pattern = self.trigger_pattern(rule, false);
            let guard = (!self.graph.is_sure(&self.graph[rule])).then(|| code!(if false));
            code!(#pattern #guard => {})
        });
        let rest = self.graph[leaf].page.is_coverage_judged.then(|| code!(_ => {}));
        // After two arms from different expansions, rustc suggests no edit to our own source.
        let foreign = quote_spanned!(span=> _ if false => {});
        let proof = self.match_value(leaf, &code!(#(#arms)* #rest #foreign _ if false => {}));
        code!(#[allow(unused, nonstandard_style, clippy::all, clippy::pedantic)] if false { #proof #support::broken() })
    }
}
