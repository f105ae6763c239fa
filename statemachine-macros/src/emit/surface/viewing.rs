//! What the inspector sees of a machine after a call.

use proc_macro2::TokenStream;

use crate::emit::engine::signals;
use crate::emit::engine::states::inspect;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::names::{Names, number};
use crate::plan::layout::Slot;
use crate::resolve::graph::ROOT;

pub fn impls(w: &Writer) -> [TokenStream; 2] {
    let Names { support, option, state, time, .. } = w.names;
    let viewing = code!(#support::viewing);
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let leaves = inspect::leaves(w);
    let clock = if w.names.has_clocks {
        let time_in = inspect::time_in(w);
        code!(#option::Some(|state| self.#time_in(state)))
    } else {
        code!(#option::None::<fn(#state) -> #option<#time>>)
    };
    let shows_data = w.graph[ROOT].attributes.derives("Debug");
    let mut parts = TokenStream::new();
    for state in w.graph.state_ids() {
        let node = number(state.0);
        for (slot, view) in [
            (
                Slot::Data,
                shows_data.then(|| code!(viewer.data(#node, #viewing::Shown(data).value()))),
            ),
            (Slot::Mounted, Some(code!(#viewing::Shown(mounted).view_mounted(#node, viewer)))),
        ] {
            let Some(view) = view.filter(|_| w.layout.has(state, slot)) else { continue };
            let pattern = w.core_pattern(&[w.slot_part(state, slot)]);
            parts.extend(code!(match self { #pattern => #view, _ => {} }));
        }
    }
    let kept = w.needs.defers.then(|| {
        let name = signals::event_name(w, &code!(event));
        code!(for (event, left) in self.kept.with_time_left() { viewer.kept(#name, #viewing::Shown(event).value(), left); })
    });
    let implement = |ty: TokenStream, body: TokenStream| code!(impl #parameters #viewing::Viewed for #ty #bounds { fn view(&self, viewer: #viewing::AnyViewer<'_>) { #body } });
    let body = code!(use #viewing::Unshown as _; #viewing::states(viewer, #support::leaves(self.#leaves()), #clock); #parts #kept);
    [
        implement(w.core_type(), body),
        implement(w.machine_type(), code!(#viewing::Viewed::view(&self.core, viewer);)),
    ]
}
