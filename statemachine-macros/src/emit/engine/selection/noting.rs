//! Notes the rules of a step that several lanes share, so that all guards run before any exit.

use proc_macro2::TokenStream;

use super::delegates;
use crate::emit::engine::steps::{actions, choices};
use crate::emit::engine::{call, details};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::STEP;
use crate::emit::writing::names::{ident, number};
use crate::plan::moves::is_decided_late;
use crate::resolve::graph::RuleId;

/// The enum of choices, and the struct in which a selection notes them.
pub fn selection_types(w: &Writer) -> Vec<TokenStream> {
    let support = &w.names.support;
    let choice = w.names.hidden("Choice");
    let mut variants = TokenStream::new();
    let mut fields = Vec::new();
    for (lane, rules) in w.selection.lanes(None) {
        variants.extend(rules.iter().map(|&rule| choices::variants(w, rule)));
        fields.push((choices::lane_field(w, lane), code!(#choice), code!(#choice::None)));
    }
    if w.needs.has_conflicts {
        fields.push((ident("domains"), code!(#support::Domains), code!(#support::Domains::new())));
    }
    for rule in w.graph.rule_ids() {
        if !w.plan.is_shared(rule) && is_decided_late(&w.graph[rule]) {
            variants.extend(choices::variants(w, rule));
        }
        fields.extend(delegates::match_flag(w, rule).map(|flag| (flag, code!(bool), code!(false))));
        fields.extend(
            actions::tries_of_guard(w, rule).map(|attempts| (attempts, code!(usize), code!(0))),
        );
    }
    let mut items = Vec::new();
    if !variants.is_empty() {
        items.push(code! {
            #[derive(::core::clone::Clone, ::core::marker::Copy)]
            enum #choice { None, #variants }
        });
    }
    if !w.needs.shared.is_empty() {
        items.extend(call::scratch_struct(
            &w.names.hidden("Step"),
            &code!(),
            &code!(),
            &fields,
            &code!(),
        ));
    }
    items
}

/// Notes a selected rule in its lane, unless its transition overlaps an earlier one.
pub fn choose(w: &Writer, id: RuleId) -> TokenStream {
    let lane = choices::lane_field(w, w.graph.lane(w.graph[id].state));
    let touch = actions::touch_bindings(w, id);
    let chosen = choices::own_choice(w, id);
    let ty = w.names.hidden("Choice");
    let only = choices::choice_name(w, id, 0);
    let choice = chosen.clone().unwrap_or_else(|| code!(#ty::#only));
    if !w.needs.has_conflicts || w.plan.moves_of(id).is_empty() {
        return code!(#touch #STEP.#lane = #choice;);
    }
    let note = choices::by_choice(w, chosen.as_ref(), id, &|way| {
        let start = number(way.domain.0);
        let end = number(w.graph[way.domain].end);
        let is_free =
            details::or_verdict(w, code!(#STEP.domains.reserve(#start, #end)), id.0, "Lost");
        code!(if #is_free { #STEP.#lane = #choice; })
    });
    code!(#touch #note)
}
