//! The end of a call: errors, `always` rules, raised and kept events, and any fault.

use std::convert::identity;

use proc_macro2::{Ident, TokenStream};

use super::faults;
use crate::collections::Gather;
use crate::emit::engine::selection::{errors, offers};
use crate::emit::engine::states::inspect;
use crate::emit::engine::{call, details, kept};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CALL, DONE, EVENT};
use crate::emit::writing::names::Names;
use crate::emit::writing::routines::Inlining;
use crate::plan::sharing::Family;
use crate::resolve::graph::ROOT;

/// Settles after a step that gave `outcome`, and deals with any fault.
pub fn concluded(w: &Writer, outcome: &TokenStream, is_tick: bool) -> TokenStream {
    if !w.needs.can_fault() {
        return outcome.clone();
    }
    let conclude = if w.needs.settles() {
        w.invoke(&check_settled(w), &code!(outcome, #is_tick,))
    } else {
        w.invoke(&conclude(w), &code!(outcome,))
    };
    code!({ let outcome = #outcome; #conclude })
}

/// Whether the call has to end, whatever is still waiting.
fn has_stopped(w: &Writer) -> TokenStream {
    let finished = inspect::has_finished(w).into_iter();
    code!(#CALL.trouble.is_some() #(|| #finished)*)
}

/// The result of the first round of `always`, as a parameter and as an argument.
fn first_round_passed(w: &Writer) -> (Option<TokenStream>, Option<TokenStream>) {
    let Names { option, outcome, .. } = w.names;
    w.needs
        .has_always
        .then(|| (code!(mut first_round: #option<#outcome>,), code!(first_round,)))
        .unzip()
}

/// The quick way out for a call that leaves nothing to settle, which must not put its `Call` in memory.
fn check_settled(w: &Writer) -> Ident {
    w.routine(ROOT, &["conclude_unless_settled"], move |w| {
        let needs = w.needs;
        let Names { option, outcome, .. } = w.names;
        let first_round = needs.has_always.then(|| {
            let has_stopped = has_stopped(w);
            let has_error = needs.catches.then(|| code!(|| #CALL.errors.is_waiting()));
            let always = offers::dispatch(w, Family::Always);
            code!(let first_round = if #has_stopped #has_error { #option::None } else { #option::Some(#always) };)
        });
        let work = [
            needs.has_always.then(|| code!(first_round != #option::Some(#outcome::Ignored))),
            needs.raises.then(|| code!(!#CALL.raised.is_empty())),
            (!needs.awaited.is_empty()).then(|| code!(!#CALL.done.is_empty())),
            needs.defers.then(|| code!(!self.kept.is_empty())),
            needs.catches.then(|| code!(#CALL.errors.is_waiting())),
        ];
        let work = work.into_iter().gather(identity);
        let argument = first_round_passed(w).1;
        let finish = w.invoke(&conclude(w), &code!(outcome, is_tick, #argument));
        let mut conclude = code!(let #CALL = &mut #CALL.moved(); #finish);
        if needs.fails {
            conclude = code! {
                let (outcome, errors) = {
                    let mut moved = #CALL.moved();
                    let #CALL = &mut moved;
                    (#finish, moved.errors)
                };
                #CALL.errors = errors;
                outcome
            };
        }
        let body = code! {
            #first_round
            if !(#CALL.trouble.is_some() #(|| #work)*) {
                return outcome;
            }
            #conclude
        };
        w.method(&code!(outcome: #outcome, is_tick: bool,), body)
            .returning(outcome)
            .inlining(Inlining::Always)
    })
}

fn conclude(w: &Writer) -> Ident {
    w.routine(ROOT, &["conclude"], move |w| {
        let Names { support, option, outcome, .. } = w.names;
        let (is_tick, settle) = w.needs.settles().then(|| {
            let matched = w.needs.defers.then(|| code!(outcome != #outcome::Ignored,));
            let (parameter, argument) = first_round_passed(w);
            let settle = w.invoke(&settle(w), &code!(#matched #argument));
            (code!(is_tick: bool, #parameter), code! {
                let settled = #settle;
                let outcome = if is_tick { #support::merge(outcome, settled) } else { outcome };
            })
        }).unzip();
        let fault = faults::run_fault(w, &code!(kind, #EVENT));
        let body = code! {
            #settle
            if !#CALL.trouble.is_some() {
                return outcome;
            }
            if let #option::Some((kind, #EVENT)) = #CALL.trouble.take_own() {
                #fault
            }
            #outcome::Faulted
        };
        // Inlined, a loop that stays would make every call save registers.
        let apart = if w.needs.settles() { Inlining::Never } else { Inlining::Hint };
        w.method(&code!(outcome: #outcome, #is_tick), body)
            .returning(outcome)
            .inlining(apart)
            .inlined_if(folds_away(w))
    })
}

fn settle(w: &Writer) -> Ident {
    w.routine(ROOT, &["settle"], move |w| {
        let needs = w.needs;
        let Names { support, option, outcome, .. } = w.names;
        let always = needs.has_always.then(|| {
            let always = offers::dispatch(w, Family::Always);
            code!((match first_round.take() { #option::Some(outcome) => outcome, #option::None => #always }))
        });
        let done = (!needs.awaited.is_empty()).then(|| {
            let waiting = call::raised_count(w);
            let dispatch = offers::dispatch(w, Family::Done);
            code!(if let #option::Some(#DONE) = #CALL.done.pop(#waiting) { if #CALL.is_exhausted() { break; } #dispatch } else)
        });
        let raised = needs.raises.then(|| {
            let dispatch = offer_queued(w, &code!(#option::None));
            code!(if let #option::Some(#EVENT) = #CALL.raised.pop() { if #CALL.is_exhausted() { break; } #dispatch } else)
        });
        let idle = if needs.defers { offer_kept(w) } else { code!(break) };
        let (stirred, stir) =
            needs.defers.then(|| (code!(mut is_stirred: bool,), code!(is_stirred = true;))).unzip();
        let step = if needs.has_steps() {
            let mut next = code!(#done #raised { #idle });
            if let Some(always) = always {
                next = code!(match #always { #outcome::Ignored => #next, outcome => outcome });
            }
            code! {
                let outcome = #next;
                if outcome != #outcome::Ignored {
                    #CALL.steps = #CALL.steps.wrapping_add(1);
                    settled = #support::merge(settled, outcome);
                    #stir
                }
            }
        } else {
            idle
        };
        // Nothing will offer them again, and whoever waits on a payload should learn that now.
        let drop_kept = inspect::has_finished(w).filter(|_| needs.defers).map(|finished| {
            let drop = kept::drop_all(w);
            code!(if #finished { #drop })
        });
        let has_stopped = has_stopped(w);
        let first_round = first_round_passed(w).0;
        let is_first = needs.has_always.then(|| code!(first_round.is_some() ||));
        let error = needs.catches.then(|| {
            let is_waiting = errors::is_waiting(w);
            let offer = w.invoke(&errors::offer_error(w), &code!());
            code!(if #is_waiting { settled = #support::merge(settled, #offer); continue; })
        });
        let body = code! {
            let mut settled = #outcome::Handled;
            while #is_first !(#has_stopped) { #error #step }
            #drop_kept
            settled
        };
        w.method(&code!(#stirred #first_round), body).returning(outcome).inlined_if(folds_away(w)) })
}

/// Without `always` the loop mostly folds away, and a `raise!` leads straight to its rule.
fn folds_away(w: &Writer) -> bool {
    w.plan.size.is_flattened && !w.needs.has_always
}

/// Offers the kept events, oldest first, until one is taken; then the settling starts over.
fn offer_kept(w: &Writer) -> TokenStream {
    let option = &w.names.option;
    let offer = kept::offer(w, &offer_queued(w, &code!(#option::Some(index))));
    code! {
        if !is_stirred {
            break;
        }
        #offer
        continue
    }
}

fn offer_queued(w: &Writer, kept_at: &TokenStream) -> TokenStream {
    let kept_at = kept::has_place(w).then_some(kept_at).into_iter();
    w.invoke(&dispatch_queued(w), &code!(#EVENT, #(#kept_at,)*))
}

fn dispatch_queued(w: &Writer) -> Ident {
    w.routine(ROOT, &["dispatch_queued"], move |w| {
        let event = w.event_type();
        let kept_at = kept::place_parameter(w);
        let (offered, dispatch) = (details::offered(w), offers::dispatch(w, Family::Event));
        w.method(&code!(#EVENT: #event, #kept_at), code!(#offered #dispatch))
            .returning(&w.names.outcome)
    })
}

/// For an event that comes from outside.
pub fn dispatch_new_event(w: &Writer) -> TokenStream {
    let option = &w.names.option;
    let dispatch = offers::dispatch(w, Family::Event);
    if kept::has_place(w) { code!({ let kept_at = #option::None; #dispatch }) } else { dispatch }
}
