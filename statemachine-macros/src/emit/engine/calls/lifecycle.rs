//! Building a machine, entering its first states, and exiting them all.

use proc_macro2::{Ident, TokenStream};

use super::{frame, invariants, settling};
use crate::emit::engine::states::build;
use crate::emit::engine::states::build::Site;
use crate::emit::engine::steps::{compact, hooks, operations};
use crate::emit::engine::{call, details, kept};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{ACTIVE, CALL, HEAD_START};
use crate::emit::writing::names::{Names, ident};
use crate::emit::writing::routines::Function;
use crate::plan::duties::Visit;
use crate::plan::layout::{ROOT_CELL, Slot};
use crate::plan::strides;
use crate::resolve::graph::{FieldId, HookKind, ROOT};
use crate::resolve::key;
use crate::resolve::statechart::Inside;
use crate::tokens;

fn argument_name(w: &Writer, field: FieldId) -> Ident {
    let name = key(&w.graph[field].name);
    let is_ours = [
        "cx",
        "call",
        "core",
        "data",
        "records",
        "head_start",
        "outcome",
        "observer",
        "chosen",
        "machine",
    ]
    .contains(&name.as_str());
    if is_ours { ident(&format!("{name}_{}", field.index)) } else { w.field_name(field) }
}

/// The names and types of the machine's own `data` without a default.
pub fn start_arguments(w: &Writer) -> (Vec<Ident>, Vec<TokenStream>) {
    let fields =
        w.graph[ROOT].fields.iter().enumerate().filter(|(_, field)| field.default.is_none());
    fields
        .map(|(index, field)| {
            (argument_name(w, FieldId { state: ROOT, index }), tokens::stream(&field.ty))
        })
        .unzip()
}

/// The fields of the core, other than its data and its states, as they are at the start.
fn fresh_fields(w: &Writer, site: &Site) -> (Vec<Ident>, Vec<TokenStream>) {
    let slots = w.layout.slots(ROOT).iter().filter(|&&slot| slot != Slot::Data);
    let slots =
        slots.map(|&slot| (w.names.slot(slot), build::fresh_slot(w, ROOT, slot, &[], site)));
    let records = w.names.hidden("Records");
    let records = w.layout.has_records().then(|| (ident("records"), code!(#records::NONE)));
    slots
        .chain(records)
        .chain(w.needs.defers.then(|| (ident("kept"), kept::empty_store(w))))
        .unzip()
}

/// The site at which there is no machine yet.
pub fn first_site(w: &Writer) -> Site {
    let records = w.names.hidden("Records");
    Site { records: code!(#records::NONE), ..build::builder_site(w) }
}

fn new_core(w: &Writer) -> Ident {
    w.routine(ROOT, &["new"], move |w| {
        new_core_with(w, &build::cell_value(w, ROOT, &Inside::Initial, &first_site(w)))
    })
}

pub fn new_core_with(w: &Writer, active: &TokenStream) -> Function {
    let Names { support, time, .. } = w.names;
    let site = &first_site(w);
    let data = w.layout.has(ROOT, Slot::Data).then(|| {
        build::data_value(w, ROOT, |field| {
            let name = argument_name(w, field);
            w.graph[field].default.is_none().then(|| code!(#name))
        })
    });
    let data = data.into_iter();
    let (fields, values) = fresh_fields(w, site);
    let phantom =
        (!w.plan.generics.phantom.is_empty()).then(|| code!(phantom: ::core::marker::PhantomData,));
    let body = code!(Self { #(data: #data,)* #ACTIVE: #active, #(#fields: #values,)* #phantom });

    let (names, types) = start_arguments(w);
    let head_start = w.names.has_clocks.then(|| code!(#HEAD_START: #support::Clock<#time>,));
    let context = w.context_parameter();
    let call = w.call_parameter();
    Function::generic(code!(#(#names: #types,)* #head_start #context #call), body)
        .returning(&code!(Self))
}

/// The body of `__start`.
pub fn start(w: &Writer) -> TokenStream {
    let core = w.core_type();
    let call = frame::begin(w);
    let (announce, ended) = (
        details::began(w, &details::Call::Start),
        details::ended(w, &code!(outcome), &code!(&core)),
    );
    let report = frame::report(w);
    let shared = w.shared_arguments();
    let arguments = start_arguments(w).0;
    let new = new_core(w);
    let head_start = w.names.has_clocks.then(|| code!(#HEAD_START,));
    let pass_on = w.needs.has_mounts.then(|| code!(#CALL.head_start = #HEAD_START;));
    let on_core = &w.on(code!(core));
    let begin = on_core.invoke(&begin(w), &code!());
    // A start that fails leaves no state active, and its error says more.
    let has_failed = w.needs.fails.then(|| code!(#CALL.errors.has_any()));
    let check = invariants::check(on_core, has_failed.as_ref());
    code! {
        #announce
        #call
        let mut core = <#core>::#new(#(#arguments,)* #head_start #shared);
        #pass_on
        let outcome = #begin;
        #check
        #ended
        (Self { core }, #report)
    }
}

fn begin(w: &Writer) -> Ident {
    w.routine(ROOT, &["begin"], move |w| {
        begin_with(w, &w.plan.duties.entries(ROOT, &Inside::Initial))
    })
}

pub fn begin_with(w: &Writer, entries: &[Visit]) -> Function {
    let Names { support, outcome, .. } = w.names;
    let ready = operations::ready(w);
    let own = hooks::visits(w, &[Visit::Own(HookKind::Enter, ROOT)]);
    let entries = hooks::visits(w, entries);
    let reset = w.needs.has_mounts.then(|| code!(#CALL.head_start = #support::Clock::ZERO;));
    let result = settling::concluded(w, &code!(#outcome::Handled), false);
    w.method(&code!(), code!(#ready #own #entries #reset #result)).returning(outcome)
}

pub fn end(w: &Writer) -> Ident {
    w.routine(ROOT, &["end"], move |w| {
        let note = call::note(w);
        let exits = if strides::exits_by_loop(w.plan) {
            compact::exit_by_loop(w)
        } else {
            hooks::visits(w, &w.plan.duties.with_below(HookKind::Exit, ROOT))
        };
        w.method(&code!(), code!(#note #exits))
    })
}

pub fn start_anew(w: &Writer) -> Ident {
    w.routine(ROOT, &["start_anew"], move |w| {
        let site = &build::site(w, false, false);
        let vacate =
            w.layout.cells[ROOT_CELL.0].can_be_vacant.then(|| build::vacate_cell(w, ROOT_CELL));
        let begin = w.run(&begin(w));
        let defaults =
            w.graph[ROOT].fields.iter().enumerate().filter(|(_, field)| field.default.is_some());
        let defaults = defaults.map(|(index, _)| {
            let field = FieldId { state: ROOT, index };
            let name = w.field_name(field);
            let value = build::default_value(w, field);
            code!(self.data.#name = #value;)
        });
        let (fields, values) = fresh_fields(w, site);
        let active = build::cell_value(w, ROOT, &Inside::Initial, site);
        let body = code! {
            #vacate
            #(self.#fields = #values;)*
            #(#defaults)*
            self.active = #active;
            #begin
        };
        w.method(&code!(), body)
    })
}

/// What the machine does when the state that it is mounted in is suspended or resumed.
pub fn interrupt(w: &Writer, kind: HookKind) -> Ident {
    w.routine(ROOT, &[kind.name()], move |w| {
        let outcome = &w.names.outcome;
        let note = call::note(w);
        let hooks = hooks::visits(w, &w.plan.duties.with_below(kind, ROOT));
        if kind == HookKind::Suspend {
            return w.method(&code!(), code!(#note #hooks));
        }
        let result = settling::concluded(w, &code!(#outcome::Handled), false);
        w.method(&code!(), code!(#note #hooks #result)).returning(outcome)
    })
}
