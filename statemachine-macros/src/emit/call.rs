//! What lasts for one call from outside: raised events, notes and faults.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::inlining;
use super::names::{ident, number};
use super::routines::{Function, Routine};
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
        let always = inlining::always();
        let raise = needs.raises.then(|| {
            code! {
                #always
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
        let fields: Vec<ScratchField> = fields.chain(noted).collect();
        let moved = needs.settles().then(|| self.moved_call(&fields));
        Self::scratch_struct(
            &names.hidden("Call"),
            &generics,
            &parameters,
            &fields,
            &code!(#raise #is_exhausted #moved),
        )
        .into()
    }

    /// A function that is not inlined gets this copy, so that the original can stay in registers.
    fn moved_call(&self, fields: &[ScratchField]) -> TokenStream {
        let fields = fields.iter().map(|(name, _, first)| {
            if name == "raised" {
                code!(raised: self.raised.moved())
            } else {
                code!(#name: ::core::mem::replace(&mut self.#name, #first))
            }
        });
        let (name, always, lifetime) =
            (self.names.hidden("Call"), inlining::always(), self.needs.raises.then(|| code!('_,)));
        code!(#always fn moved(&mut self) -> #name<#lifetime Event> { #name { #(#fields),* } })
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
