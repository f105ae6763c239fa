//! `Deserialize`: a shelf with a place for all that any state stores, and the cells built from it.

use proc_macro2::{Ident, TokenStream};

use super::parts;
use crate::collections::Gather;
use crate::emit::engine::states::{build, history, storage};
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::names::{Names, ident, number};
use crate::plan::layout::{CellId, Slot};
use crate::resolve::graph::{ROOT, StateId};
use crate::resolve::key;
use crate::tokens;

fn all_slots(w: &Writer) -> impl Iterator<Item = (StateId, Slot)> {
    w.graph
        .state_ids()
        .gather(|state| parts::saved_slots(w, state).into_iter().map(move |slot| (state, slot)))
}

fn shelf_field(w: &Writer, state: StateId, slot: Slot) -> Ident {
    ident(&format!("{}_of_{}", w.names.slot(slot), w.names.snake(state)))
}

fn cell_loader(cell: CellId) -> Ident {
    ident(&format!("cell_{}", cell.0))
}

pub fn load_impls(w: &Writer) -> Vec<TokenStream> {
    let saving = parts::saving(w);
    let option = &w.names.option;
    let core = w.core_type();
    let time = parts::time_kind(w);
    let name = w.names.hidden("Shelf");
    let arguments = w.arguments(&w.plan.generics.machine);
    let ty = code!(#name #arguments);
    let plain = w.declare(&w.plan.generics.machine);
    let Declared { parameters, bounds } = parts::declare_bounded(
        w,
        &w.plan.generics.machine,
        w.graph.state_ids(),
        &code!('de,),
        &code!(#saving::Deserialize<'de>),
    );
    let places = all_slots(w).map(|(state, slot)| {
        let mounted = w.graph[state].mount.as_ref().filter(|_| slot == Slot::Mounted);
        let field = shelf_field(w, state, slot);
        let ty = mounted
            .map_or_else(|| storage::slot_type(w, state, slot), |mount| tokens::stream(&mount.ty));
        code!(#field: #option<#ty>,)
    });
    let records = w.names.hidden("Records");
    let Declared { parameters: own, bounds: own_bounds } = plain;
    let records = w.layout.has_records().then(|| code!(records: #records,));
    let cells = (0..w.layout.cells.len()).map(|cell| load_cell(w, CellId(cell)));
    let build = load_core(w);
    let methods = shelf_methods(w);
    vec![
        code!(struct #name #own #own_bounds { #(#places)* #records core: ::core::marker::PhantomData<#core> }),
        code!(impl #parameters #ty #bounds { #build #(#cells)* }),
        code!(impl #parameters #saving::Shelf<'de> for #ty #bounds { #methods }),
        code!(impl #parameters #saving::Deserialize<'de> for #core #bounds {
            fn deserialize<__D: #saving::Deserializer<'de>>(deserializer: __D) -> ::core::result::Result<Self, __D::Error> {
                #saving::load(deserializer, #time, <#ty>::core)
            }
        }),
    ]
}

fn shelf_methods(w: &Writer) -> TokenStream {
    let saving = parts::saving(w);
    let Names { option, state, time, .. } = w.names;
    let count = number(w.graph.states.len() - 1);
    let records = w.names.hidden("Records");
    let fields = all_slots(w).map(|(state, slot)| shelf_field(w, state, slot));
    let no_records = w.layout.has_records().then(|| code!(records: #records::NONE,));
    let reads = all_slots(w).map(|(state, slot)| {
        let owner = parts::owner_value(w, state);
        let part = parts::part(w, slot);
        let field = shelf_field(w, state, slot);
        let value = match slot {
            Slot::Data => code!(#saving::read_data(map)),
            Slot::Ring => {
                let tips = w.graph.remembered_tips(state).into_iter().map(|tip| w.state_value(tip));
                code!(#saving::read_ring(map, #owner, &[#(#tips),*]))
            }
            Slot::Stack => {
                let build = cell_loader(w.layout.below(state));
                code!(#saving::read_stack(map, #owner, Self::#build))
            }
            _ => code!(map.next_value()),
        };
        code!((#owner, #part) => { self.#field = #option::Some(#value?); true })
    });
    let histories =
        w.layout.histories.iter().map(|&(owner, is_deep)| load_record(w, owner, is_deep));
    code! {
        type State = #state;
        type Time = #time;
        type Flags = [bool; #count];
        const NO_FLAGS: [bool; #count] = [false; #count];
        fn new() -> Self { Self { #(#fields: #option::None,)* #no_records core: ::core::marker::PhantomData } }
        fn read<__A: #saving::MapAccess<'de>>(&mut self, state: #option<#state>, part: #saving::Part, map: &mut __A) -> ::core::result::Result<bool, __A::Error> {
            ::core::result::Result::Ok(match (state, part) { #(#reads)* _ => false })
        }
        fn record(&mut self, owner: #state, is_deep: bool, active: &[bool]) {
            match (owner, is_deep) { #(#histories)* _ => {} }
        }
    }
}

fn load_record(w: &Writer, owner: StateId, is_deep: bool) -> TokenStream {
    let saving = parts::saving(w);
    let option = &w.names.option;
    let value = w.state_value(owner);
    let assignments =
        history::record_fields_of(w, owner, is_deep).into_iter().map(|(lane, field)| {
            if !is_deep && w.graph.is_parallel(owner) {
                return code!(self.records.#field = #option::Some(#value););
            }
            let among = if is_deep { w.graph.tips(lane) } else { w.graph[owner].children.clone() };
            let among = among.into_iter().map(|state| w.state_value(state));
            code!(self.records.#field = #saving::first_active(active, &[#(#among),*]);)
        });
    code!((#value, #is_deep) => { #(#assignments)* })
}

/// The fields of the variant of `state`, or of the core. What the save lacks starts afresh, if it can.
fn loaded_fields(w: &Writer, state: StateId) -> TokenStream {
    let saving = parts::saving(w);
    let name = key(&w.graph[state].name);
    let site = &build::site(w, false, false);
    let slots = w.layout.slots(state).iter().map(|&slot| {
        let field = w.names.slot(slot);
        let place = shelf_field(w, state, slot);
        let value = match slot {
            Slot::Data => code!(#saving::require_data(self.#place.take(), #name)?),
            Slot::Mounted => code!(#saving::require_mounted(self.#place.take(), #name)?),
            Slot::Started => build::fresh_slot(w, state, slot, &[], site),
            _ => {
                let fresh = build::fresh_slot(w, state, slot, &[], site);
                code!(self.#place.take().unwrap_or(#fresh))
            }
        };
        code!(#field: #value,)
    });
    let cells = w.layout.cells_in(w.graph, state).into_iter().map(|cell| {
        let field = w.cell_field(cell);
        let loader = cell_loader(cell);
        code!(#field: self.#loader(active)?,)
    });
    slots.chain(cells).collect()
}

fn load_core(w: &Writer) -> TokenStream {
    let support = &w.names.support;
    let saving = parts::saving(w);
    let name = &w.names.core;
    let core = w.core_type();
    let (event, queue) = if w.needs.defers {
        (w.event_type(), w.graph.queue)
    } else {
        (code!(#saving::IgnoredAny), 0)
    };
    let fields = loaded_fields(w, ROOT);
    let queue = number(queue);
    let records = w.layout.has_records().then(|| code!(records: self.records,));
    let kept = w.needs.defers.then(|| {
        if w.needs.buffers { code!(kept: #saving::buffer(kept, waits)?,) } else { code!(kept,) }
    });
    let time = &w.names.time;
    let phantom =
        (!w.plan.generics.phantom.is_empty()).then(|| code!(phantom: ::core::marker::PhantomData,));
    code!(fn core(&mut self, active: &[bool], kept: #support::Ring<#event, #queue>, waits: #support::Ring<#support::Wait<#support::Clock<#time>>, #queue>) -> ::core::result::Result<#core, #saving::LoadError> {
        ::core::result::Result::Ok(#name { #fields #records #kept #phantom })
    })
}

fn load_cell(w: &Writer, cell: CellId) -> TokenStream {
    let support = &w.names.support;
    let saving = parts::saving(w);
    let name = w.names.cell(cell);
    let ty = w.cell_type(cell);
    let variants = w.layout.cells[cell.0].variants.iter().map(|&state| {
        let index = number(state.0 - 1);
        let variant = w.names.variant(state);
        let fields = loaded_fields(w, state);
        code!(if active[#index] { return ::core::result::Result::Ok(#name::#variant { #fields }); })
    });
    let loader = cell_loader(cell);
    code!(fn #loader(&mut self, active: &[bool]) -> ::core::result::Result<#ty, #saving::LoadError> { #(#variants)* #support::broken() })
}
