//! `invariant`: finding one that is broken, and the fault that this is at the end of a call.

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::faults;
use crate::emit::engine::states::inspect;
use crate::emit::engine::steps::mounts;
use crate::emit::engine::user_code;
use crate::emit::writing::Writer;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::names::Names;
use crate::emit::writing::routines::Function;
use crate::resolve::code::Fact;
use crate::resolve::graph::{ROOT, StateId};

pub fn broken_type(w: &Writer) -> TokenStream {
    let Names { runtime, option, .. } = w.names;
    code!(#option<&'static #runtime::Invariant>)
}

/// Statements that return the first broken invariant of `state`, which is active.
fn checks(w: &Writer, state: StateId) -> TokenStream {
    let Names { support, option, .. } = w.names;
    let inherited = w.inherited_lints(state, false);
    let checks = w.graph[state].invariants.iter().map(|invariant| {
        let lints = lint_attributes(&invariant.attributes);
        let (holds, text) = (user_code::guard(w, &invariant.condition), &invariant.condition.text);
        // Only a call that has the user's own span throughout gives the user's line.
        let place = quote_spanned!(invariant.span=> __file!(), __line!());
        code! {
            #inherited #lints let holds: bool = #holds;
            if !holds {
                use ::core::{file as __file, line as __line};
                return #option::Some(const { &#support::invariant(#text, #place) });
            }
        }
    });
    checks.collect()
}

/// Finds the first broken one of the active states, from the outside in.
fn broken(w: &Writer) -> Ident {
    w.routine(ROOT, &["broken_invariant"], move |w| {
        let option = &w.names.option;
        let states = w.graph.state_ids().filter(|&state| !w.graph[state].invariants.is_empty());
        let checks = states.map(|state| {
            let checks = checks(w, state);
            let is_active = (state != ROOT).then(|| inspect::ask(w, Fact::IsIn(state))).into_iter();
            code!(#(if #is_active)* { #checks })
        });
        let context = w.context_behind(&code!(&));
        Function::generic(code!(&self, #context), code!(#(#checks)* #option::None))
            .returning(&broken_type(w))
    })
}

/// Statements that turn the local `outcome` into a fault, in a build with debug assertions, unless
/// `is_excused` or the call has had one already.
pub fn check(w: &Writer, is_excused: Option<&TokenStream>) -> Option<TokenStream> {
    let Names { runtime, option, outcome, .. } = w.names;
    let broken = w.needs.has_invariants.then(|| broken(w))?;
    let (this, cx, is_excused) = (&w.this, w.context_argument(), is_excused.into_iter());
    let fault = faults::run_fault(w, &code!(#runtime::FaultKind::Invariant(broken), #option::None));
    Some(code! {
        let mut outcome = outcome;
        if ::core::cfg!(debug_assertions) && outcome != #outcome::Faulted #(&& !#is_excused)* {
            if let #option::Some(broken) = #this.#broken(#cx) {
                #fault
                outcome = #outcome::Faulted;
            }
        }
    })
}

/// The same for a call that a machine which has finished ignores. It cannot keep its invariants any more.
pub fn check_unless_over(w: &Writer) -> Option<TokenStream> {
    let outcome = &w.names.outcome;
    let finished = w.needs.has_invariants.then(|| inspect::has_finished(w))?;
    check(w, finished.map(|finished| code!((outcome == #outcome::Ignored && #finished))).as_ref())
}

/// What the explorer asks in any build. It looks into the mounted machines too.
pub fn broken_anywhere(w: &Writer) -> Ident {
    w.routine(ROOT, &["broken_invariant_anywhere"], move |w| {
        let (option, cx) = (&w.names.option, w.context_argument());
        let own = w.needs.has_invariants.then(|| broken(w)).map(|own| code!(self.#own(#cx)));
        let mounted =
            w.graph.state_ids().filter_map(|state| mounts::ask_mounted(w, state, "broken_invariant"));
        let candidates = own.into_iter().chain(mounted);
        let body = code!(#(if let broken @ #option::Some(_) = #candidates { return broken; })* #option::None);
        let context = w.context_parameter();
        Function::generic(code!(&self, #context), body).returning(&broken_type(w))
    })
}
