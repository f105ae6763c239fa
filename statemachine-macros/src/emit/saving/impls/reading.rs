//! `Deserialize`, and how the runtime's reader finds its way through a draft.

use proc_macro2::TokenStream;

use super::drafts;
use super::parts::{self, Way};
use crate::emit::engine::states::history;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::names::Names;
use crate::plan::layout::CellId;
use crate::resolve::graph::StateId;

pub fn impls(w: &Writer) -> Vec<TokenStream> {
    let Names { state, time, .. } = w.names;
    let (saving, result) = (parts::saving(w), code!(::core::result::Result));
    let (core, draft, kind) = (w.core_type(), drafts::root_type(w), parts::time_kind(w));
    let Declared { parameters, bounds } =
        parts::declare_bounded(w, &w.plan.generics.machine, w.graph.state_ids(), Way::Loading);
    let denies = parts::setting(w, "deny_unknown_fields").is_some();
    let histories = w.layout.histories.iter().map(|&(owner, is_deep)| record(w, owner, is_deep));
    let mut items = vec![
        code!(impl #parameters #saving::ReadDraft<'de> for #draft #bounds {
            fn read<__D: #saving::Deserializer<'de>>(&mut self, deserializer: __D, reading: &mut #saving::Reading<'_>) -> #result<(), __D::Error> {
                let record = |owner: #state, is_deep: bool, active: &[bool]| match (owner, is_deep) { #(#histories)* _ => {} };
                let root = #saving::Root {
                    time: #kind, denies_unknown_keys: #denies, own: &mut self.node, active: &mut self.active, kept: &mut self.kept, record,
                };
                #saving::read_machine::<#state, #time, __D>(root, deserializer, reading)
            }
            fn finish(&mut self, reading: &mut #saving::Reading<'_>) {
                #saving::finish::<#state, #time>(&mut self.node, &mut self.active, reading);
            }
        }),
        code!(impl #parameters #saving::Deserialize<'de> for #core #bounds {
            fn deserialize<__D: #saving::Deserializer<'de>>(deserializer: __D) -> #result<Self, __D::Error> {
                let mut draft = <#draft as #saving::Draft>::new();
                #saving::load(&mut draft, deserializer)?;
                #result::Ok(draft.core(true))
            }
        }),
    ];
    items.extend(drafts::cells(w).map(|cell| walk(w, cell)));
    items
}

fn record(w: &Writer, owner: StateId, is_deep: bool) -> TokenStream {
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

fn walk(w: &Writer, cell: CellId) -> TokenStream {
    let Names { support, option, state, time, .. } = w.names;
    let (saving, ty) = (parts::saving(w), drafts::cell_type(w, cell));
    let Declared { parameters, bounds } = parts::declare_bounded(
        w,
        &w.plan.generics.cells[cell.0],
        parts::states_in(w, cell),
        Way::Loading,
    );
    let variants = &w.layout.cells[cell.0].variants;
    let openings = variants.iter().map(|&state| {
        let (value, variant, fields) =
            (w.state_value(state), w.names.variant(state), drafts::empty_fields(w, state));
        if fields.is_empty() {
            code!(#value => Self::#variant {},)
        } else {
            code!(#value => #support::run(|| Self::#variant { #fields }),)
        }
    });
    let visits =
        variants.iter().filter(|&&state| !drafts::field_names(w, state).is_empty()).map(|&state| {
            let (pattern, value) = (drafts::pattern(w, state), w.state_value(state));
            let node = drafts::has_node(w, state).then(|| code!(walker.node(#value, node);));
            let cells =
                w.layout.cells_in(w.graph, state).into_iter().map(|cell| w.cell_field(cell));
            code!(#pattern => { #node #(#saving::Cell::walk(#cells, walker);)* })
        });
    code!(impl #parameters #saving::Cell<'de, #state, #time> for #ty #bounds {
        fn walk(&mut self, walker: &mut impl #saving::Walker<'de, #state, #time>) {
            while let Self::__Hole(hole) = self {
                let #option::Some(state) = walker.hole(hole) else { return };
                *self = match state { #(#openings)* _ => continue };
            }
            match self { #(#visits)* _ => {} }
        }
    })
}
