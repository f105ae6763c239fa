//! The user's Rust as one line of text, for people to read.
//!
//! Tokens do not tell where the spaces were, so they go where rustfmt would put them.

use proc_macro2::{Delimiter, Group};

use crate::tokens::{self, Kind, OPERATORS, Token, starts_with};

/// The keywords after which an operand begins.
const KEYWORDS: [&str; 15] = [
    "as", "break", "const", "dyn", "else", "for", "if", "impl", "in", "let", "match", "move",
    "mut", "return", "while",
];

/// An expression or a pattern.
pub fn of_code(rust: &[Token]) -> String {
    Line::of(rust, false).text
}

pub fn of_type(rust: &[Token]) -> String {
    Line::of(rust, true).text
}

/// What the text so far ends in.
#[derive(Clone, Copy, Default, PartialEq)]
enum End {
    /// Nothing, or something that clings to what follows: `.`, `::` or a unary operator.
    #[default]
    Prefix,
    /// A binary operator, a separator or a keyword.
    Infix,
    Operand,
}

#[derive(Default)]
struct Line {
    text: String,
    end: End,
    is_type: bool,
    open_angles: usize,
    in_closure_parameters: bool,
}

impl Line {
    fn of(rust: &[Token], is_type: bool) -> Self {
        let (mut line, mut index) = (Self { is_type, ..Self::default() }, 0);
        while let Some(token) = rust.get(index) {
            if let Kind::Punct(punct, _) = token.kind {
                index += line.punctuation(punct, &rust[index..]);
                continue;
            }
            if let Some(group) = token.group() {
                line.group(group);
            } else if let Some(word) = token.word() {
                line.spaced(word, if KEYWORDS.contains(&word) { End::Infix } else { End::Operand });
            } else {
                line.spaced(&on_one_line(&token.tree.to_string()), End::Operand);
            }
            index += 1;
        }
        line
    }

    fn spaced(&mut self, text: &str, end: End) {
        if self.end != End::Prefix {
            self.text.push(' ');
        }
        self.attached(text, end);
    }

    fn attached(&mut self, text: &str, end: End) {
        self.text.push_str(text);
        self.end = end;
    }

    /// Attached to an operand, but not to an operator: `a[0]` and `a == [0]`.
    fn postfix(&mut self, text: &str, end: End) {
        if self.end == End::Operand { self.attached(text, end) } else { self.spaced(text, end) }
    }

    fn expects_type(&self) -> bool {
        self.is_type || self.open_angles > 0
    }

    fn group(&mut self, group: &Group) {
        let is_type = self.expects_type() && group.delimiter() != Delimiter::Brace;
        let text = Self::of(&tokens::read(group.stream()), is_type).text;
        match group.delimiter() {
            Delimiter::Parenthesis => self.postfix(&format!("({text})"), End::Operand),
            Delimiter::Bracket => self.postfix(&format!("[{text}]"), End::Operand),
            Delimiter::Brace if text.is_empty() => self.spaced("{}", End::Operand),
            Delimiter::Brace => self.spaced(&format!("{{ {text} }}"), End::Operand),
            Delimiter::None => self.spaced(&text, End::Operand),
        }
    }

    /// Writes the operator that `rest` begins with, and tells how many tokens it has.
    fn punctuation(&mut self, first: char, rest: &[Token]) -> usize {
        let follows_operand = self.end == End::Operand;
        let stands_alone = match first {
            '<' => !follows_operand || self.expects_type(),
            '>' => self.open_angles > 0,
            '|' => self.in_closure_parameters,
            _ => false,
        };
        let single = first.to_string();
        let long = OPERATORS.into_iter().find(|long| !stands_alone && starts_with(rest, long));
        let operator = long.unwrap_or(&single);
        match operator {
            "<" if stands_alone => {
                self.open_angles += 1;
                self.postfix(operator, End::Prefix);
            }
            ">" if stands_alone => {
                self.open_angles -= 1;
                self.attached(operator, End::Operand);
            }
            "|" if stands_alone => {
                self.in_closure_parameters = false;
                self.attached(operator, End::Infix);
            }
            "|" if !follows_operand => {
                self.in_closure_parameters = true;
                self.spaced(operator, End::Prefix);
            }
            "," | ";" | ":" => self.attached(operator, End::Infix),
            "?" if follows_operand => self.attached(operator, End::Operand),
            "::" if self.expects_type() && starts_with(&rest[2..], "<") => {}
            "." | "::" | ".." | "..=" | "!" => self.postfix(operator, End::Prefix),
            "'" | "#" | "$" => self.spaced(operator, End::Prefix),
            "-" | "*" | "&" | "&&" if !follows_operand => self.spaced(operator, End::Prefix),
            _ => self.spaced(operator, End::Infix),
        }
        operator.len()
    }
}

/// A literal with its line breaks, tabs and other control characters as escapes.
fn on_one_line(literal: &str) -> String {
    let mut line = String::with_capacity(literal.len());
    for letter in literal.chars() {
        if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') {
            line.extend(letter.escape_default());
        } else {
            line.push(letter);
        }
    }
    line
}
