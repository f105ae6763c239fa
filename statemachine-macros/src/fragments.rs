//! Opens the fragments of a `macro_rules!` call, such as `$guard:expr`, without changing their meaning.
//!
//! A fragment arrives in invisible brackets, which rustc ignores once a procedural macro has handled
//! them. So one that binds more loosely than its neighbours gets real ones. The brackets do not tell
//! which kind of fragment they hold, but parentheses suit an expression, a type and a pattern alike.

use proc_macro2::{Delimiter, Group, Punct, Spacing, Span, TokenTree};

use crate::parse::extent::{self, Braces, is_member};
use crate::tokens::{self, Kind, Token, starts_with};

/// Adds to `before` the tokens of `fragment`, which stands in front of `after`.
pub fn open(before: &mut Vec<Token>, fragment: &Group, after: &[Token]) {
    let mut inside = tokens::read(fragment.stream());
    // `a < $b` must not begin a `<-`.
    before.last_mut().into_iter().chain(inside.last_mut()).for_each(stand_alone);
    let span = Span::mixed_site().located_at(fragment.span());
    if lacks_semicolon(before, &inside, after) {
        inside.push(punct(';', Spacing::Alone, span));
    } else if let Some(path) = with_turbofish(&inside, span) {
        inside = path;
    } else if let Some(delimiter) = brackets(before, &inside, after) {
        let mut group = Group::new(delimiter, tokens::stream(&inside));
        group.set_span(span);
        inside = vec![Token::new(group.into())];
    }
    before.extend(inside);
}

fn punct(punct: char, spacing: Spacing, span: Span) -> Token {
    let mut punct = Punct::new(punct, spacing);
    punct.set_span(span);
    Token::new(TokenTree::Punct(punct))
}

fn stand_alone(token: &mut Token) {
    if let Kind::Punct(own, Spacing::Joint) = token.kind {
        *token = punct(own, Spacing::Alone, token.span());
    }
}

/// A statement that is a fragment is complete without one.
fn lacks_semicolon(before: &[Token], inside: &[Token], after: &[Token]) -> bool {
    const INFIXES: [&str; 8] = ["as", "do", "else", "for", "if", "in", "where", "with"];
    let [first, .., last] = inside else { return false };
    if last.is_punct(';') || starts_with(after, ";") || is_declaration(inside) {
        return false;
    }
    let starts_statement = before
        .last()
        .is_none_or(|previous| previous.is_punct(';') || previous.is_group(Delimiter::Brace));
    let precedes_operand = after.first().is_some_and(|next| {
        next.is_group(Delimiter::None) || next.word().is_some_and(|word| !INFIXES.contains(&word))
    });
    let is_block = last.is_group(Delimiter::Brace)
        && extent::outline(inside, Braces::StructLiteral).joints.is_empty();
    starts_statement && (first.is_word("let") || (precedes_operand && !is_block))
}

/// An item, a visibility or a lifetime, none of which is an operand.
fn is_declaration(inside: &[Token]) -> bool {
    const ITEMS: [&str; 9] =
        ["enum", "extern", "fn", "impl", "macro_rules", "mod", "struct", "trait", "union"];
    let [first, .., last] = inside else { return false };
    let is_item = last.is_group(Delimiter::Brace)
        && (first.is_punct('#')
            || inside.iter().take(3).filter_map(Token::word).any(|word| ITEMS.contains(&word)));
    is_item
        || last.is_punct(';')
        || first.is_word("pub")
        || (first.is_punct('\'') && inside.len() == 2)
}

/// `Vec<u8>` as `Vec::<u8>`, which is a path in an expression and in a pattern too.
fn with_turbofish(inside: &[Token], span: Span) -> Option<Vec<Token>> {
    let (mut path, mut rest) = (Vec::new(), inside);
    let mut follows_name = false;
    while let Some(token) = rest.first() {
        let length = match token.kind {
            Kind::Word(_) if path.last().is_none_or(|last: &Token| last.is_punct(':')) => 1,
            Kind::Punct(':', _) if starts_with(rest, "::") => 2,
            Kind::Punct('<', _) if !path.is_empty() => extent::angles(rest),
            _ => return None,
        };
        if token.is_punct('<') && follows_name {
            let is_closed = rest[length - 1].is_punct('>');
            is_closed.then_some(())?;
            path.extend([punct(':', Spacing::Joint, span), punct(':', Spacing::Alone, span)]);
        }
        follows_name = token.word().is_some();
        path.extend_from_slice(&rest[..length]);
        rest = &rest[length..];
    }
    (path.len() > inside.len()).then_some(path)
}

fn brackets(before: &[Token], inside: &[Token], after: &[Token]) -> Option<Delimiter> {
    let is_cast = before.last().is_some_and(|previous| previous.is_word("as"));
    if is_cast && starts_with(after, "<") {
        return Some(Delimiter::Parenthesis);
    }
    let is_rest = inside.len() == 2 && starts_with(inside, "..");
    if inside.len() <= 1 || is_rest || is_declaration(inside) {
        return None;
    }
    if is_generic_argument(before, after) && !is_type(inside) {
        return Some(Delimiter::Brace);
    }
    let outline = extent::outline(inside, Braces::StructLiteral);
    let is_loose = outline.length < inside.len() || !outline.joints.is_empty();
    let has_prefix = ["*", "&", "-", "!"].into_iter().any(|prefix| starts_with(inside, prefix));
    let is_called = after.first().is_some_and(|next| next.is_group(Delimiter::Parenthesis));
    let is_action = before.last().is_some_and(|previous| previous.is_word("do"));
    let needs_parentheses = (is_loose && (binds_next(before) || binds_previous(after)))
        || (has_prefix && is_postfix(after))
        || (is_called && is_member(inside, inside.len() - 1))
        || (is_action && inside[0].is_group(Delimiter::Brace));
    needs_parentheses.then_some(Delimiter::Parenthesis)
}

fn is_generic_argument(before: &[Token], after: &[Token]) -> bool {
    let is_between = before.last().is_some_and(|last| last.is_punct('<') || last.is_punct(','))
        && (starts_with(after, ">") || starts_with(after, ","));
    let opens_arguments = |&index: &usize| {
        let previous = &before[index - 1];
        let is_name = previous.word().is_some_and(|word| word.starts_with(char::is_uppercase));
        before[index].is_punct('<') && (is_name || previous.is_punct(':'))
    };
    let is_open = |index: usize| index + extent::angles(&before[index..]) == before.len();
    is_between && (1..before.len()).filter(opens_arguments).any(is_open)
}

fn is_type(inside: &[Token]) -> bool {
    let is_sum = tokens::split_types(inside, '+').len() > 1
        && !inside.iter().any(|token| token.is_word("dyn") || token.is_word("impl"));
    extent::ty(inside) == inside.len() && !is_sum
}

/// Whether the end of `before` could take a part of what follows as its operand.
fn binds_next(before: &[Token]) -> bool {
    let Some(last) = before.last() else { return false };
    let last_two = &before[before.len().saturating_sub(2)..];
    match &last.kind {
        Kind::Punct(punct, _) => !matches!(punct, ',' | ';' | ':') && !starts_with(last_two, "=>"),
        Kind::Word(word) => {
            matches!(word.as_str(), "as" | "const" | "mut") || starts_with(last_two, "'")
        }
        Kind::Literal | Kind::Group(_) => false,
    }
}

fn binds_previous(after: &[Token]) -> bool {
    after.first().is_some_and(|next| match &next.kind {
        Kind::Punct(punct, _) => !matches!(punct, ',' | ';' | '#') && !starts_with(after, "=>"),
        Kind::Word(word) => word == "as",
        Kind::Group(_) => true,
        Kind::Literal => false,
    })
}

fn is_postfix(after: &[Token]) -> bool {
    after.first().is_some_and(|next| match next.kind {
        Kind::Punct(punct, _) => matches!(punct, '.' | '?') && !starts_with(after, ".."),
        Kind::Group(delimiter) => matches!(delimiter, Delimiter::Parenthesis | Delimiter::Bracket),
        Kind::Word(_) | Kind::Literal => false,
    })
}
