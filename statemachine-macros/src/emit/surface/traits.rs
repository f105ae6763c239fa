//! The impls of the traits in the runtime's root, and the trait of the delegates.

use proc_macro2::{Ident, TokenStream};

use super::{engines, entries, reporting};
use crate::emit::engine::calls::lifecycle;
use crate::emit::engine::triggers;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::lints::allow_owned_pointee;
use crate::emit::writing::locals::{CANCELLER, CX, DT, EVENT, HEAD_START, OBSERVER};
use crate::emit::writing::names::{Names, ident};
use crate::emit::writing::routines::Inlining;
use crate::plan::layout::Slot;
use crate::resolve::graph::{Delegate, ROOT, StateId};
use crate::resolve::key;
use crate::tokens;

pub fn trait_impls(w: &Writer) -> Vec<TokenStream> {
    let mut items = vec![inspect_impl(w)];
    if !w.graph.is_async {
        items.extend([machine_impl(w), lifecycle_impl(w)]);
        items.extend(start_impls(w));
        items.extend(receive_impl(w));
    }
    items.extend(delegates_trait(w));
    items.extend(
        w.graph
            .state_ids()
            .filter(|&state| w.layout.has(state, Slot::Data))
            .map(|state| data_impl(w, state)),
    );
    items
}

/// The body of a call. With `error` it hands over to `reporting`, and makes a fault of an error.
fn entry(
    w: &Writer,
    body: fn(&Writer) -> TokenStream,
    reporting: &TokenStream,
    arguments: &TokenStream,
) -> TokenStream {
    if !w.needs.fails {
        return body(w);
    }
    let support = &w.names.support;
    code! {
        let report = #support::#reporting(self, #arguments #CX, #OBSERVER);
        #support::or_fault(self, report, #CX, #OBSERVER)
    }
}

fn inspect_impl(w: &Writer) -> TokenStream {
    let Names { runtime, state, time, .. } = w.names;
    let machine = w.machine_type();
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    code!(impl #parameters #runtime::Inspect for #machine #bounds {
        type State = #state;
        type Time = #time;
        #[inline]
        fn is_in(&self, state: #state) -> bool { Self::is_in(self, state) }
        #[inline]
        fn leaves(&self) -> impl ::core::iter::Iterator<Item = #state> { Self::leaves(self) }
        #[inline]
        fn is_finished(&self) -> bool { Self::is_finished(self) }
    })
}

fn machine_impl(w: &Writer) -> TokenStream {
    let Names { runtime, outcome, time, .. } = w.names;
    let (Declared { parameters, bounds }, context) = w.declare_on_trait();
    let machine = w.machine_type();
    let observer = w.observer_parameter();
    let tick = entry(w, entries::pass_time, &code!(TryLifecycle::__try_tick), &code!(#DT,));
    let always = Inlining::Always;
    let next_timer = entries::next_timer(w, &context);
    code!(impl #parameters #runtime::Machine<#context> for #machine #bounds {
        #always
        fn tick_observed(&mut self, #DT: #time, #CX: &mut #context, #observer) -> #outcome { #tick }
        #next_timer
    })
}

fn lifecycle_impl(w: &Writer) -> TokenStream {
    let Names { support, option, outcome, time, .. } = w.names;
    let (Declared { parameters, bounds }, context) = w.declare_on_trait();
    let machine = w.machine_type();
    let observer = w.observer_parameter();
    let shared = code!(#CX: &mut #context, #observer);
    let end = w.needs.fails.then(|| code!(;));
    let exit_all = entry(w, entries::exit_all, &code!(TryLifecycle::__try_exit_all), &code!(#DT,));
    let start_anew =
        entry(w, entries::start_anew, &code!(TryLifecycle::__try_start_anew), &code!());
    let suspend = entry(w, entries::suspend, &code!(TryLifecycle::__try_suspend), &code!());
    let resume = entry(w, entries::resume, &code!(TryLifecycle::__try_resume), &code!());
    let give_up = entries::give_up(w, &context);
    let broken_invariant = entries::broken_invariant(w, &context);
    let tick_writes = engines::tick_writes(w);
    let copy = engines::copy(w);
    let derives_reflect = engines::derives_reflect(w);
    let sync = w.graph[ROOT].attributes.derives("Clone").then(|| {
        let sync = entries::half_of_sync(w);
        let parameters = code!(other: #option<&mut Self>, direction: #support::Direction);
        code!(fn __sync(&mut self, #parameters, #shared) { #sync })
    });
    code!(impl #parameters #support::Lifecycle<#context> for #machine #bounds {
        #[inline]
        fn __exit_all(&mut self, #DT: #time, #shared) { #exit_all #end }
        #[inline]
        fn __start_anew(&mut self, #shared) { #start_anew #end }
        #[inline]
        fn __suspend(&mut self, #shared) { #suspend #end }
        #[inline]
        fn __resume(&mut self, #shared) -> #outcome { #resume }
        #sync
        #give_up
        #broken_invariant
        #tick_writes
        #copy
        #derives_reflect
    })
}

fn start_impls(w: &Writer) -> [TokenStream; 2] {
    let Names { runtime, support, outcome, time, .. } = w.names;
    let (Declared { parameters, bounds }, context) = w.declare_on_trait();
    let observer = w.observer_parameter();
    let (names, types) = lifecycle::start_arguments(w);
    let machine = w.machine_type();
    let pattern = code!((#(#names,)*));
    let start = if w.needs.fails {
        code! {
            let (mut machine, report) = <Self as #support::TryLaunch<_, _>>::__try_start(#pattern, #HEAD_START, #CX, #OBSERVER);
            let outcome = #support::or_fault(&mut machine, report, #CX, #OBSERVER);
            (machine, outcome)
        }
    } else {
        lifecycle::start(w)
    };
    let tuple = code!((#(#types,)*));
    let copy_arguments = engines::copy_arguments(w, &tuple);
    let launch = code!(impl #parameters #support::Launch<#tuple, #context> for #machine #bounds {
        #[inline]
        fn __start(#pattern: #tuple, #HEAD_START: #support::Clock<#time>, #CX: &mut #context, #observer) -> (Self, #outcome) { #start }
        #copy_arguments
    });
    [code!(impl #parameters #runtime::Start<#tuple, #context> for #machine #bounds {}), launch]
}

fn receive_impl(w: &Writer) -> Option<TokenStream> {
    w.graph.events.as_ref()?;
    let Names { runtime, outcome, .. } = w.names;
    let (Declared { parameters, bounds }, context) = w.declare_on_trait();
    let observer = w.observer_parameter();
    let event = w.event_type();
    let machine = w.machine_type();
    let send = entry(w, entries::send, &code!(TryDeliver::__try_send), &code!(#EVENT,));
    Some(code!(impl #parameters #runtime::Receive<#event, #context> for #machine #bounds {
        #[inline]
        fn send_observed(&mut self, #EVENT: #event, #CX: &mut #context, #observer) -> #outcome { #send }
    }))
}

/// The observed twins of the delegates. As inherent methods they could collide with other delegates.
fn delegates_trait(w: &Writer) -> Vec<TokenStream> {
    let Names { support, outcome, .. } = w.names;
    let visibility = &w.graph.visibility;
    let on_method = w.declare_on_method();
    let context = w.context_parameter();
    let observer = w.observer_parameter();
    let output = reporting::result_type(w, outcome);
    let asyncness = w.graph.is_async.then(|| code!(async));
    let canceller = w.needs.cancels().then(|| code!(let #CANCELLER = #support::Canceller::NONE;));
    let mut declarations = TokenStream::new();
    let mut definitions = TokenStream::new();
    for (index, delegate) in
        w.graph.delegates.iter().enumerate().filter(|(_, own)| own.output.is_none())
    {
        let Declared { parameters: generics, bounds } = &on_method;
        let twin = observed_name(delegate);
        let name = key(&delegate.name);
        let signature = |parameters| code!(#asyncness fn #twin #generics(&mut self, #parameters #context #observer) -> #output #bounds);
        let parameters = triggers::delegate_arguments(w, index).0;
        let declared = signature(public_arguments(delegate).0);
        let defined = signature(parameters);
        let summary = format!("Calls the delegate `{name}`, with signals.");
        declarations.extend(code!(#[doc = #summary] #declared;));

        let body = reporting::result(w, &entries::delegate(w, index));
        definitions.extend(code!(#[inline] #defined { #canceller #body }));
    }
    if declarations.is_empty() {
        return Vec::new();
    }
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let name = w.names.public("Delegates");
    let machine = w.machine_type();
    let arguments = w.arguments(&w.plan.generics.machine);
    let summary =
        format!("The delegates of `{}`, for a caller that observes it.", w.names.machine());
    let allow_async = w.graph.is_async.then(|| code!(, async_fn_in_trait));
    vec![
        code!(#[doc = #summary] #[allow(dead_code #allow_async)] #visibility trait #name #parameters #bounds { #declarations }),
        code!(impl #parameters #name #arguments for #machine #bounds { #definitions }),
    ]
}

fn data_impl(w: &Writer, state: StateId) -> TokenStream {
    let Names { runtime, option, .. } = w.names;
    let machine = w.machine_type();
    let data = w.data_type(state);
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let pattern = w.core_pattern(&[w.slot_part(state, Slot::Data)]);
    let arms = code!(#pattern => #option::Some(data), _ => #option::None);
    code!(impl #parameters #runtime::StateData<#machine> for #data #bounds {
        #[inline]
        fn get<'__machine>(machine: &'__machine #machine) -> #option<&'__machine Self> { match &machine.core { #arms } }
        #[inline]
        fn get_mut<'__machine>(machine: &'__machine mut #machine) -> #option<&'__machine mut Self> { match &mut machine.core { #arms } }
    })
}

pub fn observed_name(delegate: &Delegate) -> Ident {
    ident(&format!("{}_observed", key(&delegate.name)))
}

/// A delegate's parameters under the user's names, and the arguments that pass them on.
pub fn public_arguments(delegate: &Delegate) -> (TokenStream, TokenStream) {
    let names = delegate.parameters.iter().enumerate().map(|(index, parameter)| {
        if parameter.name == "_" {
            ident(&format!("argument_{index}"))
        } else {
            parameter.name.clone()
        }
    });
    let names = names.collect::<Vec<_>>();
    let types = delegate.parameters.iter().map(|parameter| tokens::stream(&parameter.ty));
    let allows = delegate.parameters.iter().map(|parameter| allow_owned_pointee(&parameter.ty));
    (code!(#(#allows #names: #types,)*), code!(#(#names,)*))
}
