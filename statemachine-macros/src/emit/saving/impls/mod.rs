//! The impls that save and load a machine, which only a runtime with `serde` can use.

mod data;
mod drafts;
mod mending;
mod parts;
mod reading;
mod serialize;

use proc_macro2::TokenStream;

pub use data::data_attributes;

use crate::collections::Gather;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::names::number;
use crate::resolve::graph::{StateId, all_goals};
use crate::resolve::key;

pub fn items(w: &Writer, saves: bool, loads: bool) -> Vec<TokenStream> {
    let mut items = vec![restorable_impl(w, loads)];
    if saves || loads {
        let (saving, alias) = (parts::saving(w), parts::alias(w));
        items.push(code!(use #saving as #alias;));
        items.extend(saved_state_impls(w));
    }
    if saves {
        items.extend(serialize::save_impls(w));
    }
    if loads {
        items.extend(data::twins(w));
        items.extend(drafts::items(w));
        items.extend(reading::impls(w));
        items.push(mending::mend_impl(w));
    }
    items
}

/// Every machine has one, since one that it is mounted in cannot see how it is loaded.
fn restorable_impl(w: &Writer, loads: bool) -> TokenStream {
    let (runtime, saving) = (&w.names.runtime, parts::saving(w));
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let machine = w.machine_type();
    let draft = if loads { drafts::root_type(w) } else { code!(#saving::Undivided<Self>) };
    let manner = if w.graph.is_async { code!(Async) } else { code!(Plain) };
    code!(impl #parameters #runtime::saving::Restorable for #machine #bounds {
        type __Draft = #draft;
        type __Manner = #saving::#manner;
    })
}

/// Has the derives on a generic machine ask no more than its core does.
pub fn serde_bounds(w: &Writer) -> Option<TokenStream> {
    if parts::setting(w, "bound").is_some() || w.plan.generics.machine.is_empty() {
        return None;
    }
    let alias = parts::alias(w);
    let core = w.core_type();
    let saves = format!("{core}: {alias}::Serialize");
    let loads = format!("{core}: {alias}::Deserialize<'de>");
    Some(code!(#[serde(bound(serialize = #saves, deserialize = #loads))]))
}

/// A `match` from each state to its `list`.
fn lists_by_state(w: &Writer, list: &dyn Fn(StateId) -> Vec<TokenStream>) -> TokenStream {
    let arms = w.graph.state_ids().filter_map(|state| {
        let (owner, items) = (parts::owner_value(w, state), list(state));
        (!items.is_empty()).then(|| code!(#owner => &[#(#items),*],))
    });
    code!(match state { #(#arms)* _ => &[] })
}

fn saved_state_impls(w: &Writer) -> Vec<TokenStream> {
    let saving = parts::saving(w);
    let state = &w.names.state;
    let machine = w.names.machine();
    let result = code!(::core::result::Result);
    let ids = || w.graph.state_ids().skip(1);
    let names = ids().map(|id| {
        let written = key(&w.graph[id].name);
        w.graph[id].saved.name.as_ref().map_or_else(|| code!(#written), |name| code!(#name))
    });
    let aliases = ids().gather(|id| {
        let value = w.state_value(id);
        w.graph[id].saved.aliases.iter().map(move |alias| code!((#alias, #value)))
    });
    let parallels = ids().filter(|&id| w.graph.is_parallel(id)).map(|id| w.state_value(id));
    let demanding = ids()
        .filter(|&id| w.graph.is_region(id) && w.graph.demands_values(id))
        .map(|id| w.state_value(id));
    let (option, count) = (&w.names.option, number(w.graph.states.len() - 1));
    let timers = lists_by_state(w, &|state| {
        parts::timer_slots(w, state).into_iter().map(|slot| parts::part_key(w, slot)).collect()
    });
    let has_memory =
        w.layout.has_records() || w.graph.states.iter().any(|state| state.remember.is_some());
    let initial = lists_by_state(w, &|state| {
        let goals = all_goals(&w.graph[state].initial)
            .into_iter()
            .filter(|goal| has_memory && goal.state != state);
        goals.map(|goal| w.state_value(goal.state)).collect()
    });
    let tips = lists_by_state(w, &|state| {
        let tips = w.graph[state].remember.map(|_| w.graph.remembered_tips(state));
        tips.unwrap_or_default().into_iter().map(|tip| w.state_value(tip)).collect()
    });
    vec![
        code!(impl #saving::SavedState for #state {
            const NAMES: &'static [&'static str] = &[#(#names),*];
            const ALIASES: &'static [(&'static str, Self)] = &[#(#aliases),*];
            const PARALLELS: &'static [Self] = &[#(#parallels),*];
            const MACHINE: &'static str = #machine;
            const DEMANDING: &'static [Self] = &[#(#demanding),*];
            type Flags = [bool; #count];
            const NO_FLAGS: [bool; #count] = [false; #count];
            fn timers(state: #option<Self>) -> &'static [&'static str] { #timers }
            fn tips(state: #option<Self>) -> &'static [Self] { #tips }
            fn initial(state: #option<Self>) -> &'static [Self] { #initial }
        }),
        code!(impl #saving::Serialize for #state {
            fn serialize<__S: #saving::Serializer>(&self, serializer: __S) -> #result<__S::Ok, __S::Error> { #saving::serialize_state(*self, serializer) }
        }),
        code!(impl<'de> #saving::Deserialize<'de> for #state {
            fn deserialize<__D: #saving::Deserializer<'de>>(deserializer: __D) -> #result<Self, __D::Error> { #saving::deserialize_state(deserializer) }
        }),
    ]
}
