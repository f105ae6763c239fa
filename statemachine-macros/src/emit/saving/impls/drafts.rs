//! The types that a save is read into, and how the machine's own are taken out of them.
//!
//! Each cell has a draft with the same variants, and one more for a hole. A closure around what one variant
//! builds keeps a debug build from giving them all room on the stack at once.

use proc_macro2::{Ident, TokenStream};

use super::parts;
use crate::emit::engine::states::{build, storage};
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::names::{Names, ident, number};
use crate::plan::layout::{CellId, Slot};
use crate::resolve::graph::{ROOT, StateId};

pub fn cells(w: &Writer) -> impl Iterator<Item = CellId> + use<> {
    (0..w.layout.cells.len()).map(CellId)
}

pub fn cell_name(w: &Writer, cell: CellId) -> Ident {
    ident(&format!("__Draft{}", w.names.cell(cell).to_string().trim_start_matches('_')))
}

pub fn cell_type(w: &Writer, cell: CellId) -> TokenStream {
    let (name, arguments) = (cell_name(w, cell), w.arguments(&w.plan.generics.cells[cell.0]));
    code!(#name #arguments)
}

pub fn root_type(w: &Writer) -> TokenStream {
    let (name, arguments) = (w.names.hidden("Draft"), w.arguments(&w.plan.generics.machine));
    code!(#name #arguments)
}

pub fn has_node(w: &Writer, state: StateId) -> bool {
    state == ROOT || !parts::saved_slots(w, state).is_empty()
}

/// The fields of the draft of `state`: its `node`, if it has one, and its cells.
pub fn field_names(w: &Writer, state: StateId) -> Vec<Ident> {
    let cells = w.layout.cells_in(w.graph, state).into_iter().map(|cell| w.cell_field(cell));
    has_node(w, state).then(|| ident("node")).into_iter().chain(cells).collect()
}

/// The pattern of the draft of a cell that binds those.
pub fn pattern(w: &Writer, state: StateId) -> TokenStream {
    let (ty, variant) = (cell_name(w, w.layout.cell_of(state)), w.names.variant(state));
    let fields = field_names(w, state);
    code!(#ty::#variant { #(#fields),* })
}

/// The same fields before anything is read into them.
pub fn empty_fields(w: &Writer, state: StateId) -> TokenStream {
    let (saving, names) = (parts::saving(w), field_names(w, state));
    let node = has_node(w, state).then(|| code!(#saving::Node::new()));
    let cells = w
        .layout
        .cells_in(w.graph, state)
        .into_iter()
        .map(|_| code!(::core::default::Default::default()));
    let values = node.into_iter().chain(cells);
    code!(#(#names: #values,)*)
}

fn field_types(w: &Writer, state: StateId) -> TokenStream {
    let names = field_names(w, state);
    let node = has_node(w, state).then(|| node_type(w, state));
    let types = node
        .into_iter()
        .chain(w.layout.cells_in(w.graph, state).into_iter().map(|cell| cell_type(w, cell)));
    code!(#(#names: #types,)*)
}

fn node_type(w: &Writer, id: StateId) -> TokenStream {
    let (saving, time, state) = (parts::saving(w), &w.names.time, &w.graph[id]);
    let twin = parts::twin_type(w, id);
    let data =
        if state.fields.is_empty() { code!(#saving::NoData) } else { code!(#saving::Data<#twin>) };
    let ring =
        state.remember.map_or(code!(#saving::NoRing), |_| storage::slot_type(w, id, Slot::Ring));
    let frames = state.stack.map(number).map_or(code!(#saving::NoFrames), |size| {
        let frame = cell_type(w, w.layout.below(id));
        code!(#saving::Suspended<#frame, #size>)
    });
    let inner = state.mount.as_ref().map_or(code!(#saving::NoInner), |mount| {
        let draft = parts::mounted_draft(w, mount);
        code!(#saving::Inner<#draft>)
    });
    let timers = number(parts::timer_slots(w, id).len());
    code!(#saving::Node<#time, #data, #ring, #frames, #inner, #timers>)
}

/// The fields of the variant of `state`, or of the core, out of those of its draft.
fn taken_fields(w: &Writer, state: StateId) -> TokenStream {
    let timers = parts::timer_slots(w, state);
    let slots = w.layout.slots(state).iter().map(|&slot| {
        let name = w.names.slot(slot);
        let index = timers.iter().position(|&own| own == slot).map(number);
        let value = match slot {
            Slot::Data => code!(node.data.take()),
            Slot::Clock | Slot::Updated | Slot::Reported | Slot::Ring => code!(node.#name),
            Slot::Period(_) => code!(node.period(#index)),
            Slot::Timer(_) => code!(node.timer(#index)),
            Slot::LastDelay(_) => code!(node.last_delay(#index)),

            Slot::Stack => code!(node.stack.take(|frame| frame.take(with_mounted))),
            Slot::Mounted => code!(node.mounted.take(with_mounted)),
            Slot::Started => build::fresh_slot(w, state, slot, &[], &build::site(w, false, false)),
        };
        code!(#name: #value,)
    });
    let cells = w.layout.cells_in(w.graph, state).into_iter().map(|cell| {
        let field = w.cell_field(cell);
        code!(#field: #field.take(with_mounted),)
    });
    slots.chain(cells).collect()
}

pub fn items(w: &Writer) -> Vec<TokenStream> {
    let mut items = Vec::from(root(w));
    for cell in cells(w) {
        items.extend(of_cell(w, cell));
    }
    items
}

fn of_cell(w: &Writer, id: CellId) -> [TokenStream; 3] {
    let Names { support, option, state, .. } = w.names;
    let (saving, cell) = (parts::saving(w), &w.layout.cells[id.0]);
    let (name, ty) = (cell_name(w, id), cell_type(w, id));
    let (real_name, real) = (w.names.cell(id), w.cell_type(id));
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.cells[id.0]);
    let variants = cell.variants.iter().map(|&state| {
        let (variant, fields) = (w.names.variant(state), field_types(w, state));
        code!(#variant { #fields })
    });
    let arms = cell.variants.iter().map(|&state| {
        let (pattern, variant, fields) =
            (pattern(w, state), w.names.variant(state), taken_fields(w, state));
        if fields.is_empty() {
            code!(#pattern => #real_name::#variant,)
        } else {
            code!(#pattern => #support::run(|| #real_name::#variant { #fields }),)
        }
    });
    let holder = parts::owner_value(w, cell.holder);
    let region = cell.region.map_or(code!(#option::None), |region| parts::owner_value(w, region));
    [
        code!(enum #name #parameters #bounds { __Hole(#saving::Hole<#state, #real>), #(#variants,)* }),
        code!(impl #parameters ::core::default::Default for #ty #bounds {
            fn default() -> Self { Self::__Hole(#saving::Hole::new(#holder, #region)) }
        }),
        code!(impl #parameters #ty #bounds {
            fn take(&mut self, with_mounted: bool) -> #real {
                match self { Self::__Hole(hole) => #support::given(hole.made.take()), #(#arms)* }
            }
        }),
    ]
}

fn root(w: &Writer) -> [TokenStream; 3] {
    let (saving, time, visibility) = (parts::saving(w), &w.names.time, w.method_visibility());
    let (name, ty) = (w.names.hidden("Draft"), root_type(w));
    let (machine_name, machine) = (&w.graph[ROOT].name, w.machine_type());
    let (core_name, core) = (&w.names.core, w.core_type());
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let (event, queue) = if w.needs.defers {
        (w.event_type(), w.graph.queue)
    } else {
        (code!(#saving::IgnoredAny), 0)
    };
    let (queue, waits) = (number(queue), number(if w.needs.buffers { queue } else { 0 }));
    let kept = w.needs.defers.then(|| {
        if w.needs.buffers {
            code!(kept: self.kept.buffer(),)
        } else {
            code!(kept: self.kept.ring(),)
        }
    });
    let records = w.names.hidden("Records");
    let [record_types, no_records, taken_records] =
        [code!(#records), code!(#records::NONE), code!(self.records)]
            .map(|value| w.layout.has_records().then(|| code!(records: #value,)));
    let phantom =
        (!w.plan.generics.phantom.is_empty()).then(|| code!(phantom: ::core::marker::PhantomData,));
    let (types, empty, taken) =
        (field_types(w, ROOT), empty_fields(w, ROOT), taken_fields(w, ROOT));
    [
        code! {
            #[doc(hidden)]
            #visibility struct #name #parameters #bounds {
                #types #record_types kept: #saving::Kept<#event, #time, #queue, #waits>, machine: ::core::marker::PhantomData<#core>,
            }
        },
        code!(impl #parameters #ty #bounds {
            fn core(&mut self, with_mounted: bool) -> #core {
                let Self { node, active, .. } = self;
                #core_name { #taken #taken_records #kept #phantom }
            }
        }),
        code!(impl #parameters #saving::Draft for #ty #bounds {
            type Machine = #machine;
            fn new() -> Self { Self { #empty #no_records kept: #saving::Kept::new(), machine: ::core::marker::PhantomData } }
            fn take(&mut self) -> #machine { #machine_name { core: self.core(true) } }
        }),
    ]
}
