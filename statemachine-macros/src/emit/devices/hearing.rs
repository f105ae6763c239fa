//! Which states' `answer` rules hear a device's input.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::turns;
use crate::collections::sort_by_key;
use crate::emit::engine::selection::answers;
use crate::emit::writing::Writer;
use crate::emit::writing::locals::CX;
use crate::plan::sharing::Family;
use crate::resolve::graph::StateId;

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
        let speakers = super::any_speaker(w, &leaves);
        let lints = w.inherited_lints(state, false);
        let offer = answers::offer(w, state);
        code!(let value = match speaker {
            #lints #speakers => #offer
            _ => value,
        };)
    });
    let proofs =
        leaves.iter().map(|&leaf| answers::proof_of_coverage(w, leaf, &w.graph.answering(leaf)));
    let take = answers::take(w, &offers.collect(), &proofs.collect());
    let rest = turns::changing(w, "answer", &take, &code!(outcome));
    let change = quote_spanned!(turns::question_span(w, leaves[0])=> turn.change());
    code!(let (#this, #CX) = #change; #rest)
}
