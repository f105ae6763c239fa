//! The body of each call from outside, in a method of the machine.

use proc_macro2::{Ident, TokenStream};

use crate::emit::engine::calls::{
    faults, frame, invariants, lifecycle, settling, sync, tick, timers,
};
use crate::emit::engine::details::Call;
use crate::emit::engine::selection::delegates;
use crate::emit::engine::states::inspect;
use crate::emit::engine::{call, details, kept, signals, triggers};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CALL, CANCELLER, CAUSE, CX, DT, OBSERVER};
use crate::emit::writing::names::{Names, number};
use crate::resolve::graph::{HookKind, ROOT, TimeType};
use crate::resolve::key;

fn core<'a>(w: &Writer<'a>) -> Writer<'a> {
    w.on(code!(self.core))
}

/// A call that needs active states. `checks` may leave it early.
fn on_running(
    w: &Writer,
    call: &Call,
    checks: &TokenStream,
    work: &dyn Fn(&Writer) -> TokenStream,
) -> TokenStream {
    let vacancy = inspect::refuse_if_vacant(w);
    let interrupted = frame::refuse_if_interrupted(&core(w));
    let call = frame::around(w, &code!(self), call, work);
    frame::leavable(w, code!(#vacancy #interrupted #checks #call))
}

/// A call that runs only hooks, and none in an interrupted machine.
fn leaving(w: &Writer, call: &Call, routine: &Ident, before: Option<&TokenStream>) -> TokenStream {
    let outcome = &w.names.outcome;
    let interrupted = inspect::is_interrupted(&core(w)).into_iter();
    let leave = frame::leave(w, &code!(#outcome::Handled));
    let call = of_hooks(w, call, routine, before);
    frame::leavable(w, code!(#(if #interrupted { #leave })* #call))
}

/// A plain machine gives no outcome for it.
fn of_hooks(w: &Writer, call: &Call, routine: &Ident, before: Option<&TokenStream>) -> TokenStream {
    let outcome = &w.names.outcome;
    let call = frame::around(w, &code!(self), call, &|w| {
        let run = w.run(routine);
        code!(#before #run #outcome::Handled)
    });
    if frame::reports(w) { call } else { code!(let _ = { #call };) }
}

/// What the observer hears around a call that needs no frame.
fn bare(w: &Writer, name: &'static str) -> [Option<TokenStream>; 2] {
    let outcome = &w.names.outcome;
    [
        details::began(w, &Call::Other(name)),
        details::ended(w, &code!(#outcome::Handled), &code!(&self.core)),
    ]
}

fn keep_dt(w: &Writer) -> Option<TokenStream> {
    w.needs.keeps_dt.then(|| code!(#CALL.dt = #DT;))
}

pub fn pass_time(w: &Writer) -> TokenStream {
    let Names { runtime, support, option, outcome, .. } = w.names;
    let finished = inspect::has_finished(&core(w)).into_iter();
    let refuse = |before: Option<TokenStream>, outcome: &TokenStream| {
        let began = details::began(w, &Call::Tick);
        let (ended, leave) =
            (details::ended(w, outcome, &code!(&self.core)), frame::leave(w, outcome));
        code!(#began #before #ended #leave)
    };
    let ignore = refuse(None, &code!(#outcome::Ignored));
    let check = matches!(w.graph.time, TimeType::F32 | TimeType::F64).then(|| {
        let fault =
            faults::run_fault(&core(w), &code!(#runtime::FaultKind::InvalidDt, #option::None));
        let refuse = refuse(Some(fault), &code!(#outcome::Faulted));
        code!(if !#support::is_step(#DT) { #refuse })
    });
    on_running(w, &Call::Tick, &code!(#(if #finished { #ignore })* #check), &|w| {
        let mut visit = if w.layout.is_ticked(ROOT) {
            w.invoke(&tick::tick_state(w, ROOT), &code!(#DT,))
        } else {
            code!(#outcome::Handled)
        };
        if w.needs.disturbs_tick {
            visit = code!({ let outcome = #visit; #CALL.disturbed.merge(outcome) });
        }
        let keep = keep_dt(w);
        let result = settling::concluded(w, &visit, true);
        let expire = kept::pass_time(w);
        code!(#keep #expire #result)
    })
}

fn deliver(w: &Writer) -> TokenStream {
    settling::concluded(w, &settling::dispatch_new_event(w), false)
}

pub fn send(w: &Writer) -> TokenStream {
    on_running(w, &Call::Event, &code!(), &deliver)
}

/// The same as an expression, for the own `send` of an async machine. Nothing observes that.
pub fn spliced_send(w: &Writer) -> TokenStream {
    let support = &w.names.support;
    let observer = w.plan.splicing.as_ref().map(|_| code!(let mut #OBSERVER = ();));
    let canceller = w.needs.cancels().then(|| code!(let #CANCELLER = #support::Canceller::NONE;));
    // Right before the `match` on the active state, this test becomes one of its arms.
    let call = frame::around(&w.splicing().silent(), &code!(self), &Call::Event, &|w| {
        let interrupted = frame::refuse_if_interrupted(w);
        let outcome = deliver(w);
        code!(#interrupted #outcome)
    });
    frame::leavable(w, code!(#observer #canceller #call))
}

pub fn delegate(w: &Writer, index: usize) -> TokenStream {
    let Names { runtime, outcome, .. } = w.names;
    let name = key(&w.graph.delegates[index].name);
    let arguments = triggers::delegate_arguments(w, index).1;
    on_running(
        w,
        &Call::Delegate(index),
        &code!(let #CAUSE = #runtime::signals::Cause::Delegate(#name);),
        &|w| {
            let finished = inspect::has_finished(w).into_iter();
            let dispatch = w.invoke(&delegates::dispatch_delegate(w, index), &arguments);
            let heard = signals::signal_if_ignored(
                w,
                &code!(#(if #finished { #outcome::Ignored } else)* { #dispatch }),
            );
            settling::concluded(w, &heard, false)
        },
    )
}

pub fn exit_all(w: &Writer) -> TokenStream {
    leaving(w, &Call::Stop, &lifecycle::end(w), keep_dt(w).as_ref())
}

pub fn start_anew(w: &Writer) -> TokenStream {
    of_hooks(w, &Call::Start, &lifecycle::start_anew(w), None)
}

pub fn suspend(w: &Writer) -> TokenStream {
    let Names { support, outcome, .. } = w.names;
    if w.plan.duties.has_work(HookKind::Suspend) {
        return leaving(
            w,
            &Call::Other("suspend"),
            &lifecycle::interrupt(w, HookKind::Suspend),
            None,
        );
    }
    let report = frame::reports(w).then(|| code!(#support::Report::of(#outcome::Handled)));
    let [began, ended] = bare(w, "suspend");
    code!(#began #support::suspends(self, #OBSERVER); #ended #report)
}

pub fn resume(w: &Writer) -> TokenStream {
    let support = &w.names.support;
    // A resumed machine settles, which can move it even if it has no hook to run.
    if w.needs.has_always
        || w.needs.defers
        || w.needs.has_invariants
        || w.plan.duties.has_work(HookKind::Resume)
    {
        let interrupted = frame::refuse_if_interrupted(&core(w));
        let call = frame::around(w, &code!(self), &Call::Other("resume"), &|w| {
            w.invoke(&lifecycle::interrupt(w, HookKind::Resume), &code!())
        });
        return frame::leavable(w, code!(#interrupted #call));
    }
    let [began, ended] = bare(w, "resume");
    let outcome =
        code!({ #began let outcome = #support::resumes(self, #OBSERVER); #ended outcome });
    if frame::reports(w) { code!(#support::Report::of(#outcome)) } else { outcome }
}

/// The half of `sync_to` that runs on `self`.
pub fn half_of_sync(w: &Writer) -> TokenStream {
    let w = &core(w);
    let outcome = &w.names.outcome;
    let call = call::new_call(w);
    let note = call::note(w);
    let sync =
        w.invoke(&sync::sync(w, ROOT), &code!(other.map(|other| &mut other.core), direction,));
    let fail =
        w.needs.fails.then(|| faults::unless_failed(w, &code!(#outcome::Handled))).into_iter();
    let [began, ended] = bare(w, "sync_to");
    code!(#began #call #note #sync; #ended #(#fail;)*)
}

/// Makes a fault of the local `error`.
pub fn fail(w: &Writer) -> TokenStream {
    if w.needs.fails { faulting(w, &faults::fail) } else { code!(match error {}) }
}

/// A call that does nothing but fault. It can be dropped in the `fault` hook, as any other.
fn faulting(w: &Writer, fault: &dyn Fn(&Writer) -> TokenStream) -> TokenStream {
    let support = &w.names.support;
    if !w.graph.is_async || w.graph.fault.is_none() {
        return fault(&core(w));
    }
    let fault = fault(&w.on(code!(busy.0)));
    code!(let busy = #support::Busy(&mut self.core); #fault busy.finish();)
}

/// What `advance` needs of a machine that has a timer.
pub fn give_up(w: &Writer, context: &TokenStream) -> Option<TokenStream> {
    let Names { runtime, option, .. } = w.names;
    let settle = timers::has_timers(w).then(|| number(w.graph.settle))?;
    let kind = code!(#runtime::FaultKind::Unsettled { steps: #settle }, #option::None);
    let fault = faulting(w, &|w| faults::run_fault(w, &kind));
    let asyncness = w.graph.is_async.then(|| code!(async));
    let observer = w.observer_parameter();
    Some(code! {
        const __SETTLE: u32 = #settle;
        #asyncness fn __give_up(&mut self, #CX: &mut #context, #observer) { #fault }
    })
}

/// The method of that name, if the machine has a timer.
pub fn next_timer(w: &Writer, context: &TokenStream) -> Option<TokenStream> {
    let Names { option, time, .. } = w.names;
    let name = timers::has_timers(w).then(|| timers::next_timer(w))?;
    let cx = w.context_argument();
    let vacancy = inspect::refuse_if_vacant(w);
    Some(
        code!(fn next_timer(&self, #CX: &mut #context) -> #option<#time> { #vacancy self.core.#name(#cx) }),
    )
}

/// The method of that name, if the machine or one inside it may have an invariant.
pub fn broken_invariant(w: &Writer, context: &TokenStream) -> Option<TokenStream> {
    let name =
        (w.needs.has_invariants || w.needs.has_mounts).then(|| invariants::broken_anywhere(w))?;
    let (cx, output) = (w.context_argument(), invariants::broken_type(w));
    Some(
        code!(#[inline] fn __broken_invariant(&self, #CX: &mut #context) -> #output { self.core.#name(#cx) }),
    )
}
