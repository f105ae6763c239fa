//! Patterns and borrows that reach into the tree of cells.

use proc_macro2::TokenStream;

use super::Emitter;
use super::routines::{Function, Routine};
use crate::plan::layout::{CellId, ROOT_CELL, Slot};
use crate::resolve::graph::{ROOT, StateId};

/// A field pattern, such as `clock`, for the variant of a state or for the core itself.
pub type Part = (StateId, TokenStream);

impl Emitter<'_> {
    /// The pattern of `cell` that matches while `variant` is active, with `parts` on the way to it.
    pub(super) fn pattern(&self, cell: CellId, variant: StateId, parts: &[Part]) -> TokenStream {
        let (mut state, mut inner) = (variant, None);
        loop {
            let own = self.layout.cell_of(state);
            let (ty, name) = (self.names.cell(own), self.names.variant(state));
            let fields = parts
                .iter()
                .filter(|(owner, _)| *owner == state)
                .map(|(_, field)| field)
                .chain(&inner);
            let pattern =
                if self.layout.slots(state).is_empty() && self.graph[state].children.is_empty() {
                    code!(#ty::#name)
                } else {
                    code!(#ty::#name { #(#fields,)* .. })
                };
            if own == cell {
                return pattern;
            }
            let field = self.cell_field(own);
            (state, inner) = (self.layout.cells[own.0].holder, Some(code!(#field: #pattern)));
        }
    }

    /// The pattern of the cell of `state` that matches while it is active.
    pub(super) fn active_pattern(&self, state: StateId) -> TokenStream {
        let cell = self.layout.cell_of(state);
        let variants = self
            .layout
            .variants_of(self.graph, state)
            .iter()
            .map(|&variant| self.pattern(cell, variant, &[]));
        code!(#(#variants)|*)
    }

    /// The pattern of the core that binds `parts`, which lie on one line of descent.
    pub(super) fn core_pattern(&self, parts: &[Part]) -> TokenStream {
        let own = parts.iter().filter(|(state, _)| *state == ROOT).map(|(_, field)| field);
        let deepest = parts.iter().map(|(state, _)| *state).max().filter(|&state| state != ROOT);
        let (core, inner) = (
            &self.names.core,
            deepest.map(|state| self.pattern(ROOT_CELL, state, parts)).into_iter(),
        );
        code!(#core { #(#own,)* #(active: #inner,)* .. })
    }

    /// A `let` that borrows `parts` from states that are known to be active.
    pub(super) fn borrow(&self, is_mut: bool, parts: &[Part]) -> TokenStream {
        if parts.is_empty() {
            return code!();
        }
        let (pattern, support) = (self.core_pattern(parts), &self.names.support);
        let source = if is_mut { code!(&mut *self) } else { code!(&*self) };
        if parts.iter().all(|(state, _)| *state == ROOT) {
            code!(let #pattern = #source;)
        } else {
            code!(let #pattern = #source else { #support::broken() };)
        }
    }

    /// Borrows slots of one state under their own names.
    pub(super) fn borrow_slots(&self, is_mut: bool, state: StateId, slots: &[Slot]) -> TokenStream {
        let parts: Vec<Part> = slots.iter().map(|&slot| self.slot_part(state, slot)).collect();
        self.borrow(is_mut, &parts)
    }

    pub(super) fn slot_part(&self, state: StateId, slot: Slot) -> Part {
        let name = self.names.slot(slot);
        (state, code!(#name))
    }

    /// Borrows the `stack` of `owner` and its `active` children.
    pub(super) fn borrow_stack(&self, owner: StateId) -> TokenStream {
        self.borrow(true, &[self.slot_part(owner, Slot::Stack), (owner, code!(active))])
    }

    /// An expression that calls a method without arguments on a slot.
    pub(super) fn ask_slot(
        &self,
        state: StateId,
        slot: Slot,
        question: &TokenStream,
    ) -> TokenStream {
        let (borrow, name) = (self.borrow_slots(false, state, &[slot]), self.names.slot(slot));
        if state == ROOT {
            code!(self.#name.#question)
        } else {
            code!(({ #borrow #name.#question }))
        }
    }

    /// A reference to a cell whose holder is active.
    pub(super) fn cell_ref(&self, cell: CellId) -> TokenStream {
        if cell == ROOT_CELL {
            return code!(&self.active);
        }
        let accessor = self.name_of(Routine::Cell { cell, is_mut: false });
        code!(self.#accessor())
    }

    /// The same cell as a place to assign to.
    pub(super) fn cell_place(&self, cell: CellId) -> TokenStream {
        if cell == ROOT_CELL {
            return code!(self.active);
        }
        let accessor = self.name_of(Routine::Cell { cell, is_mut: true });
        code!(*self.#accessor())
    }

    pub(super) fn cell_accessor(&self, cell: CellId, is_mut: bool) -> Function {
        let (field, ty) = (self.cell_field(cell), self.cell_type(cell));
        let borrow = self.borrow(is_mut, &[(self.layout.cells[cell.0].holder, code!(#field))]);
        let reference = if is_mut { code!(&mut) } else { code!(&) };
        Function::plain(code!(#reference self), code!(#borrow #field))
            .returning(&code!(#reference #ty))
    }

    /// A `match` on the active child of a compound state. `arm` leaves a child out with `None`.
    pub(super) fn match_child(
        &self,
        state: StateId,
        otherwise: &TokenStream,
        arm: impl Fn(StateId) -> Option<TokenStream>,
    ) -> TokenStream {
        let arms: Vec<TokenStream> = self.graph[state]
            .children
            .iter()
            .filter_map(|&child| {
                let (body, pattern) = (arm(child)?, self.active_pattern(child));
                Some(code!(#pattern => #body,))
            })
            .collect();
        if arms.is_empty() {
            return otherwise.clone();
        }
        let cell = self.layout.below(state);
        let own = &self.layout.cells[cell.0];
        let is_exhaustive = arms.len() == self.graph[state].children.len()
            && !own.can_be_vacant
            && own.variants.iter().all(|&variant| self.graph.covers(state, variant));
        let (subject, otherwise) =
            (self.cell_ref(cell), (!is_exhaustive).then(|| code!(_ => #otherwise,)));
        code!(match #subject { #(#arms)* #otherwise })
    }

    /// An arm for the vacant variant of `cell` or of one inside it, if there is one.
    pub(super) fn vacant_arm(&self, cell: CellId) -> Option<TokenStream> {
        let support = &self.names.support;
        self.layout.cells[cell.0].can_be_vacant.then(|| code!(_ => #support::broken(),))
    }
}
