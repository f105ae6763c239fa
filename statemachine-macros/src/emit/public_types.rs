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
pub fn item_attributes(attributes: &Attributes, summary: impl FnOnce() -> String) -> TokenStream {
    let (docs, lints) = (&attributes.docs, lint_attributes(attributes));
    let summary = docs.is_empty().then(summary).into_iter();
    let (derives, others) =
        (derives(attributes), attributes.others.iter().map(|other| tokens::stream(other)));
    code!(#(#[#docs])* #(#[doc = #summary])* #lints #derives #(#[#others])*)
}

fn derives(attributes: &Attributes) -> TokenStream {
    derive(attributes.derives.iter().map(|path| tokens::stream(path)))
}

impl Emitter<'_> {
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
            (&self.graph[ROOT], &self.graph.visibility, &self.names.core);
        let Declared { parameters, bounds } =
            self.declare_with_defaults(&self.plan.generics.machine);
        let (name, arguments) = (&machine.name, self.arguments(&self.plan.generics.machine));
        self.with_serde_if_possible(&machine.attributes, |attributes, serde| {
            let attributes = item_attributes(attributes, || "A state machine.".to_owned());
            code!(#attributes #[doc = #table] #serde #visibility struct #name #parameters #bounds { core: #core #arguments })
        })
    }

    fn event_enum(&self) -> Option<TokenStream> {
        let Some(Events::Declared { span, attributes, variants }) = &self.graph.events else {
            return None;
        };
        let (name, visibility, machine) =
            (self.names.public("Event"), &self.graph.visibility, self.names.machine());
        let attributes = item_attributes(attributes, || format!("The events of `{machine}`."));
        let Declared { parameters, bounds } =
            self.declare_with_defaults(&self.plan.generics.events);
        let variants = variants.iter().map(|variant| {
            let (name, payload) = (&variant.name, &variant.payload);
            let attributes =
                item_attributes(&variant.attributes, || format!("The event `{}`.", key(name)));
            let discriminant = variant.discriminant.iter().map(|value| tokens::stream(value));
            code!(#attributes #name #payload #(= #discriminant)*)
        });
        // rustc then suggests a missing `derive` at `events`.
        let visibility = visibility.clone().into_iter().map(|mut token| {
            token.set_span(at(*span));
            token
        });
        let item = quote_spanned!(at(*span)=> #(#visibility)* enum #name #parameters #bounds { #(#variants,)* });
        Some(code!(#attributes #[allow(missing_docs)] #item))
    }

    fn state_enum(&self) -> [TokenStream; 4] {
        let (runtime, option, name, visibility) =
            (&self.names.runtime, &self.names.option, &self.names.state, &self.graph.visibility);
        let (states, declared) = (&self.graph.states[1..], self.names.public("State"));
        let variants = states.iter().map(|state| {
            let (name, docs, lints) =
                (&state.name, &state.attributes.docs, lint_attributes(&state.attributes));
            let others = state.attributes.others.iter().map(|other| tokens::stream(other));
            code!(#(#[#docs])* #lints #(#[#others])* #name)
        });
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
                #[allow(missing_docs, dead_code)]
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
            let attributes =
                item_attributes(&field.attributes, || format!("The field `{}`.", key(name)));
            code!(#attributes #visibility #name: #ty)
        });
        let summary = format!("The `data` of `{}`.", key(&state.name));
        let (name, lints, derives) =
            (self.data_name(id), self.inherited_lints(id, true), derives(machine));
        let may_be_unreachable = self
            .graph
            .lineage(id)
            .any(|state| self.graph[state].attributes.allowed.contains(&Lint::UnreachableState));
        let unused = may_be_unreachable.then(|| code!(#[allow(dead_code)]));
        code!(#[doc = #summary] #lints #unused #derives #visibility struct #name #parameters #bounds { #(#fields,)* })
    }
}
