//! Finds where a piece of the user's Rust ends, without parsing it.
//!
//! Each function gives the number of tokens that belong to the piece. Two operands in a row end it,
//! which is how a missing `;` is noticed at the right place. `tests/corpus` compares them with syn.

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

/// An expression, seen from outside its brackets and the heads of its `if`, `match`, `while` and `for`.
pub struct Outline {
    pub length: usize,
    /// Where its binary operators, casts, ranges, closures, jumps and struct literals are.
    pub joints: Vec<usize>,
    /// Where it has a `let`.
    pub lets: Vec<usize>,
}

pub fn expression(tokens: &[Token], braces: Braces) -> usize {
    outline(tokens, braces).length
}

pub fn outline(tokens: &[Token], braces: Braces) -> Outline {
    let outline = Outline { length: 0, joints: Vec::new(), lets: Vec::new() };
    let mut scan = ExpressionScan { tokens, braces, after_operand: false, open_blocks: 0, outline };
    while let Some((step, is_operand)) = scan.step(scan.outline.length) {
        scan.outline.length = (scan.outline.length + step).min(tokens.len());
        scan.after_operand = is_operand;
    }
    scan.outline
}

struct ExpressionScan<'a> {
    tokens: &'a [Token],
    braces: Braces,
    after_operand: bool,
    /// How many `if`, `match`, `while` and `for` still wait for their block.
    open_blocks: usize,
    outline: Outline,
}

/// A number of tokens, and whether they complete an operand.
type Step = (usize, bool);

impl ExpressionScan<'_> {
    fn step(&mut self, index: usize) -> Option<Step> {
        match &self.tokens.get(index)?.kind {
            Kind::Word(word) if self.after_operand => self.infix_word(word, index),
            Kind::Word(word) => self.word(word, index),
            Kind::Punct(punct, _) => self.punct(*punct, index),
            Kind::Group(Delimiter::Brace) => self.brace(index),
            Kind::Literal if self.after_operand => None,
            Kind::Literal | Kind::Group(_) => Some((1, true)),
        }
    }

    fn joint(&mut self, index: usize, step: Step) -> Step {
        if self.open_blocks == 0 {
            self.outline.joints.push(index);
        }
        step
    }

    fn infix_word(&mut self, word: &str, index: usize) -> Option<Step> {
        let after = &self.tokens[index + 1..];
        match word {
            "as" => {
                let ty = scan_type(after, false);
                Some(self.joint(index, (1 + ty, ty > 0)))
            }
            "else" if self.tokens[index - 1].is_group(Delimiter::Brace) => {
                (!starts_with(after, "=>")).then_some((1, false))
            }
            _ => None,
        }
    }

    fn word(&mut self, word: &str, index: usize) -> Option<Step> {
        let after = &self.tokens[index + 1..];
        let is_next = |word| after.first().is_some_and(|next| next.is_word(word));
        Some(match word {
            "do" => return None,
            "try" if !starts_with(after, "!") => return None,
            _ if starts_named_clause(&self.tokens[index..]) => return None,
            _ if is_member(self.tokens, index) => {
                return (word != "if" && !self.starts_other_clause(index)).then_some((1, true));
            }
            "for" if is_binder(after) => (1 + angles(after), false),
            "for" => {
                self.open_blocks += 1;
                let pattern = pattern(after);
                let has_in = after.get(pattern).is_some_and(|next| next.is_word("in"));
                (1 + pattern + usize::from(has_in), false)
            }
            "if" | "match" | "while" => {
                self.open_blocks += 1;
                (1, false)
            }
            "let" => {
                self.outline.lets.extend((self.open_blocks == 0).then_some(index));
                let pattern = pattern(after);
                (1 + pattern + usize::from(is_assignment(&after[pattern..])), false)
            }
            "raw" if is_next("const") || is_next("mut") => (2, false),
            "continue" if starts_with(after, "'") => (3, true),
            "break" | "return" | "yield" => self.joint(index, (1, false)),
            "async" | "const" | "dyn" | "loop" | "move" | "mut" | "ref" | "static" | "unsafe" => {
                (1, false)
            }
            _ => (1, true),
        })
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

    fn punct(&mut self, punct: char, index: usize) -> Option<Step> {
        let rest = &self.tokens[index..];
        if matches!(punct, ';' | ',') || starts_with(rest, "=>") || starts_with(rest, "->") {
            return None;
        }
        let is_group = |token: &Token| token.group().is_some();
        Some(match punct {
            '#' if self.after_operand || is_member(self.tokens, index) => return None,
            '#' => rest.get(1).filter(|next| is_group(next)).map(|_| (2, false))?,
            '?' => (1, true),
            '\'' => (2 + usize::from(starts_with(rest.get(2..)?, ":")), false),
            '<' if !self.after_operand => (angles(rest), true),
            '|' if !self.after_operand => self.joint(index, (closure_head(rest), false)),
            '!' if self.after_operand && rest.get(1).is_some_and(is_group) => (2, true),
            _ if starts_with(rest, "::") => (2, false),
            _ if starts_with(rest, "..") => self.joint(index, (operator(rest), false)),
            _ if punct == '.' || !self.after_operand => (1, false),
            _ => self.joint(index, (operator(rest), false)),
        })
    }

    fn brace(&mut self, index: usize) -> Option<Step> {
        let follows_open_range = index >= 2 && starts_with(&self.tokens[index - 2..], "..");
        let awaits_block = self.open_blocks > 0 || self.braces == Braces::Body;
        if is_member(self.tokens, index) {
            return None;
        } else if !(self.after_operand || (follows_open_range && awaits_block)) {
            return Some((1, true));
        } else if self.open_blocks > 0 {
            self.open_blocks -= 1;
            return Some((1, true));
        }
        let previous = &self.tokens[index - 1];
        let follows_path = (previous.word().is_some() && !is_member(self.tokens, index - 1))
            || previous.is_punct('>');
        (!awaits_block && follows_path && !has_statements(&self.tokens[index]))
            .then(|| self.joint(index, (1, true)))
    }
}

/// Whether `token` is a block, where it could also be the fields of a struct.
pub fn has_statements(token: &Token) -> bool {
    token.is_group(Delimiter::Brace) && token.inside().iter().any(|token| token.is_punct(';'))
}

/// The length of the binary operator that `tokens` begin with.
fn operator(tokens: &[Token]) -> usize {
    let long = tokens::OPERATORS.into_iter().find(|long| starts_with(tokens, long));
    long.map_or(1, str::len)
}

pub fn is_assignment(tokens: &[Token]) -> bool {
    starts_with(tokens, "=") && operator(tokens) == 1
}

/// Whether the `<'a>` of a `for<'a>` comes next.
fn is_binder(tokens: &[Token]) -> bool {
    starts_with(tokens, "<") && (starts_with(&tokens[1..], "'") || starts_with(&tokens[1..], ">"))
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
            !matches!(word, "as" | "do" | "if" | "in" | "else" | "with" | "try" | "for" | "return")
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
    scan_type(tokens, true)
}

/// The type of a cast has no bounds, so a `+` after it is an operator.
fn scan_type(tokens: &[Token], has_bounds: bool) -> usize {
    const PREFIXES: [&str; 7] = ["const", "dyn", "extern", "for", "impl", "mut", "unsafe"];
    let (mut length, mut after_operand) = (0, false);
    while let Some(token) = tokens.get(length) {
        let (before, rest) = (&tokens[..length], &tokens[length..]);
        let follows = |word| before.last().is_some_and(|previous| previous.is_word(word));
        let follows_name = after_operand && before[length - 1].word().is_some() && !follows("_");
        let (step, is_operand) = match &token.kind {
            Kind::Punct('<', _) if follows("for") => (angles(rest), false),
            Kind::Punct('<', _) if !after_operand || (follows_name && !starts_with(rest, "<=")) => {
                (angles(rest), true)
            }
            Kind::Punct(..) if starts_with(rest, "::") => (2, false),
            Kind::Punct(..) if starts_with(rest, "->") && ends_in_parentheses(before) => (2, false),
            Kind::Punct('+', _) if after_operand && has_bounds => (1, false),
            Kind::Punct('!', _) if follows_name && rest.get(1).and_then(Token::group).is_some() => {
                (2, true)
            }
            Kind::Group(Delimiter::Parenthesis) if follows_name => (1, true),
            _ if after_operand => break,
            Kind::Punct('\'', _) => (2, !before.last().is_some_and(|last| last.is_punct('&'))),
            Kind::Punct('&' | '*' | '?', _) => (1, false),
            Kind::Literal if follows("extern") => (1, false),
            Kind::Punct('!', _) | Kind::Group(Delimiter::Parenthesis | Delimiter::Bracket) => {
                (1, true)
            }
            Kind::Word(word) => (1, !PREFIXES.contains(&word.as_str())),
            Kind::Punct(..) | Kind::Literal | Kind::Group(_) => break,
        };
        after_operand = is_operand;
        length += step;
    }
    length.min(tokens.len())
}

fn ends_in_parentheses(tokens: &[Token]) -> bool {
    tokens.last().is_some_and(|last| last.is_group(Delimiter::Parenthesis))
}

/// A path such as `combat::Combat<T>`, which arguments in parentheses may follow.
pub fn path(tokens: &[Token]) -> usize {
    let whole = &tokens[..ty(tokens)];
    let is_macro = whole.len() > 1 && whole[whole.len() - 2].is_punct('!');
    whole.len() - usize::from(ends_in_parentheses(whole) && !is_macro)
}

/// A pattern, with all its alternatives.
pub fn pattern(tokens: &[Token]) -> usize {
    let mut length = usize::from(starts_with(tokens, "|"));
    loop {
        length += alternative(&tokens[length..]);
        if !starts_with(&tokens[length..], "|") {
            return length;
        }
        length += 1;
    }
}

/// A pattern up to its first `|`.
pub fn alternative(tokens: &[Token]) -> usize {
    let (mut length, mut after_operand, mut after_path) = (0, false, false);
    while let Some(token) = tokens.get(length) {
        let rest = &tokens[length..];
        let (step, is_operand) = match &token.kind {
            Kind::Punct('.', _) if starts_with(rest, "..=") || starts_with(rest, "...") => {
                (3, false)
            }
            Kind::Punct(..) if starts_with(rest, "..") || starts_with(rest, "::") => (2, false),
            Kind::Punct('@', _) => (1, false),
            Kind::Punct('!', _) if after_path && rest.get(1).and_then(Token::group).is_some() => {
                (2, true)
            }
            Kind::Group(Delimiter::Parenthesis) if after_path => (1, true),
            Kind::Group(Delimiter::Brace) if after_path && !has_statements(token) => (1, true),
            _ if after_operand || starts_with(rest, "->") || starts_named_clause(rest) => break,
            Kind::Punct('<', _) => (angles(rest), true),
            Kind::Punct('&' | '-', _) => (1, false),
            Kind::Word(word) if matches!(word.as_str(), "do" | "if" | "in" | "try") => break,
            Kind::Word(word) => (1, !matches!(word.as_str(), "ref" | "mut")),
            Kind::Punct(..) | Kind::Group(Delimiter::Brace) => break,
            Kind::Literal | Kind::Group(_) => (1, true),
        };
        after_path =
            is_operand && (token.is_punct('<') || token.word().is_some_and(|word| word != "_"));
        after_operand = is_operand;
        length += step;
    }
    length
}

/// The patterns between the commas of `tokens`, or the fields of a struct's pattern.
pub fn split_patterns(tokens: &[Token]) -> Vec<&[Token]> {
    let mut parts = tokens::split_types(tokens, ',');
    parts.retain(|part| !part.is_empty());
    parts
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
            ("cx.", "try port.open()?"),
            ("cx.error", "try port.open()?"),
            ("cx.state", "for 5"),
            ("cx.data", "return 5"),
            ("port.open().await?", "=> Next"),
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
