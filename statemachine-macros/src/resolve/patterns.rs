//! What can be told about a pattern from its tokens.

use proc_macro2::{Delimiter, Group, Ident, TokenStream};

use super::graph::{Binding, BindingMode, Variant};
use super::key;
use crate::errors::{Errors, Reported, closest, list};
use crate::tokens::{self, Kind, Token, split_types, starts_with};

/// The types that a pattern matches by constants.
pub const PRIMITIVES: [&str; 12] =
    ["bool", "char", "u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize"];

/// Adds the names that `pattern` binds. As in rustc's own lints, a capital marks a constant.
pub fn collect_bindings(pattern: &[Token], bindings: &mut Vec<Binding>) {
    tokens::walk(pattern, &mut |level, index| {
        let (Some(name), true) = (level[index].ident(), is_binding(level, index)) else { return };
        let follows = |back: usize, word: &str| index >= back && level[index - back].is_word(word);
        if bindings.iter().all(|binding| binding.name != *name) {
            let mode = match follows(1, "mut") {
                true if follows(2, "ref") => BindingMode::RefMut,
                true if !(index >= 2 && level[index - 2].is_punct('&')) => BindingMode::Mut,
                _ => BindingMode::Plain,
            };
            bindings.push(Binding { name: name.clone(), mode });
        }
    });
}

fn is_binding(level: &[Token], index: usize) -> bool {
    let Some(word) = level[index].word() else { return false };
    let next = level.get(index + 1);
    let names_something_else = word.starts_with(char::is_uppercase)
        || matches!(word, "_" | "ref" | "mut" | "true" | "false")
        || next
            .is_some_and(|next| next.is_punct(':') || next.is_punct('!') || next.group().is_some())
        || (index >= 2 && starts_with(&level[index - 2..], "::"));
    !names_something_else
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

/// The path before `::Variant` for events of type `ty`. A primitive type has none.
pub fn variant_path(ty: &[Token]) -> Option<TokenStream> {
    if let [only] = ty {
        if let Some(fragment) = only.group().filter(|group| group.delimiter() == Delimiter::None) {
            return variant_path(&tokens::read(fragment.stream()));
        }
    }
    let path = &ty[..ty.iter().position(|token| token.is_punct('<')).unwrap_or(ty.len())];
    let is_path = path.iter().all(|token| token.word().is_some() || token.is_punct(':'));
    let name = path.iter().rposition(|token| token.word().is_some()).filter(|_| is_path)?;
    (!PRIMITIVES.contains(&path[name].word()?)).then(|| tokens::stream(&path[..=name]))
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
    let mut parts: Vec<&[Token]> = pattern_tokens.split(|token| token.is_punct(',')).collect();
    parts.retain(|part| !part.is_empty());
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
