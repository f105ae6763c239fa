//! `Serialize`: each cell hands its active states, with what they store, to the runtime's writer.

use proc_macro2::{Ident, TokenStream};

use super::parts::{self, Way};
use crate::emit::engine::states::{history, inspect};
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::plan::layout::{CellId, Slot};
use crate::resolve::graph::{ROOT, StateId};

/// The slots of `state`, which are borrowed under their own names, as the runtime's `Parts`.
fn saved_parts(w: &Writer, state: StateId) -> TokenStream {
    let saving = parts::saving(w);
    let owner = parts::owner_value(w, state);
    parts::saved_slots(w, state).iter().rev().fold(code!(()), |rest, &slot| {
        let part = parts::part_key(w, slot);
        let name = w.names.slot(slot);
        match slot {
            Slot::Data => code!((#part, #saving::ByName(#name), #rest)),
            Slot::Stack => code!((#part, #saving::Frames(#owner, #name), #rest)),
            _ => code!((#part, #name, #rest)),
        }
    })
}

pub fn save_impls(w: &Writer) -> Vec<TokenStream> {
    let support = &w.names.support;
    let saving = parts::saving(w);
    let core = w.core_type();
    let time = parts::time_kind(w);
    let Declared { parameters, bounds } =
        parts::declare_bounded(w, &w.plan.generics.machine, w.graph.state_ids(), Way::Saving);
    let borrow = w.borrow_slots(false, ROOT, w.layout.slots(ROOT));
    let own = saved_parts(w, ROOT);
    let interrupted = inspect::is_interrupted(w).into_iter();
    let machine = w.names.machine();
    let [shallow, deep] = [false, true].map(|wanted| {
        let histories = w.layout.histories.iter().filter(|(_, is_deep)| *is_deep == wanted);
        let records = histories.map(|&(owner, is_deep)| {
            let fields =
                history::record_fields_of(w, owner, is_deep).into_iter().map(|(_, field)| field);
            let owner = w.state_value(owner);
            code!((#owner, &[#(self.records.#fields),*]))
        });
        code!(&[#(#records),*])
    });
    let kept =
        if w.needs.defers { code!(&self.kept) } else { code!(&#support::Ring::<(), 0>::new()) };
    let mut items = vec![code!(impl #parameters #saving::Serialize for #core #bounds {
        fn serialize<__S: #saving::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
            #(if #interrupted { return #saving::refuse_interrupted::<__S>(#machine); })*
            #borrow
            #saving::save(serializer, #time, #own, &self.active, [#shallow, #deep], #kept)
        }
    })];
    items.extend((0..w.layout.cells.len()).map(|cell| save_cell(w, CellId(cell))));
    items
}

fn save_cell(w: &Writer, cell: CellId) -> TokenStream {
    let saving = parts::saving(w);
    let state = &w.names.state;
    let ty = w.cell_type(cell);
    let vacant = w.vacant_arm(cell);
    let Declared { parameters, bounds } = parts::declare_bounded(
        w,
        &w.plan.generics.cells[cell.0],
        parts::states_in(w, cell),
        Way::Saving,
    );
    let arms = w.layout.cells[cell.0].variants.iter().map(|&variant| {
        let inner: Vec<Ident> = w.layout.cells_in(w.graph, variant).into_iter().map(|inner| w.cell_field(inner)).collect();
        let slots = w.layout.slots(variant).iter().map(|&slot| w.slot_part(variant, slot));
        let fields: Vec<_> = slots.chain(inner.iter().map(|field| (variant, code!(#field)))).collect();
        let pattern = w.pattern(cell, variant, &fields);
        let value = w.state_value(variant);
        let parts = saved_parts(w, variant);
        code!(#pattern => { sink.write_state(#value, #parts)?; #(#saving::SaveCell::save(#inner, sink)?;)* })
    });
    code!(impl #parameters #saving::SaveCell<#state> for #ty #bounds {
        fn save<__K: #saving::Sink<#state>>(&self, sink: &mut __K) -> ::core::result::Result<(), __K::Error> {
            match self { #(#arms)* #vacant }
            ::core::result::Result::Ok(())
        }
    })
}
