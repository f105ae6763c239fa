//! The events that the explorer can make by itself: those without a payload.

use proc_macro2::TokenStream;

use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::locals::{CX, EVENT, OBSERVER};
use crate::emit::writing::names::{Names, number};
use crate::resolve::graph::Events;

pub fn explorable_impl(w: &Writer) -> TokenStream {
    let support = &w.names.support;
    let machine = w.machine_type();
    let (Declared { parameters, bounds }, context) = w.declare_on_trait();
    let members = members(w, &context);
    code!(#[allow(deprecated)] impl #parameters #support::Explorable<#context> for #machine #bounds { #members })
}

fn members(w: &Writer, context: &TokenStream) -> Option<TokenStream> {
    let Some(Events::Declared { variants, .. }) = &w.graph.events else { return None };
    let Names { runtime, support, .. } = w.names;
    let (name, ty, observer) = (w.names.public("Event"), w.event_type(), w.observer_parameter());
    let plain = variants.iter().filter(|variant| variant.payload.is_none()).map(|own| &own.name);
    let events: Vec<TokenStream> = plain.map(|variant| code!(#name::#variant)).collect();
    if events.is_empty() {
        return None;
    }
    let (count, places) = (number(events.len()), (0..events.len()).map(number));
    // With generic parameters the type need not be `Any`.
    let values = w.plan.generics.events.is_empty().then(
        || code!(const __PLAIN_VALUES: &'static [&'static dyn ::core::any::Any] = &[#(&#events),*];),
    );
    Some(code! {
        const __PLAIN_EVENTS: usize = #count;
        #values
        fn __send_plain(&mut self, place: usize, #CX: &mut #context, #observer) {
            let #EVENT: #ty = match place { #(#places => #events,)* _ => #support::broken() };
            #runtime::Receive::send_observed(self, #EVENT, #CX, #OBSERVER);
        }
    })
}
