//! The impls of the runtime's traits, where each call from outside begins.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::generics::Declared;
use super::inlining;
use super::names::ident;
use super::routines::{Routine, allow_owned_pointee};
use crate::plan::layout::Slot;
use crate::plan::sharing::Family;
use crate::resolve::code::Query;
use crate::resolve::graph::{Delegate, HookKind, ROOT, StateId, TimeType};
use crate::resolve::key;
use crate::tokens;

impl Emitter<'_> {
    pub(super) fn trait_impls(&self) -> Vec<TokenStream> {
        let mut items = vec![self.inspect_impl(), self.machine_impl(), self.start_impl()];
        items.extend(self.receive_impl());
        items.extend(self.device_impl());
        items.extend(self.delegates_trait());
        items.extend(
            self.graph
                .state_ids()
                .filter(|&state| self.layout.has(state, Slot::Data))
                .map(|state| self.data_impl(state)),
        );
        items
    }

    fn inspect_impl(&self) -> TokenStream {
        let (runtime, state, time, machine) =
            (&self.names.runtime, &self.names.state, &self.names.time, self.machine_type());
        let Declared { parameters, bounds } = self.declare(&self.plan.generics.machine);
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

    fn on_core(&self, routine: Routine, arguments: &TokenStream) -> TokenStream {
        self.invoke_on(&code!(self.core), routine, arguments)
    }

    fn has_core_finished(&self) -> Option<TokenStream> {
        let is_finished = self
            .graph
            .can_finish(ROOT)
            .then(|| self.name_of(Routine::Query(Query::IsDone(ROOT))))?;
        Some(code!(self.core.#is_finished()))
    }

    fn tick_body(&self) -> TokenStream {
        let (runtime, support, option, outcome) =
            (&self.names.runtime, &self.names.support, &self.names.option, &self.names.outcome);
        let check = matches!(self.graph.time, TimeType::F32 | TimeType::F64).then(|| {
            let (fault, context) = (self.name_of(Routine::Fault), self.context_argument());
            code!(if !#support::is_step(dt) {
                self.core.#fault(#runtime::FaultKind::InvalidDt, #option::None, #context observer);
                return #outcome::Faulted;
            })
        });
        let (finished, call) = (self.has_core_finished().into_iter(), self.new_call_in_tick());
        let visit = if self.layout.is_ticked(ROOT) {
            self.on_core(Routine::Tick(ROOT), &code!(dt,))
        } else {
            code!(#outcome::Handled)
        };
        let result = self.concluded(&code!(self.core), &visit, true);
        let vacancy = self.refuse_if_vacant();
        code!(#vacancy #(if #finished { return #outcome::Ignored; })* #check #call #result)
    }

    fn new_call_in_tick(&self) -> TokenStream {
        let (call, keep) = (self.new_call(), self.needs.keeps_dt.then(|| code!(call.dt = dt;)));
        code!(#call #keep)
    }

    fn machine_impl(&self) -> TokenStream {
        let (runtime, support, option, outcome, time) = (
            &self.names.runtime,
            &self.names.support,
            &self.names.option,
            &self.names.outcome,
            &self.names.time,
        );
        let ((Declared { parameters, bounds }, context), machine, observer) =
            (self.declare_on_trait(), self.machine_type(), self.observer_parameter());
        let (shared, call, call_in_tick, tick) = (
            code!(cx: &mut #context, #observer),
            self.new_call(),
            self.new_call_in_tick(),
            self.tick_body(),
        );
        let [end, start_anew] =
            [Routine::End, Routine::StartAnew].map(|routine| self.on_core(routine, &code!()));
        let interrupt = |kind, only_signals: TokenStream| {
            // A resumed machine settles, which can move it even if it has no hook to run.
            let can_move = kind == HookKind::Resume && (self.needs.has_always || self.needs.defers);
            let routine = (can_move || self.has_work(kind))
                .then(|| self.on_core(Routine::Interrupt(kind), &code!()));
            routine.map_or_else(
                || code!(#support::#only_signals(self, observer)),
                |routine| code!(#call #routine),
            )
        };
        let (suspend, resume) = (
            interrupt(HookKind::Suspend, code!(suspends)),
            interrupt(HookKind::Resume, code!(resumes)),
        );
        let always = inlining::always();
        let next_timer = self.has_timers().then(|| {
            let (name, cx) = (self.name_of(Routine::NextTimer), self.context_argument());
            let vacancy = self.refuse_if_vacant();
            code!(fn next_timer(&self, cx: &mut #context) -> #option<#time> { #vacancy self.core.#name(#cx) })
        });
        let sync = self.graph[ROOT].attributes.derives("Clone").then(|| {
            let note = (!self.needs.noted.is_empty()).then(|| self.on_core(Routine::NoteStates, &code!())).into_iter();
            let sync = self.on_core(Routine::Sync(ROOT), &code!(other.map(|other| &mut other.core), direction,));
            code!(fn __sync(&mut self, other: #option<&mut Self>, direction: #support::Direction, #shared) { #call #(#note;)* #sync; })
        });
        code!(impl #parameters #runtime::Machine<#context> for #machine #bounds {
            #always
            fn tick_observed(&mut self, dt: #time, #shared) -> #outcome { #tick }
            #next_timer
            #[inline]
            fn __exit_all(&mut self, dt: #time, #shared) { #call_in_tick #end; }
            #[inline]
            fn __start_anew(&mut self, #shared) { #call #start_anew; }
            #[inline]
            fn __suspend(&mut self, #shared) { #suspend; }
            #[inline]
            fn __resume(&mut self, #shared) -> #outcome { #resume }
            #sync
        })
    }

    fn start_impl(&self) -> TokenStream {
        let (runtime, support, outcome, time) =
            (&self.names.runtime, &self.names.support, &self.names.outcome, &self.names.time);
        let ((Declared { parameters, bounds }, context), observer) =
            (self.declare_on_trait(), self.observer_parameter());
        let ((names, types), machine, start) =
            (self.start_arguments(), self.machine_type(), self.start());
        let (pattern, tuple) = (code!((#(#names,)*)), code!((#(#types,)*)));
        code!(impl #parameters #runtime::Start<#tuple, #context> for #machine #bounds {
            #[inline]
            fn __start(#pattern: #tuple, head_start: #support::Clock<#time>, cx: &mut #context, #observer) -> (Self, #outcome) { #start }
        })
    }

    fn receive_impl(&self) -> Option<TokenStream> {
        self.graph.events.as_ref()?;
        let (runtime, option, outcome) =
            (&self.names.runtime, &self.names.option, &self.names.outcome);
        let ((Declared { parameters, bounds }, context), observer) =
            (self.declare_on_trait(), self.observer_parameter());
        let (event, machine, call) = (self.event_type(), self.machine_type(), self.new_call());
        let result = self.concluded(
            &code!(self.core),
            &self.dispatch_event(&code!(self.core), &code!(#option::None)),
            false,
        );
        let vacancy = self.refuse_if_vacant();
        Some(code!(impl #parameters #runtime::Receive<#event, #context> for #machine #bounds {
            #[inline]
            fn send_observed(&mut self, event: #event, cx: &mut #context, #observer) -> #outcome { #vacancy #call #result }
        }))
    }

    /// The observed twins of the delegates. As inherent methods they could collide with other delegates.
    fn delegates_trait(&self) -> Vec<TokenStream> {
        let (runtime, outcome, visibility) =
            (&self.names.runtime, &self.names.outcome, &self.graph.visibility);
        let (on_method, context, observer, call) = (
            self.declare_on_method(),
            self.context_parameter(),
            self.observer_parameter(),
            self.new_call(),
        );
        let (mut declarations, mut definitions) = (TokenStream::new(), TokenStream::new());
        for (index, delegate) in self.graph.delegates.iter().enumerate() {
            let (Declared { parameters: generics, bounds }, twin, name) =
                (&on_method, observed_name(delegate), key(&delegate.name));
            let signature = |parameters| code!(fn #twin #generics(&mut self, #parameters #context #observer) -> #outcome #bounds);
            let (parameters, arguments) = self.delegate_arguments(index);
            let (declared, defined) =
                (signature(public_arguments(delegate).0), signature(parameters));
            let summary = format!("Calls the delegate `{name}`, with signals.");
            declarations.extend(code!(#[doc = #summary] #declared;));

            let (finished, dispatch) = (
                self.has_core_finished().into_iter(),
                self.on_core(Routine::Dispatch(Family::Delegate(index)), &arguments),
            );
            let heard = self.signal_if_ignored(
                &code!(#(if #finished { #outcome::Ignored } else)* { #dispatch }),
            );
            let result = self.concluded(&code!(self.core), &heard, false);
            let vacancy = self.refuse_if_vacant();
            definitions.extend(code!(#[inline] #defined { #vacancy let cause = #runtime::signals::Cause::Delegate(#name); #call #result }));
        }
        if declarations.is_empty() {
            return Vec::new();
        }
        let Declared { parameters, bounds } = self.declare(&self.plan.generics.machine);
        let (name, machine, arguments) = (
            self.names.public("Delegates"),
            self.machine_type(),
            self.arguments(&self.plan.generics.machine),
        );
        let summary =
            format!("The delegates of `{}`, for a caller that observes it.", self.names.machine());
        vec![
            code!(#[doc = #summary] #[allow(dead_code)] #visibility trait #name #parameters #bounds { #declarations }),
            code!(impl #parameters #name #arguments for #machine #bounds { #definitions }),
        ]
    }

    fn data_impl(&self, state: StateId) -> TokenStream {
        let (runtime, option, machine, data) =
            (&self.names.runtime, &self.names.option, self.machine_type(), self.data_type(state));
        let Declared { parameters, bounds } = self.declare(&self.plan.generics.machine);
        let pattern = self.core_pattern(&[self.slot_part(state, Slot::Data)]);
        let arms = code!(#pattern => #option::Some(data), _ => #option::None);
        code!(impl #parameters #runtime::StateData<#machine> for #data #bounds {
            #[inline]
            fn get<'__machine>(machine: &'__machine #machine) -> #option<&'__machine Self> { match &machine.core { #arms } }
            #[inline]
            fn get_mut<'__machine>(machine: &'__machine mut #machine) -> #option<&'__machine mut Self> { match &mut machine.core { #arms } }
        })
    }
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
    let (names, types) = (
        names.collect::<Vec<_>>(),
        delegate.parameters.iter().map(|parameter| tokens::stream(&parameter.ty)),
    );
    let allows = delegate.parameters.iter().map(|parameter| allow_owned_pointee(&parameter.ty));
    (code!(#(#allows #names: #types,)*), code!(#(#names,)*))
}
