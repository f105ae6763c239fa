//! `run`, and the futures that states await, which only a runtime with `driving` can use.

#[cfg(feature = "driving")]
mod run;
#[cfg(feature = "driving")]
mod slots;

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::writing::Writer;
use super::writing::generics::Declared;

/// A build script may have turned on our feature alone, so the runtime picks one of two expansions.
pub fn items(w: &Writer, quiet: Option<&TokenStream>) -> Option<TokenStream> {
    let support = &w.names.support;
    #[cfg(feature = "driving")]
    let on = [slots::impls(w), run::impls(w)].concat();
    #[cfg(not(feature = "driving"))]
    let on: [TokenStream; 0] = [];
    let refusal = w.graph.states.iter().find_map(|state| state.awaits.as_ref()).map(|&(span, _)| {
        quote_spanned!(span=> ::core::compile_error! {
            "`awaits` needs `run`; add `features = [\"tokio\"]` to the `statemachine` dependency, or `embassy`, or `driving` for a timer of your own"
        })
    });
    let off = w.graph.is_async.then(|| awaiting_impl(w, &code!()));
    (w.graph.is_async || !on.is_empty())
        .then(|| code!(#support::if_driving! { { #(#quiet #on)* } else { #off #refusal } }))
}

pub fn awaiting_impl(w: &Writer, items: &TokenStream) -> TokenStream {
    let support = &w.names.support;
    let (Declared { parameters, bounds }, context) = w.declare_on_async_trait(false);
    let machine = w.machine_type();
    code!(impl #parameters #support::Awaiting<#context> for #machine #bounds { #items })
}
