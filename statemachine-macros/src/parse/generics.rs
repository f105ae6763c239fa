//! The machine's generic parameters and `where` clause.

use proc_macro2::Delimiter;
use quote::quote;

use super::syntax::{GenericKind, GenericParameter, Generics};
use super::{Parsed, Parser, extent};
use crate::tokens::{self, Cursor, Token};

impl Parser<'_> {
    pub(super) fn generics(&mut self, input: &mut Cursor) -> Parsed<Generics> {
        let mut generics = Generics::default();
        if !input.at("<") {
            return Ok(generics);
        }
        let span = input.span();
        let list = input.take(extent::angles(input.rest())).to_vec();
        let inside = match list.as_slice() {
            [_, inside @ .., close] if close.is_punct('>') => inside,
            _ => {
                return Err(self
                    .errors
                    .report(span, "these generic parameters are not closed; add `>`"));
            }
        };
        for part in tokens::split_types(inside, ',') {
            self.generic_parameter(&mut Cursor::new(part.to_vec(), span), &mut generics)?;
        }
        Ok(generics)
    }

    fn generic_parameter(&mut self, input: &mut Cursor, generics: &mut Generics) -> Parsed<()> {
        let kind = if input.eat_word("const").is_some() {
            GenericKind::Const
        } else if input.at("'") {
            GenericKind::Lifetime
        } else {
            GenericKind::Type
        };
        let start = input.position();
        let quote = if input.eat("'") { "'" } else { "" };
        let name = format!("{quote}{}", self.name(input, "a generic parameter")?);
        let subject = input.since(start).to_vec();
        let argument = tokens::stream(&subject);
        let mut declaration = argument.clone();

        let has_bounds = input.eat(":");
        let parts = tokens::split_types(input.rest(), '=');
        let bounds = parts.first().copied().unwrap_or_default();
        if !has_bounds && !bounds.is_empty() {
            return Err(self.expected(input, "`:` or `,`"));
        }
        if kind == GenericKind::Const {
            let ty = tokens::stream(bounds);
            declaration = quote!(const #argument: #ty);
        } else {
            add_predicates(&subject, bounds, generics);
        }
        let default = parts.get(1).map(|default| default.to_vec());
        generics.parameters.push(GenericParameter { name, argument, declaration, default, kind });
        Ok(())
    }

    pub(super) fn where_clause(
        &mut self,
        input: &mut Cursor,
        generics: &mut Generics,
    ) -> Parsed<()> {
        let Some(span) = input.eat_word("where") else { return Ok(()) };
        let length = input.rest().iter().rposition(|token| token.is_group(Delimiter::Brace));
        let clause = input.take(length.unwrap_or(usize::from(!input.is_done()))).to_vec();
        for predicate in tokens::split_types(&clause, ',') {
            let is_colon = |at: usize| {
                predicate[at].is_punct(':')
                    && !tokens::starts_with(&predicate[at..], "::")
                    && !(at > 0 && tokens::starts_with(&predicate[at - 1..], "::"))
            };
            let Some(colon) = (0..predicate.len()).find(|&at| is_colon(at)) else {
                let span = predicate.first().map_or(span, Token::span);
                return Err(self.errors.report(span, "expected a bound, as in `T: Trait`"));
            };
            add_predicates(&predicate[..colon], &predicate[colon + 1..], generics);
        }
        Ok(())
    }
}

/// Splits `T: A + B`, since a generated type may have the parameters of `A` but not those of `B`.
fn add_predicates(subject: &[Token], bounds: &[Token], generics: &mut Generics) {
    for bound in tokens::split_types(bounds, '+') {
        let (subject, bound) = (tokens::stream(subject), tokens::stream(bound));
        generics.predicates.push(tokens::read(quote!(#subject: #bound)));
    }
}
