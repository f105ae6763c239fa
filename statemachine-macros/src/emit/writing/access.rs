//! Patterns and borrows that reach into the tree of cells.

use proc_macro2::{Ident, TokenStream};

use super::Writer;
use super::locals::ACTIVE;
use super::routines::Function;
use crate::plan::layout::{CellId, ROOT_CELL, Slot};
use crate::resolve::graph::{ROOT, StateId};

/// A field pattern, such as `clock`, for the variant of a state or for the core itself.
pub type Part = (StateId, TokenStream);

impl Writer<'_> {
    /// The pattern of `cell` that matches while `variant` is active, with `parts` on the way to it.
    pub fn pattern(&self, cell: CellId, variant: StateId, parts: &[Part]) -> TokenStream {
        let mut state = variant;
        let mut inner = None;
        loop {
            let own = self.layout.cell_of(state);
            let ty = self.names.cell(own);
            let name = self.names.variant(state);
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

    /// The pattern of `cell` that matches while any of `variants`, in written order, is active.
    pub fn any_of(&self, cell: CellId, variants: &[StateId]) -> TokenStream {
        // The cell, just below `cell`, on the way to a variant that is not in `cell` itself.
        let way_down = |variant: StateId| {
            let cells = std::iter::successors(Some(self.layout.cell_of(variant)), |inner| {
                Some(self.layout.cell_of(self.layout.cells[inner.0].holder))
            });
            cells.take_while(|&inner| inner != cell).last()
        };
        let runs = variants.chunk_by(|&first, &second| {
            way_down(first).is_some() && way_down(first) == way_down(second)
        });
        let patterns = runs.map(|run| {
            let Some(inner) = way_down(run[0]) else { return self.pattern(cell, run[0], &[]) };
            let holder = self.layout.cells[inner.0].holder;
            let field = self.cell_field(inner);
            let nested = self.any_of(inner, run);
            self.pattern(cell, holder, &[(holder, code!(#field: #nested))])
        });
        code!(#(#patterns)|*)
    }

    /// The pattern of the cell of `state` that matches while it is active.
    pub fn active_pattern(&self, state: StateId) -> TokenStream {
        self.any_of(self.layout.cell_of(state), self.layout.variants_of(self.graph, state))
    }

    /// The pattern of the core that binds `parts`, which lie on one line of descent.
    pub fn core_pattern(&self, parts: &[Part]) -> TokenStream {
        let own = parts.iter().filter(|(state, _)| *state == ROOT).map(|(_, field)| field);
        let deepest = parts.iter().map(|(state, _)| *state).max().filter(|&state| state != ROOT);
        let core = &self.names.core;
        let inner = deepest.map(|state| self.pattern(ROOT_CELL, state, parts));
        let inner = inner.map(|inner| code!(#ACTIVE: #inner,));
        code!(#core { #(#own,)* #inner .. })
    }

    /// A `let` that borrows `parts` from states that are known to be active.
    pub fn borrow(&self, is_mut: bool, parts: &[Part]) -> TokenStream {
        let this = &self.this;
        if parts.is_empty() {
            return code!();
        }
        let pattern = self.core_pattern(parts);
        let support = &self.names.support;
        let source = if is_mut { code!(&mut *#this) } else { code!(&*#this) };
        if parts.iter().all(|(state, _)| *state == ROOT) {
            code!(let #pattern = #source;)
        } else {
            code!(let #pattern = #source else { #support::broken() };)
        }
    }

    /// Borrows slots of one state under their own names.
    pub fn borrow_slots(&self, is_mut: bool, state: StateId, slots: &[Slot]) -> TokenStream {
        let parts: Vec<Part> = slots.iter().map(|&slot| self.slot_part(state, slot)).collect();
        self.borrow(is_mut, &parts)
    }

    pub fn slot_part(&self, state: StateId, slot: Slot) -> Part {
        let name = self.names.slot(slot);
        (state, code!(#name))
    }

    /// Borrows the `stack` of `owner` and its `active` children.
    pub fn borrow_stack(&self, owner: StateId) -> TokenStream {
        self.borrow(true, &[self.slot_part(owner, Slot::Stack), (owner, code!(#ACTIVE))])
    }

    /// An expression that calls a method without arguments on a slot.
    pub fn ask_slot(&self, state: StateId, slot: Slot, question: &TokenStream) -> TokenStream {
        let this = &self.this;
        let borrow = self.borrow_slots(false, state, &[slot]);
        let name = self.names.slot(slot);
        if state == ROOT {
            code!(#this.#name.#question)
        } else {
            code!(({ #borrow #name.#question }))
        }
    }

    /// A reference to a cell whose holder is active.
    pub fn cell_ref(&self, cell: CellId) -> TokenStream {
        let this = &self.this;
        if cell == ROOT_CELL {
            code!(&#this.#ACTIVE)
        } else {
            self.ask(&self.cell_accessor(cell, false))
        }
    }

    /// The same cell as a place to assign to.
    pub fn cell_place(&self, cell: CellId) -> TokenStream {
        let this = &self.this;
        if cell == ROOT_CELL {
            return code!(#this.#ACTIVE);
        }
        let reference = self.ask(&self.cell_accessor(cell, true));
        code!(*#reference)
    }

    fn cell_accessor(&self, cell: CellId, is_mut: bool) -> Ident {
        let holder = self.layout.cells[cell.0].holder;
        let (place, subject) = self.layout.cells[cell.0]
            .region
            .map_or(("inside", holder), |region| ("region", region));
        let words = [place, self.names.snake(subject), if is_mut { "mut" } else { "" }];
        self.routine(subject, &words, move |w| {
            let field = w.cell_field(cell);
            let ty = w.cell_type(cell);
            let borrow = w.borrow(is_mut, &[(holder, code!(#field))]);
            let reference = if is_mut { code!(&mut) } else { code!(&) };
            Function::plain(code!(#reference self), code!(#borrow #field))
                .returning(&code!(#reference #ty))
        })
    }

    /// A `match` on what is active below a compound state. It looks through the states that have
    /// neither a variant nor work of their own, and leaves out those for which `arm` gives `None`.
    pub fn match_below(
        &self,
        state: StateId,
        has_own_work: &dyn Fn(StateId) -> bool,
        arm: &dyn Fn(StateId) -> Option<TokenStream>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let arm = |inner| {
            let body = arm(inner)?;
            let pattern = self.active_pattern(inner);
            Some(code!(#pattern => #body,))
        };
        self.match_arms_below(state, has_own_work, &arm, otherwise)
    }

    /// The same, where `arm` writes whole arms.
    pub fn match_arms_below(
        &self,
        state: StateId,
        has_own_work: &dyn Fn(StateId) -> bool,
        arm: &dyn Fn(StateId) -> Option<TokenStream>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let cell = self.layout.below(state);
        let own = &self.layout.cells[cell.0];
        let mut is_exhaustive =
            !own.can_be_vacant && (own.holder == state || own.region == Some(state));
        let mut arms = TokenStream::new();
        let mut next = StateId(state.0 + 1);
        while self.graph.covers(state, next) {
            if !has_own_work(next) && !self.layout.is_variant(next) {
                next.0 += 1;
                continue;
            }
            match arm(next) {
                Some(arm) => arms.extend(arm),
                None => is_exhaustive = false,
            }
            next.0 = self.graph[next].end;
        }
        if arms.is_empty() {
            return otherwise.clone();
        }
        let subject = self.cell_ref(cell);
        let otherwise = (!is_exhaustive).then(|| code!(_ => #otherwise,));
        code!(match #subject { #arms #otherwise })
    }

    /// An arm for the vacant variant of `cell` or of one inside it, if there is one.
    pub fn vacant_arm(&self, cell: CellId) -> Option<TokenStream> {
        let support = &self.names.support;
        self.layout.cells[cell.0].can_be_vacant.then(|| code!(_ => #support::broken(),))
    }
}
