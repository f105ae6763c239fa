//! The runtime's traits, which pass each call on to the inherent method.

use proc_macro2::TokenStream;

use super::Emitter;
use super::generics::Declared;
use super::routines::Routine;
use crate::plan::layout::Slot;
use crate::resolve::graph::{HookKind, StateId};

impl Emitter<'_> {
    pub(super) fn trait_impls(&self) -> Vec<TokenStream> {
        let mut items = vec![self.inspect_impl(), self.machine_impl(), self.start_impl()];
        items.extend(self.receive_impl());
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

    fn machine_impl(&self) -> TokenStream {
        let (runtime, outcome, time, machine) =
            (&self.names.runtime, &self.names.outcome, &self.names.time, self.machine_type());
        let ((Declared { parameters, bounds }, context), cx) =
            (self.declare_on_trait(), self.context_argument());
        let stop = self.needs.keeps_dt.then(|| self.stop_body(Some(&code!(dt)))).into_iter();
        // A resumed machine settles, which can move it even if it has no hook to run.
        let can_move = self.needs.has_always || self.needs.defers;
        let interrupt = |kind| {
            let is_needed = self.has_duties(kind) || (kind == HookKind::Resume && can_move);
            is_needed.then(|| self.name_of(Routine::Interrupt(kind))).into_iter()
        };
        let (suspend, resume) = (interrupt(HookKind::Suspend), interrupt(HookKind::Resume));
        code!(impl #parameters #runtime::Machine<#context> for #machine #bounds {
            #[inline]
            fn tick(&mut self, dt: #time, cx: &mut #context) -> #outcome { Self::tick(self, dt, #cx) }
            #[inline]
            fn stop(self, cx: &mut #context) { Self::stop(self, #cx); }
            #[inline]
            fn restart(&mut self, cx: &mut #context) { Self::restart(self, #cx); }
            #(#[inline] fn __stop_mounted(mut self, dt: #time, cx: &mut #context) { #stop })*
            #(#[inline] fn __suspend(&mut self, cx: &mut #context) { self.core.#suspend(#cx); })*
            #(#[inline] fn __resume(&mut self, cx: &mut #context) -> #outcome { self.core.#resume(#cx) })*
        })
    }

    fn start_impl(&self) -> TokenStream {
        let (runtime, support, outcome, time) =
            (&self.names.runtime, &self.names.support, &self.names.outcome, &self.names.time);
        let ((Declared { parameters, bounds }, context), cx) =
            (self.declare_on_trait(), self.context_argument());
        let ((names, types), machine) = (self.start_arguments(), self.machine_type());
        let (pattern, tuple) = (code!((#(#names,)*)), code!((#(#types,)*)));
        let mounted =
            (self.names.has_clocks || self.needs.can_fault()).then(|| self.start(true)).into_iter();
        code!(impl #parameters #runtime::Start<#tuple, #context> for #machine #bounds {
            #[inline]
            fn start(#pattern: #tuple, cx: &mut #context) -> Self { Self::start(#(#names,)* #cx) }
            #(
                #[inline]
                fn __start_mounted(#pattern: #tuple, head_start: #support::Clock<#time>, cx: &mut #context) -> (Self, #outcome) {
                    #mounted
                    (Self { core }, outcome)
                }
            )*
        })
    }

    fn receive_impl(&self) -> Option<TokenStream> {
        self.graph.events.as_ref()?;
        let (runtime, outcome, event, machine) =
            (&self.names.runtime, &self.names.outcome, self.event_type(), self.machine_type());
        let ((Declared { parameters, bounds }, context), cx) =
            (self.declare_on_trait(), self.context_argument());
        Some(code!(impl #parameters #runtime::Receive<#event, #context> for #machine #bounds {
            #[inline]
            fn send(&mut self, event: #event, cx: &mut #context) -> #outcome { Self::send(self, event, #cx) }
        }))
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
