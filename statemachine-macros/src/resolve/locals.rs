//! Which names a piece of the user's code declares for itself, and which it expects from outside.
//!
//! The answers lead to errors, so in doubt a name counts as declared. rustc then has the last word.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Ident, Span};

use super::key;
use crate::parse::extent::{self, is_member};
use crate::tokens::{self, Kind, Token, starts_with};

/// The macros whose arguments are known to be expressions. Only the last has a pattern too.
const PLAIN_MACROS: [&str; 22] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "panic",
    "print",
    "println",
    "raise",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
    "matches",
];

pub fn is_plain_macro(name: &str) -> bool {
    PLAIN_MACROS.contains(&name)
}

#[derive(Default)]
pub struct Locals {
    declared: HashSet<String>,
    /// The names that are surely values, as in `*name` and `name.field`.
    values: Vec<Ident>,
    /// A `#[cfg]` may turn any of the code off.
    is_conditional: bool,
    /// The first `self` that is neither in a function nor a module's name.
    pub stray_self: Option<Span>,
}

impl Locals {
    pub fn of(rust: &[Token]) -> Self {
        let mut locals = Self::default();
        locals.visit(rust);
        locals
    }

    pub fn declares(&self, name: &Ident) -> bool {
        self.declared.contains(&key(name))
    }

    /// The values that must come from outside.
    pub fn free(&self) -> Vec<Ident> {
        let free = self.values.iter().filter(|name| !self.is_conditional && !self.declares(name));
        free.cloned().collect()
    }

    fn visit(&mut self, level: &[Token]) {
        let mut index = 0;
        while let Some(token) = level.get(index) {
            let opaque = opaque_length(&level[index..]);
            self.declare(&level[index..index + opaque]);
            self.declare(pattern_at(level, index));
            if opaque == 0 && token.group().is_some() {
                let inside = token.inside();
                self.is_conditional |= index > 0
                    && level[index - 1].is_punct('#')
                    && inside.first().is_some_and(|name| name.is_word("cfg"));
                self.visit(&inside);
            } else if opaque == 0 && is_variable(level, index) {
                self.stray_self = self.stray_self.or(token.is_word("self").then(|| token.span()));
                self.values.extend(token.ident().filter(|_| is_value(level, index)).cloned());
            }
            index += opaque.max(1);
        }
    }

    fn declare(&mut self, tokens: &[Token]) {
        tokens::walk(tokens, &mut |level, index| {
            if is_variable(level, index) && !is_value(level, index) {
                self.declared.extend(level[index].ident().map(key));
            }
        });
    }
}

/// Whether the token is a word that is neither in a path nor a member.
pub fn is_variable(level: &[Token], index: usize) -> bool {
    let in_path = starts_with(&level[index + 1..], "::")
        || (index >= 2 && starts_with(&level[index - 2..], "::"));
    level[index].word().is_some() && !in_path && !is_member(level, index)
}

/// Whether `rust` has `name` as a variable, and so neither as a function nor as a field's name.
pub fn has_variable(rust: &[Token], name: &Ident) -> bool {
    let (mut is_found, mut is_declared) = (false, false);
    tokens::walk(rust, &mut |level, index| {
        let is_other = |next: &Token| next.is_group(Delimiter::Parenthesis) || next.is_punct(':');
        if level[index].ident() == Some(name) && is_variable(level, index) {
            is_found |= !level.get(index + 1).is_some_and(is_other);
            is_declared |= level[..index]
                .last()
                .is_some_and(|previous| previous.is_word("let") || previous.is_word("for"));
        }
    });
    is_found && !is_declared
}

fn is_value(level: &[Token], index: usize) -> bool {
    let after = &level[index + 1..];
    let is_dereferenced = index > 0 && level[index - 1].is_punct('*');
    starts_with(after, ".")
        || (is_dereferenced && after.first().is_none_or(|next| next.group().is_none()))
}

/// The length of the function, import, visibility or foreign macro call that `tokens` begin with.
/// Names in those mean something else than in the code around them.
pub fn opaque_length(tokens: &[Token]) -> usize {
    let through = |is_end: &dyn Fn(&Token) -> bool| {
        tokens.iter().position(is_end).map_or(tokens.len(), |end| end + 1)
    };
    let [first, second, rest @ ..] = tokens else { return 0 };
    let is_call = second.is_punct('!') && rest.first().is_some_and(|next| next.group().is_some());
    match first.word() {
        Some("fn") if second.word().is_some() => {
            through(&|token| token.is_group(Delimiter::Brace) || token.is_punct(';'))
        }
        Some("use") if !second.is_punct('<') => through(&|token| token.is_punct(';')),
        Some("pub") if second.is_group(Delimiter::Parenthesis) => 2,
        Some("macro_rules") if second.is_punct('!') => tokens.len().min(4),
        Some(name) if is_call && !is_plain_macro(name) && !precedes_operand(name) => 3,
        _ => 0,
    }
}

fn precedes_operand(word: &str) -> bool {
    matches!(
        word,
        "async"
            | "break"
            | "else"
            | "if"
            | "in"
            | "match"
            | "move"
            | "mut"
            | "return"
            | "static"
            | "while"
    )
}

/// The tokens that may hold a pattern, if the one at `index` is a sign of one.
fn pattern_at(level: &[Token], index: usize) -> &[Token] {
    let (before, after) = (&level[..index], &level[index + 1..]);
    match &level[index].kind {
        Kind::Word(word) => match word.as_str() {
            "let" | "for" | "const" | "static" | "struct" => &after[..extent::pattern(after)],
            "matches" => after.get(..2).unwrap_or_default(),
            _ => &[],
        },
        Kind::Punct('|', _) if opens_closure(before) => {
            &after[..after.iter().position(|token| token.is_punct('|')).unwrap_or(0)]
        }
        Kind::Punct('=', _) if starts_with(&level[index..], "=>") => {
            let is_boundary =
                |at: &usize| before[*at].is_punct(',') || starts_with(&before[*at..], "=>");
            &before[(0..index).rfind(is_boundary).unwrap_or(0)..]
        }
        _ => &[],
    }
}

pub fn opens_closure(before: &[Token]) -> bool {
    before.last().is_none_or(|previous| match &previous.kind {
        Kind::Word(word) => precedes_operand(word),
        Kind::Punct(punct, spacing) => {
            *punct != '?' && (*punct != '|' || *spacing == proc_macro2::Spacing::Alone)
        }
        Kind::Group(delimiter) => *delimiter != Delimiter::Parenthesis,
        Kind::Literal => false,
    })
}
