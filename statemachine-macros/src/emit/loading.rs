//! `Deserialize`: a shelf with a place for all that any state stores, and the cells built from it.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::generics::Declared;
use super::names::{ident, number};
use crate::plan::layout::{CellId, Slot};
use crate::resolve::graph::{ROOT, StateId};
use crate::resolve::key;
use crate::tokens;

impl Emitter<'_> {
    fn all_slots(&self) -> impl Iterator<Item = (StateId, Slot)> {
        self.graph
            .state_ids()
            .flat_map(|state| self.layout.slots(state).iter().map(move |&slot| (state, slot)))
    }

    fn shelf_field(&self, state: StateId, slot: Slot) -> Ident {
        ident(&format!("{}_of_{}", self.names.slot(slot), self.names.snake(state)))
    }

    fn cell_loader(cell: CellId) -> Ident {
        ident(&format!("cell_{}", cell.0))
    }

    pub(super) fn load_impls(&self) -> Vec<TokenStream> {
        let (saving, option, core, time) =
            (self.saving(), &self.names.option, self.core_type(), self.time_kind());
        let (name, arguments) =
            (self.names.hidden("Shelf"), self.arguments(&self.plan.generics.machine));
        let (ty, plain) = (code!(#name #arguments), self.declare(&self.plan.generics.machine));
        let Declared { parameters, bounds } = self.declare_bounded(
            &self.plan.generics.machine,
            self.graph.state_ids(),
            &code!('de,),
            &code!(#saving::Deserialize<'de>),
        );
        let places = self.all_slots().map(|(state, slot)| {
            let mounted = self.graph[state].mount.as_ref().filter(|_| slot == Slot::Mounted);
            let (field, ty) = (
                self.shelf_field(state, slot),
                mounted
                    .map_or_else(|| self.slot_type(state, slot), |mount| tokens::stream(&mount.ty)),
            );
            code!(#field: #option<#ty>,)
        });
        let (records, Declared { parameters: own, bounds: own_bounds }) =
            (self.names.hidden("Records"), plain);
        let records = self.has_records().then(|| code!(records: #records,));
        let (cells, build, methods) = (
            (0..self.layout.cells.len()).map(|cell| self.load_cell(CellId(cell))),
            self.load_core(),
            self.shelf_methods(),
        );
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

    fn shelf_methods(&self) -> TokenStream {
        let (saving, option, state, time) =
            (self.saving(), &self.names.option, &self.names.state, &self.names.time);
        let (count, records) = (number(self.graph.states.len() - 1), self.names.hidden("Records"));
        let fields = self.all_slots().map(|(state, slot)| self.shelf_field(state, slot));
        let no_records = self.has_records().then(|| code!(records: #records::NONE,));
        let reads = self.all_slots().map(|(state, slot)| {
            let (owner, part, field) =
                (self.owner_value(state), self.part(slot), self.shelf_field(state, slot));
            let value = match slot {
                Slot::Data => code!(#saving::read_data(map)),
                Slot::Ring => {
                    let tips = self
                        .graph
                        .remembered_tips(state)
                        .into_iter()
                        .map(|tip| self.state_value(tip));
                    code!(#saving::read_ring(map, #owner, &[#(#tips),*]))
                }
                Slot::Stack => {
                    let build = Self::cell_loader(self.layout.below(state));
                    code!(#saving::read_stack(map, #owner, Self::#build))
                }
                _ => code!(map.next_value()),
            };
            code!((#owner, #part) => { self.#field = #option::Some(#value?); true })
        });
        let histories =
            self.layout.histories.iter().map(|&(owner, is_deep)| self.load_record(owner, is_deep));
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

    fn load_record(&self, owner: StateId, is_deep: bool) -> TokenStream {
        let (saving, option, value) = (self.saving(), &self.names.option, self.state_value(owner));
        let assignments = self.record_fields_of(owner, is_deep).into_iter().map(|(lane, field)| {
            if !is_deep && self.graph.is_parallel(owner) {
                return code!(self.records.#field = #option::Some(#value););
            }
            let among =
                if is_deep { self.graph.tips(lane) } else { self.graph[owner].children.clone() };
            let among = among.into_iter().map(|state| self.state_value(state));
            code!(self.records.#field = #saving::first_active(active, &[#(#among),*]);)
        });
        code!((#value, #is_deep) => { #(#assignments)* })
    }

    /// The fields of the variant of `state`, or of the core. What the save lacks starts afresh, if it can.
    fn loaded_fields(&self, state: StateId) -> TokenStream {
        let (saving, name, site) =
            (self.saving(), key(&self.graph[state].name), &self.site(false, false));
        let slots = self.layout.slots(state).iter().map(|&slot| {
            let (field, place) = (self.names.slot(slot), self.shelf_field(state, slot));
            let value = match slot {
                Slot::Data => code!(#saving::require_data(self.#place.take(), #name)?),
                Slot::Mounted => code!(#saving::require_mounted(self.#place.take(), #name)?),
                _ => {
                    let fresh = self.fresh_slot(state, slot, &[], site);
                    code!(self.#place.take().unwrap_or(#fresh))
                }
            };
            code!(#field: #value,)
        });
        let cells = self.layout.cells_in(self.graph, state).into_iter().map(|cell| {
            let (field, loader) = (self.cell_field(cell), Self::cell_loader(cell));
            code!(#field: self.#loader(active)?,)
        });
        slots.chain(cells).collect()
    }

    fn load_core(&self) -> TokenStream {
        let (support, saving, name, core) =
            (&self.names.support, self.saving(), &self.names.core, self.core_type());
        let (event, queue) = if self.needs.defers {
            (self.event_type(), self.graph.queue)
        } else {
            (code!(#saving::IgnoredAny), 0)
        };
        let (fields, queue) = (self.loaded_fields(ROOT), number(queue));
        let (records, kept) = (
            self.has_records().then(|| code!(records: self.records,)),
            self.needs.defers.then(|| code!(kept,)),
        );
        let phantom = (!self.plan.generics.phantom.is_empty())
            .then(|| code!(phantom: ::core::marker::PhantomData,));
        code!(fn core(&mut self, active: &[bool], kept: #support::Ring<#event, #queue>) -> ::core::result::Result<#core, #saving::LoadError> {
            ::core::result::Result::Ok(#name { #fields #records #kept #phantom })
        })
    }

    fn load_cell(&self, cell: CellId) -> TokenStream {
        let (support, saving, name, ty) =
            (&self.names.support, self.saving(), self.names.cell(cell), self.cell_type(cell));
        let variants = self.layout.cells[cell.0].variants.iter().map(|&state| {
            let (index, variant, fields) = (number(state.0 - 1), self.names.variant(state), self.loaded_fields(state));
            code!(if active[#index] { return ::core::result::Result::Ok(#name::#variant { #fields }); })
        });
        let loader = Self::cell_loader(cell);
        code!(fn #loader(&mut self, active: &[bool]) -> ::core::result::Result<#ty, #saving::LoadError> { #(#variants)* #support::broken() })
    }
}
