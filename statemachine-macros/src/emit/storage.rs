//! The private types that a machine is made of.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::Emitter;
use super::generics::Declared;
use super::names::{at, number};
use crate::plan::layout::{CellId, Slot};
use crate::resolve::graph::{Effect, GenericKind, ROOT, StateId};
use crate::tokens;

/// The derives that work field by field, and so have to reach the private types too.
const STRUCTURAL_DERIVES: [&str; 8] =
    ["Clone", "Copy", "Debug", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];

impl Emitter<'_> {
    pub(super) fn structural_derives(&self) -> TokenStream {
        let derives = self.graph[ROOT].attributes.derives.iter();
        let structural = derives.filter(|path| {
            path.last()
                .and_then(|name| name.word())
                .is_some_and(|name| STRUCTURAL_DERIVES.contains(&name))
        });
        derive(structural.map(|path| tokens::stream(path)))
    }

    pub(super) fn storage_types(&self) -> Vec<TokenStream> {
        let derives = &self.structural_derives();
        let mut items = vec![self.core_struct(derives)];
        items
            .extend((0..self.layout.cells.len()).map(|cell| self.cell_enum(CellId(cell), derives)));
        if self.has_records() {
            let (name, fields, option, state) = (
                self.names.hidden("Records"),
                self.record_fields(),
                &self.names.option,
                &self.names.state,
            );
            items.push(code! {
                #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
                struct #name { #(#fields: #option<#state>,)* }
            });
            items.push(
                code!(impl #name { const NONE: Self = Self { #(#fields: #option::None,)* }; }),
            );
        }
        items
    }

    fn core_struct(&self, derives: &TokenStream) -> TokenStream {
        let (support, core, generics) =
            (&self.names.support, &self.names.core, &self.plan.generics);
        let Declared { parameters, bounds } = self.declare(&generics.machine);
        let (fields, records, event, queue) = (
            self.fields(ROOT),
            self.names.hidden("Records"),
            self.event_type(),
            number(self.graph.queue),
        );
        let records = self.has_records().then(|| code!(records: #records,));
        // A derive that the events lack is then reported at the `defer` that makes it necessary.
        let defer = self
            .graph
            .rules
            .iter()
            .find(|rule| self.needs.defers && matches!(rule.effect, Effect::Defer));
        let kept =
            defer.map(|rule| quote_spanned!(at(rule.span)=> kept: #support::Ring<#event, #queue>,));
        let phantom = (!generics.phantom.is_empty()).then(|| {
            let unused =
                generics.phantom.iter().map(|&index| &self.graph.generics.parameters[index]);
            let types = unused
                .filter(|parameter| parameter.kind == GenericKind::Type)
                .map(|parameter| &parameter.argument);
            code!(phantom: ::core::marker::PhantomData<fn(#(&#types),*)>,)
        });
        code!(#derives struct #core #parameters #bounds { #fields #records #kept #phantom })
    }

    fn cell_enum(&self, id: CellId, derives: &TokenStream) -> TokenStream {
        let (cell, name) = (&self.layout.cells[id.0], self.names.cell(id));
        let Declared { parameters, bounds } = self.declare(&self.plan.generics.cells[id.0]);
        let variants = cell.variants.iter().map(|&state| {
            let (name, fields) = (self.names.variant(state), self.fields(state));
            if fields.is_empty() { code!(#name) } else { code!(#name { #fields }) }
        });
        let vacant = cell.can_be_vacant.then(|| code!(__Vacant,));
        code!(#derives enum #name #parameters #bounds { #(#variants,)* #vacant })
    }

    /// The children come first, so that they are dropped before the data of the state around them.
    fn fields(&self, state: StateId) -> TokenStream {
        let cells = self
            .layout
            .cells_in(self.graph, state)
            .into_iter()
            .map(|cell| (self.cell_field(cell), self.cell_type(cell)));
        let slots = self
            .layout
            .slots(state)
            .iter()
            .rev()
            .map(|&slot| (self.names.slot(slot), self.slot_type(state, slot)));
        let fields = cells.chain(slots).enumerate().map(|(index, (name, ty))| {
            let ty = if index == 0 { self.holding(&ty, state) } else { ty };
            code!(#name: #ty,)
        });
        fields.collect()
    }

    pub(super) fn slot_type(&self, id: StateId, slot: Slot) -> TokenStream {
        let (runtime, support, time, state) =
            (&self.names.runtime, &self.names.support, &self.names.time, &self.graph[id]);
        match slot {
            Slot::Data => self.data_type(id),
            Slot::Clock | Slot::Period(_) => code!(#support::Clock<#time>),
            Slot::LastDelay(_) => code!(#support::LastDelay<#time>),
            Slot::Timer(_) => code!(#support::Timer),
            Slot::Updated | Slot::Reported => code!(bool),
            Slot::Ring => {
                let (name, size) = (&self.names.state, state.remember.map(number));
                code!(#runtime::History<#name, #time, #size>)
            }
            Slot::Stack => {
                let (frame, size) =
                    (self.cell_type(self.layout.below(id)), state.stack.map(number));
                code!(#support::Stack<#frame, #size>)
            }
            Slot::Mounted => {
                let machine = state.mount.as_ref().map(|mount| tokens::stream(&mount.ty));
                code!(#support::Mounted<#machine>)
            }
        }
    }
}

pub fn derive(paths: impl Iterator<Item = TokenStream>) -> TokenStream {
    let paths: Vec<TokenStream> = paths.collect();
    if paths.is_empty() { code!() } else { code!(#[derive(#(#paths),*)]) }
}
