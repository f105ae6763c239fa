//! `#[serde(rename = "…", alias = "…")]` on a state.

use std::collections::HashSet;

use proc_macro2::TokenTree;

use super::graph::{Attributes, SavedNames};
use super::{Resolver, key};
use crate::collections::Gather;
use crate::tokens::{self, Kind};

impl Resolver<'_> {
    /// Takes them out of `attributes`, since the enum of states does not use serde's derive.
    pub(super) fn saved_names(&mut self, attributes: &mut Attributes) -> SavedNames {
        let mut names = SavedNames::default();
        let (of_serde, others): (Vec<_>, _) = std::mem::take(&mut attributes.others)
            .into_iter()
            .partition(|attribute| attribute[0].is_word("serde"));
        attributes.others = others;
        for list in of_serde.iter().filter_map(|attribute| attribute.get(1)?.group()) {
            for setting in tokens::split_types(&tokens::read(list.stream()), ',') {
                match setting {
                    [word, _, name] if word.is_word("alias") && name.kind == Kind::Literal => {
                        names.aliases.push(name.tree.clone());
                    }
                    [word, _, name] if word.is_word("rename") && name.kind == Kind::Literal => {
                        names.name = Some(name.tree.clone());
                    }
                    _ => {
                        let span = setting.first().map_or(list.span(), tokens::Token::span);
                        self.errors.report(span, "a state is saved by its name alone; only `alias = \"…\"` and `rename = \"…\"` apply to it");
                    }
                }
            }
        }
        names
    }

    /// A name that two states answer to would load as the wrong one.
    pub(super) fn check_saved_names(&mut self) {
        let states = &self.graph.states[1..];
        let plain = states.iter().filter(|state| state.saved.name.is_none());
        let mut taken: HashSet<String> = plain.map(|state| key(&state.name)).collect();
        for name in
            states.iter().gather(|state| state.saved.name.iter().chain(&state.saved.aliases))
        {
            let text =
                syn::parse2::<syn::LitStr>(TokenTree::clone(name).into()).map(|text| text.value());
            if let Some(text) = text.ok().filter(|text| !taken.insert(text.clone())) {
                self.errors.report(
                    name.span(),
                    format!("a state is already saved as `{text}`; choose another name"),
                );
            }
        }
    }
}
