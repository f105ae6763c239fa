//! The private types that a machine is made of.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::history;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::locals::RECORDS;
use crate::emit::writing::names::{Names, at, number};
use crate::plan::layout::{CellId, Slot};
use crate::resolve::graph::{Effect, GenericKind, ROOT, StateId};
use crate::tokens;

/// The derives that work field by field, and so have to reach the private types too.
const STRUCTURAL_DERIVES: [&str; 8] =
    ["Clone", "Copy", "Debug", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];

/// `ty`, as the type of a field that holds what is stored in `state` and inside it.
///
/// A derive asks its trait of each associated type, such as `I::Item`, that it sees in a field.
pub fn holding(w: &Writer, ty: &TokenStream, state: StateId) -> TokenStream {
    let projections = w.plan.generics.projections.iter();
    let seen = projections.filter(|(owner, _)| w.graph.covers(state, *owner));
    let seen: Vec<TokenStream> = seen.map(|(_, ty)| tokens::stream(ty)).collect();
    if seen.is_empty() || structural_derives(w).is_empty() {
        return ty.clone();
    }
    let support = &w.names.support;
    code!(#support::Holding<#ty, (#(#support::Mention<#seen>,)*)>)
}

pub fn structural_derives(w: &Writer) -> TokenStream {
    let derives = w.graph[ROOT].attributes.derives.iter();
    let structural = derives.filter(|path| {
        path.last()
            .and_then(|name| name.word())
            .is_some_and(|name| STRUCTURAL_DERIVES.contains(&name))
    });
    derive(structural.map(|path| tokens::stream(path)))
}

pub fn storage_types(w: &Writer) -> Vec<TokenStream> {
    let derives = &structural_derives(w);
    let mut items = vec![core_struct(w, derives)];
    items.extend((0..w.layout.cells.len()).map(|cell| cell_enum(w, CellId(cell), derives)));
    if w.layout.has_records() {
        let name = w.names.hidden("Records");
        let fields = history::record_fields(w);
        let Names { option, state, .. } = w.names;
        items.push(code! {
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
            struct #name { #(#fields: #option<#state>,)* }
        });
        items.push(code!(impl #name { const NONE: Self = Self { #(#fields: #option::None,)* }; }));
    }
    items
}

fn core_struct(w: &Writer, derives: &TokenStream) -> TokenStream {
    let Names { support, core, .. } = w.names;
    let generics = &w.plan.generics;
    let Declared { parameters, bounds } = w.declare(&generics.machine);
    let fields = fields(w, ROOT);
    let records = w.names.hidden("Records");
    let event = w.event_type();
    let queue = number(w.graph.queue);
    let records = w.layout.has_records().then(|| code!(#RECORDS: #records,));
    // A derive that the events lack is then reported at the `defer` that makes it necessary.
    let defer =
        w.graph.rules.iter().find(|rule| w.needs.defers && matches!(rule.effect, Effect::Defer));
    let kept =
        defer.map(|rule| quote_spanned!(at(rule.span)=> kept: #support::Ring<#event, #queue>,));
    let phantom = (!generics.phantom.is_empty()).then(|| {
        let unused = generics.phantom.iter().map(|&index| &w.graph.generics.parameters[index]);
        let types = unused
            .filter(|parameter| parameter.kind == GenericKind::Type)
            .map(|parameter| &parameter.argument);
        code!(phantom: ::core::marker::PhantomData<fn(#(&#types),*)>,)
    });
    code!(#derives struct #core #parameters #bounds { #fields #records #kept #phantom })
}

fn cell_enum(w: &Writer, id: CellId, derives: &TokenStream) -> TokenStream {
    let cell = &w.layout.cells[id.0];
    let name = w.names.cell(id);
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.cells[id.0]);
    let variants = cell.variants.iter().map(|&state| {
        let name = w.names.variant(state);
        let fields = fields(w, state);
        if fields.is_empty() { code!(#name) } else { code!(#name { #fields }) }
    });
    let vacant = cell.can_be_vacant.then(|| code!(__Vacant,));
    code!(#derives enum #name #parameters #bounds { #(#variants,)* #vacant })
}

/// The children come first, so that they are dropped before the data of the state around them.
fn fields(w: &Writer, state: StateId) -> TokenStream {
    let cells = w
        .layout
        .cells_in(w.graph, state)
        .into_iter()
        .map(|cell| (w.cell_field(cell), w.cell_type(cell)));
    let slots = w
        .layout
        .slots(state)
        .iter()
        .rev()
        .map(|&slot| (w.names.slot(slot), slot_type(w, state, slot)));
    let fields = cells.chain(slots).enumerate().map(|(index, (name, ty))| {
        let ty = if index == 0 { holding(w, &ty, state) } else { ty };
        code!(#name: #ty,)
    });
    fields.collect()
}

pub fn slot_type(w: &Writer, id: StateId, slot: Slot) -> TokenStream {
    let Names { runtime, support, time, .. } = w.names;
    let state = &w.graph[id];
    match slot {
        Slot::Data => w.data_type(id),
        Slot::Clock | Slot::Period(_) => code!(#support::Clock<#time>),
        Slot::LastDelay(_) => code!(#support::LastDelay<#time>),
        Slot::Timer(_) => code!(#support::Timer),
        Slot::Updated | Slot::Reported => code!(bool),
        Slot::Ring => {
            let name = &w.names.state;
            let size = state.remember.map(number);
            code!(#runtime::History<#name, #time, #size>)
        }
        Slot::Stack => {
            let frame = w.cell_type(w.layout.below(id));
            let size = state.stack.map(number);
            code!(#support::Stack<#frame, #size>)
        }
        Slot::Mounted => {
            let machine = state.mount.as_ref().map(|mount| tokens::stream(&mount.ty));
            code!(#support::Mounted<#machine>)
        }
    }
}

pub fn derive(paths: impl Iterator<Item = TokenStream>) -> TokenStream {
    let paths: Vec<TokenStream> = paths.collect();
    if paths.is_empty() { code!() } else { code!(#[derive(#(#paths),*)]) }
}
