//! Saving and loading, for a machine that derives serde's traits.

#[cfg(feature = "serde")]
mod impls;

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

use super::writing::Writer;
use crate::resolve::graph::{Attributes, ROOT, StateId};
use crate::tokens::Token;

const SERDE_DERIVES: [&str; 2] = ["Serialize", "Deserialize"];

fn derive_span(w: &Writer, name: &str) -> Option<Span> {
    let paths = w.graph[ROOT].attributes.derives.iter();
    paths.filter_map(|path| path.last()).find(|last| last.is_word(name)).map(Token::span)
}

/// A build script may have turned on our `serde` feature alone, so the runtime picks one of two expansions.
pub fn serde_items(w: &Writer, quiet: Option<&TokenStream>) -> Option<TokenStream> {
    let [saves, loads] = SERDE_DERIVES.map(|name| derive_span(w, name));
    let refusal = saves.or(loads).map(|span| quote_spanned!(span=> ::core::compile_error! {
        "saving a machine needs the `serde` feature of `statemachine`; add `features = [\"serde\"]` to that dependency"
    }));
    #[cfg(feature = "serde")]
    let items = impls::items(w, saves.is_some(), loads.is_some());
    #[cfg(not(feature = "serde"))]
    let items: [TokenStream; 0] = [];
    let support = &w.names.support;
    (refusal.is_some() || !items.is_empty())
        .then(|| code!(#support::if_serde! { { #(#quiet #items)* } else { #refusal } }))
}

#[cfg_attr(not(feature = "serde"), expect(unused_variables))]
pub fn data_attributes(w: &Writer, state: StateId) -> TokenStream {
    #[cfg(feature = "serde")]
    if SERDE_DERIVES.iter().any(|name| derive_span(w, name).is_some()) {
        return impls::data_attributes(w, state, derive_span(w, "Deserialize").is_some());
    }
    code!()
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
    #[cfg(feature = "serde")]
    let bounds = impls::serde_bounds(w);
    #[cfg(not(feature = "serde"))]
    let bounds = code!();
    let support = &w.names.support;
    let on = item(attributes, &code!(#[serde(transparent)] #bounds));
    let off = item(&without, &code!());
    code!(#support::if_serde! { { #on } else { #off } })
}
