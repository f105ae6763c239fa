//! The impls of a machine with `error` or `async`, whose calls give a `Report`.

use proc_macro2::TokenStream;

use super::entries;
use crate::emit::engine::calls::{frame, lifecycle};
use crate::emit::engine::states::inspect;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::locals::{CANCELLER, CX, DT, EVENT, HEAD_START};
use crate::emit::writing::names::{Names, ident};
use crate::emit::writing::waiting::as_future;

pub fn impls(w: &Writer) -> Vec<TokenStream> {
    if !frame::reports(w) {
        return Vec::new();
    }
    let Names { runtime, support, time, .. } = w.names;
    let (Declared { parameters, bounds }, context) = w.declare_on_async_trait(false);
    let machine = w.machine_type();
    let (prefix, module) = if w.graph.is_async {
        ("Async", code!(#runtime::asynchronous))
    } else {
        ("Try", code!(#runtime::errors))
    };
    let implement = |module: &TokenStream,
                     name: &str,
                     argument: TokenStream,
                     items: TokenStream| {
        let Declared { parameters, bounds } =
            w.declare_on_async_trait(matches!(name, "Deliver" | "Receive")).0;
        let name = ident(&format!("{prefix}{name}"));
        code!(impl #parameters #module::#name<#argument #context> for #machine #bounds { #items })
    };
    let error = w.error_type();
    let report = &code!(#support::Report<Self::Error>);
    let observer = w.observer_parameter();
    let canceller = w.graph.is_async.then(|| code!(#CANCELLER: #support::Canceller<'_>,));
    let shared = code!(#CX: &mut #context, #observer #canceller);

    let mut lifecycle = TokenStream::new();
    for (name, dt, body) in [
        ("__try_tick", code!(#DT: #time,), entries::pass_time(w)),
        ("__try_exit_all", code!(#DT: #time,), entries::exit_all(w)),
        ("__try_start_anew", code!(), entries::start_anew(w)),
        ("__try_suspend", code!(), entries::suspend(w)),
        ("__try_resume", code!(), entries::resume(w)),
    ] {
        lifecycle.extend(method(w, name, &code!(&mut self, #dt #shared), report, &body));
    }
    let failure = code!(&mut self, error: Self::Error, #CX: &mut #context, #observer);
    lifecycle.extend(method(w, "__fail", &failure, &code!(()), &entries::fail(w)));
    lifecycle.extend(entries::give_up(w, &context).filter(|_| w.graph.is_async));
    let questions = inspect::is_interrupted(&w.on(code!(self.core))).map(|is_interrupted| {
        let next_timer = entries::next_timer(w, &context);
        code!(#[inline] fn is_interrupted(&self) -> bool { #is_interrupted } #next_timer)
    });

    let (names, types) = lifecycle::start_arguments(w);
    let arguments = code!((#(#types,)*));
    let start = code!((#(#names,)*): #arguments, #HEAD_START: #support::Clock<#time>, #shared);
    let start = method(w, "__try_start", &start, &code!((Self, #report)), &lifecycle::start(w));
    let mut items = vec![
        code!(impl #parameters #runtime::errors::Fallible<#context> for #machine #bounds { type Error = #error; }),
        implement(support, "Lifecycle", code!(), lifecycle),
        implement(&module, "Machine", code!(), questions.unwrap_or_default()),
        implement(support, "Launch", code!(#arguments,), start),
        implement(&module, "Start", code!(#arguments,), code!()),
    ];
    if w.graph.events.is_some() {
        let event = w.event_type();
        let parameters = code!(&mut self, #EVENT: #event, #shared);
        let send = method(w, "__try_send", &parameters, report, &entries::send(w));
        items.push(implement(support, "Deliver", code!(#event,), send));
        items.push(implement(&module, "Receive", code!(#event,), code!()));
    }
    items.extend(markers(w));
    items
}

fn method(
    w: &Writer,
    name: &str,
    parameters: &TokenStream,
    output: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    let name = ident(name);
    let (output, body) =
        if w.graph.is_async { as_future(output, body) } else { (output.clone(), body.clone()) };
    code!(#[inline] fn #name(#parameters) -> #output { #body })
}

fn markers(w: &Writer) -> Vec<TokenStream> {
    let support = &w.names.support;
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let machine = w.machine_type();
    let mut names = Vec::from_iter(w.graph.is_async.then(|| code!(IsAsync)));
    names.extend((w.graph.is_async && !w.needs.cancels()).then(|| code!(AwaitsNothing)));
    names
        .iter()
        .map(|name| code!(impl #parameters #support::#name for #machine #bounds {}))
        .collect()
}

/// `ty`, as the machine's own calls give it.
pub fn result_type(w: &Writer, ty: &TokenStream) -> TokenStream {
    let error = w.error_type();
    if w.needs.fails { code!(::core::result::Result<#ty, #error>) } else { ty.clone() }
}

/// What such a call makes of `value`, which is a `Report` unless the machine is plain.
pub fn result(w: &Writer, value: &TokenStream) -> TokenStream {
    let support = &w.names.support;
    let error = w.error_type();
    let report = code!(let report: #support::Report<#error> = #value;);
    match (w.needs.fails, w.graph.is_async) {
        (true, _) => code!(#report report.result()),
        (false, true) => code!(#report report.outcome),
        (false, false) => value.clone(),
    }
}
