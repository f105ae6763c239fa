//! What a machine does about a fault: its hook, or a panic.

use proc_macro2::{Ident, TokenStream};

use crate::emit::engine::states::inspect;
use crate::emit::engine::{call, signals, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::EVENT;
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

fn fault_hook(w: &Writer) -> Ident {
    w.routine(ROOT, &["on_fault"], move |w| match &w.graph.fault {
        Some(hook) => user_code::callback(w, &hook.body, Some((&hook.parameter, &fault_type(w)))),
        None => w.method(&code!(), code!()),
    })
}
