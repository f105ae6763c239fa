//! A cursor over token trees.
//!
//! The macro never builds a syntax tree of the user's Rust: it only finds where each piece ends.
//! That passes half-typed code through, and keeps syn's `full` parser out of users' builds.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};

/// Rust's operators of several characters. Longer ones come before those that they begin with.
pub const OPERATORS: [&str; 23] = [
    "<<=", ">>=", "..=", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=",
    "/=", "%=", "^=", "&=", "|=", "<<", ">>", "..",
];

/// A token tree, with what the parser asks of it worked out once.
#[derive(Clone)]
pub struct Token {
    pub tree: TokenTree,
    pub kind: Kind,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    Word(String),
    Punct(char, Spacing),
    Literal,
    Group(Delimiter),
}

impl Token {
    pub fn new(tree: TokenTree) -> Self {
        let kind = match &tree {
            TokenTree::Ident(ident) => Kind::Word(ident.to_string()),
            TokenTree::Punct(punct) => Kind::Punct(punct.as_char(), punct.spacing()),
            TokenTree::Literal(_) => Kind::Literal,
            TokenTree::Group(group) => Kind::Group(group.delimiter()),
        };
        Self { tree, kind }
    }

    pub fn span(&self) -> Span {
        self.tree.span()
    }

    pub fn word(&self) -> Option<&str> {
        if let Kind::Word(word) = &self.kind { Some(word) } else { None }
    }

    pub fn ident(&self) -> Option<&Ident> {
        if let TokenTree::Ident(ident) = &self.tree { Some(ident) } else { None }
    }

    pub fn group(&self) -> Option<&Group> {
        if let TokenTree::Group(group) = &self.tree { Some(group) } else { None }
    }

    /// The top level of a group, or nothing.
    pub fn inside(&self) -> Vec<Token> {
        self.group().map(|group| read(group.stream())).unwrap_or_default()
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.word() == Some(word)
    }

    pub fn is_punct(&self, punct: char) -> bool {
        matches!(self.kind, Kind::Punct(own, _) if own == punct)
    }

    pub fn is_group(&self, delimiter: Delimiter) -> bool {
        self.kind == Kind::Group(delimiter)
    }
}

/// The top level of `stream`, with the fragments of a `macro_rules!` call opened.
pub fn read(stream: TokenStream) -> Vec<Token> {
    let written: Vec<Token> = stream.into_iter().map(Token::new).collect();
    if !written.iter().any(|token| token.is_group(Delimiter::None)) {
        return written;
    }
    let mut tokens = Vec::new();
    for (index, token) in written.iter().enumerate() {
        match token.group().filter(|_| token.is_group(Delimiter::None)) {
            Some(fragment) => crate::fragments::open(&mut tokens, fragment, &written[index + 1..]),
            None => tokens.push(token.clone()),
        }
    }
    tokens
}

/// A type or a pattern without the parentheses around the whole of it.
pub fn unwrapped(tokens: &[Token]) -> Vec<Token> {
    match tokens {
        [only] if only.is_group(Delimiter::Parenthesis) && !is_tuple(only) => {
            unwrapped(&only.inside())
        }
        _ => tokens.to_vec(),
    }
}

/// Whether `token` is a tuple's type or pattern, rather than parentheses that only group.
pub fn is_tuple(token: &Token) -> bool {
    token.is_group(Delimiter::Parenthesis) && {
        let inside = token.inside();
        let is_rest = inside.len() == 2 && starts_with(&inside, "..");
        is_rest || split_types(&inside, ',').first().is_none_or(|first| first.len() < inside.len())
    }
}

pub fn stream(tokens: &[Token]) -> TokenStream {
    tokens.iter().map(|token| token.tree.clone()).collect()
}

/// The same tokens, about which rustc's errors point to `span`.
pub fn located_at(stream: TokenStream, span: Span) -> TokenStream {
    let relocated = stream.into_iter().map(|mut tree| {
        tree.set_span(tree.span().located_at(span));
        tree
    });
    relocated.collect()
}

/// A group like `original`, around other tokens.
pub fn regroup(original: &Group, stream: TokenStream) -> TokenTree {
    let mut group = Group::new(original.delimiter(), stream);
    group.set_span(original.span());
    group.into()
}

/// Whether `tokens` begin with the punctuation `operator`, written without spaces.
pub fn starts_with(tokens: &[Token], operator: &str) -> bool {
    operator.chars().enumerate().all(|(index, punct)| match tokens.get(index).map(|t| &t.kind) {
        Some(&Kind::Punct(own, spacing)) => {
            own == punct && (spacing == Spacing::Joint || index + 1 == operator.len())
        }
        _ => false,
    })
}

/// Splits at each `separator` outside `<…>`. A trailing one leaves no empty part.
pub fn split_types(tokens: &[Token], separator: char) -> Vec<&[Token]> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (index, token) in tokens.iter().enumerate() {
        if token.is_punct('<') {
            depth += 1;
        } else if token.is_punct('>') && !(index > 0 && starts_with(&tokens[index - 1..], "->")) {
            depth = depth.saturating_sub(1);
        } else if depth == 0 && token.is_punct(separator) {
            parts.push(&tokens[start..index]);
            start = index + 1;
        }
    }
    parts.extend((start < tokens.len()).then(|| &tokens[start..]));
    parts
}

/// Calls `visit` with each token at any depth, as its level and its index there.
pub fn walk(tokens: &[Token], visit: &mut impl FnMut(&[Token], usize)) {
    for (index, token) in tokens.iter().enumerate() {
        visit(tokens, index);
        if let Some(group) = token.group() {
            walk(&read(group.stream()), visit);
        }
    }
}

pub struct Cursor {
    tokens: Vec<Token>,
    position: usize,
    /// Where an error about a missing token points when there are no tokens at all.
    outer: Span,
}

impl Cursor {
    pub fn new(tokens: Vec<Token>, outer: Span) -> Self {
        Self { tokens, position: 0, outer }
    }

    pub fn inside(group: &Group) -> Self {
        Self::new(read(group.stream()), group.span())
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn since(&self, position: usize) -> &[Token] {
        &self.tokens[position..self.position]
    }

    pub fn rest(&self) -> &[Token] {
        &self.tokens[self.position..]
    }

    pub fn is_done(&self) -> bool {
        self.rest().is_empty()
    }

    pub fn peek(&self) -> Option<&Token> {
        self.rest().first()
    }

    pub fn word(&self) -> Option<&str> {
        self.peek()?.word()
    }

    pub fn at(&self, operator: &str) -> bool {
        starts_with(self.rest(), operator)
    }

    pub fn at_group(&self, delimiter: Delimiter) -> bool {
        self.peek().is_some_and(|token| token.is_group(delimiter))
    }

    /// The span of the next token, or of the last one at the end.
    pub fn span(&self) -> Span {
        match self.peek() {
            Some(Token { tree: TokenTree::Group(group), .. }) => group.span_open(),
            Some(token) => token.span(),
            None => self.previous_span(),
        }
    }

    pub fn previous_span(&self) -> Span {
        match self.since(0).last() {
            Some(Token { tree: TokenTree::Group(group), .. }) => group.span_close(),
            Some(token) => token.span(),
            None => self.outer,
        }
    }

    pub fn take(&mut self, count: usize) -> &[Token] {
        let start = self.position;
        self.position = (start + count).min(self.tokens.len());
        self.since(start)
    }

    pub fn eat(&mut self, operator: &str) -> bool {
        let found = self.at(operator);
        if found {
            self.position += operator.len();
        }
        found
    }

    pub fn eat_word(&mut self, word: &str) -> Option<Span> {
        (self.word() == Some(word)).then(|| self.take(1)[0].span())
    }

    pub fn eat_group(&mut self, delimiter: Delimiter) -> Option<Group> {
        if self.at_group(delimiter) { self.take(1)[0].group().cloned() } else { None }
    }

    /// What comes next, for "expected …, found …".
    pub fn found(&self) -> String {
        let operator = ["=>", "->", "::"].into_iter().find(|operator| self.at(operator));
        match self.peek() {
            None => "nothing".to_owned(),
            Some(token) => match (&token.kind, operator) {
                (_, Some(operator)) => format!("`{operator}`"),
                (Kind::Group(Delimiter::Brace), _) => "`{`".to_owned(),
                (Kind::Group(Delimiter::Parenthesis), _) => "`(`".to_owned(),
                (Kind::Group(Delimiter::Bracket), _) => "`[`".to_owned(),
                _ => format!("`{}`", token.tree),
            },
        }
    }
}
