//! `?` and `.await` where they cannot stand. rustc would speak of a closure or a function that the user never wrote.

use proc_macro2::{Delimiter, Span};

use super::Resolver;
use super::code::{Role, Scope, Uses};
use super::graph::{ROOT, Rust};
use super::locals::{opaque_length, opens_closure};
use crate::parse::extent::{self, Braces, is_member};
use crate::tokens::{self, Kind, Token, starts_with};

/// The first of each that surely belongs to the code itself, rather than to a closure or a block in it.
#[derive(Default)]
struct Escapes {
    question_mark: Option<Span>,
    wait: Option<Span>,
    /// It returns a value that could give a `?` its meaning.
    returns_other: bool,
    /// A `#[cfg]` may turn any of it off.
    has_attribute: bool,
}

impl Escapes {
    fn visit(&mut self, level: &[Token]) {
        let mut index = 0;
        while let Some(token) = level.get(index) {
            let (before, rest) = (&level[..index], &level[index..]);
            let skipped = foreign_length(before, rest);
            match &token.kind {
                _ if skipped > 0 => {}
                Kind::Group(_) => self.visit(&token.inside()),
                Kind::Punct('#', _) => self.has_attribute = true,
                Kind::Punct('?', _)
                    if before.last().is_some_and(|last| !matches!(last.kind, Kind::Punct(..))) =>
                {
                    self.question_mark.get_or_insert(token.span());
                }
                Kind::Word(word) if word == "await" && is_member(level, index) => {
                    self.wait.get_or_insert(token.span());
                }
                Kind::Word(word) if word == "return" => {
                    self.returns_other |= !is_bare_return(rest) && !rest[1].is_word("Err");
                }
                _ => {}
            }
            index += skipped.max(1);
        }
    }
}

/// The length of the closure, `async` block, function or unknown macro call that `rest` begins with, or more.
fn foreign_length(before: &[Token], rest: &[Token]) -> usize {
    let through =
        |is_end: fn(&Token) -> bool| rest.iter().position(is_end).map_or(rest.len(), |end| end + 1);
    let is_block = |token: &Token| token.is_group(Delimiter::Brace);
    if matches!(rest[0].word(), Some("async" | "try")) && rest.iter().take(3).any(is_block) {
        through(is_block)
    } else if rest[0].is_punct('|') && opens_closure(before) {
        through(|token| token.is_punct(';'))
    } else {
        opaque_length(rest)
    }
}

/// The length of the closure or the `async` block that `rest` surely begins with, or zero.
pub fn nested_body_length(before: &[Token], rest: &[Token]) -> usize {
    if rest[0].is_word("async") {
        let block = rest.iter().take(3).position(|token| token.is_group(Delimiter::Brace));
        return block.map_or(0, |block| block + 1);
    }
    if !rest[0].is_punct('|') || !opens_closure(before) {
        return 0;
    }
    // The bars of two patterns could pass for those of a closure.
    let end = (1..rest.len()).find(|&at| rest[at].is_punct('|') || starts_with(&rest[at..], "=>"));
    end.filter(|&end| rest[end].is_punct('|'))
        .map_or(0, |_| extent::expression(rest, Braces::StructLiteral))
}

pub fn is_bare_return(tokens: &[Token]) -> bool {
    tokens[0].is_word("return")
        && tokens.get(1).is_none_or(|next| next.is_punct(';') || next.is_punct(','))
}

/// A block without the last `Ok(())`, which is supplied.
pub fn without_last_ok(rust: &[Token]) -> Option<Rust> {
    let [block] = rust else { return None };
    let inside = block.inside();
    let [statements @ .., ok, unit] = &inside[..] else { return None };
    let is_unit = matches!(&unit.inside()[..], [only] if only.is_group(Delimiter::Parenthesis) && only.inside().is_empty());
    let is_tail =
        statements.last().is_none_or(|last| last.is_punct(';') || last.is_group(Delimiter::Brace));
    let group = block
        .group()
        .filter(|_| block.is_group(Delimiter::Brace) && ok.is_word("Ok") && is_unit && is_tail)?;
    Some(vec![Token::new(tokens::regroup(group, tokens::stream(statements)))])
}

impl Resolver<'_> {
    pub(super) fn check_escapes(&mut self, rust: &[Token], scope: Scope, uses: &mut Uses) {
        let mut escapes = Escapes::default();
        if uses.has_return || uses.may_await {
            escapes.visit(rust);
        }
        if escapes.has_attribute {
            return;
        }
        uses.question_mark = escapes.question_mark;
        let refuses_wait = escapes.wait.is_some_and(|span| self.refuse_wait(span, scope.role));
        let question_mark =
            escapes.question_mark.filter(|_| !escapes.returns_other && !scope.is_matched);
        let refuses_failure = question_mark.is_some_and(|span| {
            // One error is enough for `.await?` in a guard.
            (refuses_wait && !scope.role.can_wait()) || self.refuse_failure(span, scope.role)
        });
        uses.is_broken |= refuses_wait || refuses_failure;
    }

    fn refuse_wait(&mut self, span: Span, role: Role) -> bool {
        let message = match role {
            _ if role.can_wait() && self.graph.is_async => return false,
            _ if role.can_wait() => {
                self.report_not_async(span, ".await");
                return true;
            }
            Role::Guard | Role::Delay => {
                "a guard decides at once, so it cannot wait; move `.await` to the action, to a `try`, or to the state's `awaits`"
            }
            Role::Returning => {
                "a query answers at once, so it cannot wait; keep the value in `data` or in the context"
            }
            Role::Awaiting => {
                "`awaits` takes the future itself; remove `.await`, or put it in an `async move { … }` block"
            }
            _ => {
                "this value is needed at once, so it cannot wait; get it with `try let value = ….await` before the target, or in an `enter` hook"
            }
        };
        self.errors.report(span, message);
        true
    }

    fn refuse_failure(&mut self, span: Span, role: Role) -> bool {
        let message = match role {
            _ if role.can_fail() && self.graph.error.is_none() => {
                self.report_no_error_type(span, "?");
                return true;
            }
            Role::Guard | Role::Delay => {
                "a guard cannot fail; deal with the error here, or move this to a `try` after the guard, which drops the rule if it fails"
            }
            Role::Returning => {
                "a query cannot fail; write its type as `Option<…>` or `Result<…>`, in which `?` works"
            }
            Role::Fault => {
                "the call is over when `fault` runs, so it cannot fail; deal with the error here, and keep `?` for `try` and actions"
            }
            Role::Awaiting => {
                "starting a future cannot fail; move this into the future and `answer` its error, or to a `try` on the way here"
            }
            _ => return false,
        };
        self.errors.report(span, message);
        true
    }

    pub(super) fn report_no_error_type(&mut self, span: Span, what: &str) {
        // The first report covers them all, and so does a broken `error` clause.
        if self.gaps.skipped.insert("error".to_owned()) {
            let name = &self.graph[ROOT].name;
            self.errors.report(
                span,
                format!("`{what}` needs a type of error; add `error Type;` to `{name}`"),
            );
        }
    }
}
