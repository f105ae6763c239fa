//! The pattern after `on`, `defer` and `forward`.

use proc_macro2::Delimiter;

use super::mentions::{Mention, MentionKind};
use super::syntax::{Alternative, Shape};
use super::{Parsed, Parser, extent};
use crate::tokens::{self, Cursor, Kind, Token, starts_with};

impl Parser<'_> {
    /// `A | B { x }`. A binding of the whole event is repeated on each alternative.
    pub(super) fn alternatives(
        &mut self,
        input: &mut Cursor,
        outer_binding: &[Token],
    ) -> Parsed<Vec<Alternative>> {
        let mut alternatives = Vec::new();
        input.eat("|");
        loop {
            let at_sign =
                input.rest().iter().take(4).take_while(|token| token.word().is_some()).count();
            let is_bound =
                at_sign > 0 && input.rest().get(at_sign).is_some_and(|token| token.is_punct('@'));
            let binding =
                [outer_binding, input.take(if is_bound { at_sign + 1 } else { 0 })].concat();
            let is_tuple = input.peek().is_some_and(tokens::is_tuple);
            match if is_tuple { None } else { input.eat_group(Delimiter::Parenthesis) } {
                Some(group) => {
                    let inside = &mut Cursor::inside(&group);
                    alternatives.extend(self.alternatives(inside, &binding)?);
                    if !inside.is_done() {
                        return Err(self.expected(inside, "`|` or `)`"));
                    }
                }
                None => alternatives.push(Alternative { binding, shape: self.shape(input)? }),
            }
            if !input.eat("|") {
                return Ok(alternatives);
            }
        }
    }

    fn shape(&mut self, input: &mut Cursor) -> Parsed<Shape> {
        if let Some(span) = input.eat_word("_") {
            return Ok(Shape::Any(span));
        }
        let pattern = &input.rest()[..extent::alternative(input.rest())];
        if is_more_than_a_name(pattern) {
            let name = pattern.iter().rfind(|token| token.group().is_none());
            self.mentions.push(Mention::new(MentionKind::Event, name));
            return Ok(Shape::Value(input.take(pattern.len()).to_vec()));
        }
        let name = self.unqualified_name(input, MentionKind::Event)?;
        if name == "done" {
            return Err(self.errors.report(
                name.span(),
                "`done` is not an event; give it a plain `on done` rule of its own",
            ));
        }
        let payload = match input.peek() {
            Some(next) if !extent::has_statements(next) => input
                .eat_group(Delimiter::Parenthesis)
                .or_else(|| input.eat_group(Delimiter::Brace)),
            _ => None,
        };
        Ok(Shape::Variant { name, payload })
    }
}

/// A pattern that is still being typed is not.
fn is_more_than_a_name(pattern: &[Token]) -> bool {
    match pattern {
        [] => false,
        [only] => {
            only.word().is_none_or(|word| matches!(word, "true" | "false"))
                && !matches!(only.kind, Kind::Punct(..))
        }
        [name, payload] if name.word().is_some() && payload.group().is_some() => false,
        [.., last] => {
            !matches!(last.kind, Kind::Punct(..))
                || last.is_punct('>')
                || starts_with(&pattern[pattern.len() - 2..], "..")
        }
    }
}
