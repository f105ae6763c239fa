//! The slots that hold the futures of an async machine, each with the closures that start and answer it.

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use crate::emit::engine::calls::{frame, settling};
use crate::emit::engine::selection::answers;
use crate::emit::engine::steps::mounts;
use crate::emit::engine::{call, details, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::locals::{CALL, CANCELLER, CX, Local, OBSERVER, STARTED};
use crate::emit::writing::names::{Names, at};
use crate::plan::layout::Slot;
use crate::plan::needs::Waiter;
use crate::resolve::graph::{ROOT, StateId};
use crate::tokens;

const MACHINE: Local = Local::new("machine");

pub fn impls(w: &Writer) -> Vec<TokenStream> {
    if !w.needs.cancels() {
        return Vec::from_iter(w.graph.is_async.then(|| super::awaiting_impl(w, &code!())));
    }
    let Names { support, state, .. } = w.names;
    let (Declared { parameters, bounds }, context) = w.declare_on_async_trait(false);
    let machine = w.machine_type();
    let core = w.core_type();
    let error = w.error_type();
    let signature = code! {
        <__Observer, __Route: #support::driving::Route<#state, __Observer>, __Then>(then: __Then)
            -> impl ::core::future::Future<Output = __Then::Output>
        where
            __Then: #support::driving::Then<#machine, #context, __Observer, __Route, #error>,
    };
    let has_slots = code!(#support::driving::HasSlots<#machine, #context>);

    let known = &code!(#machine, #context, __Observer, __Route, #error);
    let mut own = Vec::new();
    let mut mounts = Vec::new();
    for &waiter in &w.needs.waiters {
        match waiter {
            Waiter::Own(state) => own.push(slot(w, state, known)),
            Waiter::Mounted(state) => mounts.insert(0, add_mount(w, state, known)),
        }
    }
    let own = tree(w, &own);
    let lints = lint_attributes(&w.graph[ROOT].attributes);
    let body =
        code!(#(let then = #mounts;)* #support::driving::with_slots::<#known, _, _>(then, || #own));
    let hand_over = code!(<#core as #has_slots>::with_slots::<__Observer, __Route, __Then>(then));
    vec![
        code!(#lints impl #parameters #has_slots for #core #bounds { fn with_slots #signature { #body } }),
        super::awaiting_impl(w, &code!(fn __with_slots #signature { #hand_over })),
    ]
}

/// Balanced, since rustc recurses over the type.
fn tree(w: &Writer, slots: &[TokenStream]) -> TokenStream {
    let support = &w.names.support;
    if slots.len() < 2 {
        return slots.first().cloned().unwrap_or_else(|| code!(()));
    }
    let (first, second) = slots.split_at(slots.len() / 2);
    let [first, second] = [tree(w, first), tree(w, second)];
    code!(#support::driving::Both { first: #first, second: #second })
}

fn slot(w: &Writer, state: StateId, known: &TokenStream) -> TokenStream {
    let Names { support, option, .. } = w.names;
    let place = call::place(w, Waiter::Own(state));
    let pattern = w.core_pattern(&[w.slot_part(state, Slot::Started)]);
    let find = code!(|#MACHINE| match &mut #MACHINE.core { #pattern => #option::Some(#STARTED), _ => #option::None });
    let start = start(w, state);
    let rules = answering(w, &|w| {
        let offer = answers::offer(w, state);
        answers::take(
            w,
            &code!(let value = #offer;),
            &answers::proof_of_coverage(w, state, &[state]),
        )
    });
    let lints = w.inherited_lints(state, false);
    code!({
        #lints
        let slot = #support::driving::slot::<#known, _, _, _, _>(#place, #find, #start, #rules);
        slot
    })
}

/// A closure that makes the future. If that borrows, all that rustc will say is the name of a parameter.
fn start(w: &Writer, state: StateId) -> TokenStream {
    let Some((keyword, future)) = &w.graph[state].awaits else { return code!() };
    let data = Ident::new("data_that_the_future_must_copy_or_clone", at(*keyword));
    let context = Ident::new("context_that_the_future_must_clone_from", at(*keyword));
    let w = &w.on(code!(this));
    let facts = user_code::facts(w, &[future]);
    let bindings = user_code::bindings(w, future, None, true);
    let operand = user_code::operand(w, future);
    let put = quote_spanned!(at(future.span)=> room.put(#operand.into_future()));
    code!(|#data, #context, room| {
        use ::core::future::IntoFuture as _;
        let (this, #CX) = (&mut #data.core, #context);
        #facts #bindings #put;
    })
}

/// A closure that is one call on the machine. `take` writes statements that give the local `outcome`.
fn answering(w: &Writer, take: &dyn Fn(&Writer) -> TokenStream) -> TokenStream {
    let call = frame::around(w, &code!(#MACHINE), &details::Call::Answer, &|w| {
        let take = take(w);
        let result = settling::concluded(w, &code!(outcome), false);
        code!(#take #result)
    });
    code!(async |#MACHINE, #CX, mut line, value| {
        let #CANCELLER = line.canceller;
        let #OBSERVER = &mut line;
        #call
    })
}

/// Puts the slots of the machine that `state` runs before the local `then`.
fn add_mount(w: &Writer, state: StateId, known: &TokenStream) -> TokenStream {
    let Names { support, option, .. } = w.names;
    let ty = w.graph[state].mount.as_ref().map(|mount| tokens::stream(&mount.ty));
    let value = w.state_value(state);
    let place = call::place(w, Waiter::Mounted(state));
    let on_error = mounts::on_error(w);
    let pattern = w.core_pattern(&[w.slot_part(state, Slot::Mounted)]);
    let find = mounts::find(w, state);
    let find = code!(|#MACHINE, #CX, want| match &mut #MACHINE.core { #pattern => #find, _ => #option::None });
    let after = answering(w, &|w| {
        let outcome = mounts::outcome_of_report(w, state, &code!(value));
        let watch = mounts::after_touching_mounted(w, state);
        code!(let outcome = #outcome; let outcome = #CALL.trouble.watch(outcome); #watch)
    });
    code!({
        use #support::driving::HasNoSlots as _;
        let known = #support::driving::Known::<#known>::NEW;
        #support::driving::Probe::<#ty>::NEW.unless_idle().add(known, (#value, #place, #on_error), #find, #after, then)
    })
}
