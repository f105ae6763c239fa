//! Which routines the optimiser has to inline.
//!
//! A hand-written `match` repeats a parent's rules in each of its leaves. We write them once, and LLVM
//! would not copy a function that has several callers. In a small machine we make it, and each leaf
//! then gets code in which the active state is a constant. In a large one the copies would cost more
//! build time and space than the calls cost time.
//!
//! The rest of the choices keep the usual way through a call in one function.

use proc_macro2::TokenStream;

use super::Emitter;
use super::routines::Routine;
use crate::plan::sharing::Family;
use crate::resolve::graph::{Graph, HookKind, StateId};

/// Counted as one for each leaf, and one more for each rule that it has or inherits.
const LARGEST_FLATTENED: usize = 192;

pub fn is_small(graph: &Graph) -> bool {
    let leaves = graph.state_ids().filter(|&state| graph[state].children.is_empty());
    let rules_of = |leaf| graph.lineage(leaf).map(|state| graph[state].rules.len()).sum::<usize>();
    leaves.map(|leaf| 1 + rules_of(leaf)).sum::<usize>() <= LARGEST_FLATTENED
}

impl Emitter<'_> {
    pub(super) fn inline_hint(&self, routine: Routine) -> TokenStream {
        let is_forced = match routine {
            Routine::Fault => return code!(#[cold]),
            // `Go` has to see its states as constants, and a settled call must not put its `Call` in
            // memory. A leaf's rules have one caller, and optimised alone they turn into slower tables.
            Routine::Go(_) | Routine::CheckSettled | Routine::Lane(..) => true,
            Routine::Dispatch(Family::Event) => self.needs.settles(),
            Routine::Offer(_, state) => self.is_small || self.graph[state].children.is_empty(),
            Routine::Tick(_)
            | Routine::Dispatch(Family::Always)
            | Routine::Walk(HookKind::Exit | HookKind::Suspend, _)
            | Routine::Unwind(_)
            | Routine::Record(_) => self.is_small,
            // Without `always` the loop mostly folds away, and a `raise!` leads straight to its rule.
            Routine::Conclude | Routine::Settle if self.is_small && !self.needs.has_always => true,
            // Inlined, its loop would make every call save registers.
            Routine::Conclude if self.needs.settles() => return code!(#[inline(never)]),
            _ => false,
        };
        if is_forced { always() } else { code!(#[inline]) }
    }

    /// The arms that run `body` while `state` is active. With one for each leaf, the `match` inside
    /// the inlined routine is decided already.
    pub(super) fn arms_by_leaf(&self, state: StateId, body: &TokenStream) -> TokenStream {
        let (cell, variants) =
            (self.layout.cell_of(state), self.layout.variants_of(self.graph, state));
        let runs = variants.chunks(if self.is_small { 1 } else { variants.len().max(1) });
        let patterns = runs.map(|run| self.any_of(cell, run));
        code!(#(#patterns => #body,)*)
    }
}

/// A debug build gains nothing by it, and would pay in stack.
pub fn always() -> TokenStream {
    code!(#[cfg_attr(not(debug_assertions), inline(always))])
}
