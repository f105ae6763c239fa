//! Whether a machine that may have come from a save is one that the typed view describes.

use proc_macro2::TokenStream;

use crate::emit::engine::patterns;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::names::respan;
use crate::plan::layout::{CellId, Slot};
use crate::plan::typestate::Typestates;
use crate::resolve::graph::{Events, ROOT, StateId};

/// The conditions on the local `machine` that the results of the calls in `leaf` rest on. Only a
/// machine from a save, or a device after a fault, can fail them.
pub fn fits(w: &Writer, leaf: StateId, typestates: &Typestates) -> Vec<TokenStream> {
    let mut conditions = Vec::new();
    if let (true, Some(Events::Declared { variants, .. })) =
        (w.needs.defers && !w.graph.ends_machine(leaf), &w.graph.events)
    {
        let kept = typestates
            .kept
            .of(leaf)
            .iter()
            .map(|&index| patterns::any_payload(w, &respan(&variants[index].name)));
        conditions.push(code!(machine.core.kept.iter().all(|event| match event { #(#kept => true,)* _ => false })));
    }
    conditions.extend(w.needs.has_stacks.then(|| code!(machine.core.has_known_frames())));
    conditions
}

/// `has_known_frames` for the core, and for each cell that has a stack in it.
pub fn frame_checks(w: &Writer, typestates: &Typestates) -> Vec<TokenStream> {
    let has_stack_in = |state: StateId| {
        typestates.suspended.iter().any(|&(owner, _)| w.graph.covers(state, owner))
    };
    let check_of = |state: StateId| {
        let cell = w.layout.below(state);
        let is_deep = w.layout.cells[cell.0].variants.iter().any(|&inner| has_stack_in(inner));
        let (in_active, in_frame) = is_deep
            .then(|| (code!(&&active.has_known_frames()), code!(&&frame.has_known_frames())))
            .unzip();
        let mut parts = vec![(state, code!(active))];
        let frames = w.graph[state].stack.map(|_| {
            parts.push(w.slot_part(state, Slot::Stack));
            let leaves = typestates.suspended.of(state).iter().map(|&leaf| w.pattern(cell, leaf, &[]));
            code!(&& stack.frames().all(|frame| (match frame { #(#leaves => true,)* _ => false }) #in_frame))
        });
        (parts, code!(true #frames #in_active))
    };
    let method = |set, ty: TokenStream, arms: TokenStream| {
        let Declared { parameters, bounds } = w.declare(set);
        code!(impl #parameters #ty #bounds { fn has_known_frames(&self) -> bool { match self { #arms _ => true } } })
    };
    let mut items = Vec::from_iter(has_stack_in(ROOT).then(|| {
        let (parts, check) = check_of(ROOT);
        let pattern = w.core_pattern(&parts);
        method(&w.plan.generics.machine, w.core_type(), code!(#pattern => #check,))
    }));
    for (index, cell) in w.layout.cells.iter().enumerate() {
        let arms = cell.variants.iter().filter(|&&state| has_stack_in(state)).map(|&state| {
            let (parts, check) = check_of(state);
            let pattern = w.pattern(CellId(index), state, &parts);
            code!(#pattern => #check,)
        });
        let arms: TokenStream = arms.collect();
        items.extend(
            (!arms.is_empty())
                .then(|| method(&w.plan.generics.cells[index], w.cell_type(CellId(index)), arms)),
        );
    }
    items
}
