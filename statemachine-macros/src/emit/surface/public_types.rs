//! The machine's struct, and the types of its events, its states and their data.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use crate::emit::engine::states::storage;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::names::{Names, at, number};
use crate::resolve::graph::{Attributes, Events, Lint, ROOT, StateId};
use crate::resolve::key;
use crate::tokens;

/// An item's own attributes. `summary` stands in for missing docs.
pub fn item_attributes(attributes: &Attributes, summary: Option<String>) -> TokenStream {
    let docs = &attributes.docs;
    let lints = lint_attributes(attributes);
    let summary = summary.filter(|_| docs.is_empty()).into_iter();
    let derives = derives(attributes);
    let others = attributes.others.iter().map(|other| tokens::stream(other));
    code!(#(#[#docs])* #(#[doc = #summary])* #lints #derives #(#[#others])*)
}

fn derives(attributes: &Attributes) -> TokenStream {
    storage::derive(attributes.derives.iter().map(|path| tokens::stream(path)))
}

/// Whether the user has turned `missing_docs` on for an item in `state`, which then gets no stand-in.
pub fn wants_docs(w: &Writer, items: &[&Attributes], state: StateId) -> bool {
    let around = w.graph.lineage(state).map(|state| &w.graph[state].attributes);
    items.iter().copied().chain(around).find_map(|own| own.turns_on("missing_docs")) == Some(true)
}

/// Lets rustc see the undocumented parts of an item in `state`, or keeps them from it.
fn docs_level(w: &Writer, items: &[&Attributes], state: StateId) -> TokenStream {
    if wants_docs(w, items, state) {
        w.inherited_lints(state, true)
    } else {
        code!(#[allow(missing_docs)])
    }
}

pub fn public_types(
    w: &Writer,
    on_states: Option<&TokenStream>,
    on_data: &dyn Fn(StateId) -> TokenStream,
) -> Vec<TokenStream> {
    let mut items = Vec::new();
    items.extend(event_enum(w));
    items.extend(state_enum(w, on_states));
    items.extend(
        w.graph
            .state_ids()
            .filter(|&state| !w.graph[state].fields.is_empty())
            .map(|state| data_struct(w, state, &on_data(state))),
    );
    items
}

pub fn machine_struct(
    w: &Writer,
    attributes: &Attributes,
    table: &str,
    extra: &TokenStream,
) -> TokenStream {
    let visibility = &w.graph.visibility;
    let core = storage::holding(w, &w.names.core, &w.plan.generics.machine, ROOT);
    let Declared { parameters, bounds } = w.declare_with_defaults(&w.plan.generics.machine);
    let name = &w.graph[ROOT].name;
    let is_bare = attributes.docs.is_empty() && wants_docs(w, &[], ROOT);
    let attributes = item_attributes(attributes, (!is_bare).then(|| "A state machine.".to_owned()));
    let table = (!is_bare).then(|| code!(#[doc = #table]));
    code!(#attributes #table #extra #visibility struct #name #parameters #bounds { core: #core })
}

fn event_enum(w: &Writer) -> Option<TokenStream> {
    let Some(Events::Declared { span, attributes, variants }) = &w.graph.events else {
        return None;
    };
    let name = w.names.public("Event");
    let visibility = &w.graph.visibility;
    let machine = w.names.machine();
    let own = attributes;
    let docs_level = docs_level(w, &[attributes], ROOT);
    let attributes = item_attributes(own, Some(format!("The events of `{machine}`.")));
    let Declared { parameters, bounds } = w.declare_with_defaults(&w.plan.generics.events);
    let variants = variants.iter().map(|variant| {
        let name = &variant.name;
        let payload = &variant.payload;
        let attributes = item_attributes(
            &variant.attributes,
            (!wants_docs(w, &[&variant.attributes, own], ROOT))
                .then(|| format!("The event `{}`.", key(name))),
        );
        let discriminant = variant.discriminant.iter().map(|value| tokens::stream(value));
        code!(#attributes #name #payload #(= #discriminant)*)
    });
    // rustc then suggests a missing `derive` at `events`.
    let visibility = visibility.clone().into_iter().map(|mut token| {
        token.set_span(at(*span));
        token
    });
    let item = quote_spanned!(at(*span)=> #(#visibility)* enum #name #parameters #bounds { #(#variants,)* });
    Some(code!(#docs_level #attributes #item))
}

fn state_enum(w: &Writer, extra: Option<&TokenStream>) -> [TokenStream; 4] {
    let Names { runtime, option, .. } = w.names;
    let name = &w.names.state;
    let visibility = &w.graph.visibility;
    let states = &w.graph.states[1..];
    let declared = w.names.public("State");
    let variants = w.graph.state_ids().skip(1).map(|id| {
        let name = &w.graph[id].name;
        let attributes = &w.graph[id].attributes;
        let docs = &attributes.docs;
        let others = attributes.others.iter().map(|other| tokens::stream(other));
        let lints = match (wants_docs(w, &[], id), wants_docs(w, &[], ROOT)) {
            (false, false) => lint_attributes(attributes),
            _ => w.inherited_lints(id, false),
        };
        code!(#(#[#docs])* #lints #(#[#others])* #name)
    });
    let undocumented = (!wants_docs(w, &[], ROOT)).then(|| code!(#[allow(missing_docs)]));
    let all = w.graph.state_ids().skip(1).map(|state| w.names.variant(state));
    let texts = states.iter().map(|state| key(&state.name));
    let parent = if states.iter().all(|state| state.depth == 1) {
        code!(#option::None)
    } else {
        // The machine is number 0, and is not a variant.
        let parents = states.iter().map(|state| number(state.parent.unwrap_or(ROOT).0));
        code! {
            const PARENTS: &[usize] = &[#(#parents),*];
            <Self as #runtime::State>::ALL.get(PARENTS[self as usize].checked_sub(1)?).copied()
        }
    };
    let summary = format!("The states of `{}`.", w.names.machine());
    let lints = lint_attributes(&w.graph[ROOT].attributes);
    [
        code! {
            #[doc = #summary]
            #lints
            #undocumented
            #[allow(dead_code)]
            #[derive(
                ::core::clone::Clone, ::core::marker::Copy, ::core::hash::Hash,
                ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord,
            )]
            #extra
            #visibility enum #declared { #(#variants,)* }
        },
        code!(impl #runtime::State for #name {
            const ALL: &'static [Self] = &[#(Self::#all),*];
            #[inline]
            fn name(self) -> &'static str {
                const NAMES: &[&str] = &[#(#texts),*];
                NAMES[self as usize]
            }
            #[inline]
            fn parent(self) -> #option<Self> { #parent }
        }),
        // Derived, it would be an arm for each state.
        code!(impl ::core::fmt::Debug for #name {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                formatter.write_str(#runtime::State::name(*self))
            }
        }),
        code!(impl ::core::fmt::Display for #name {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                formatter.pad(#runtime::State::name(*self))
            }
        }),
    ]
}

fn data_struct(w: &Writer, id: StateId, extra: &TokenStream) -> TokenStream {
    let state = &w.graph[id];
    let machine = &w.graph[ROOT].attributes;
    let visibility = &w.graph.visibility;
    let Declared { parameters, bounds } = w.declare_with_defaults(&w.plan.generics.data[id.0]);
    let fields = state.fields.iter().map(|field| {
        let name = &field.name;
        let visibility = &field.visibility;
        let ty = tokens::stream(&field.ty);
        let attributes = item_attributes(
            &field.attributes,
            (!wants_docs(w, &[&field.attributes], id))
                .then(|| format!("The field `{}`.", key(name))),
        );
        code!(#attributes #visibility #name: #ty)
    });
    let summary = format!("The `data` of `{}`.", key(&state.name));
    let name = w.data_name(id);
    let lints = w.inherited_lints(id, true);
    let derives = derives(machine);
    let may_be_unreachable = w
        .graph
        .lineage(id)
        .any(|state| w.graph[state].attributes.level(Lint::UnreachableState).is_some());
    let unused = may_be_unreachable.then(|| code!(#[allow(dead_code)]));
    code!(#[doc = #summary] #lints #unused #derives #extra #visibility struct #name #parameters #bounds { #(#fields,)* })
}
