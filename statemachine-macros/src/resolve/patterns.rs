//! What can be told about a pattern from its tokens.

use proc_macro2::{Delimiter, Group, Ident};

use super::graph::{Binding, BindingMode, Rust, Variant};
use super::key;
use crate::errors::{Errors, Reported, closest, list};
use crate::parse::extent;
use crate::tokens::{self, Kind, Token, split_types, starts_with};

/// The types that a pattern matches by constants.
pub const PRIMITIVES: [&str; 16] = [
    "bool", "char", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128",
    "isize", "f32", "f64",
];

/// Adds the names that `pattern` binds. As in rustc's own lints, a capital marks a constant.
pub fn collect_bindings(pattern: &[Token], bindings: &mut Vec<Binding>) {
    collect(pattern, false, bindings);
}

fn collect(level: &[Token], is_guessed: bool, bindings: &mut Vec<Binding>) {
    for index in outside_angles(level) {
        if level[index].group().is_some() {
            collect(&level[index].inside(), is_guessed || is_macro_input(level, index), bindings);
        }
        let (Some(name), true) = (level[index].ident(), is_binding(level, index)) else { continue };
        let follows = |back: usize, word: &str| index >= back && level[index - back].is_word(word);
        if bindings.iter().all(|binding| binding.name != *name) {
            let mode = match follows(1, "mut") {
                true if follows(2, "ref") => BindingMode::RefMut,
                true if !(index >= 2 && level[index - 2].is_punct('&')) => BindingMode::Mut,
                _ => BindingMode::Plain,
            };
            bindings.push(Binding { name: name.clone(), mode, is_guessed });
        }
    }
}

/// The indices of the tokens that are not generic arguments.
fn outside_angles(level: &[Token]) -> Vec<usize> {
    let (mut indices, mut index) = (Vec::new(), 0);
    while index < level.len() {
        if level[index].is_punct('<') {
            index += extent::angles(&level[index..]).max(1);
        } else {
            indices.push(index);
            index += 1;
        }
    }
    indices
}

fn is_macro_input(level: &[Token], index: usize) -> bool {
    index > 0 && level[index - 1].is_punct('!')
}

/// Whether a word is a whole pattern: no part of a path or a range, and no field's name.
fn stands_alone(level: &[Token], index: usize) -> bool {
    let (before, after) = (&level[index.saturating_sub(2)..index], &level[index + 1..]);
    let is_continued = |next: &Token| {
        next.group().is_some() || [':', '!', '.'].into_iter().any(|punct| next.is_punct(punct))
    };
    !after.first().is_some_and(is_continued)
        && !["::", "..", ".="].into_iter().any(|end| starts_with(before, end))
}

fn is_binding(level: &[Token], index: usize) -> bool {
    level[index].word().is_some_and(|word| {
        !word.starts_with(char::is_uppercase)
            && !matches!(word, "_" | "ref" | "mut" | "true" | "false")
            && stands_alone(level, index)
    })
}

/// `pattern`, with each capitalised name as the path `NAME::<>`. One that is not in scope is then an
/// error, and not a binding that matches everything. `is_used` spares those that are meant to bind.
pub fn pinned(pattern: &[Token], is_used: &dyn Fn(&Ident) -> bool) -> Rust {
    pin(pattern, false, is_used)
}

fn pin(level: &[Token], has_fields: bool, is_used: &dyn Fn(&Ident) -> bool) -> Rust {
    let mut pinned = level.to_vec();
    for index in outside_angles(level).into_iter().rev() {
        let (token, previous) = (&level[index], level[..index].last());
        if let Some(group) = token.group().filter(|_| !is_macro_input(level, index)) {
            let inside = pin(&token.inside(), token.is_group(Delimiter::Brace), is_used);
            pinned[index] = Token::new(tokens::regroup(group, tokens::stream(&inside)));
        }
        let is_declared = starts_with(&level[index + 1..], "@")
            || previous.is_some_and(|previous| previous.is_word("ref"))
            || (previous.is_some_and(|previous| previous.is_word("mut"))
                && !(index >= 2 && level[index - 2].is_punct('&')))
            || (has_fields && previous.is_none_or(|previous| previous.is_punct(',')));
        let Some(name) = token.ident().filter(|_| stands_alone(level, index) && !is_declared)
        else {
            continue;
        };
        if key(name).starts_with(char::is_uppercase) && name != "None" && !is_used(name) {
            pinned.splice(
                index..=index,
                tokens::read(quote::quote_spanned!(name.span()=> #name::<>)),
            );
        }
    }
    pinned
}

/// Whether `pattern` surely matches every value.
pub fn is_irrefutable(pattern: &[Token]) -> bool {
    let mut is_sure = true;
    tokens::walk(pattern, &mut |level, index| {
        is_sure &= match &level[index].kind {
            Kind::Word(word) => {
                let is_field = starts_with(&level[index + 1..], ":")
                    && !starts_with(&level[index + 1..], "::");
                is_field || is_binding(level, index) || matches!(word.as_str(), "_" | "ref" | "mut")
            }
            Kind::Literal | Kind::Group(Delimiter::Bracket) => false,
            Kind::Punct(..) | Kind::Group(_) => true,
        };
    });
    is_sure
}

/// Checks a payload's pattern against its declaration. rustc would say the same, but once for each
/// place where the pattern is emitted, and in terms of the generated enum.
pub fn check_payload(
    name: &Ident,
    pattern: &Group,
    variant: &Variant,
    errors: &mut Errors,
) -> Result<(), Reported> {
    let pattern_tokens = tokens::read(pattern.stream());
    let mut parts = extent::split_patterns(&pattern_tokens);
    let is_rest = |part: &&[Token]| part.len() == 2 && starts_with(part, "..");
    let has_rest = parts.iter().any(is_rest);
    parts.retain(|part| !is_rest(part));
    if parts.is_empty() && has_rest && pattern.delimiter() == Delimiter::Brace {
        return Ok(());
    }
    let Some(declared) = &variant.payload else {
        return Err(errors.report(
            pattern.span(),
            format!(
                "event `{name}` has no payload; write just `{name}`, and any action after `do`"
            ),
        ));
    };
    let declared_tokens = tokens::read(declared.stream());
    let fields = split_types(&declared_tokens, ',');
    let is_tuple = declared.delimiter() == Delimiter::Parenthesis;
    if pattern.delimiter() != declared.delimiter() {
        let usage = if is_tuple { format!("{name}(…)") } else { format!("{name} {{ … }}") };
        return Err(errors.report(
            pattern.span(),
            format!("event `{name}` is declared with other brackets; write `{usage}`"),
        ));
    }
    let mut is_conditional = false;
    tokens::walk(&declared_tokens, &mut |level, index| {
        is_conditional |= level[index].is_word("cfg");
    });
    let is_malformed =
        !is_tuple && !fields.iter().all(|field| field.iter().any(|token| token.is_punct(':')));
    if is_conditional || is_malformed {
        Ok(())
    } else if !is_tuple {
        check_named_fields(name, &parts, has_rest, &fields, errors)
    } else if parts.len() > fields.len() || (parts.len() < fields.len() && !has_rest) {
        let (found, count) = (parts.len(), fields.len());
        let plural = if count == 1 { "" } else { "s" };
        Err(errors.report(pattern.span(), format!("event `{name}` carries {count} value{plural}, not {found}; give a pattern for each, or skip some with `..`")))
    } else {
        Ok(())
    }
}

fn check_named_fields(
    name: &Ident,
    parts: &[&[Token]],
    has_rest: bool,
    fields: &[&[Token]],
    errors: &mut Errors,
) -> Result<(), Reported> {
    let field_name = |field: &[Token]| {
        let end = field
            .iter()
            .position(|token| token.is_punct(':') || token.is_punct('@'))
            .unwrap_or(field.len());
        field[..end].last().and_then(Token::ident).cloned()
    };
    let mut missing: Vec<String> =
        fields.iter().filter_map(|field| field_name(field)).map(|field| key(&field)).collect();
    let declared = missing.clone();
    for field in parts.iter().filter_map(|part| field_name(part)) {
        let word = key(&field);
        if !declared.contains(&word) {
            let advice = closest(&word, missing.iter().map(String::as_str)).map_or_else(
                || format!("it has {}", list(&declared)),
                |meant| format!("did you mean `{meant}`?"),
            );
            return Err(errors
                .report(field.span(), format!("event `{name}` has no field `{field}`; {advice}")));
        }
        missing.retain(|other| *other != word);
    }
    if missing.is_empty() || has_rest {
        return Ok(());
    }
    Err(errors.report(
        name.span(),
        format!(
            "this pattern leaves out {} of `{name}`; add `..` to ignore the rest",
            list(&missing)
        ),
    ))
}
