//! What a machine has only with the feature `testing`.

mod explorable;
mod start_in;

use proc_macro2::TokenStream;

use super::writing::Writer;

pub fn items(w: &Writer) -> Vec<TokenStream> {
    let mut items = vec![start_in::start_in_impl(w)];
    items.extend((!w.graph.is_async).then(|| explorable::explorable_impl(w)));
    items
}
