//! Names for the lifetimes that a type leaves out.

use proc_macro2::{Delimiter, TokenStream};

use super::graph::Rust;
use crate::parse::extent;
use crate::tokens::{self, Token, starts_with};

/// `ty` with a `lifetime` wherever one is left out, except in the signature of a function.
pub fn with_lifetimes(ty: &[Token], lifetime: &mut dyn FnMut() -> TokenStream) -> Rust {
    let (mut named, mut rest) = (Rust::new(), ty);
    while let [first, after @ ..] = rest {
        let is_signature = first.is_group(Delimiter::Parenthesis)
            && named
                .last()
                .and_then(Token::word)
                .is_some_and(|word| word == "fn" || word.starts_with("Fn"));
        if is_signature {
            let output = if starts_with(after, "->") { 2 + extent::ty(&after[2..]) } else { 0 };
            named.extend_from_slice(&rest[..=output]);
            rest = &after[output..];
            continue;
        }
        let is_placeholder =
            first.is_punct('\'') && after.first().is_some_and(|next| next.is_word("_"));
        match first.group() {
            Some(group) => {
                let inside = with_lifetimes(&first.inside(), lifetime);
                named.push(Token::new(tokens::regroup(group, tokens::stream(&inside))));
            }
            None if is_placeholder => {}
            None => named.push(first.clone()),
        }
        if is_placeholder || (first.is_punct('&') && !starts_with(after, "'")) {
            named.extend(tokens::read(lifetime()));
        }
        rest = &after[usize::from(is_placeholder)..];
    }
    named
}
