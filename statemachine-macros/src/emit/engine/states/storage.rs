//! The private types that a machine is made of.

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::history;
use crate::emit::engine::kept;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::locals::RECORDS;
use crate::emit::writing::names::{Names, at, number};
use crate::plan::generics::Parameters;
use crate::plan::layout::{CellId, Slot};
use crate::resolve::graph::{Effect, Events, GenericKind, ROOT, StateId};
use crate::tokens;

/// The derives that work field by field, and so have to reach the private types too.
const STRUCTURAL_DERIVES: [&str; 8] =
    ["Clone", "Copy", "Debug", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];

/// The type `name` with the parameters `set`, in a field that holds what is stored in `state` and inside it.
///
/// A derive asks its trait of each associated type, such as `I::Item`, that it sees in a field. They are
/// shown to it in the argument `I`, which is invariant already.
pub fn holding(w: &Writer, name: &Ident, set: &Parameters, state: StateId) -> TokenStream {
    let generics = &w.plan.generics;
    let seen = generics.projections.iter().filter(|(owner, _)| w.graph.covers(state, *owner));
    let seen: Vec<TokenStream> = seen.map(|(_, ty)| tokens::stream(ty)).collect();
    let carrier = set.iter().find(|index| generics.projected.contains(index));
    if seen.is_empty() || carrier.is_none() || structural_derives(w).is_empty() {
        let arguments = w.arguments(set);
        return code!(#name #arguments);
    }
    let support = &w.names.support;
    let arguments = set.iter().map(|index| {
        let argument = &w.graph.generics.parameters[*index].argument;
        if Some(index) == carrier {
            code!(#support::Holding<#argument, (#(#support::Mention<#seen>,)*)>)
        } else {
            argument.clone()
        }
    });
    code!(#name<#(#arguments),*>)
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
    let core = &w.names.core;
    let generics = &w.plan.generics;
    let Declared { parameters, bounds } = w.declare(&generics.machine);
    let fields = fields(w, ROOT);
    let records = w.names.hidden("Records");
    let event = match w.graph.events {
        Some(Events::Declared { .. }) => {
            holding(w, &w.names.public("Event"), &generics.events, ROOT)
        }
        _ => w.event_type(),
    };
    let records = w.layout.has_records().then(|| code!(#RECORDS: #records,));
    // A derive that the events lack is then reported at the `defer` that makes it necessary.
    let defer =
        w.graph.rules.iter().find(|rule| w.needs.defers && matches!(rule.effect, Effect::Defer(_)));
    let kept = defer.map(|rule| {
        let ty = kept::store_type(w, &event, at(rule.span));
        quote_spanned!(at(rule.span)=> kept: #ty,)
    });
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
    let generics = &w.plan.generics;
    let mut fields = TokenStream::new();
    for cell in w.layout.cells_in(w.graph, state) {
        let name = w.cell_field(cell);
        let ty = holding(w, w.names.cell(cell), &generics.cells[cell.0], state);
        fields.extend(code!(#name: #ty,));
    }
    for &slot in w.layout.slots(state).iter().rev() {
        let name = w.names.slot(slot);
        let ty = match slot {
            Slot::Data => holding(w, &w.data_name(state), &generics.data[state.0], state),
            _ => slot_type(w, state, slot),
        };
        fields.extend(code!(#name: #ty,));
    }
    fields
}

pub fn slot_type(w: &Writer, id: StateId, slot: Slot) -> TokenStream {
    let Names { runtime, support, time, .. } = w.names;
    let state = &w.graph[id];
    match slot {
        Slot::Data => w.data_type(id),
        Slot::Clock | Slot::Period(_) => code!(#support::Clock<#time>),
        Slot::LastDelay(_) => code!(#support::LastDelay<#time>),
        Slot::Timer(_) => code!(#support::Timer),
        Slot::Started => code!(#support::Started),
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
