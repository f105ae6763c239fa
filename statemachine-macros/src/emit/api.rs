//! The inherent methods of the machine.

use proc_macro2::TokenStream;

use super::Emitter;
use super::generics::Declared;
use super::inlining;
use super::names::number;
use super::public_types::item_attributes;
use super::routines::{Routine, lint_attributes};
use super::traits::{observed_name, public_arguments};
use crate::plan::layout::Slot;
use crate::resolve::code::Query;
use crate::resolve::graph::{Delegate, ROOT};
use crate::resolve::key;

impl Emitter<'_> {
    pub(super) fn api(&self) -> Vec<TokenStream> {
        let Declared { parameters, bounds } = self.declare(&self.plan.generics.machine);
        let (machine, lints) = (self.machine_type(), lint_attributes(&self.graph[ROOT].attributes));
        let (lifecycle, send, tick, questions) = (
            self.lifecycle_methods(),
            self.send_method(),
            self.tick_method(),
            self.question_methods(),
        );
        let delegates = self.graph.delegates.iter().map(|delegate| self.delegate_method(delegate));
        let (data, mounted, history) =
            (self.data_methods(), self.mounted_method(), self.history_methods());
        vec![
            code!(#lints impl #parameters #machine #bounds { #lifecycle #send #tick #(#delegates)* #questions #data #mounted #history }),
        ]
    }

    /// A method that takes the context last.
    pub(super) fn with_context(
        &self,
        name: &TokenStream,
        parameters: &TokenStream,
        output: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let (visibility, context, Declared { parameters: generics, bounds }) =
            (&self.graph.visibility, self.context_parameter(), self.declare_on_method());
        let always = inlining::always();
        code!(#always #visibility fn #name #generics(#parameters #context) #output #bounds { #body })
    }

    /// The context as the runtime's traits take it.
    fn trait_context(&self) -> TokenStream {
        self.context_argument().unwrap_or_else(|| code!(&mut (),))
    }

    fn lifecycle_methods(&self) -> TokenStream {
        let (runtime, cx, (names, types)) =
            (&self.names.runtime, self.trait_context(), self.start_arguments());
        let start = code!(#runtime::Start::start((#(#names,)*), #cx));
        let start =
            self.with_context(&code!(start), &code!(#(#names: #types,)*), &code!(-> Self), &start);
        let stop = self.with_context(
            &code!(stop),
            &code!(self,),
            &code!(),
            &code!(#runtime::Machine::stop(self, #cx);),
        );
        let restart = self.with_context(
            &code!(restart),
            &code!(&mut self,),
            &code!(),
            &code!(#runtime::Machine::restart(self, #cx);),
        );
        code! {
            /// Enters the initial states.
            #start
            /// Exits every state. Merely dropping the machine runs no hook.
            #stop
            /// Exits every state and starts anew, keeping only the arguments of `start`.
            #restart
        }
    }

    fn send_method(&self) -> Option<TokenStream> {
        self.graph.events.as_ref()?;
        let (runtime, outcome, event, cx) =
            (&self.names.runtime, &self.names.outcome, self.event_type(), self.trait_context());
        let body = code!(#runtime::Receive::send_observed(self, event, #cx &mut ()));
        let method = self.with_context(
            &code!(send),
            &code!(&mut self, event: #event,),
            &code!(-> #outcome),
            &body,
        );
        Some(code!(/** Offers one event and runs to completion. */ #method))
    }

    fn tick_method(&self) -> TokenStream {
        let (runtime, outcome, time, cx) =
            (&self.names.runtime, &self.names.outcome, &self.names.time, self.trait_context());
        let body = code!(#runtime::Machine::tick_observed(self, dt, #cx &mut ()));
        let method = self.with_context(
            &code!(tick),
            &code!(&mut self, dt: #time,),
            &code!(-> #outcome),
            &body,
        );
        code!(/** Advances time by `dt`. */ #method)
    }

    fn delegate_method(&self, delegate: &Delegate) -> TokenStream {
        let (name, outcome, context) =
            (&delegate.name, &self.names.outcome, self.context_argument());
        let ((parameters, arguments), owner, twin) =
            (public_arguments(delegate), self.names.public("Delegates"), observed_name(delegate));
        let body = code!(#owner::#twin(self, #arguments #context &mut ()));
        let method = self.with_context(
            &code!(#name),
            &code!(&mut self, #parameters),
            &code!(-> #outcome),
            &body,
        );
        let summary = (!self.wants_docs(&[&delegate.attributes], ROOT))
            .then(|| format!("Runs the bindings of `{}` in the active states.", key(name)));
        let attributes = item_attributes(&delegate.attributes, summary);
        code!(#attributes #method)
    }

    fn question_methods(&self) -> TokenStream {
        let (support, visibility, state) =
            (&self.names.support, &self.graph.visibility, &self.names.state);
        let (leaves, captures) = (self.name_of(Routine::Leaves), self.captures_no_borrow());
        let is_in = if self.graph.states.iter().all(|state| state.depth <= 1) {
            code!(self.state() == state)
        } else {
            let ends = self.graph.states[1..].iter().map(|state| number(state.end - 1));
            code! {
                const ENDS: &[u16] = &[#(#ends),*];
                let inside = state as u16..ENDS[state as usize];
                #support::any_leaf(self.core.#leaves(), |leaf| inside.contains(&(leaf as u16)))
            }
        };
        let leaf = (!self.has_regions()).then(|| self.name_of(Routine::Leaf)).into_iter();
        // rustc suggests a method by its alias. One called `state` could collide with the user's own.
        let alias = self.has_regions().then(|| code!(#[doc(alias = "state")]));
        let is_finished =
            self.graph.can_finish(ROOT).then(|| self.name_of(Routine::Query(Query::IsDone(ROOT))));
        let is_finished = is_finished.map_or_else(|| code!(false), |name| code!(self.core.#name()));
        code! {
            /// Whether `state` is an active leaf or encloses one.
            #[inline]
            #visibility fn is_in(&self, state: #state) -> bool { #is_in }
            #(
                /// The active leaf.
                #[inline]
                #visibility fn state(&self) -> #state { self.core.#leaf() }
            )*
            /// The active leaves, in written order.
            #alias
            #[inline]
            #visibility fn leaves(&self) -> impl ::core::iter::Iterator<Item = #state> + #captures { #support::leaves(self.core.#leaves()) }
            /// Whether a `final` state directly in the machine is active.
            #[inline]
            #visibility fn is_finished(&self) -> bool { #is_finished }
        }
    }

    fn data_methods(&self) -> Option<TokenStream> {
        let (runtime, option, visibility) =
            (&self.names.runtime, &self.names.option, &self.graph.visibility);
        self.graph.states.iter().any(|state| !state.fields.is_empty()).then(|| code! {
            /// The `data` of a state, while that state is active.
            #[inline]
            #visibility fn data<__Data: #runtime::StateData<Self>>(&self) -> #option<&__Data> { __Data::get(self) }
            /// The `data` of a state, while that state is active.
            #[inline]
            #visibility fn data_mut<__Data: #runtime::StateData<Self>>(&mut self) -> #option<&mut __Data> { __Data::get_mut(self) }
        })
    }

    fn mounted_method(&self) -> Option<TokenStream> {
        let (option, visibility) = (&self.names.option, &self.graph.visibility);
        let states = self.graph.state_ids().filter(|&state| self.graph[state].mount.is_some());
        let patterns =
            states.map(|state| self.core_pattern(&[self.slot_part(state, Slot::Mounted)]));
        self.needs.has_mounts.then(|| code! {
            /// The first machine of this type that an active state runs.
            #[inline]
            #visibility fn mounted<__Machine: 'static>(&self) -> #option<&__Machine> where Self: 'static {
                let mut found = #option::None;
                #(if let #patterns = &self.core { found = found.or(mounted.downcast()); })*
                found
            }
        })
    }

    fn history_methods(&self) -> Option<TokenStream> {
        let (support, option, visibility, state, time) = (
            &self.names.support,
            &self.names.option,
            &self.graph.visibility,
            &self.names.state,
            &self.names.time,
        );
        let owners: Vec<_> =
            self.graph.state_ids().filter(|&owner| self.graph[owner].remember.is_some()).collect();
        let own = if *owners.first()? == ROOT {
            code!(self.core.ring.iter())
        } else {
            code!(::core::iter::empty())
        };
        let arms = owners.iter().filter(|&&owner| owner != ROOT).map(|&owner| {
            let (value, pattern) =
                (self.state_value(owner), self.core_pattern(&[self.slot_part(owner, Slot::Ring)]));
            code!((#value, #pattern) => #support::history_entry(ring, index),)
        });
        Some(code! {
            /// What the machine's own `remember` holds: each state with the time spent, newest first.
            #visibility fn history(&self) -> impl ::core::iter::Iterator<Item = (#state, #time)> { #own }
            /// What the `remember` of an active state holds: each state with the time spent, newest first.
            #visibility fn history_in(&self, state: #state) -> impl ::core::iter::Iterator<Item = (#state, #time)> {
                #support::entries(move |index| match (state, &self.core) { #(#arms)* _ => #option::None })
            }
        })
    }
}
