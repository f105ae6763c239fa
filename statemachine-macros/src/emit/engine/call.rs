//! What lasts for one call from outside: raised events, notes, errors and faults.

use proc_macro2::{Ident, TokenStream};

use super::states::inspect;
use crate::emit::writing::Writer;
use crate::emit::writing::locals::CALL;
use crate::emit::writing::names::{Names, ident, number};
use crate::emit::writing::routines::Inlining;
use crate::plan::needs::Waiter;
use crate::resolve::graph::ROOT;

/// A field's name, type and first value.
pub type ScratchField = (Ident, TokenStream, TokenStream);

pub fn new_call(w: &Writer) -> Option<TokenStream> {
    let name = w.names.hidden("Call");
    let option = &w.names.option;
    if w.needs.raises {
        return Some(
            code!(let backlog = &mut #option::None; let #CALL = &mut #name::new(backlog);),
        );
    }
    w.needs.has_call().then(|| code!(let #CALL = &mut #name::new();))
}

/// A struct that lives on the stack for a moment, with its `new` and other `methods`.
pub fn scratch_struct(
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

fn call_fields(w: &Writer) -> Vec<ScratchField> {
    let needs = w.needs;
    let Names { support, time, state, .. } = w.names;
    let queue = number(w.graph.queue);
    let awaited = number(needs.awaited.len());
    let deferring = needs.regional_defers.len();
    let catches = needs.catches;
    let words = number(w.graph.states.len().div_ceil(32));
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
        (needs.buffers, "keeping", code!(#support::Keeping<#time>), code!(#support::Keeping::NONE)),
        (
            deferring > 0,
            "deferring",
            code!(#support::details::Deferring<#deferring>),
            code!(#support::details::Deferring::NONE),
        ),
        (needs.keeps_dt, "dt", time.clone(), code!(::core::default::Default::default())),
        (
            needs.has_mounts,
            "head_start",
            code!(#support::Clock<#time>),
            code!(#support::Clock::ZERO),
        ),
        (needs.tick_escapes, "domain_depth", code!(u8), code!(u8::MAX)),
        (
            needs.fails,
            "errors",
            code!(#support::Errors<Error, #catches>),
            code!(#support::Errors::NONE),
        ),
        (
            needs.disturbs_tick,
            "disturbed",
            code!(#support::Disturbed<#words>),
            code!(#support::Disturbed::NONE),
        ),
        (
            needs.cancels(),
            "canceller",
            code!(#support::Canceller<'call>),
            code!(#support::Canceller::NONE),
        ),
    ];
    let fields = fields
        .into_iter()
        .filter(|field| field.0)
        .map(|(_, name, ty, value)| (ident(name), ty, value));
    let noted =
        needs.noted.iter().map(|&fact| (inspect::fact_name(w, fact), code!(bool), code!(false)));
    fields.chain(noted).collect()
}

pub fn call_type(w: &Writer) -> Vec<TokenStream> {
    if !w.needs.has_call() {
        return Vec::new();
    }
    let (needs, names) = (w.needs, w.names);
    let Names { runtime, support, option, .. } = names;
    let (queue, settle) = (number(w.graph.queue), number(w.graph.settle));
    let always = Inlining::Always;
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
    let generics = w.call_generics(code!('call), code!(Event), code!(Error));
    let parameters =
        needs.raises.then(|| code!(backlog: &'call mut #support::Backlog<Event, #queue>));
    let fields = call_fields(w);
    let moved = needs.settles().then(|| moved_call(w, &fields));
    scratch_struct(
        &names.hidden("Call"),
        &generics,
        &code!(#parameters),
        &fields,
        &code!(#raise #is_exhausted #moved),
    )
    .into()
}

/// A function that is not inlined gets this copy, so that the original can stay in registers.
fn moved_call(w: &Writer, fields: &[ScratchField]) -> TokenStream {
    let fields = fields.iter().map(|(name, _, first)| {
        if name == "raised" {
            code!(raised: self.raised.moved())
        } else {
            code!(#name: ::core::mem::replace(&mut self.#name, #first))
        }
    });
    let name = w.names.hidden("Call");
    let always = Inlining::Always;
    let generics = w.call_generics(code!('_), code!(Event), code!(Error));
    code!(#always fn moved(&mut self) -> #name #generics { #name { #(#fields),* } })
}

pub fn raised_count(w: &Writer) -> TokenStream {
    if w.needs.raises { code!(#CALL.raised.waiting()) } else { code!(0) }
}

/// Notes the active states for the hooks and actions that come next.
pub fn note(w: &Writer) -> Option<TokenStream> {
    (!w.needs.noted.is_empty()).then(|| w.run(&note_states(w)))
}

pub fn note_states(w: &Writer) -> Ident {
    w.routine(ROOT, &["note_states"], move |w| {
        let notes = w.needs.noted.iter().map(|&fact| {
            let name = inspect::fact_name(w, fact);
            let answer = inspect::ask(w, fact);
            code!(#CALL.#name = #answer;)
        });
        w.method(&code!(), notes.collect())
    })
}

/// Where the futures of `waiter` are among those of the machine.
pub fn place(w: &Writer, waiter: Waiter) -> TokenStream {
    let support = &w.names.support;
    let index = number(w.needs.waiters.iter().take_while(|&&other| other != waiter).count());
    let count = number(w.needs.waiters.len());
    code!(#support::Place { index: #index, count: #count })
}
