//! The end of a call: `always` rules, raised and kept events, and any fault.

use proc_macro2::TokenStream;

use super::Emitter;
use super::routines::{Function, Routine};
use crate::plan::sharing::Family;

impl Emitter<'_> {
    /// Settles after a step that gave `outcome`, and deals with any fault.
    pub(super) fn concluded(
        &self,
        receiver: &TokenStream,
        outcome: &TokenStream,
        is_tick: bool,
    ) -> TokenStream {
        if !self.needs.can_fault() {
            return outcome.clone();
        }
        let conclude = if self.needs.settles() {
            self.invoke_on(receiver, Routine::CheckSettled, &code!(outcome, #is_tick,))
        } else {
            self.invoke_on(receiver, Routine::Conclude, &code!(outcome,))
        };
        code!({ let outcome = #outcome; #conclude })
    }

    /// Whether the call has to end, whatever is still waiting.
    fn has_stopped(&self) -> TokenStream {
        let finished = self.has_finished().into_iter();
        code!(call.trouble.is_some() #(|| #finished)*)
    }

    /// The result of the first round of `always`, as a parameter and as an argument.
    fn first_round(&self) -> (Option<TokenStream>, Option<TokenStream>) {
        let (option, outcome) = (&self.names.option, &self.names.outcome);
        self.needs
            .has_always
            .then(|| (code!(mut first_round: #option<#outcome>,), code!(first_round,)))
            .unzip()
    }

    /// The quick way out for a call that leaves nothing to settle.
    pub(super) fn check_settled(&self) -> Function {
        let (needs, option, outcome) = (self.needs, &self.names.option, &self.names.outcome);
        let first_round = needs.has_always.then(|| {
            let (has_stopped, always) = (self.has_stopped(), self.invoke(Routine::Dispatch(Family::Always), &code!()));
            code!(let first_round = if #has_stopped { #option::None } else { #option::Some(#always) };)
        });
        let work = [
            needs.has_always.then(|| code!(first_round != #option::Some(#outcome::Ignored))),
            needs.raises.then(|| code!(!call.raised.is_empty())),
            (!needs.awaited.is_empty()).then(|| code!(!call.done.is_empty())),
            needs.defers.then(|| code!(!self.kept.is_empty())),
        ];
        let (work, argument) = (work.into_iter().flatten(), self.first_round().1);
        let conclude = self.invoke(Routine::Conclude, &code!(outcome, is_tick, #argument));
        let body = code! {
            #first_round
            if !(call.trouble.is_some() #(|| #work)*) {
                return outcome;
            }
            let call = &mut call.moved();
            #conclude
        };
        self.method(&code!(outcome: #outcome, is_tick: bool,), body).returning(outcome)
    }

    pub(super) fn conclude(&self) -> Function {
        let (support, option, outcome) =
            (&self.names.support, &self.names.option, &self.names.outcome);
        let (is_tick, settle) = self.needs.settles().then(|| {
            let matched = self.needs.defers.then(|| code!(outcome != #outcome::Ignored,));
            let (parameter, argument) = self.first_round();
let settle = self.invoke(Routine::Settle, &code!(#matched #argument));
            (code!(is_tick: bool, #parameter), code! {
                let settled = #settle;
                let outcome = if is_tick { #support::merge(outcome, settled) } else { outcome };
            })
        }).unzip();
        let (fault, context) = (self.name_of(Routine::Fault), self.context_argument());
        let body = code! {
            #settle
            if !call.trouble.is_some() {
                return outcome;
            }
            if let #option::Some((kind, event)) = call.trouble.take_own() {
                self.#fault(kind, event, #context observer);
            }
            #outcome::Faulted
        };
        self.method(&code!(outcome: #outcome, #is_tick), body).returning(outcome)
    }

    pub(super) fn settle(&self) -> Function {
        let (needs, support, option, outcome) =
            (self.needs, &self.names.support, &self.names.option, &self.names.outcome);
        let always = needs.has_always.then(|| {
            let always = self.invoke(Routine::Dispatch(Family::Always), &code!());
            code!((match first_round.take() { #option::Some(outcome) => outcome, #option::None => #always }))
        });
        let done = (!needs.awaited.is_empty()).then(|| {
            let (waiting, dispatch) = (self.raised_count(), self.invoke(Routine::Dispatch(Family::Done), &code!(done,)));
            code!(if let #option::Some(done) = call.done.pop(#waiting) { if call.is_exhausted() { break; } #dispatch } else)
        });
        let raised = needs.raises.then(|| {
            let dispatch = self.offer_queued(&code!(#option::None));
            code!(if let #option::Some(event) = call.raised.pop() { if call.is_exhausted() { break; } #dispatch } else)
        });
        let idle = if needs.defers { self.offer_kept() } else { code!(break) };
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
                    call.steps = call.steps.wrapping_add(1);
                    settled = #support::merge(settled, outcome);
                    #stir
                }
            }
        } else {
            idle
        };
        // Nothing will offer them again, and whoever waits on a payload should learn that now.
        let drop_kept = self.has_finished().filter(|_| needs.defers).into_iter();
        let (has_stopped, first_round) = (self.has_stopped(), self.first_round().0);
        let is_first = needs.has_always.then(|| code!(first_round.is_some() ||));
        let body = code! {
            let mut settled = #outcome::Handled;
            while #is_first !(#has_stopped) { #step }
            #(if #drop_kept { self.kept = #support::Ring::new(); })*
            settled
        };
        self.method(&code!(#stirred #first_round), body).returning(outcome)
    }

    /// Offers the kept events, oldest first, until one is taken; then the settling starts over.
    fn offer_kept(&self) -> TokenStream {
        let (support, option, outcome) =
            (&self.names.support, &self.names.option, &self.names.outcome);
        let dispatch = self.offer_queued(&code!(#option::Some(index)));
        code! {
            if !is_stirred {
                break;
            }
            let mut index = 0;
            loop {
                let #option::Some(event) = self.kept.remove(index) else { return settled };
                let others = self.kept.len();
                let outcome = #dispatch;
                if self.kept.len() > others {
                    index += 1;
                } else if outcome != #outcome::Ignored {
                    settled = #support::merge(settled, outcome);
                    break;
                }
            }
            continue
        }
    }

    fn offer_queued(&self, kept_at: &TokenStream) -> TokenStream {
        let kept_at = self.needs.defers.then_some(kept_at).into_iter();
        self.invoke(Routine::DispatchQueued, &code!(event, #(#kept_at,)*))
    }

    pub(super) fn dispatch_queued(&self) -> Function {
        let (event, option) = (self.event_type(), &self.names.option);
        let kept_at = self.needs.defers.then(|| code!(kept_at: #option<usize>,));
        let body = self.dispatch_event(&code!(self), &code!(kept_at));
        self.method(&code!(event: #event, #kept_at), body).returning(&self.names.outcome)
    }

    /// `kept_at` is the place of an event that was deferred before.
    pub(super) fn dispatch_event(
        &self,
        receiver: &TokenStream,
        kept_at: &TokenStream,
    ) -> TokenStream {
        let kept_at = self.needs.defers.then_some(kept_at).into_iter();
        self.invoke_on(receiver, Routine::Dispatch(Family::Event), &code!(event, #(#kept_at,)*))
    }
}
