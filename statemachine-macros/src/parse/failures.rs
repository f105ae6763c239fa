//! `try` and `on error`.

use proc_macro2::Delimiter;

use super::syntax::{Attempt, Rust, Trigger};
use super::{Parsed, Parser, extent};
use crate::tokens::{self, Cursor, Token};

/// Whether a clause of `body`, the machine's own, begins with `error`.
pub fn has_error_setting(body: &[Token]) -> bool {
    let ends_clause_or_attribute = |token: &Token| {
        token.is_punct(';')
            || token.is_group(Delimiter::Brace)
            || token.is_group(Delimiter::Bracket)
    };
    (0..body.len()).any(|index| {
        body[index].is_word("error") && body[..index].last().is_none_or(ends_clause_or_attribute)
    })
}

impl Parser<'_> {
    /// `error`, or `error(A) | error(B)`, after `keyword`.
    pub(super) fn on_error(&mut self, input: &mut Cursor, keyword: &str) -> Parsed<Trigger> {
        if keyword != "on" {
            let message = format!("`{keyword}` is for events; write a plain `on error` rule");
            return Err(self.errors.report(input.previous_span(), message));
        }
        let mut pattern = Rust::new();
        loop {
            if input.eat_word("error").is_none() {
                let message = "an error is not an event; give each a rule of its own";
                return Err(self.errors.report(input.span(), message));
            }
            let has_payload = input.at_group(Delimiter::Parenthesis);
            let inside = if has_payload { input.take(1)[0].inside() } else { Rust::new() };
            match extent::split_patterns(&inside)[..] {
                [] => pattern.extend(tokens::read(quote::quote!(_))),
                [only] => pattern.extend_from_slice(only),
                [_, second, ..] => {
                    let message = "`on error` has one pattern; join several with `|`";
                    return Err(self.errors.report(second[0].span(), message));
                }
            }
            if !input.at("|") {
                return Ok(Trigger::Error(pattern));
            }
            pattern.extend_from_slice(input.take(1));
        }
    }

    /// The `try` of a rule that began with `keyword`, if it has one.
    pub(super) fn attempt(
        &mut self,
        input: &mut Cursor,
        keyword: &str,
    ) -> Parsed<Option<Attempt<Rust>>> {
        let Some(span) = input.eat_word("try") else { return Ok(None) };
        let refusal = match keyword {
            "always" => Some("`always` takes no `try`, since it would try again at once; use an action, or a `when` rule".to_owned()),
            "defer" | "forward" => Some(format!("`{keyword}` takes no `try`; remove it, or use an `on` rule")),
            _ => None,
        };
        if let Some(message) = refusal {
            return Err(self.errors.report(span, message));
        }
        let (mut pattern, mut ty) = (None, None);
        if input.eat_word("let").is_some() {
            pattern = Some(self.piece(input, extent::pattern(input.rest()), "a pattern")?);
            if input.eat(":") {
                ty = Some(self.ty(input)?);
            }
            if !extent::is_assignment(input.rest()) {
                return Err(self.expected(input, "`pattern = value` after `try let`"));
            }
            input.take(1);
        }
        let value = self.expression(input, "the code to try")?;
        if input.word() == Some("else") {
            let message = "`try let` takes a pattern that always matches; turn the other case into an error, as with `ok_or(…)?`";
            return Err(self.errors.report(input.span(), message));
        }
        Ok(Some(Attempt { span, pattern, ty, value }))
    }
}
