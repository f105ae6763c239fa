//! What a machine does about a fault: its hook, or a panic.

use proc_macro2::{Ident, TokenStream};

use crate::emit::engine::states::inspect;
use crate::emit::engine::{call, signals, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CALL, EVENT, OBSERVER};
use crate::emit::writing::names::Names;
use crate::emit::writing::routines::{Function, Inlining};
use crate::resolve::graph::ROOT;

fn fault_type(w: &Writer) -> TokenStream {
    let runtime = &w.names.runtime;
    let event = w.event_type();
    code!(#runtime::Fault<#event>)
}

/// Out of line, and without the call, so that the hot paths can keep that in registers.
pub fn fault(w: &Writer) -> Ident {
    w.routine(ROOT, &["fault"], move |w| {
        let Names { runtime, support, option, .. } = w.names;
        let machine = w.names.machine();
        let leaves = inspect::leaves(w);
        let event = w.event_type();
        let response = if w.graph.fault.is_some() {
            let call = call::new_call(w);
            let note = call::note(w);
            let hook = w.invoke_callback(&fault_hook(w), &code!(fault,));
            code!(#call #note #hook)
        } else if w.graph.device.is_some() {
            code!(#support::devices::panic_unless_reported(&fault))
        } else {
            code!(#support::panic_with(&fault))
        };
        let context = w.context_parameter();
        let observer = w.observer_parameter();
        let signal = signals::signal(w, &code!(Fault(kind)));
        let body = code!(#signal let fault = #support::fault(kind, #EVENT, #machine, self.#leaves()); #response);
        Function::generic(
            code!(&mut self, kind: #runtime::FaultKind, #EVENT: #option<#event>, #context #observer), body).inlining(Inlining::Cold)
    })
}

/// A statement that runs that routine on a kind and an event.
pub fn run_fault(w: &Writer, arguments: &TokenStream) -> TokenStream {
    let observer = w.observer();
    let this = &w.this;
    let routine = fault(w);
    let context = w.context_argument();
    let wait = w.wait_for(&routine);
    code!(#this.#routine(#arguments, #context #observer) #wait;)
}

/// Statements that make a fault of the local `error`. A panic shows it, if it can.
pub fn fail(w: &Writer) -> TokenStream {
    let this = &w.this;
    let Names { runtime, support, option, .. } = w.names;
    let kind = code!(#runtime::FaultKind::Error);
    if w.graph.fault.is_some() || w.graph.device.is_some() {
        let fault = run_fault(w, &code!(#kind, #option::None));
        return code!({ let _dropped = error; } #fault);
    }
    let machine = w.names.machine();
    let leaves = inspect::leaves(w);
    let signal = signals::signal(w, &code!(Fault(#kind)));
    code! {
        use #support::Unprintable as _;
        #signal
        let fault = #support::fault(#kind, #option::None::<()>, #machine, #this.#leaves());
        #support::Unreturned(error).panic_with(&fault);
    }
}

/// `outcome`, at the end of a call that cannot return an error.
pub fn unless_failed(w: &Writer, outcome: &TokenStream) -> TokenStream {
    if !w.needs.fails {
        return outcome.clone();
    }
    let Names { support, option, outcome: ty, .. } = w.names;
    let error = w.error_type();
    let fail = fail(w);
    code!({
        let outcome = #outcome;
        let report: #support::Report<#error> = #CALL.errors.report(outcome, #OBSERVER);
        match report.error {
            #option::Some(error) => { #fail #ty::Faulted }
            #option::None => outcome,
        }
    })
}

fn fault_hook(w: &Writer) -> Ident {
    w.routine(ROOT, &["on_fault"], move |w| match &w.graph.fault {
        Some(hook) => user_code::callback(w, &hook.body, Some((&hook.parameter, &fault_type(w)))),
        None => w.method(&code!(), code!()),
    })
}
