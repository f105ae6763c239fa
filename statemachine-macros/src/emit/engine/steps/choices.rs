//! The enum in which a selection notes the rule that it chose, and the way that this goes.

use proc_macro2::{Ident, TokenStream};

use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CHOSEN, END, TIP};
use crate::emit::writing::names::ident;
use crate::plan::moves::{Move, is_decided_late};
use crate::resolve::graph::{RuleId, StateId};
use crate::resolve::key;

pub fn choice_name(w: &Writer, rule: RuleId, choice: usize) -> Ident {
    let state = &w.graph[w.graph[rule].state];
    let machine = if state.parent.is_none() { "Own" } else { "" };
    let way =
        if is_decided_late(&w.graph[rule]) { format!("Way{}", choice + 1) } else { String::new() };
    ident(&format!("{}Rule{}{way}{machine}", key(&state.name), w.names.ordinal(rule)))
}

/// The choice of `way` as a value or a pattern.
pub fn choice(w: &Writer, way: &Move) -> TokenStream {
    let ty = w.names.hidden("Choice");
    let name = choice_name(w, way.rule, way.choice);
    match way.bundle {
        Some(_) => code!(#ty::#name(#END)),
        None if way.is_revert() => code!(#ty::#name(#TIP)),
        None => code!(#ty::#name),
    }
}

/// The pattern that matches every choice of `rule`.
pub fn any_of_rule(w: &Writer, rule: RuleId) -> TokenStream {
    let ty = w.names.hidden("Choice");
    let names = (0..w.plan.choices_of(rule).len().max(1)).map(|index| choice_name(w, rule, index));
    code!(#(#ty::#names { .. })|*)
}

/// The variants of that enum for `rule`. One without a target has a single one.
pub fn variants(w: &Writer, rule: RuleId) -> TokenStream {
    let state = &w.names.state;
    let end = w.names.hidden("End");
    let mut variants = TokenStream::new();
    for way in w.plan.choices_of(rule) {
        let name = choice_name(w, rule, way.choice);
        variants.extend(match way.bundle {
            Some(_) => code!(#name(#end),),
            None if way.is_revert() => code!(#name(#state),),
            None => code!(#name,),
        });
    }
    let only = choice_name(w, rule, 0);
    if variants.is_empty() { code!(#only,) } else { variants }
}

/// Where a rule that acts alone has its choice, if it has any to make.
pub fn own_choice(w: &Writer, rule: RuleId) -> Option<TokenStream> {
    is_decided_late(&w.graph[rule]).then(|| code!(#CHOSEN))
}

/// The field of [`STEP`] that has the choice of a lane.
pub fn lane_field(w: &Writer, lane: StateId) -> Ident {
    ident(&format!("in_{}", w.names.snake(lane)))
}

/// Runs the statements of the choice that is `chosen`. Without `chosen`, there is only one.
pub fn match_choice(
    w: &Writer,
    chosen: Option<&TokenStream>,
    bodies: Vec<(&Move, TokenStream)>,
) -> TokenStream {
    let mut arms = TokenStream::new();
    for (way, body) in bodies {
        if chosen.is_some() && !body.is_empty() {
            let pattern = choice(w, way);
            arms.extend(code!(#pattern => { #body }));
        } else {
            arms.extend(body);
        }
    }
    match chosen {
        Some(chosen) if !arms.is_empty() => code!(match #chosen { #arms _ => {} }),
        _ => arms,
    }
}

/// The same for the choices of one rule.
pub fn by_choice(
    w: &Writer,
    chosen: Option<&TokenStream>,
    rule: RuleId,
    body: &dyn Fn(&Move) -> TokenStream,
) -> TokenStream {
    match_choice(
        w,
        chosen,
        w.plan.choices_of(rule).into_iter().map(|way| (way, body(way))).collect(),
    )
}
