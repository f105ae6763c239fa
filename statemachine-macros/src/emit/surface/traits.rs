//! The impls of the runtime's traits, where each call from outside begins.

use proc_macro2::{Ident, TokenStream};

use crate::emit::engine::calls::{faults, lifecycle, settling, sync, tick, timers};
use crate::emit::engine::selection::delegates;
use crate::emit::engine::states::inspect;
use crate::emit::engine::{call, signals, triggers};
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::lints::allow_owned_pointee;
use crate::emit::writing::locals::{CALL, CAUSE, CX, DT, EVENT, HEAD_START, OBSERVER};
use crate::emit::writing::names::{Names, ident};
use crate::emit::writing::routines::Inlining;
use crate::plan::layout::Slot;
use crate::resolve::code::Query;
use crate::resolve::graph::{Delegate, HookKind, ROOT, StateId, TimeType};
use crate::resolve::key;
use crate::tokens;

pub fn trait_impls(w: &Writer) -> Vec<TokenStream> {
    let mut items = vec![inspect_impl(w), machine_impl(w), lifecycle_impl(w)];
    items.extend(start_impls(w));
    items.extend(receive_impl(w));

    items.extend(delegates_trait(w));
    items.extend(
        w.graph
            .state_ids()
            .filter(|&state| w.layout.has(state, Slot::Data))
            .map(|state| data_impl(w, state)),
    );
    items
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

fn core<'a>(w: &Writer<'a>) -> Writer<'a> {
    w.on(code!(self.core))
}

fn on_core(w: &Writer, routine: &Ident, arguments: &TokenStream) -> TokenStream {
    core(w).invoke(routine, arguments)
}

fn has_core_finished(w: &Writer) -> Option<TokenStream> {
    let is_finished = w.graph.can_finish(ROOT).then(|| inspect::query(w, Query::IsDone(ROOT)))?;
    Some(code!(self.core.#is_finished()))
}

fn tick_body(w: &Writer) -> TokenStream {
    let Names { runtime, support, option, outcome, .. } = w.names;
    let check = matches!(w.graph.time, TimeType::F32 | TimeType::F64).then(|| {
        let fault = faults::fault(w);
        let context = w.context_argument();
        code!(if !#support::is_step(#DT) {
            self.core.#fault(#runtime::FaultKind::InvalidDt, #option::None, #context #OBSERVER);
            return #outcome::Faulted;
        })
    });
    let finished = has_core_finished(w).into_iter();
    let call = new_call_in_tick(w);
    let visit = if w.layout.is_ticked(ROOT) {
        on_core(w, &tick::tick_state(w, ROOT), &code!(#DT,))
    } else {
        code!(#outcome::Handled)
    };
    let result = settling::concluded(&core(w), &visit, true);
    let vacancy = inspect::refuse_if_vacant(w);
    code!(#vacancy #(if #finished { return #outcome::Ignored; })* #check #call #result)
}

fn new_call_in_tick(w: &Writer) -> TokenStream {
    let call = call::new_call(w);
    let keep = w.needs.keeps_dt.then(|| code!(#CALL.dt = #DT;));
    code!(#call #keep)
}

fn machine_impl(w: &Writer) -> TokenStream {
    let Names { runtime, option, outcome, time, .. } = w.names;
    let (Declared { parameters, bounds }, context) = w.declare_on_trait();
    let machine = w.machine_type();
    let observer = w.observer_parameter();
    let tick = tick_body(w);
    let always = Inlining::Always;
    let next_timer = timers::has_timers(w).then(|| {
        let name = timers::next_timer(w);
        let cx = w.context_argument();
        let vacancy = inspect::refuse_if_vacant(w);
        code!(fn next_timer(&self, #CX: &mut #context) -> #option<#time> { #vacancy self.core.#name(#cx) })
    });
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
    let call = call::new_call(w);
    let call_in_tick = new_call_in_tick(w);
    let end = on_core(w, &lifecycle::end(w), &code!());
    let start_anew = on_core(w, &lifecycle::start_anew(w), &code!());
    let interrupt = |kind, only_signals: TokenStream| {
        // A resumed machine settles, which can move it even if it has no hook to run.
        let can_move = kind == HookKind::Resume && (w.needs.has_always || w.needs.defers);
        if can_move || w.plan.duties.has_work(kind) {
            let routine = on_core(w, &lifecycle::interrupt(w, kind), &code!());
            code!(#call #routine)
        } else {
            code!(#support::#only_signals(self, #OBSERVER))
        }
    };
    let suspend = interrupt(HookKind::Suspend, code!(suspends));
    let resume = interrupt(HookKind::Resume, code!(resumes));
    let sync = w.graph[ROOT].attributes.derives("Clone").then(|| {
        let note = call::note(&core(w));
        let arguments = code!(other.map(|other| &mut other.core), direction,);
        let sync = on_core(w, &sync::sync(w, ROOT), &arguments);
        let parameters = code!(other: #option<&mut Self>, direction: #support::Direction);
        code!(fn __sync(&mut self, #parameters, #shared) { #call #note #sync; })
    });
    code!(impl #parameters #support::Lifecycle<#context> for #machine #bounds {
        #[inline]
        fn __exit_all(&mut self, #DT: #time, #shared) { #call_in_tick #end; }
        #[inline]
        fn __start_anew(&mut self, #shared) { #call #start_anew; }
        #[inline]
        fn __suspend(&mut self, #shared) { #suspend; }
        #[inline]
        fn __resume(&mut self, #shared) -> #outcome { #resume }
        #sync
    })
}

fn start_impls(w: &Writer) -> [TokenStream; 2] {
    let Names { runtime, support, outcome, time, .. } = w.names;
    let (Declared { parameters, bounds }, context) = w.declare_on_trait();
    let observer = w.observer_parameter();
    let (names, types) = lifecycle::start_arguments(w);
    let machine = w.machine_type();
    let start = lifecycle::start(w);
    let pattern = code!((#(#names,)*));
    let tuple = code!((#(#types,)*));
    let launch = code!(impl #parameters #support::Launch<#tuple, #context> for #machine #bounds {
        #[inline]
        fn __start(#pattern: #tuple, #HEAD_START: #support::Clock<#time>, #CX: &mut #context, #observer) -> (Self, #outcome) { #start }
    });
    [code!(impl #parameters #runtime::Start<#tuple, #context> for #machine #bounds {}), launch]
}

fn receive_impl(w: &Writer) -> Option<TokenStream> {
    w.graph.events.as_ref()?;
    let Names { runtime, option, outcome, .. } = w.names;
    let (Declared { parameters, bounds }, context) = w.declare_on_trait();
    let observer = w.observer_parameter();
    let event = w.event_type();
    let machine = w.machine_type();
    let call = call::new_call(w);
    let result = settling::concluded(
        &core(w),
        &settling::dispatch_event(&core(w), &code!(#option::None)),
        false,
    );
    let vacancy = inspect::refuse_if_vacant(w);
    Some(code!(impl #parameters #runtime::Receive<#event, #context> for #machine #bounds {
        #[inline]
        fn send_observed(&mut self, #EVENT: #event, #CX: &mut #context, #observer) -> #outcome { #vacancy #call #result }
    }))
}

/// The observed twins of the delegates. As inherent methods they could collide with other delegates.
fn delegates_trait(w: &Writer) -> Vec<TokenStream> {
    let Names { runtime, outcome, .. } = w.names;
    let visibility = &w.graph.visibility;
    let on_method = w.declare_on_method();
    let context = w.context_parameter();
    let observer = w.observer_parameter();
    let call = call::new_call(w);
    let mut declarations = TokenStream::new();
    let mut definitions = TokenStream::new();
    for (index, delegate) in w.graph.delegates.iter().enumerate() {
        let Declared { parameters: generics, bounds } = &on_method;
        let twin = observed_name(delegate);
        let name = key(&delegate.name);
        let signature = |parameters| code!(fn #twin #generics(&mut self, #parameters #context #observer) -> #outcome #bounds);
        let (parameters, arguments) = triggers::delegate_arguments(w, index);
        let declared = signature(public_arguments(delegate).0);
        let defined = signature(parameters);
        let summary = format!("Calls the delegate `{name}`, with signals.");
        declarations.extend(code!(#[doc = #summary] #declared;));

        let finished = has_core_finished(w).into_iter();
        let dispatch = on_core(w, &delegates::dispatch_delegate(w, index), &arguments);
        let heard = signals::signal_if_ignored(
            w,
            &code!(#(if #finished { #outcome::Ignored } else)* { #dispatch }),
        );
        let result = settling::concluded(&core(w), &heard, false);
        let vacancy = inspect::refuse_if_vacant(w);
        definitions.extend(code!(#[inline] #defined { #vacancy let #CAUSE = #runtime::signals::Cause::Delegate(#name); #call #result }));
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
    vec![
        code!(#[doc = #summary] #[allow(dead_code)] #visibility trait #name #parameters #bounds { #declarations }),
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
