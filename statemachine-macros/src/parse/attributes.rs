//! Attributes, and the `cfg` predicates among them.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::Parser;
use super::syntax::{Attributes, Lint, Rust};
use crate::errors::{Level, closest};
use crate::tokens::{self, Cursor, Token};

/// What is known of the `cfg` predicates in a definition.
///
/// Only rustc can judge one, so the macro asks by calling itself under `#[cfg]`, and gets the
/// verdicts back in the order in which the predicates first appear.
#[derive(Default)]
pub struct Configuration {
    verdicts: Vec<bool>,
    order: HashMap<String, usize>,
    /// The first predicate that has no verdict yet.
    open_question: Option<TokenStream>,
}

impl Configuration {
    pub fn new(verdicts: Vec<bool>) -> Self {
        Self { verdicts, ..Self::default() }
    }

    /// The call that gets the next verdict, if one is missing.
    pub fn ask_rustc(&self, runtime: &TokenTree, definition: &TokenStream) -> Option<TokenStream> {
        let (predicate, known) = (self.open_question.as_ref()?, &self.verdicts);
        Some(quote! {
            #[cfg(#predicate)]
            #runtime::__private::expand! { #runtime [#(#known)* true] { #definition } }
            #[cfg(not(#predicate))]
            #runtime::__private::expand! { #runtime [#(#known)* false] { #definition } }
        })
    }

    fn holds(&mut self, predicate: &[Token]) -> bool {
        let predicate = tokens::stream(predicate);
        let next = self.order.len();
        let index = *self.order.entry(predicate.to_string()).or_insert(next);
        self.verdicts.get(index).copied().unwrap_or_else(|| {
            self.open_question.get_or_insert(predicate);
            false
        })
    }
}

impl Parser<'_> {
    pub(super) fn attributes(&mut self, input: &mut Cursor) -> Attributes {
        let mut attributes = Attributes::default();
        while input.eat("#") {
            if input.at("!") {
                self.errors.report(
                    input.span(),
                    "an inner attribute cannot stand here; write `#[…]` or `///` before the item",
                );
                input.take(1);
                input.eat_group(Delimiter::Bracket);
            } else if let Ok(group) = self.group(input, Delimiter::Bracket, "an attribute in `[…]`")
            {
                self.attribute(&tokens::read(group.stream()), &mut attributes);
            }
        }
        attributes
    }

    fn attribute(&mut self, attribute: &[Token], attributes: &mut Attributes) {
        let Some(name) = attribute.first() else { return };
        let arguments = match attribute {
            [_, list] => list.group().map(|group| tokens::read(group.stream())).unwrap_or_default(),
            _ => Vec::new(),
        };
        let mut arguments =
            tokens::split_types(&arguments, ',').into_iter().filter(|part| !part.is_empty());
        match name.word().unwrap_or_default() {
            keyword @ ("cfg" | "cfg_attr") => match arguments.next() {
                None => drop(self.errors.report(
                    name.span(),
                    format!(
                        "`{keyword}` has no condition; write one as in `#[cfg(feature = \"name\")]`"
                    ),
                )),
                Some(predicate) if self.configuration.holds(predicate) => {
                    arguments.for_each(|attribute| self.attribute(attribute, attributes));
                }
                Some(_) => attributes.is_disabled |= keyword == "cfg",
            },
            "doc" => attributes.docs.push(tokens::stream(attribute)),
            "derive" => attributes.derives.extend(arguments.map(<[Token]>::to_vec)),
            "forget" => attributes.forget = Some(name.span()),
            keyword @ ("allow" | "expect" | "warn" | "deny" | "forbid") => {
                // An item's code is spread over several functions, which would each have to meet an `expect`.
                let (keyword, level) = match keyword {
                    "allow" | "expect" => ("allow", Level::Allow),
                    "warn" => (keyword, Level::Warn),
                    _ => (keyword, Level::Deny),
                };
                let of_rustc: Vec<&[Token]> =
                    arguments.filter(|lint| !self.set_own(lint, level, attributes)).collect();
                let has_lint = of_rustc.iter().any(|lint| !lint[0].is_word("reason"));
                let keyword = Ident::new(keyword, name.span());
                attributes.lints.extend(has_lint.then(|| lint_level(&keyword, &of_rustc)));
            }
            _ => attributes.others.push(attribute.to_vec()),
        }
    }

    /// Whether `lint` is one of this macro's, or meant as one.
    fn set_own(&mut self, lint: &[Token], level: Level, attributes: &mut Attributes) -> bool {
        let [token] = lint else { return false };
        let Some(word) = token.word() else { return false };
        // rustc has lints that are only a few letters from ours.
        if matches!(word, "unreachable_code" | "unreachable_patterns" | "unreachable_pub") {
            return false;
        }
        let Some(meant) = closest(word, Lint::ALL.map(Lint::name)) else { return false };
        if meant != word && level != Level::Allow {
            return false;
        } else if meant != word {
            self.errors.report(token.span(), format!("no check `{word}`; did you mean `{meant}`?"));
        }
        let lint = Lint::ALL.into_iter().find(|lint| lint.name() == meant);
        attributes.levels.extend(lint.map(|lint| (lint, level)));
        true
    }
}

fn lint_level(keyword: &Ident, lints: &[&[Token]]) -> Rust {
    let lints = lints.iter().map(|lint| tokens::stream(lint));
    tokens::read(quote_spanned!(keyword.span()=> #keyword(#(#lints),*)))
}
