//! The impl of `Run`, which puts the calls of any kind of machine in the form that the runtime's loop takes.

use proc_macro2::TokenStream;

use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::locals::{CANCELLER, CX, DT, EVENT, Local, OBSERVER};
use crate::emit::writing::names::{Names, ident};
use crate::resolve::graph::TimeType;

pub fn impls(w: &Writer) -> Vec<TokenStream> {
    if w.graph.time != TimeType::Duration {
        return Vec::new();
    }
    let Names { runtime, support, option, state, time, .. } = w.names;
    let (Declared { parameters, bounds }, context) = w.declare_on_async_trait(true);
    let machine = w.machine_type();
    let observer = w.observer_parameter();
    let never = code!(::core::convert::Infallible);
    let event = if w.graph.events.is_some() { w.event_type() } else { never.clone() };
    let failure = if w.needs.fails {
        code!(<Self as #runtime::errors::Fallible<#context>>::Error)
    } else {
        never
    };
    let ended = code!(#runtime::driving::Ended);
    let result = code!(::core::result::Result<#ended, #failure>);
    let (output, finish) = if w.needs.fails {
        (result.clone(), code!(result))
    } else {
        (ended, code!(result.unwrap_or_else(|never| match never {})))
    };
    let due = if w.graph.is_async {
        // The round that follows faults.
        code! {
            let is_interrupted = <Self as #runtime::asynchronous::AsyncMachine<#context>>::is_interrupted(self);
            if is_interrupted { #option::Some(#time::ZERO) } else { #runtime::asynchronous::AsyncMachine::next_timer(self, #CX) }
        }
    } else {
        code!(#runtime::Machine::next_timer(self, #CX))
    };
    let method = |name: TokenStream, parameter: TokenStream, call: TokenStream| {
        let report = code!(#support::Report<#failure>);
        let shared = code!(#CX: &mut #context, #observer #CANCELLER: #support::Canceller<'_>);
        code!(#[inline] fn #name(&mut self, #parameter, #shared) -> impl ::core::future::Future<Output = #report> { #call })
    };
    let pass = method(
        code!(__pass),
        code!(#DT: #time),
        future_of(w, ["Machine", "Lifecycle", "tick"], &DT),
    );
    let send = if w.graph.events.is_some() {
        future_of(w, ["Receive", "Deliver", "send"], &EVENT)
    } else {
        code!(async move { match #EVENT {} })
    };
    let deliver = method(code!(__deliver), code!(#EVENT: #event), send);
    let room = w.needs.cancels().then(|| {
        let route = code!(#support::driving::Direct);
        code!(fn __with_room<__Observer: #runtime::signals::Observer<#state>, __Then>(then: __Then) -> impl ::core::future::Future<Output = __Then::Output>
        where
            __Then: #support::driving::Then<Self, #context, __Observer, #route, #failure>,
        {
            <Self as #support::Awaiting<#context>>::__with_slots::<__Observer, #route, __Then>(then)
        })
    });
    vec![
        code!(impl #parameters #runtime::driving::Run<#event, #context> for #machine #bounds {}),
        code!(impl #parameters #support::driving::Driven<#event, #context> for #machine #bounds {
            type Failure = #failure;
            type Output = #output;
            fn __output(result: #result) -> #output { #finish }
            fn __due(&self, #CX: &mut #context) -> #option<#time> { #due }
            #pass #deliver #room
        }),
    ]
}

/// The future of a call. The names are those of its plain trait, its reporting trait and its method.
fn future_of(w: &Writer, [plain, reporting, name]: [&str; 3], argument: &Local) -> TokenStream {
    let Names { runtime, support, .. } = w.names;
    let arguments = code!(self, #argument, #CX, #OBSERVER);
    let path = |owner: String, name: String| {
        let [owner, name] = [ident(&owner), ident(&name)];
        code!(#owner::#name)
    };
    if w.graph.is_async {
        let method = path(format!("Async{reporting}"), format!("__try_{name}"));
        code!(#support::#method(#arguments, #CANCELLER))
    } else if w.needs.fails {
        let method = path(format!("Try{reporting}"), format!("__try_{name}"));
        code!(::core::future::ready(#support::#method(#arguments)))
    } else {
        let method = path(plain.to_owned(), format!("{name}_observed"));
        code!(::core::future::ready(#support::Report::of(#runtime::#method(#arguments))))
    }
}
