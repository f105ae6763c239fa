//! The routines that tell which states are active.

use proc_macro2::TokenStream;

use super::Emitter;
use super::names::number;
use super::routines::{Function, Routine};
use crate::plan::layout::{CellId, ROOT_CELL, Slot};
use crate::resolve::code::Query;
use crate::resolve::graph::{ROOT, StateId};

impl Emitter<'_> {
    pub(super) fn query(&self, query: Query) -> Function {
        let (body, output) = match query {
            Query::IsIn(state) => {
                (self.is_any_active(self.layout.variants_of(self.graph, state)), code!(bool))
            }
            Query::IsDone(state) => (self.is_done(state), code!(bool)),
            Query::TimeIn(state) => {
                let borrow = self.borrow_slots(false, state, &[Slot::Clock]);
                (code!(#borrow clock.time()), self.names.time.clone())
            }
        };
        Function::plain(code!(&self), body).returning(&output)
    }

    fn is_any_active(&self, variants: &[StateId]) -> TokenStream {
        if variants.is_empty() {
            return code!(false);
        }
        let pattern = self.any_of(ROOT_CELL, variants);
        code!(match self.active { #pattern => true, _ => false })
    }

    fn is_done(&self, state: StateId) -> TokenStream {
        if self.graph.is_parallel(state) {
            let regions =
                self.graph[state].children.iter().map(|&region| self.ask(Query::IsDone(region)));
            code!(#(#regions)&&*)
        } else if self.graph[state].mount.is_some() {
            let pattern = self.core_pattern(&[self.slot_part(state, Slot::Mounted)]);
            code!(match self { #pattern => mounted.is_finished(), _ => false })
        } else {
            self.is_any_active(&self.graph.finals(state).collect::<Vec<_>>())
        }
    }

    /// Begins a call on the machine. Only a panic that unwinds can leave a cell vacant between two calls.
    pub(super) fn refuse_if_vacant(&self) -> Option<TokenStream> {
        let check = self.layout.cells[ROOT_CELL.0]
            .can_be_vacant
            .then(|| self.name_of(Routine::RefuseIfVacant))?;
        Some(code!(self.core.#check();))
    }

    pub(super) fn vacancy_check(&self) -> Function {
        let cells = (0..self.layout.cells.len())
            .map(CellId)
            .filter(|cell| self.layout.cells[cell.0].can_be_vacant);
        let patterns: Vec<TokenStream> = cells
            .map(|cell| {
                let (holder, ty, field) = (
                    self.layout.cells[cell.0].holder,
                    self.names.cell(cell),
                    self.cell_field(cell),
                );
                if cell == ROOT_CELL {
                    code!(#ty::__Vacant)
                } else {
                    self.pattern(ROOT_CELL, holder, &[(holder, code!(#field: #ty::__Vacant))])
                }
            })
            .collect();
        let (support, machine) = (&self.names.support, self.names.machine());
        let body = code! {
            #[cfg(panic = "unwind")]
            if let #(#patterns)|* = self.active { #support::vacant(#machine) }
        };
        Function::plain(code!(&self), body)
    }

    pub(super) fn has_regions(&self) -> bool {
        self.graph.state_ids().any(|state| self.graph.is_parallel(state))
    }

    /// The one active leaf of a machine without regions.
    pub(super) fn leaf(&self) -> Function {
        let arms = self.graph.tips(ROOT).into_iter().map(|tip| {
            let (pattern, value) = (self.pattern(ROOT_CELL, tip, &[]), self.state_value(tip));
            code!(#pattern => #value,)
        });
        let (vacant, state) = (self.vacant_arm(ROOT_CELL), &self.names.state);
        Function::plain(code!(&self), code!(match self.active { #(#arms)* #vacant }))
            .returning(&code!(#state))
    }

    /// The active leaves in an array with gaps, in which each region has a place of its own.
    pub(super) fn leaves(&self) -> Function {
        let (option, state) = (&self.names.option, &self.names.state);
        let (body, width) = if self.has_regions() {
            let (fill, width) = self.fill_leaves(ROOT, 0);
            let length = number(width);
            (code!(let mut leaves = [#option::None; #length]; #fill leaves), width)
        } else {
            let leaf = self.name_of(Routine::Leaf);
            (code!([#option::Some(self.#leaf())]), 1)
        };
        let width = number(width);
        Function::plain(code!(&self), body).returning(&code!([#option<#state>; #width]))
    }

    /// Writes the leaves of `lane` from `start` on, and tells where its places end.
    fn fill_leaves(&self, lane: StateId, start: usize) -> (TokenStream, usize) {
        let (option, cell, index) = (&self.names.option, self.layout.cell_of(lane), number(start));
        let (mut arms, mut end) = (TokenStream::new(), start + 1);
        for tip in self.graph.tips(lane) {
            let (pattern, value) = (self.pattern(cell, tip, &[]), self.state_value(tip));
            let (mut regions, mut next) = (TokenStream::new(), start);
            for &region in &self.graph[tip].children {
                let fill;
                (fill, next) = self.fill_leaves(region, next);
                regions.extend(fill);
            }
            end = end.max(next);
            arms.extend(if regions.is_empty() {
                code!(#pattern => leaves[#index] = #option::Some(#value),)
            } else {
                code!(#pattern => { #regions })
            });
        }
        let (subject, vacant) = (self.cell_ref(cell), self.vacant_arm(cell));
        (code!(match #subject { #arms #vacant }), end)
    }
}
