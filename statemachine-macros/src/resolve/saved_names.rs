//! What a save knows states and timers by, and `#[serde(rename = "…", alias = "…")]` on them.

use std::collections::HashSet;

use proc_macro2::TokenTree;

use super::code::Piece;
use super::graph::{Attributes, SavedNames, StateId, Trigger};
use super::{Resolver, key};
use crate::collections::Gather;
use crate::parse::syntax;
use crate::tokens::{self, Kind, Token};

impl Resolver<'_> {
    /// Takes them out of `attributes`, since the enum of states does not use serde's derive.
    pub(super) fn saved_names(&mut self, attributes: &mut Attributes) -> SavedNames {
        let mut names = SavedNames::default();
        for setting in attributes.serde_settings() {
            match &setting[..] {
                [word, _, name] if word.is_word("alias") && name.kind == Kind::Literal => {
                    names.aliases.push(name.tree.clone());
                }
                [word, _, name] if word.is_word("rename") && name.kind == Kind::Literal => {
                    names.name = Some(name.tree.clone());
                }
                _ => {
                    self.errors.report(setting[0].span(), "a state is saved by its name alone; only `alias = \"…\"` and `rename = \"…\"` apply to it");
                }
            }
        }
        attributes.others.retain(|attribute| !attribute[0].is_word("serde"));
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
            if let Some(text) = text_of(name).filter(|text| !taken.insert(text.clone())) {
                self.errors.report(
                    name.span(),
                    format!("a state is already saved as `{text}`; choose another name"),
                );
            }
        }
    }

    /// The hash of a timer's time, and the rest of its key: those of its guard and what it does, and any name.
    pub(super) fn saved_timer(
        &mut self,
        state: StateId,
        rule: &syntax::Rule,
    ) -> Option<(u32, String)> {
        let (syntax::Trigger::After(time) | syntax::Trigger::Every(time)) = &rule.trigger else {
            return None;
        };
        let parts = [rule.guard.as_deref().unwrap_or_default(), &rule.consequence];
        let hashes = parts.map(|part| format!("{:06x}", hash(part))).join(".");
        let mut key = hashes.clone();
        for setting in rule.attributes.serde_settings() {
            let name = match &setting[..] {
                [word, _, name] if word.is_word("rename") => text_of(&name.tree),
                _ => None,
            };
            let Some(name) = name else {
                self.errors.report(
                    setting[0].span(),
                    "a timer takes only a name for saves; write `#[serde(rename = \"…\")]`",
                );
                continue;
            };
            let mut earlier = self.graph[state].rules.iter().map(|&id| &self.graph[id].saved_as);
            if earlier.any(|key| key.split_once(' ').is_some_and(|(_, own)| own == name)) {
                let message = format!(
                    "a timer of this state is already saved as `{name}`; choose another name"
                );
                self.errors.report(setting[2].span(), message);
            }
            key = format!("{hashes} {name}");
        }
        Some((hash(time), key))
    }
}

/// The key of a timer after its place. With a literal time, a save can find the timer that is nearest to it.
pub(super) fn timer_key((hash, rest): (u32, String), trigger: &Trigger) -> String {
    let (Trigger::After(time) | Trigger::Every(time)) = trigger else { return rest };
    let literal: Option<f32> = match &time.pieces[..] {
        [Piece::Nanoseconds(count, _)] => format!("{count}e-9").parse().ok(),
        [Piece::Token(TokenTree::Literal(literal))] => match syn::Lit::new(literal.clone()) {
            syn::Lit::Int(number) => number.base10_parse().ok(),
            syn::Lit::Float(number) => number.base10_parse().ok(),
            _ => None,
        },
        _ => None,
    };
    format!("{:06x}.{rest}", literal.map_or(hash, f32::to_bits))
}

fn text_of(literal: &TokenTree) -> Option<String> {
    syn::parse2::<syn::LitStr>(literal.clone().into()).ok().map(|text| text.value())
}

/// FNV-1a, cut to 24 bits. It is part of the save format. Layout, brackets, `,` and `;` do not count.
fn hash(code: &[Token]) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    tokens::walk(code, &mut |level, index| {
        let token = &level[index];
        if token.group().is_none() && !token.is_punct(',') && !token.is_punct(';') {
            for byte in token.tree.to_string().bytes().chain([0]) {
                hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            }
        }
    });
    (hash >> 24) ^ (hash & 0x00ff_ffff)
}
