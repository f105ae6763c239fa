//! Saving and loading, for a machine that derives serde's traits.

mod deserialize;
mod parts;
mod serialize;

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

use super::writing::Writer;
use crate::resolve::graph::{Attributes, ROOT};
use crate::resolve::key;
use crate::tokens::Token;

const SERDE_DERIVES: [&str; 2] = ["Serialize", "Deserialize"];

fn derive_span(w: &Writer, name: &str) -> Option<Span> {
    let paths = w.graph[ROOT].attributes.derives.iter();
    paths.filter_map(|path| path.last()).find(|last| last.is_word(name)).map(Token::span)
}

/// Only the runtime knows whether its `serde` feature is on, so it picks one of two expansions.
pub fn serde_items(w: &Writer, quiet: Option<&TokenStream>) -> Option<TokenStream> {
    let [saves, loads] = SERDE_DERIVES.map(|name| derive_span(w, name));
    let refusal = quote_spanned!(saves.or(loads)?=> ::core::compile_error! {
        "saving a machine needs the `serde` feature of `statemachine`; add `features = [\"serde\"]` to that dependency"
    });
    let mut items = saved_state_impls(w);
    items.extend(saves.iter().flat_map(|_| serialize::save_impls(w)));
    items.extend(loads.iter().flat_map(|_| deserialize::load_impls(w)));
    let support = &w.names.support;
    Some(code!(#support::if_serde! { { #(#quiet #items)* } else { #refusal } }))
}

/// The machine's struct, whose serde derives hand over to the core. Without the feature there is
/// nothing to hand over to, and they are left out so as to add no errors to the one about that.
pub fn with_serde_if_possible(
    w: &Writer,
    item: &dyn Fn(&Attributes, &TokenStream) -> TokenStream,
) -> TokenStream {
    let attributes = &w.graph[ROOT].attributes;
    if SERDE_DERIVES.iter().all(|name| !attributes.derives(name)) {
        return item(attributes, &code!());
    }
    let mut without = attributes.clone();
    without.derives.retain(|path| {
        !path.last().and_then(Token::word).is_some_and(|name| SERDE_DERIVES.contains(&name))
    });
    without.others.retain(|attribute| !attribute[0].is_word("serde"));
    let (import, bounds) = serde_bounds(w).unzip();
    let support = &w.names.support;
    let on = item(attributes, &code!(#[serde(transparent)] #bounds));
    let off = item(&without, &code!());
    code!(#support::if_serde! { { #on #import } else { #off } })
}

/// Has the derives on a generic machine ask no more than its core does.
fn serde_bounds(w: &Writer) -> Option<(TokenStream, TokenStream)> {
    let settings =
        w.graph[ROOT].attributes.others.iter().filter(|attribute| attribute[0].is_word("serde"));
    let has_own = settings
        .flat_map(|attribute| attribute.iter().flat_map(Token::inside))
        .any(|word| word.is_word("bound"));
    if has_own || w.plan.generics.machine.is_empty() {
        return None;
    }
    // A string cannot hold `$crate`.
    let saving = parts::saving(w);
    let alias = w.names.hidden("Saving");
    let core = w.core_type();
    let saves = format!("{core}: {alias}::Serialize");
    let loads = format!("{core}: {alias}::Deserialize<'de>");
    Some((
        code!(use #saving as #alias;),
        code!(#[serde(bound(serialize = #saves, deserialize = #loads))]),
    ))
}

fn saved_state_impls(w: &Writer) -> Vec<TokenStream> {
    let saving = parts::saving(w);
    let state = &w.names.state;
    let machine = w.names.machine();
    let result = code!(::core::result::Result);
    let ids = || w.graph.state_ids().skip(1);
    let names = ids().map(|id| {
        let written = key(&w.graph[id].name);
        w.graph[id].saved.name.as_ref().map_or_else(|| code!(#written), |name| code!(#name))
    });
    let aliases = ids().flat_map(|id| {
        let value = w.state_value(id);
        w.graph[id].saved.aliases.iter().map(move |alias| code!((#alias, #value)))
    });
    let parallels = ids().filter(|&id| w.graph.is_parallel(id)).map(|id| w.state_value(id));
    vec![
        code!(impl #saving::SavedState for #state {
            const NAMES: &'static [&'static str] = &[#(#names),*];
            const ALIASES: &'static [(&'static str, Self)] = &[#(#aliases),*];
            const PARALLELS: &'static [Self] = &[#(#parallels),*];
            const MACHINE: &'static str = #machine;
        }),
        code!(impl #saving::Serialize for #state {
            fn serialize<__S: #saving::Serializer>(&self, serializer: __S) -> #result<__S::Ok, __S::Error> { #saving::serialize_state(*self, serializer) }
        }),
        code!(impl<'de> #saving::Deserialize<'de> for #state {
            fn deserialize<__D: #saving::Deserializer<'de>>(deserializer: __D) -> #result<Self, __D::Error> { #saving::deserialize_state(deserializer) }
        }),
    ]
}
