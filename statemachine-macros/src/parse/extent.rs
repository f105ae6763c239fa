//! Finds where a piece of the user's Rust ends, without parsing it.
//!
//! Each function gives the number of tokens that belong to the piece. Two operands in a row end it,
//! which is how a missing `;` is noticed at the right place.

use proc_macro2::Delimiter;

use super::syntax::HookKind;
use super::{CLAUSE_KEYWORDS, is_keyword};
use crate::tokens::{self, Kind, Token, starts_with};

/// Whether `Name { … }` continues an expression, or a body follows it.
#[derive(Clone, Copy, PartialEq)]
pub enum Braces {
    StructLiteral,
    Body,
}

pub fn expression(tokens: &[Token], braces: Braces) -> usize {
    let mut scan = ExpressionScan { tokens, braces, after_operand: false, open_blocks: 0 };
    let mut length = 0;
    while let Some(step) = scan.step(length) {
        length += step;
    }
    length.min(tokens.len())
}

struct ExpressionScan<'a> {
    tokens: &'a [Token],
    braces: Braces,
    after_operand: bool,
    /// How many `if`, `match`, `while` and `for` still wait for their block.
    open_blocks: usize,
}

impl ExpressionScan<'_> {
    /// How many tokens at `index` continue the expression.
    fn step(&mut self, index: usize) -> Option<usize> {
        let rest = self.tokens.get(index..)?;
        let (length, is_operand) = match &rest.first()?.kind {
            Kind::Word(word) => (1, self.word(word, index)?),
            Kind::Punct(punct, _) => self.punct(*punct, rest)?,
            Kind::Group(Delimiter::Brace) if is_member(self.tokens, index) => return None,
            Kind::Group(Delimiter::Brace) if self.after_operand => (1, self.brace(index)?),
            Kind::Literal | Kind::Group(Delimiter::None) if self.after_operand => return None,
            Kind::Literal | Kind::Group(_) => (1, true),
        };
        self.after_operand = is_operand;
        Some(length)
    }

    fn word(&mut self, word: &str, index: usize) -> Option<bool> {
        let previous = index.checked_sub(1).map(|index| &self.tokens[index]);
        if self.after_operand {
            let continues = match word {
                "as" => true,
                "in" => self.open_blocks > 0,
                "else" => {
                    previous.is_some_and(|token| token.is_group(Delimiter::Brace))
                        && !starts_with(&self.tokens[index + 1..], "=>")
                }
                _ => false,
            };
            return continues.then_some(false);
        }
        match word {
            "do" => None,
            _ if starts_named_clause(&self.tokens[index..]) => None,
            _ if is_member(self.tokens, index) && self.starts_other_clause(index) => None,
            "if" if is_member(self.tokens, index) => None,
            "if" | "match" | "while" | "for" => {
                self.open_blocks += 1;
                Some(false)
            }
            "async" | "break" | "const" | "dyn" | "let" | "loop" | "move" | "mut" | "ref"
            | "return" | "unsafe" => Some(false),
            _ => Some(true),
        }
    }

    /// Whether the word after a `.` starts a clause, as what follows it cannot follow a member.
    fn starts_other_clause(&self, index: usize) -> bool {
        let [keyword, after @ ..] = &self.tokens[index..] else { return false };
        let is_hook = |token: &Token| HookKind::ALL.iter().any(|kind| token.is_word(kind.name()));
        let is_block = |token: &Token| {
            token.is_group(Delimiter::Brace)
                && self.open_blocks == 0
                && self.braces == Braces::StructLiteral
        };
        match (keyword.word().unwrap_or_default(), after) {
            ("when" | "after" | "every", [next, ..]) => {
                next.kind == Kind::Literal || (next.is_punct('!') && !starts_with(after, "!="))
            }
            ("answer", [next, ..]) => next.kind == Kind::Literal,
            ("update" | "show", [name, block, ..]) => {
                name.is_group(Delimiter::Parenthesis) && is_block(block)
            }
            _ if is_hook(keyword) => after
                .iter()
                .take(2 * HookKind::ALL.len())
                .find(|token| !token.is_punct('|') && !is_hook(token))
                .is_some_and(is_block),
            _ => false,
        }
    }

    fn punct(&self, punct: char, rest: &[Token]) -> Option<(usize, bool)> {
        if matches!(punct, ';' | ',' | '#') || starts_with(rest, "=>") || starts_with(rest, "->") {
            return None;
        }
        Some(match punct {
            '?' => (1, true),
            '\'' => (2, false),
            '<' if !self.after_operand => (angles(rest), true),
            '|' if !self.after_operand => (closure_head(rest), false),
            _ if starts_with(rest, "<<") || starts_with(rest, "||") => (2, false),
            _ => (1, false),
        })
    }

    fn brace(&mut self, index: usize) -> Option<bool> {
        let rest = &self.tokens[index + 1..];
        let is_pattern =
            starts_with(rest, "=") && !starts_with(rest, "=>") && !starts_with(rest, "==");
        if self.open_blocks > 0 {
            self.open_blocks -= usize::from(!is_pattern);
            return Some(true);
        }
        let previous = &self.tokens[index - 1];
        let follows_path = (previous.word().is_some() && !is_member(self.tokens, index - 1))
            || previous.is_punct('>')
            || previous.is_group(Delimiter::None);
        let has_statements = tokens::read(self.tokens[index].group()?.stream())
            .iter()
            .any(|token| token.is_punct(';'));
        (self.braces == Braces::StructLiteral && follows_path && !has_statements).then_some(true)
    }
}

/// Whether the token at `index` follows the `.` of a field or a method, rather than `..`.
pub fn is_member(tokens: &[Token], index: usize) -> bool {
    index > 0
        && tokens[index - 1].is_punct('.')
        && !(index > 1 && starts_with(&tokens[index - 2..], ".."))
}

/// Whether the next clause starts here, in the middle of an unfinished expression such as `cx.`.
pub fn starts_named_clause(tokens: &[Token]) -> bool {
    let [first, second, ..] = tokens else { return false };
    first.word().is_some_and(is_keyword)
        && second.word().is_some_and(|word| {
            !matches!(word, "as" | "do" | "if" | "in" | "else" | "with")
                && !CLAUSE_KEYWORDS.contains(&word)
        })
}

/// `|a, b|`, with its `-> Type` if it has one.
fn closure_head(tokens: &[Token]) -> usize {
    let Some(parameters) = tokens[1..].iter().position(|token| token.is_punct('|')) else {
        return 1;
    };
    let length = parameters + 2;
    if starts_with(&tokens[length..], "->") {
        length + 2 + ty(&tokens[length + 2..])
    } else {
        length
    }
}

/// From a `<` through its `>`.
pub fn angles(tokens: &[Token]) -> usize {
    let mut depth = 0_usize;
    for (index, token) in tokens.iter().enumerate() {
        if token.is_punct(';') {
            return index;
        } else if token.is_punct('<') {
            depth += 1;
        } else if token.is_punct('>') && !(index > 0 && starts_with(&tokens[index - 1..], "->")) {
            depth = depth.saturating_sub(1);
            if depth == 0 {
                return index + 1;
            }
        }
    }
    tokens.len()
}

pub fn ty(tokens: &[Token]) -> usize {
    let (mut length, mut after_operand, mut after_for) = (0, false, false);
    while let Some(token) = tokens.get(length) {
        let rest = &tokens[length..];
        let (step, is_operand) = match &token.kind {
            Kind::Punct('<', _) => (angles(rest), !after_for),
            Kind::Punct('-', _) if starts_with(rest, "->") => (2, false),
            Kind::Punct(':', _) if starts_with(rest, "::") => (2, false),
            Kind::Punct('\'', _) => (2, length > 0 && tokens[length - 1].is_punct('+')),
            Kind::Literal | Kind::Word(_) if after_operand => break,
            Kind::Punct('&' | '*' | '+' | '?' | '!', _) | Kind::Literal => (1, false),
            Kind::Punct(..) | Kind::Group(Delimiter::Brace) => break,
            Kind::Word(word) => {
                let prefixes = ["const", "dyn", "extern", "for", "impl", "mut", "unsafe"];
                (1, !prefixes.contains(&word.as_str()))
            }
            Kind::Group(_) => (1, true),
        };
        after_for = token.is_word("for");
        after_operand = is_operand;
        length += step;
    }
    length.min(tokens.len())
}

/// A path such as `combat::Combat<T>`, which arguments in parentheses may follow.
pub fn path(tokens: &[Token]) -> usize {
    let whole = &tokens[..ty(tokens)];
    whole.len()
        - usize::from(whole.last().is_some_and(|last| last.is_group(Delimiter::Parenthesis)))
}

/// The pattern of a `when let`, up to its `=`.
pub fn let_pattern(tokens: &[Token]) -> usize {
    let ends = |index: usize| {
        let in_range = index > 0 && tokens[index - 1].is_punct('.');
        tokens[index].is_punct(';') || (tokens[index].is_punct('=') && !in_range)
    };
    (0..tokens.len()).find(|&index| ends(index)).unwrap_or(tokens.len())
}

/// A literal or a range as an event pattern.
pub fn value_pattern(tokens: &[Token]) -> usize {
    let mut length = 0;
    while let Some(token) = tokens.get(length) {
        let rest = &tokens[length..];
        length += match token.kind {
            Kind::Literal | Kind::Group(Delimiter::Bracket | Delimiter::Parenthesis) => 1,
            _ if starts_with(rest, "..=") => 3,
            _ if starts_with(rest, "..") => 2,
            Kind::Punct('-', _) if !starts_with(rest, "->") => 1,
            _ => break,
        };
    }
    length
}

#[cfg(test)]
mod tests {
    use super::{Braces, expression, ty};
    use crate::tokens::{Token, read};

    fn assert_ends(scan: impl Fn(&[Token]) -> usize, piece: &str, rest: &str) {
        let tokens = |text: &str| read(text.parse().unwrap());
        let whole = format!("{piece} {rest}");
        assert_eq!(scan(&tokens(&whole)), tokens(piece).len(), "in `{whole}`");
    }

    #[test]
    fn an_expression_ends_where_the_language_goes_on() {
        for (piece, rest) in [
            ("a >= b && c << 2 < d", "=> Next;"),
            ("cx.parse::<A, B>()?", ", other"),
            ("<A as B<C, D>>::E", ";"),
            ("|a, b| -> u8 { a + b }", ", other"),
            ("a || b", ", c | d"),
            ("if a { 1.0 } else if b { 2.0 } else { 3.0 }", "if guard"),
            ("match a { _ => 1 }", "do act()"),
            ("Point { x: 1 }.x as f32", "-> Next"),
            ("cx.ready", "{ cx.go(); }"),
            ("cx.state", "on Jump"),
            ("cx.state", "state Air"),
            ("cx.", "on Jump"),
            ("cx.", "=> Next"),
            ("cx.", "if guard"),
            ("cx.", "when !ready"),
            ("cx.", "after 1.0"),
            ("cx.", "enter | exit {}"),
            ("cx.", "update(dt) {}"),
            ("cx.", "show(out) {}"),
            ("cx.", "ask Int(1..)"),
            ("cx.", "answer 0"),
            ("cx.", "bind open()"),
            ("cx.answer as u8 + cx.open(result)", "do cancel"),
            ("cx.when != cx.update(dt)", ";"),
            ("if cx.enter { 1 } else { 2 }", ";"),
        ] {
            assert_ends(|tokens| expression(tokens, Braces::StructLiteral), piece, rest);
        }
        assert_ends(|tokens| expression(tokens, Braces::Body), "ready", "{ else => Next }");
        assert_ends(|tokens| expression(tokens, Braces::Body), "cx.exit", "{ else => Next }");
    }

    #[test]
    fn a_type_ends_where_the_language_goes_on() {
        for (piece, rest) in [
            ("Map<K, Vec<V>>", "= value"),
            ("&'a mut dyn Fn(u8) -> u8", ";"),
            ("for<'a> fn(&'a u8)", ", next"),
            ("dyn Log + 'a", "on Jump"),
            ("[u8; 4]", "on Jump"),
        ] {
            assert_ends(ty, piece, rest);
        }
    }
}
