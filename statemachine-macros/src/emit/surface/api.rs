//! The inherent methods of the machine.

use proc_macro2::TokenStream;

use super::{asking, entries, public_types, reporting, traits};
use crate::emit::engine::calls::lifecycle;
use crate::emit::engine::states::inspect;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::locals::EVENT;
use crate::emit::writing::names::{Names, ident, number};
use crate::emit::writing::routines::Inlining;
use crate::emit::writing::waiting::as_future;
use crate::plan::layout::Slot;
use crate::resolve::code::Fact;
use crate::resolve::graph::{Delegate, ROOT};
use crate::resolve::key;

pub fn api(w: &Writer) -> TokenStream {
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let machine = w.machine_type();
    let lints = lint_attributes(&w.graph[ROOT].attributes);
    let lifecycle = lifecycle_methods(w);
    let send = send_method(w);
    let tick = tick_method(w);
    let questions = question_methods(w);
    let delegates = w.graph.delegates.iter().filter(|own| own.output.is_none());
    let delegates = delegates.map(|delegate| delegate_method(w, delegate));
    let asking = asking::methods(w);
    let data = data_methods(w);
    let mounted = mounted_method(w);
    let history = history_methods(w);
    code! {
        #lints
        impl #parameters #machine #bounds {
            #lifecycle #send #tick #(#delegates)* #asking #questions #data #mounted #history
        }
    }
}

/// A method that takes the context last.
pub fn with_context(
    w: &Writer,
    name: &TokenStream,
    parameters: &TokenStream,
    output: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    function(w, w.graph.is_async.then(|| code!(async)).as_ref(), name, parameters, output, body)
}

fn function(
    w: &Writer,
    asyncness: Option<&TokenStream>,
    name: &TokenStream,
    parameters: &TokenStream,
    output: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    let visibility = &w.method_visibility();
    let context = w.context_parameter();
    let Declared { parameters: generics, bounds } = w.declare_on_method();
    let always = Inlining::Always;
    let errors = errors_section(w);
    code!(#errors #always #visibility #asyncness fn #name #generics(#parameters #context) #output #bounds { #body })
}

/// The context as the runtime's traits take it.
fn trait_context(w: &Writer) -> TokenStream {
    w.context_argument().unwrap_or_else(|| code!(&mut (),))
}

/// A call of the runtime's method that does what the machine's own `name` does.
fn by_trait(w: &Writer, owner: &str, name: &str, arguments: &TokenStream) -> TokenStream {
    let runtime = &w.names.runtime;
    let (module, prefix) = match (w.graph.is_async, w.needs.fails) {
        (true, _) => (code!(asynchronous::), "Async"),
        (false, true) => (code!(errors::), "Try"),
        (false, false) => (code!(), ""),
    };
    let is_start = owner == "Start";
    let owner = ident(&format!("{prefix}{owner}"));
    // Nothing can be inferred through an `.await`.
    let owner = if is_start && w.graph.is_async {
        code!(<Self as #runtime::#module #owner<_, _>>)
    } else {
        code!(#runtime::#module #owner)
    };
    let name = ident(&format!("{}{name}", if w.needs.fails { "try_" } else { "" }));
    let wait = w.wait();
    code!(#owner::#name(#arguments) #wait)
}

fn output(w: &Writer, ty: &TokenStream) -> TokenStream {
    let ty = reporting::result_type(w, ty);
    code!(-> #ty)
}

/// What the docs of a call say of its errors.
fn errors_section(w: &Writer) -> Option<TokenStream> {
    w.needs
        .fails
        .then(|| code!(#[doc = "\n# Errors\nThe first error that no `on error` rule took."]))
}

fn lifecycle_methods(w: &Writer) -> TokenStream {
    let cx = trait_context(w);
    let (names, types) = lifecycle::start_arguments(w);
    let start = by_trait(w, "Start", "start", &code!((#(#names,)*), #cx));
    let start = with_context(
        w,
        &code!(start),
        &code!(#(#names: #types,)*),
        &output(w, &code!(Self)),
        &start,
    );
    let (nothing, end) =
        if w.needs.fails { (output(w, &code!(())), code!()) } else { (code!(), code!(;)) };
    let [stop, restart] =
        [("stop", code!(self,)), ("restart", code!(&mut self,))].map(|(name, receiver)| {
            let call = by_trait(w, "Machine", name, &code!(self, #cx));
            let name = ident(name);
            with_context(w, &code!(#name), &receiver, &nothing, &code!(#call #end))
        });
    code! {
        /// Enters the initial states.
        #start
        /// Exits every state. Merely dropping the machine runs no hook.
        #stop
        /// Exits every state and starts anew, keeping only the arguments of `start`.
        #restart
    }
}

fn send_method(w: &Writer) -> Option<TokenStream> {
    w.graph.events.as_ref()?;
    let outcome = &w.names.outcome;
    let event = w.event_type();
    let parameters = &code!(&mut self, #EVENT: #event,);
    let method = if w.graph.is_async {
        // The work is in this very future, as each one around it would cost a few stores for each event.
        let body = reporting::result(w, &entries::spliced_send(w));
        let (output, body) = as_future(&reporting::result_type(w, outcome), &body);
        function(w, None, &code!(send), parameters, &code!(-> #output), &body)
    } else {
        let cx = trait_context(w);
        let body = by_trait(w, "Receive", "send_observed", &code!(self, #EVENT, #cx &mut ()));
        with_context(w, &code!(send), parameters, &output(w, outcome), &body)
    };
    Some(code!(/** Offers one event and runs to completion. */ #method))
}

fn tick_method(w: &Writer) -> TokenStream {
    let Names { support, outcome, time, .. } = w.names;
    let cx = trait_context(w);
    let body = if w.graph.is_async {
        reporting::result(
            w,
            &code!(#support::AsyncLifecycle::__try_tick(self, dt, #cx &mut (), #support::Canceller::NONE).await),
        )
    } else {
        by_trait(w, "Machine", "tick_observed", &code!(self, dt, #cx &mut ()))
    };
    let method =
        with_context(w, &code!(tick), &code!(&mut self, dt: #time,), &output(w, outcome), &body);
    code!(/** Advances time by `dt`. */ #method)
}

fn delegate_method(w: &Writer, delegate: &Delegate) -> TokenStream {
    let name = &delegate.name;
    let outcome = &w.names.outcome;
    let context = w.context_argument();
    let (parameters, arguments) = traits::public_arguments(delegate);
    let owner = w.names.public("Delegates");
    let twin = traits::observed_name(delegate);
    let wait = w.wait();
    let body = code!(#owner::#twin(self, #arguments #context &mut ()) #wait);
    let method =
        with_context(w, &code!(#name), &code!(&mut self, #parameters), &output(w, outcome), &body);
    let summary = (!public_types::wants_docs(w, &[&delegate.attributes], ROOT))
        .then(|| format!("Runs the bindings of `{}` in the active states.", key(name)));
    let attributes = public_types::item_attributes(&delegate.attributes, summary);
    code!(#attributes #method)
}

fn question_methods(w: &Writer) -> TokenStream {
    let Names { support, state, .. } = w.names;
    let visibility = &w.method_visibility();
    let leaves = inspect::leaves(w);
    let captures = w.captures_no_borrow();
    let is_in = if !w.graph.is_async && w.graph.states.iter().all(|state| state.depth <= 1) {
        code!(self.state() == state)
    } else {
        let ends = w.graph.states[1..].iter().map(|state| number(state.end - 1));
        code! {
            const ENDS: &[u16] = &[#(#ends),*];
            let inside = state as u16..ENDS[state as usize];
            #support::any_leaf(self.core.#leaves(), |leaf| inside.contains(&(leaf as u16)))
        }
    };
    let leaf = (!w.graph.has_regions()).then(|| inspect::leaf(w)).into_iter();
    // rustc suggests a method by its alias. One called `state` could collide with the user's own.
    let alias = w.graph.has_regions().then(|| code!(#[doc(alias = "state")]));
    let vacancy = inspect::refuse_if_vacant(w);
    let is_finished = w.graph.can_finish(ROOT).then(|| inspect::fact(w, Fact::IsDone(ROOT)));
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
        #visibility fn is_finished(&self) -> bool { #vacancy #is_finished }
    }
}

fn data_methods(w: &Writer) -> Option<TokenStream> {
    let Names { runtime, option, .. } = w.names;
    let visibility = &w.method_visibility();
    w.graph.states.iter().any(|state| !state.fields.is_empty()).then(|| code! {
        /// The `data` of a state, while that state is active.
        #[inline]
        #visibility fn data<__Data: #runtime::StateData<Self>>(&self) -> #option<&__Data> { __Data::get(self) }
        /// The `data` of a state, while that state is active.
        #[inline]
        #visibility fn data_mut<__Data: #runtime::StateData<Self>>(&mut self) -> #option<&mut __Data> { __Data::get_mut(self) }
    })
}

fn mounted_method(w: &Writer) -> Option<TokenStream> {
    let option = &w.names.option;
    let visibility = &w.method_visibility();
    let states = w.graph.state_ids().filter(|&state| w.graph[state].mount.is_some());
    let patterns = states.map(|state| w.core_pattern(&[w.slot_part(state, Slot::Mounted)]));
    w.needs.has_mounts.then(|| code! {
        /// The first machine of this type that an active state runs.
        #[inline]
        #visibility fn mounted<__Machine: 'static>(&self) -> #option<&__Machine> where Self: 'static {
            let mut found = #option::None;
            #(if let #patterns = &self.core { found = found.or(mounted.downcast()); })*
            found
        }
    })
}

fn history_methods(w: &Writer) -> Option<TokenStream> {
    let Names { support, option, state, time, .. } = w.names;
    let visibility = &w.method_visibility();
    let owners: Vec<_> =
        w.graph.state_ids().filter(|&owner| w.graph[owner].remember.is_some()).collect();
    let own = if *owners.first()? == ROOT {
        code!(self.core.ring.iter())
    } else {
        code!(::core::iter::empty())
    };
    let arms = owners.iter().filter(|&&owner| owner != ROOT).map(|&owner| {
        let value = w.state_value(owner);
        let pattern = w.core_pattern(&[w.slot_part(owner, Slot::Ring)]);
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
