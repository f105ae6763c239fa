//! The machine's struct, and the types of its events, its states and their data.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::Emitter;
use super::generics::Declared;
use super::names::{at, number};
use super::routines::lint_attributes;
use super::storage::derive;
use crate::resolve::graph::{Attributes, Events, Lint, ROOT, StateId};
use crate::resolve::key;
use crate::tokens;

/// An item's own attributes. `summary` stands in for missing docs.
pub fn item_attributes(attributes: &Attributes, summary: Option<String>) -> TokenStream {
    let (docs, lints) = (&attributes.docs, lint_attributes(attributes));
    let summary = summary.filter(|_| docs.is_empty()).into_iter();
    let (derives, others) =
        (derives(attributes), attributes.others.iter().map(|other| tokens::stream(other)));
    code!(#(#[#docs])* #(#[doc = #summary])* #lints #derives #(#[#others])*)
}

fn derives(attributes: &Attributes) -> TokenStream {
    derive(attributes.derives.iter().map(|path| tokens::stream(path)))
}

impl Emitter<'_> {
    /// Whether the user has turned `missing_docs` on for an item in `state`, which then gets no stand-in.
    pub(super) fn wants_docs(&self, items: &[&Attributes], state: StateId) -> bool {
        let around = self.graph.lineage(state).map(|state| &self.graph[state].attributes);
        items.iter().copied().chain(around).find_map(|own| own.turns_on("missing_docs"))
            == Some(true)
    }

    /// Lets rustc see the undocumented parts of an item in `state`, or keeps them from it.
    fn docs_level(&self, items: &[&Attributes], state: StateId) -> TokenStream {
        if self.wants_docs(items, state) {
            self.inherited_lints(state, true)
        } else {
            code!(#[allow(missing_docs)])
        }
    }

    pub(super) fn public_types(&self) -> Vec<TokenStream> {
        let mut items = Vec::new();
        items.extend(self.event_enum());
        items.extend(self.state_enum());
        items.extend(
            self.graph
                .state_ids()
                .filter(|&state| !self.graph[state].fields.is_empty())
                .map(|state| self.data_struct(state)),
        );
        items
    }

    pub(super) fn machine_struct(&self, table: &str) -> TokenStream {
        let (machine, visibility, core) =
            (&self.graph[ROOT], &self.graph.visibility, self.holding(&self.core_type(), ROOT));
        let Declared { parameters, bounds } =
            self.declare_with_defaults(&self.plan.generics.machine);
        let name = &machine.name;
        self.with_serde_if_possible(&machine.attributes, |attributes, serde| {
            let is_bare = attributes.docs.is_empty() && self.wants_docs(&[], ROOT);
            let attributes = item_attributes(attributes, (!is_bare).then(|| "A state machine.".to_owned()));
            let table = (!is_bare).then(|| code!(#[doc = #table]));
            code!(#attributes #table #serde #visibility struct #name #parameters #bounds { core: #core })
        })
    }

    fn event_enum(&self) -> Option<TokenStream> {
        let Some(Events::Declared { span, attributes, variants }) = &self.graph.events else {
            return None;
        };
        let (name, visibility, machine) =
            (self.names.public("Event"), &self.graph.visibility, self.names.machine());
        let (own, docs_level) = (attributes, self.docs_level(&[attributes], ROOT));
        let attributes = item_attributes(own, Some(format!("The events of `{machine}`.")));
        let Declared { parameters, bounds } =
            self.declare_with_defaults(&self.plan.generics.events);
        let variants = variants.iter().map(|variant| {
            let (name, payload) = (&variant.name, &variant.payload);
            let attributes = item_attributes(
                &variant.attributes,
                (!self.wants_docs(&[&variant.attributes, own], ROOT))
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

    fn state_enum(&self) -> [TokenStream; 4] {
        let (runtime, option, name, visibility) =
            (&self.names.runtime, &self.names.option, &self.names.state, &self.graph.visibility);
        let (states, declared) = (&self.graph.states[1..], self.names.public("State"));
        let variants = self.graph.state_ids().skip(1).map(|id| {
            let (name, attributes) = (&self.graph[id].name, &self.graph[id].attributes);
            let (docs, others) =
                (&attributes.docs, attributes.others.iter().map(|other| tokens::stream(other)));
            let lints = match (self.wants_docs(&[], id), self.wants_docs(&[], ROOT)) {
                (false, false) => lint_attributes(attributes),
                _ => self.inherited_lints(id, false),
            };
            code!(#(#[#docs])* #lints #(#[#others])* #name)
        });
        let undocumented = (!self.wants_docs(&[], ROOT)).then(|| code!(#[allow(missing_docs)]));
        let (all, texts) = (
            self.graph.state_ids().skip(1).map(|state| self.names.variant(state)),
            states.iter().map(|state| key(&state.name)),
        );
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
        let (summary, lints) = (
            format!("The states of `{}`.", self.names.machine()),
            lint_attributes(&self.graph[ROOT].attributes),
        );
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

    fn data_struct(&self, id: StateId) -> TokenStream {
        let (state, machine, visibility) =
            (&self.graph[id], &self.graph[ROOT].attributes, &self.graph.visibility);
        let Declared { parameters, bounds } =
            self.declare_with_defaults(&self.plan.generics.data[id.0]);
        let fields = state.fields.iter().map(|field| {
            let (name, visibility, ty) =
                (&field.name, &field.visibility, tokens::stream(&field.ty));
            let attributes = item_attributes(
                &field.attributes,
                (!self.wants_docs(&[&field.attributes], id))
                    .then(|| format!("The field `{}`.", key(name))),
            );
            code!(#attributes #visibility #name: #ty)
        });
        let summary = format!("The `data` of `{}`.", key(&state.name));
        let (name, lints, derives) =
            (self.data_name(id), self.inherited_lints(id, true), derives(machine));
        let may_be_unreachable = self
            .graph
            .lineage(id)
            .any(|state| self.graph[state].attributes.level(Lint::UnreachableState).is_some());
        let unused = may_be_unreachable.then(|| code!(#[allow(dead_code)]));
        code!(#[doc = #summary] #lints #unused #derives #visibility struct #name #parameters #bounds { #(#fields,)* })
    }
}
