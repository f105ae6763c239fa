//! The impls that save and load a machine, which only a runtime with `serde` can use.

mod deserialize;
mod parts;
mod serialize;

use proc_macro2::TokenStream;

use crate::collections::Gather;
use crate::emit::writing::Writer;
use crate::resolve::graph::ROOT;
use crate::resolve::key;
use crate::tokens::Token;

pub fn items(w: &Writer, saves: bool, loads: bool) -> Vec<TokenStream> {
    let mut items = saved_state_impls(w);
    if saves {
        items.extend(serialize::save_impls(w));
    }
    if loads {
        items.extend(deserialize::load_impls(w));
    }
    items
}

/// Has the derives on a generic machine ask no more than its core does.
pub fn serde_bounds(w: &Writer) -> Option<(TokenStream, TokenStream)> {
    let settings =
        w.graph[ROOT].attributes.others.iter().filter(|attribute| attribute[0].is_word("serde"));
    let has_own = settings
        .gather(|attribute| attribute.iter().gather(Token::inside))
        .any(|word| word.is_word("bound"));
    if has_own || w.plan.generics.machine.is_empty() {
        return None;
    }
    // A string cannot hold `$crate`.
    let saving = parts::saving(w);
    let alias = w.names.hidden("Saving");
    let core = w.core_type();
    let saves = format!("{core}: {alias}::Serialize");
    let loads = format!("{core}: {alias}::Deserialize<'de>");
    Some((
        code!(use #saving as #alias;),
        code!(#[serde(bound(serialize = #saves, deserialize = #loads))]),
    ))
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
    vec![
        code!(impl #saving::SavedState for #state {
            const NAMES: &'static [&'static str] = &[#(#names),*];
            const ALIASES: &'static [(&'static str, Self)] = &[#(#aliases),*];
            const PARALLELS: &'static [Self] = &[#(#parallels),*];
            const MACHINE: &'static str = #machine;
        }),
        code!(impl #saving::Serialize for #state {
            fn serialize<__S: #saving::Serializer>(&self, serializer: __S) -> #result<__S::Ok, __S::Error> { #saving::serialize_state(*self, serializer) }
        }),
        code!(impl<'de> #saving::Deserialize<'de> for #state {
            fn deserialize<__D: #saving::Deserializer<'de>>(deserializer: __D) -> #result<Self, __D::Error> { #saving::deserialize_state(deserializer) }
        }),
    ]
}
