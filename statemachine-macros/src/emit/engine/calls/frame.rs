//! What stands around a call from outside, by the kind of the machine.
//!
//! A plain machine's call gives an `Outcome`. With `error` or `async` it gives the runtime's `Report`.

use proc_macro2::TokenStream;

use super::{faults, invariants};
use crate::emit::engine::states::{build, inspect};
use crate::emit::engine::{call, details};
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::locals::{CALL, CANCELLER};
use crate::emit::writing::names::Names;
use crate::plan::layout::ROOT_CELL;

pub fn reports(w: &Writer) -> bool {
    w.needs.fails || w.graph.is_async
}

/// Ends the call before it has begun.
pub fn leave(w: &Writer, outcome: &TokenStream) -> TokenStream {
    let support = &w.names.support;
    if reports(w) {
        code!(break 'call #support::Report::of(#outcome);)
    } else {
        code!(return #outcome;)
    }
}

/// Lets `body` [`leave`].
pub fn leavable(w: &Writer, body: TokenStream) -> TokenStream {
    if reports(w) { code!('call: { #body }) } else { body }
}

/// Leaves with a fault if the machine is interrupted.
pub fn refuse_if_interrupted(w: &Writer) -> Option<TokenStream> {
    let Names { runtime, option, outcome, .. } = w.names;
    let is_interrupted = inspect::is_interrupted(w)?;
    let fault = faults::run_fault(w, &code!(#runtime::FaultKind::Interrupted, #option::None));
    let leave = leave(w, &code!(#outcome::Faulted));
    Some(code!(if #is_interrupted { #fault #leave }))
}

/// Sets up the local [`CALL`].
pub fn begin(w: &Writer) -> TokenStream {
    let call = call::new_call(w);
    let canceller = w.needs.cancels().then(|| code!(#CALL.canceller = #CANCELLER;));
    code!(#call #canceller)
}

/// What the call gives, when it has come to the local `outcome`.
pub fn report(w: &Writer) -> TokenStream {
    let observer = w.observer();
    let Names { support, state, .. } = w.names;
    match (w.needs.fails, w.graph.is_async) {
        (true, _) => code!(#CALL.errors.report::<#state>(outcome, #observer)),
        (false, true) => code!(#support::Report::of(outcome)),
        (false, false) => code!(outcome),
    }
}

/// A whole `call` on `machine`, a `&mut`. `work` writes statements that end in its `Outcome`.
pub fn around(
    w: &Writer,
    machine: &TokenStream,
    call: &details::Call,
    work: &dyn Fn(&Writer) -> TokenStream,
) -> TokenStream {
    let support = &w.names.support;
    let (announce, begin, report) = (details::began(w, call), begin(w), report(w));
    let left = if matches!(call, details::Call::Stop) { code!(&()) } else { code!(&#machine.core) };
    let ended = details::ended(w, &code!(outcome), &left);
    let is_running = !matches!(call, details::Call::Stop | details::Call::Other("suspend"));
    let w = &w.on(if w.graph.is_async { code!(busy.0) } else { code!(#machine.core) });
    let work = work(w);
    let check = is_running.then(|| invariants::check_unless_over(w)).flatten();
    if w.graph.is_async {
        return code! {
            #announce
            #begin
            let busy = #support::Busy(&mut #machine.core);
            let outcome = { #work };
            #check
            busy.finish();
            #ended
            #report
        };
    }
    code!(#announce #begin let outcome = { #work }; #check #ended #report)
}

/// How an async machine is left when a call is dropped.
pub fn interruptible_impls(w: &Writer) -> Vec<TokenStream> {
    if !w.graph.is_async {
        return Vec::new();
    }
    let support = &w.names.support;
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let implement = |ty: TokenStream, core: TokenStream| {
        let vacate = build::vacate_cell(&w.on(core), ROOT_CELL);
        code!(impl #parameters #support::Interruptible for #ty #bounds { fn interrupt(&mut self) { #vacate } })
    };
    vec![implement(w.core_type(), code!(self)), implement(w.machine_type(), code!(self.core))]
}
