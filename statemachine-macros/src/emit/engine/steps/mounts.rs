//! The calls from a state to the machine that it runs.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;

use super::done;
use crate::emit::engine::user_code::Taken;
use crate::emit::engine::{call, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CALL, CX, DT, EVENT, FORWARDED, MOUNTED, OBSERVER};
use crate::emit::writing::names::{Names, at};
use crate::plan::layout::Slot;
use crate::plan::needs::Waiter;
use crate::resolve::code::Code;
use crate::resolve::graph::{HookKind, Rule, StateId};
use crate::tokens;

/// The `Outcome` of `call`, a method call on the runtime's `Link` to the machine in `state`.
fn call_mounted(w: &Writer, state: StateId, call: &TokenStream) -> TokenStream {
    call_checked(w, state, None, call)
}

fn call_checked(
    w: &Writer,
    state: StateId,
    check: Option<TokenStream>,
    call: &TokenStream,
) -> TokenStream {
    let observer = w.observer();
    let Names { support, outcome, .. } = w.names;
    if w.graph[state].mount.iter().any(|mount| mount.with.iter().any(|with| with.uses.is_broken)) {
        return code!(#outcome::Handled);
    }
    let value = w.state_value(state);
    let borrow = w.borrow_slots(true, state, &[Slot::Mounted]);
    let prelude = code!(let relay = #support::relay(#value, #observer); #borrow);
    let span = mount_span(w, state);
    let waiting = waiting(w, state, &code!(#CALL.canceller)).or(check);
    let on_error = on_error(w);
    let wait = w.wait();
    let chain = quote_spanned!(span=> #waiting.trying(#on_error).link().#call #wait);
    outcome_of_report(w, state, &pair(w, state, &prelude, &chain))
}

pub fn on_error(w: &Writer) -> TokenStream {
    let support = &w.names.support;
    if w.needs.fails { code!(#support::OnError::PassOn) } else { code!(#support::OnError::Fault) }
}

/// The first step of the way to a `Link`, which finds out whether the mounted machine is async.
pub fn waiting(w: &Writer, state: StateId, canceller: &TokenStream) -> Option<TokenStream> {
    let on_error = on_error(w);
    w.graph.is_async.then(|| {
        let place = call::place(w, Waiter::Mounted(state));
        quote_spanned!(mount_span(w, state)=> .waiting(#on_error, #canceller.at(#place)))
    })
}

/// Takes over the error in the mounted machine's `report`.
pub fn outcome_of_report(w: &Writer, state: StateId, report: &TokenStream) -> TokenStream {
    let support = &w.names.support;
    if !w.needs.fails {
        return code!((#report.outcome));
    }
    let converted = quote_spanned!(mount_span(w, state)=> #support::Inner(report).convert());
    code!({ use #support::Convert as _; let report = #report; #CALL.errors.adopt(#converted) })
}

/// A block that pairs the machine in `state` with its context, and ends in `chain`, the calls on that.
pub fn pair(w: &Writer, state: StateId, borrow: &TokenStream, chain: &TokenStream) -> TokenStream {
    let Some(mount) = &w.graph[state].mount else { return code!() };
    let span = at(mount.ty[0].span());
    let ty = tokens::stream(&mount.ty);
    let Names { support, time, .. } = w.names;
    let (bindings, lender) = match (&mount.with, &w.graph.context) {
        (Some(with), _) if with.uses.is_broken => return code!({ #support::missing() }),
        (Some(with), _) => {
            let bindings = user_code::bindings(w, with, None, true);
            let place = user_code::operand(w, with);
            let lender = quote_spanned!(span=> #support::Lender(&mut #place).peel());
            (code!(use #support::Peel as _; #bindings), lender)
        }
        (None, Some(_)) => {
            let cx = CX.at(span);
            (code!(), quote_spanned!(span=> #support::Lender(#cx)))
        }
        (None, None) => (code!(), quote_spanned!(span=> #support::Lender(&mut ()))),
    };
    quote_spanned!(span=> { use #support::Misfit as _; #borrow #bindings #lender.to::<#ty, #time>() #chain })
}

pub fn mount_span(w: &Writer, state: StateId) -> Span {
    at(w.graph[state].mount.as_ref().map_or_else(Span::call_site, |mount| mount.ty[0].span()))
}

pub fn mounted_duty(w: &Writer, kind: HookKind, state: StateId) -> TokenStream {
    match kind {
        HookKind::Enter => w.run(&start_mounted(w, state)),
        HookKind::Exit => {
            let stop = call_mounted(w, state, &code!(stop(#MOUNTED, #CALL.dt, relay)));
            code!({ let outcome = #stop; #CALL.trouble.watch(outcome); })
        }
        HookKind::Suspend => {
            let suspend = call_mounted(w, state, &code!(suspend(#MOUNTED, relay)));
            code!({ let outcome = #suspend; #CALL.trouble.watch(outcome); })
        }
        HookKind::Resume => {
            let resume = call_mounted(w, state, &code!(resume(#MOUNTED, relay)));
            let watch = after_touching_mounted(w, state);
            code!({ let outcome = #resume; #CALL.trouble.watch(outcome); #watch })
        }
    }
}

fn start_mounted(w: &Writer, state: StateId) -> Ident {
    w.routine(state, &["start_mounted_in", w.names.snake(state)], move |w| {
        let Some(mount) = &w.graph[state].mount else { return w.method(&code!(), code!()) };
        let support = &w.names.support;
        let span = mount_span(w, state);
        let facts = user_code::facts(w, &Vec::from_iter(&mount.arguments));
        let arguments = mount.arguments.iter().map(|argument| user_code::value(w, argument, None, None));
        let ty = tokens::stream(&mount.ty);
        let holes = mount.arguments.iter().map(|_| code!(_));
        let signature =
            quote_spanned!(span=> #support::Signature::<#ty, (#(#holes,)*), _>::UNKNOWN.inferred().inferred_if_async());
        let [mounted, call] = [MOUNTED.at(span), CALL.at(span)];
        let start = quote_spanned!(span=> carry(arguments).start(#mounted, &signature, #call.head_start, relay));
        let start = call_checked(w, state, Some(quote_spanned!(span=> .unless_async())), &start);
        let watch = after_touching_mounted(w, state);
        let note = call::note(w);
        w.method(
            &code!(),
            code! {
                #facts
                let signature = { use #support::NoSignature as _; #signature };
                let arguments = signature.arguments((#(#arguments,)*));
                let outcome = #start;
                #CALL.trouble.watch(outcome);
                #watch
                #note
            },
        )
    })
}

pub fn tick_mounted(w: &Writer, state: StateId) -> Option<TokenStream> {
    w.graph[state].mount.as_ref()?;
    let tick = call_mounted(w, state, &code!(tick(#MOUNTED, #DT, relay)));
    let watch = after_touching_mounted(w, state);
    Some(code!(let outcome = #tick; #watch #CALL.trouble.watch(outcome)))
}

/// An `Option`: what the link's method `question` gives, if `state` is active.
pub fn ask_mounted(w: &Writer, state: StateId, question: &str) -> Option<TokenStream> {
    let this = &w.this;
    w.graph[state].mount.as_ref()?;
    let Names { support, option, .. } = w.names;
    let pattern = w.core_pattern(&[w.slot_part(state, Slot::Mounted)]);
    let waiting = waiting(w, state, &code!(#support::Canceller::NONE));
    let span = mount_span(w, state);
    let question = Ident::new(question, span);
    let answer =
        pair(w, state, &code!(), &quote_spanned!(span=> #waiting.link().#question(#MOUNTED)));
    Some(code!(match #this { #pattern => #answer, _ => #option::None }))
}

pub fn sync_mounted(w: &Writer, state: StateId) -> TokenStream {
    if w.graph[state].mount.is_none() {
        return code!();
    }
    let support = &w.names.support;
    let pattern = w.core_pattern(&[w.slot_part(state, Slot::Mounted)]);
    let value = w.state_value(state);
    let borrow = w.borrow_slots(true, state, &[Slot::Mounted]);
    let call = code!(sync(#MOUNTED, twin, direction, #support::relay(#value, #OBSERVER)));
    let sync = pair(w, state, &borrow, &quote_spanned!(mount_span(w, state)=> .link().#call));
    code! {
        let twin = other.as_deref_mut().map(|other| match other { #pattern => #MOUNTED, _ => #support::broken() });
        let () = #sync;
    }
}

/// Sends `event`, or the event itself, and leaves the result in the local `forwarded`.
pub fn forward(w: &Writer, rule: &Rule, event: Option<&Code>) -> TokenStream {
    let state = rule.state;
    let [carried, mounted] = [EVENT.at(rule.span), MOUNTED.at(rule.span)];
    let send = quote_spanned!(at(rule.span)=> carry(#carried).send(#mounted, relay));
    if event.is_some_and(|event| event.uses.is_broken) {
        let outcome = &w.names.outcome;
        return code!(let #FORWARDED = #outcome::Handled;);
    }
    let event = event.map(|event| {
        let value = user_code::value(w, event, None, None);
        code!(let #EVENT = #value;)
    });
    let send = call_mounted(w, state, &send);
    let watch = after_touching_mounted(w, state);
    code!(#event let #FORWARDED = #send; let #FORWARDED = #CALL.trouble.watch(#FORWARDED); #watch)
}

/// If the value of `action` is the mounted machine's `Outcome`, a fault there faults this call too.
pub fn action_on_mounted(w: &Writer, state: StateId, action: &Code, taken: Taken) -> TokenStream {
    let Names { support, outcome, .. } = w.names;
    let value = user_code::expression(w, action, taken);
    // With the user's own span, rustc warns at the action of a forgotten `?` or `.await`.
    let local = code!(value);
    let unused = quote_spanned!(action.span=> ::core::convert::identity(#local););
    let statements =
        code!(let value = { #value }; outcome = #support::Value(&value).outcome(); #unused);
    let action = user_code::enclosed(w, action, &statements);
    let watch = after_touching_mounted(w, state);
    code!({
        use #support::ValueOfOtherType as _;
        let mut outcome = #outcome::Handled;
        #action
        #CALL.trouble.watch(outcome);
        #watch
    })
}

/// Anything that has the mounted machine in its hands may have finished it.
pub fn after_touching_mounted(w: &Writer, state: StateId) -> TokenStream {
    if w.layout.has(state, Slot::Reported) { w.run(&watch_mounted(w, state)) } else { code!() }
}

fn watch_mounted(w: &Writer, state: StateId) -> Ident {
    w.routine(state, &["watch_mounted_in", w.names.snake(state)], move |w| {
        let borrow = w.borrow_slots(true, state, &[Slot::Mounted, Slot::Reported]);
        let announcement = done::announcement(w, state);
        w.method(
            &code!(),
            code! {
                #borrow
                if !*reported && #MOUNTED.is_finished() {
                    *reported = true;
                    #announcement
                }
            },
        )
    })
}

pub fn is_mounted_running(w: &Writer, state: StateId) -> TokenStream {
    w.ask_slot(state, Slot::Mounted, &code!(is_running()))
}

/// An `Option` of the machine in `state`, which is borrowed, and its context, if the local `want` says so.
/// Unlike a call, it borrows from no temporary value where it can help that.
#[cfg(feature = "driving")]
pub fn find(w: &Writer, state: StateId) -> TokenStream {
    let Some(mount) = &w.graph[state].mount else { return code!() };
    let Names { support, time, .. } = w.names;
    let span = mount_span(w, state);
    let ty = tokens::stream(&mount.ty);
    let (bindings, lent) = match &mount.with {
        Some(with) if with.uses.is_broken => return code!(#support::missing()),
        Some(with) => {
            let place = user_code::operand(w, with);
            (user_code::bindings(w, with, None, true), quote_spanned!(span=> #place.__lend()))
        }
        None => (code!(), code!(#CX)),
    };
    let waiting = waiting(w, state, &code!(#support::Canceller::NONE));
    quote_spanned!(span=> {
        use #support::{Misfit as _, driving::Lend as _};
        #bindings
        #support::Lender(#lent).to::<#ty, #time>() #waiting.link().find(#MOUNTED, want)
    })
}
