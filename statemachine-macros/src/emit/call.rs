//! What lasts for one call from outside: raised events, settling and faults.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::names::{ident, number};
use super::routines::{Function, Routine};
use crate::plan::sharing::Family;
use crate::resolve::code::Query;
use crate::resolve::graph::ROOT;

/// A field's name, type and first value.
pub type ScratchField = (Ident, TokenStream, TokenStream);

impl Emitter<'_> {
    pub(super) fn has_call(&self) -> bool {
        let needs = self.needs;
        needs.can_fault() || needs.keeps_dt || needs.tick_escapes || !needs.noted.is_empty()
    }

    fn call_of_machine(&self) -> TokenStream {
        let (name, event) = (self.names.hidden("Call"), self.event_type());
        let lifetime = self.needs.raises.then(|| code!('_,));
        if self.needs.can_fault() { code!(#name<#lifetime #event>) } else { code!(#name) }
    }

    pub(super) fn call_parameter(&self) -> Option<TokenStream> {
        let ty = self.has_call().then(|| self.call_of_machine())?;
        Some(code!(call: &mut #ty,))
    }

    pub(super) fn new_call(&self) -> Option<TokenStream> {
        let name = self.names.hidden("Call");
        let option = &self.names.option;
        if self.needs.raises {
            return Some(
                code!(let backlog = &mut #option::None; let call = &mut #name::new(backlog);),
            );
        }
        self.has_call().then(|| code!(let call = &mut #name::new();))
    }

    /// A struct that lives on the stack for a moment, with its `new` and other `methods`.
    pub(super) fn scratch_struct(
        name: &Ident,
        generics: &TokenStream,
        parameters: &TokenStream,
        fields: &[ScratchField],
        methods: &TokenStream,
    ) -> [TokenStream; 2] {
        let declared = fields.iter().map(|(name, ty, _)| code!(#name: #ty));
        let values = fields.iter().map(|(name, _, value)| code!(#name: #value));
        [
            code!(struct #name #generics { #(#declared),* }),
            code!(impl #generics #name #generics {
                #[inline]
                fn new(#parameters) -> Self { Self { #(#values),* } }
                #methods
            }),
        ]
    }

    pub(super) fn call_type(&self) -> Vec<TokenStream> {
        if !self.has_call() {
            return Vec::new();
        }
        let (needs, names) = (self.needs, &self.names);
        let (runtime, support, option, time, state) =
            (&names.runtime, &names.support, &names.option, &names.time, &names.state);
        let (queue, settle, awaited) =
            (number(self.graph.queue), number(self.graph.settle), number(needs.awaited.len()));
        let fields = [
            (
                needs.raises,
                "raised",
                code!(#support::Raised<'call, Event, #queue>),
                code!(#support::Raised::new(backlog)),
            ),
            (
                !needs.awaited.is_empty(),
                "done",
                code!(#support::Finished<#state, #awaited>),
                code!(#support::Finished::new()),
            ),
            (needs.has_steps(), "steps", code!(u32), code!(0)),
            (
                needs.can_fault(),
                "trouble",
                code!(#support::Trouble<Event>),
                code!(#support::Trouble::None),
            ),
            (needs.keeps_dt, "dt", time.clone(), code!(::core::default::Default::default())),
            (
                needs.has_mounts,
                "head_start",
                code!(#support::Clock<#time>),
                code!(#support::Clock::ZERO),
            ),
            (needs.tick_escapes, "domain_depth", code!(u8), code!(u8::MAX)),
        ];
        let fields = fields
            .into_iter()
            .filter(|field| field.0)
            .map(|(_, name, ty, value)| (ident(name), ty, value));
        let noted =
            needs.noted.iter().map(|&query| (self.query_name(query), code!(bool), code!(false)));
        let raise = needs.raises.then(|| {
            code! {
                #[inline]
                fn raise(&mut self, event: Event) { self.raised.push(event, &mut self.trouble); }
            }
        });
        let is_exhausted = needs.has_steps().then(|| code! {
            #[inline]
            fn is_exhausted(&mut self) -> bool {
                if self.steps == #settle {
                    self.trouble.report(#runtime::FaultKind::Unsettled { steps: #settle }, #option::None);
                }
                self.steps == #settle
            }
        });
        let (generics, parameters) = match (needs.raises, needs.can_fault()) {
            (true, _) => {
                (code!(<'call, Event>), code!(backlog: &'call mut #support::Backlog<Event, #queue>))
            }
            (false, true) => (code!(<Event>), code!()),
            (false, false) => (code!(), code!()),
        };
        Self::scratch_struct(
            &names.hidden("Call"),
            &generics,
            &parameters,
            &fields.chain(noted).collect::<Vec<_>>(),
            &code!(#raise #is_exhausted),
        )
        .into()
    }

    pub(super) fn raised_count(&self) -> TokenStream {
        if self.needs.raises { code!(call.raised.waiting()) } else { code!(0) }
    }

    /// Notes the active states for the hooks and actions that come next.
    pub(super) fn note(&self) -> Option<TokenStream> {
        (!self.needs.noted.is_empty()).then(|| self.run(Routine::NoteStates))
    }

    pub(super) fn note_states(&self) -> Function {
        let notes = self.needs.noted.iter().map(|&query| {
            let (name, answer) = (self.query_name(query), self.ask(query));
            code!(call.#name = #answer;)
        });
        self.method(&code!(), notes.collect())
    }

    /// What comes between building the new states and entering them.
    pub(super) fn ready_to_enter(&self) -> TokenStream {
        let (note, step) =
            (self.note(), self.needs.awaits_parallel.then(|| code!(call.done.next_step();)));
        code!(#note #step)
    }

    /// The condition, in a machine that can finish at all.
    pub(super) fn has_finished(&self) -> Option<TokenStream> {
        self.graph.can_finish(ROOT).then(|| self.ask(Query::IsDone(ROOT)))
    }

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

        let is_tick = self.needs.settles().then(|| code!(#is_tick,));
        let conclude = self.invoke_on(receiver, Routine::Conclude, &code!(outcome, #is_tick));
        code!({ let outcome = #outcome; #conclude })
    }

    pub(super) fn conclude(&self) -> Function {
        let (support, option, outcome) =
            (&self.names.support, &self.names.option, &self.names.outcome);
        let (is_tick, settle) = self.needs.settles().then(|| {
            let matched = self.needs.defers.then(|| code!(outcome != #outcome::Ignored,));
            let settle = self.invoke(Routine::Settle, &code!(#matched));
            (code!(is_tick: bool,), code! {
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
        let finished = self.has_finished().into_iter();
        let always =
            needs.has_always.then(|| self.invoke(Routine::Dispatch(Family::Always), &code!()));
        let done = (!needs.awaited.is_empty()).then(|| {
            let (waiting, dispatch) = (self.raised_count(), self.invoke(Routine::Dispatch(Family::Done), &code!(done,)));
            code!(if let #option::Some(done) = call.done.pop(#waiting) { if call.is_exhausted() { break; } #dispatch } else)
        });
        let raised = needs.raises.then(|| {
            let dispatch = self.dispatch_event(&code!(self), &code!(#option::None));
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
        let body = code! {
            let mut settled = #outcome::Handled;
            while !(call.trouble.is_some() #(|| #finished)*) { #step }
            #(if #drop_kept { self.kept = #support::Ring::new(); })*
            settled
        };
        self.method(&code!(#stirred), body).returning(outcome)
    }

    /// Offers the kept events, oldest first, until one is taken; then the settling starts over.
    fn offer_kept(&self) -> TokenStream {
        let (support, option, outcome) =
            (&self.names.support, &self.names.option, &self.names.outcome);
        let dispatch = self.dispatch_event(&code!(self), &code!(#option::Some(index)));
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

    /// `kept_at` is the place of an event that was deferred before.
    pub(super) fn dispatch_event(
        &self,
        receiver: &TokenStream,
        kept_at: &TokenStream,
    ) -> TokenStream {
        let kept_at = self.needs.defers.then_some(kept_at).into_iter();
        self.invoke_on(receiver, Routine::Dispatch(Family::Event), &code!(event, #(#kept_at,)*))
    }

    fn fault_type(&self) -> TokenStream {
        let (runtime, event) = (&self.names.runtime, self.event_type());
        code!(#runtime::Fault<#event>)
    }

    /// Out of line, and without the call, so that the hot paths can keep that in registers.
    pub(super) fn fault(&self) -> Function {
        let (runtime, support, option) =
            (&self.names.runtime, &self.names.support, &self.names.option);
        let (machine, leaves, event) =
            (self.names.machine(), self.name_of(Routine::Leaves), self.event_type());
        let response = if self.graph.fault.is_some() {
            let (call, note, hook) = (
                self.new_call(),
                self.note(),
                self.invoke_callback(Routine::FaultHook, &code!(fault,)),
            );
            code!(#call #note #hook)
        } else if self.graph.device.is_some() {
            code!(#support::devices::panic_unless_reported(&fault))
        } else {
            code!(#support::panic_with(&fault))
        };
        let (context, observer, signal) =
            (self.context_parameter(), self.observer_parameter(), self.signal(&code!(Fault(kind))));
        let body = code!(#signal let fault = #support::fault(kind, event, #machine, self.#leaves()); #response);
        Function::generic(
            code!(&mut self, kind: #runtime::FaultKind, event: #option<#event>, #context #observer),
            body,
        )
    }

    pub(super) fn fault_hook(&self) -> Function {
        match &self.graph.fault {
            Some(hook) => self.callback(&hook.body, Some((&hook.parameter, &self.fault_type()))),
            None => self.method(&code!(), code!()),
        }
    }
}
