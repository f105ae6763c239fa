//! The calls that take `&self` and change nothing: queries, `dry_run`, and the traits of the runtime's `asking`.

use proc_macro2::TokenStream;

use super::{public_types, traits};
use crate::emit::engine::calls::timers;
use crate::emit::engine::selection::{dry_run, queries};
use crate::emit::engine::states::inspect;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::locals::{CX, EVENT};
use crate::emit::writing::names::Names;
use crate::resolve::graph::ROOT;
use crate::resolve::key;

pub fn methods(w: &Writer) -> TokenStream {
    let mut methods = dry_run_method(w).unwrap_or_default();
    methods.extend((0..w.graph.delegates.len()).filter_map(|index| query_method(w, index)));
    methods
}

fn dry_run_method(w: &Writer) -> Option<TokenStream> {
    w.graph.dry_run?;
    let outcome = &w.names.outcome;
    let visibility = &w.method_visibility();
    let Declared { parameters, bounds } = w.declare_on_method();
    let event = w.event_type();
    let context = w.context_behind(&code!(&));
    let cx = w.context_argument();
    let vacancy = inspect::refuse_if_vacant(w);
    let routine = dry_run::dry_run(w);
    Some(code! {
        /// The outcome that `send` would select, from the guards and conduits alone. Nothing changes.
        #[inline]
        #[must_use]
        #visibility fn dry_run #parameters(&self, #EVENT: #event, #context) -> #outcome #bounds { #vacancy self.core.#routine(#EVENT, #cx) }
    })
}

fn query_method(w: &Writer, index: usize) -> Option<TokenStream> {
    let delegate = &w.graph.delegates[index];
    let output = queries::output(w, index)?;
    let name = &delegate.name;
    let visibility = &w.method_visibility();
    let Declared { parameters: generics, bounds } = w.declare_on_query();
    let (parameters, arguments) = traits::public_arguments(delegate);
    let context = w.context_behind(&code!(&'__query));
    let cx = w.context_argument();
    let vacancy = inspect::refuse_if_vacant(w);
    let routine = queries::query(w, index);
    let summary = (!public_types::wants_docs(w, &[&delegate.attributes], ROOT))
        .then(|| format!("The value that the innermost active state binds to `{}`.", key(name)));
    let attributes = public_types::item_attributes(&delegate.attributes, summary);
    Some(code! {
        #attributes
        #[inline]
        #visibility fn #name #generics(&'__query self, #parameters #context) -> #output #bounds { #vacancy self.core.#routine(#arguments #cx) }
    })
}

pub fn impls(w: &Writer) -> [TokenStream; 2] {
    [states_impl(w), timers_impl(w)]
}

fn states_impl(w: &Writer) -> TokenStream {
    let Names { runtime, support, option, state, time, .. } = w.names;
    let machine = w.machine_type();
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let leaves = inspect::leaves(w);
    let time_in = if w.names.has_clocks {
        let routine = inspect::time_in(w);
        code!(fn time_in(&self, state: #state) -> #option<#time> { self.core.#routine(state) })
    } else {
        code!(fn time_in(&self, _: #state) -> #option<#time> { #option::None })
    };
    code!(impl #parameters #runtime::asking::AskStates for #machine #bounds {
        #[inline]
        #time_in
        #[inline]
        fn leaf_in(&self, state: #state) -> #option<#state> { #support::leaf_in(self.core.#leaves(), state) }
    })
}

fn timers_impl(w: &Writer) -> TokenStream {
    let Names { runtime, option, state, time, .. } = w.names;
    let machine = w.machine_type();
    let (Declared { parameters, bounds }, context) = w.declare_on_trait();
    let cx = w.context_argument();
    let method = timers::has_own_timers(w).then(|| timers::time_left(w)).map(|routine| code! {
        #[inline]
        fn time_left(&self, state: #state, #CX: &#context) -> #option<#time> { self.core.#routine(#option::Some(state), #cx) }
    });
    code!(impl #parameters #runtime::asking::AskTimers<#context> for #machine #bounds { #method })
}
