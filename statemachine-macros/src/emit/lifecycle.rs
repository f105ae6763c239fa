//! Building a machine, entering its first states, and exiting them all.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::build::Site;
use super::names::ident;
use super::routines::{Function, Routine};
use crate::plan::layout::{ROOT_CELL, Slot};
use crate::resolve::graph::{FieldId, HookKind, ROOT};
use crate::resolve::key;
use crate::resolve::statechart::Inside;
use crate::tokens;

impl Emitter<'_> {
    fn argument_name(&self, field: FieldId) -> Ident {
        let name = key(&self.graph[field].name);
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
        if is_ours { ident(&format!("{name}_{}", field.index)) } else { self.field_name(field) }
    }

    /// The names and types of the machine's own `data` without a default.
    pub(super) fn start_arguments(&self) -> (Vec<Ident>, Vec<TokenStream>) {
        let fields =
            self.graph[ROOT].fields.iter().enumerate().filter(|(_, field)| field.default.is_none());
        fields
            .map(|(index, field)| {
                (self.argument_name(FieldId { state: ROOT, index }), tokens::stream(&field.ty))
            })
            .unzip()
    }

    /// The fields of the core, other than its data and its states, as they are at the start.
    fn fresh_fields(&self, site: &Site) -> (Vec<Ident>, Vec<TokenStream>) {
        let support = &self.names.support;
        let slots = self.layout.slots(ROOT).iter().filter(|&&slot| slot != Slot::Data);
        let slots =
            slots.map(|&slot| (self.names.slot(slot), self.fresh_slot(ROOT, slot, &[], site)));
        let records = self.names.hidden("Records");
        let records = self.has_records().then(|| (ident("records"), code!(#records::NONE)));
        slots
            .chain(records)
            .chain(self.needs.defers.then(|| (ident("kept"), code!(#support::Ring::new()))))
            .unzip()
    }

    /// The site at which there is no machine yet.
    pub(super) fn first_site(&self) -> Site {
        let records = self.names.hidden("Records");
        Site { records: code!(#records::NONE), ..self.builder_site() }
    }

    pub(super) fn new_core(&self) -> Function {
        self.new_core_with(&self.cell_value(ROOT, &Inside::Initial, &self.first_site()))
    }

    pub(super) fn new_core_with(&self, active: &TokenStream) -> Function {
        let (support, time, site) = (&self.names.support, &self.names.time, &self.first_site());
        let data = self.layout.has(ROOT, Slot::Data).then(|| {
            self.data_value(ROOT, |field| {
                let name = self.argument_name(field);
                self.graph[field].default.is_none().then(|| code!(#name))
            })
        });
        let data = data.into_iter();
        let (fields, values) = self.fresh_fields(site);
        let phantom = (!self.plan.generics.phantom.is_empty())
            .then(|| code!(phantom: ::core::marker::PhantomData,));
        let body = code!(Self { #(data: #data,)* active: #active, #(#fields: #values,)* #phantom });

        let (names, types) = self.start_arguments();
        let head_start = self.names.has_clocks.then(|| code!(head_start: #support::Clock<#time>,));
        let (context, call) = (self.context_parameter(), self.call_parameter());
        Function::generic(code!(#(#names: #types,)* #head_start #context #call), body)
            .returning(&code!(Self))
    }

    /// The body of `__start`.
    pub(super) fn start(&self) -> TokenStream {
        let (core, call, shared) = (self.core_type(), self.new_call(), self.shared_arguments());
        let (arguments, new) = (self.start_arguments().0, self.name_of(Routine::New));
        let head_start = self.names.has_clocks.then(|| code!(head_start,));
        let pass_on = self.needs.has_mounts.then(|| code!(call.head_start = head_start;));
        let begin = self.invoke_on(&code!(core), Routine::Begin, &code!());
        code! {
            #call
            let mut core = <#core>::#new(#(#arguments,)* #head_start #shared);
            #pass_on
            let outcome = #begin;
            (Self { core }, outcome)
        }
    }

    pub(super) fn begin(&self) -> Function {
        self.begin_with(&self.entries(ROOT, &Inside::Initial).into_iter().collect())
    }

    pub(super) fn begin_with(&self, entries: &TokenStream) -> Function {
        let (support, outcome) = (&self.names.support, &self.names.outcome);
        let (ready, own) = (self.ready_to_enter(), self.duties(HookKind::Enter, ROOT));
        let reset = self.needs.has_mounts.then(|| code!(call.head_start = #support::Clock::ZERO;));
        let result = self.concluded(&code!(self), &code!(#outcome::Handled), false);
        self.method(&code!(), code!(#ready #(#own)* #entries #reset #result)).returning(outcome)
    }

    pub(super) fn end(&self) -> Function {
        let note = self.note();
        let exits = self.exit_all_by_value().unwrap_or_else(|| self.visit(HookKind::Exit, ROOT));
        self.method(&code!(), code!(#note #exits))
    }

    pub(super) fn start_anew(&self) -> Function {
        let site = &self.site(false, false);
        let (vacate, begin) = (self.vacate_cell(ROOT_CELL), self.run(Routine::Begin));
        let defaults =
            self.graph[ROOT].fields.iter().enumerate().filter(|(_, field)| field.default.is_some());
        let defaults = defaults.map(|(index, _)| {
            let field = FieldId { state: ROOT, index };
            let (name, value) = (self.field_name(field), self.default_value(field));
            code!(self.data.#name = #value;)
        });
        let ((fields, values), active) =
            (self.fresh_fields(site), self.cell_value(ROOT, &Inside::Initial, site));
        let body = code! {
            #vacate
            #(self.#fields = #values;)*
            #(#defaults)*
            self.active = #active;
            #begin
        };
        self.method(&code!(), body)
    }

    /// What the machine does when the state that it is mounted in is suspended or resumed.
    pub(super) fn interrupt(&self, kind: HookKind) -> Function {
        let (outcome, note, hooks) = (&self.names.outcome, self.note(), self.visit(kind, ROOT));
        if kind == HookKind::Suspend {
            return self.method(&code!(), code!(#note #hooks));
        }
        let result = self.concluded(&code!(self), &code!(#outcome::Handled), false);
        self.method(&code!(), code!(#note #hooks #result)).returning(outcome)
    }
}
