//! What follows `=>` and `initial`.

use proc_macro2::{Delimiter, Ident};

use super::extent::Braces;
use super::mentions::MentionKind;
use super::syntax::{Goal, Lint, Rust, Target};
use super::{MAX_DEPTH, Parsed, Parser, extent};
use crate::tokens::{self, Cursor, Token};

pub const COMPUTED_TARGET: &str = "a target is the name of a state, and not an expression; to decide at run time, let a rule lead to a `conduit`, or write a guarded rule for each state";

impl Parser<'_> {
    pub(super) fn target(&mut self, input: &mut Cursor) -> Parsed<Target> {
        let span = input.span();
        Ok(if input.eat_word("push").is_some() {
            Target::Push(span, self.goals(input)?)
        } else if input.eat_word("pop").is_some() {
            Target::Pop(span, self.fallback(input, 0)?)
        } else if input.eat_word("last").is_some() {
            Target::Revert { span, steps: None, fallback: self.fallback(input, 0)? }
        } else if input.eat_word("revert").is_some() {
            let group =
                self.group(input, Delimiter::Parenthesis, "a number of steps, as in `revert(2)`")?;
            let inside = &mut Cursor::inside(&group);
            let steps = Some(self.expression(inside, "a number of steps")?);
            if !inside.is_done() {
                return Err(self.expected(inside, "`)`"));
            }
            Target::Revert { span, steps, fallback: self.fallback(input, 0)? }
        } else {
            Target::Goals(self.goals(input)?)
        })
    }

    pub(super) fn goals(&mut self, input: &mut Cursor) -> Parsed<Vec<Goal>> {
        self.nested_goals(input, 0)
    }

    /// `depth` counts the `else`s around these goals.
    fn nested_goals(&mut self, input: &mut Cursor, depth: usize) -> Parsed<Vec<Goal>> {
        let Some(group) = input.eat_group(Delimiter::Parenthesis) else {
            return Ok(vec![self.goal(input, depth)?]);
        };
        let inside = &mut Cursor::inside(&group);
        let goals = self.separated(inside, |parser, input| parser.goal(input, depth))?;
        // One more may be about to be typed.
        self.mention(MentionKind::State, inside);
        if goals.is_empty() { Err(self.expected(inside, "a state")) } else { Ok(goals) }
    }

    fn fallback(&mut self, input: &mut Cursor, depth: usize) -> Parsed<Option<Vec<Goal>>> {
        // In a conduit, `else =>` starts the next branch.
        if input.word() != Some("else") || tokens::starts_with(&input.rest()[1..], "=>") {
            return Ok(None);
        }
        if depth > MAX_DEPTH {
            return Err(self.errors.report(
                input.span(),
                format!("a target has at most {MAX_DEPTH} `else`s in a row; remove the rest"),
            ));
        }
        input.take(1);
        self.nested_goals(input, depth + 1).map(Some)
    }

    fn goal(&mut self, input: &mut Cursor, depth: usize) -> Parsed<Goal> {
        let is_deep = input.eat_word("deep").is_some();
        if input.eat_word("history").is_some() {
            let name = self.unqualified_name(input, MentionKind::State)?;
            return Ok(Goal::History { name, is_deep, fallback: self.fallback(input, depth)? });
        }
        if is_deep {
            return Err(self.expected(input, "`history` after `deep`"));
        }
        if let Some(word @ ("push" | "pop" | "last" | "revert")) = input.word() {
            let message = format!("`{word}` is a whole target of a rule; name a state here");
            return Err(self.errors.report(input.span(), message));
        }
        if is_expression(input.rest()) {
            self.mention(MentionKind::State, input);
            self.gaps.unsure.push(Lint::UnreachableState);
            return Err(self.errors.report(input.span(), COMPUTED_TARGET));
        }
        let name = self.unqualified_name(input, MentionKind::State)?;
        let arguments = match input.eat_group(Delimiter::Parenthesis) {
            Some(group) => {
                let argument =
                    |parser: &mut Self, input: &mut Cursor| parser.expression(input, "an argument");
                Some((group.span(), self.separated(&mut Cursor::inside(&group), argument)?))
            }
            None => None,
        };
        let is_block = input.peek().is_some_and(extent::has_statements);
        let fields = match if is_block { None } else { input.eat_group(Delimiter::Brace) } {
            Some(group) => self.separated(&mut Cursor::inside(&group), Self::field)?,
            None => Vec::new(),
        };
        Ok(Goal::State { name, fields, arguments })
    }

    fn field(&mut self, input: &mut Cursor) -> Parsed<(Ident, Rust)> {
        if input.at("..") {
            return Err(self.errors.report(
                input.span(),
                "fields that are left out take their defaults; remove `..`",
            ));
        }
        let start = input.position();
        let name = self.name(input, "the name of a field")?;
        let shorthand = input.since(start).to_vec();
        if input.at("=") {
            self.errors
                .report(input.span(), format!("expected `:`, found `=`; write `{name}: value`"));
        }
        let has_value = input.eat(":") || input.eat("=");
        Ok((name, if has_value { self.expression(input, "a value")? } else { shorthand }))
    }

    /// A name, with an answer to `Event::Jump` and `Alive.Air`.
    pub(super) fn unqualified_name(
        &mut self,
        input: &mut Cursor,
        kind: MentionKind,
    ) -> Parsed<Ident> {
        let (what, lint) = match kind {
            MentionKind::State => ("a state", Lint::UnreachableState),
            MentionKind::Event => ("an event", Lint::UnhandledEvent),
        };
        let span = input.span();
        let mut is_qualified = false;
        while input.word().is_some() {
            let rest = &input.rest()[1..];
            let Some(separator) =
                ["::", "."].into_iter().find(|separator| tokens::starts_with(rest, separator))
            else {
                break;
            };
            input.take(1 + separator.len());
            is_qualified = true;
        }
        self.mention(kind, input);
        if input.word().is_none() || extent::starts_named_clause(input.rest()) {
            self.gaps.unsure.push(lint);
            return Err(self.expected(input, what));
        }
        let name = self.name(input, what)?;
        if is_qualified {
            self.errors
                .report(span, format!("{what} is named without a path; write just `{name}`"));
        }
        Ok(name)
    }
}

/// Whether Rust stands in a target's place, rather than a state's name with a path or a payload too many.
fn is_expression(tokens: &[Token]) -> bool {
    let expression = &tokens[..extent::expression(tokens, Braces::StructLiteral)];
    let is_lowercase =
        |token: &Token| token.word().is_some_and(|word| !word.starts_with(char::is_uppercase));
    let is_lowercase_at = |index: usize| expression.get(index).is_some_and(is_lowercase);
    match expression {
        [] | [_] => false,
        [first, .., last] if first.is_word("if") || first.is_word("match") => {
            last.is_group(Delimiter::Brace)
        }
        [first, ..] if first.is_punct('*') => true,
        [_, second, ..] if second.is_group(Delimiter::Bracket) || second.is_punct('!') => true,
        [first, second, ..] if second.is_punct('.') || second.is_group(Delimiter::Parenthesis) => {
            is_lowercase(first) || (second.is_punct('.') && is_lowercase_at(2))
        }
        _ => {
            let path = expression.iter().take_while(|token| {
                token.word().is_some() || token.is_punct(':') || token.is_punct('.')
            });
            path.skip(1).last().is_some_and(is_lowercase)
        }
    }
}
