//! The values that a pattern matches, as far as its tokens tell, and whether other patterns match them all.

use proc_macro2::Delimiter;

use crate::collections::sort_by_key;
use crate::parse::extent;
use crate::resolve::patterns::is_irrefutable;
use crate::tokens::{self, Kind, Token, starts_with};

/// Inclusive.
pub type Interval = (i128, i128);

#[derive(Clone)]
pub enum Values {
    Any,
    Either(Vec<Values>),
    Bool(bool),
    Within(Interval),
    /// A path, or nothing for a tuple, with fields by name or number. One that is left out is `Any`.
    /// A pattern of any other kind is all path, and so includes only its own spelling.
    Built(String, Vec<(String, Values)>),
}

impl Values {
    pub fn of(pattern: &[Token]) -> Self {
        let alternatives: Vec<&[Token]> =
            pattern.split(|token| token.is_punct('|')).filter(|part| !part.is_empty()).collect();
        if alternatives.len() > 1 {
            return Self::Either(alternatives.into_iter().map(Self::of).collect());
        }
        let pattern = pattern.rsplit(|token| token.is_punct('@')).next().unwrap_or_default();
        match pattern {
            _ if is_irrefutable(pattern) => Self::Any,
            [word] if word.is_word("true") || word.is_word("false") => {
                Self::Bool(word.is_word("true"))
            }
            [path @ .., fields]
                if fields.group().is_some()
                    && !fields.is_group(Delimiter::Bracket)
                    && !path.last().is_some_and(|last| last.is_punct('!')) =>
            {
                let inside = fields.inside();
                if path.is_empty() && !inside.iter().any(|token| token.is_punct(',')) {
                    Self::of(&inside)
                } else {
                    Self::built(text(path), &extent::split_patterns(&inside))
                }
            }
            _ => interval(pattern)
                .map_or_else(|| Self::Built(text(pattern), Vec::new()), Self::Within),
        }
    }

    pub fn built(path: String, parts: &[&[Token]]) -> Self {
        let mut fields = Vec::new();
        let mut is_past_rest = false;
        for (index, &part) in parts.iter().enumerate() {
            match part {
                [_, _] if starts_with(part, "..") => is_past_rest = true,
                [name, colon, value @ ..]
                    if colon.is_punct(':') && !starts_with(&part[1..], "::") =>
                {
                    fields.push((name.tree.to_string(), Self::of(value)));
                }
                _ if is_past_rest => {
                    fields.push((format!("-{}", parts.len() - index), Self::of(part)));
                }
                _ => fields.push((index.to_string(), Self::of(part))),
            }
        }
        fields.retain(|(_, values)| !matches!(values, Self::Any));
        if path.is_empty() && fields.is_empty() { Self::Any } else { Self::Built(path, fields) }
    }

    pub fn is_covered_by(&self, others: &[&Self]) -> bool {
        let rows = others.iter().filter(|other| !self.is_apart_from(other));
        is_covered(&[self], rows.map(|&other| vec![other]).collect())
    }

    /// A quick test that keeps a long table of literals cheap.
    fn is_apart_from(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Within(own), Self::Within(other)) => own.1 < other.0 || other.1 < own.0,
            (Self::Built(path, own), Self::Built(other_path, other)) => {
                path != other_path
                    || own
                        .iter()
                        .zip(other)
                        .any(|(own, other)| own.0 == other.0 && own.1.is_apart_from(&other.1))
            }
            _ => false,
        }
    }

    /// The fields `names` of a value that `path` builds, unless this matches no such value.
    fn fields(&self, path: &str, names: &[&str]) -> Option<Vec<&Self>> {
        let fields = match self {
            Self::Any => &[][..],
            Self::Built(own, fields) if own == path => fields,
            _ => return None,
        };
        let field = |name: &&str| {
            fields.iter().find(|(own, _)| own == name).map_or(&Self::Any, |(_, values)| values)
        };
        Some(names.iter().map(field).collect())
    }
}

/// Whether `rows` match all that `wanted` does. Each is a pattern for every column, with the next one last.
fn is_covered<'v>(wanted: &[&'v Values], mut pending: Vec<Vec<&'v Values>>) -> bool {
    let Some((&next, rest)) = wanted.split_last().filter(|_| !pending.is_empty()) else {
        return !pending.is_empty();
    };
    let mut rows = Vec::new();
    while let Some(mut row) = pending.pop() {
        match row.pop() {
            Some(Values::Either(all)) => {
                pending.extend(all.iter().map(|one| [&row[..], &[one]].concat()));
            }
            Some(head) => rows.push((head, row)),
            None => {}
        }
    }
    let covers_rest = |matches: &dyn Fn(&Values) -> bool| {
        let rows = rows.iter().filter(|(head, _)| matches!(head, Values::Any) || matches(head));
        is_covered(rest, rows.map(|(_, row)| row.clone()).collect())
    };
    let covers_bool =
        |value| covers_rest(&|head| matches!(head, Values::Bool(own) if *own == value));
    let covers_built = |path: &str| {
        let mut names = Vec::new();
        for head in rows.iter().map(|(head, _)| *head).chain([next]) {
            if let Values::Built(_, fields) = head {
                names.extend(fields.iter().map(|(name, _)| name.as_str()));
            }
        }
        sort_by_key(&mut names, |&own| own);
        names.dedup();
        let opened = |row: &[&'v Values], head: &'v Values| {
            Some([row, &head.fields(path, &names)?].concat())
        };
        let rows = rows.iter().filter_map(|(head, row)| opened(row, head));
        is_covered(&opened(rest, next).unwrap_or_default(), rows.collect())
    };
    let has = |kind: fn(&Values) -> bool| rows.iter().any(|(head, _)| kind(head));
    match next {
        Values::Either(all) => all.iter().all(|one| {
            is_covered(
                &[rest, &[one]].concat(),
                rows.iter().map(|(head, row)| [&row[..], &[head]].concat()).collect(),
            )
        }),
        Values::Bool(value) => covers_bool(*value),
        Values::Built(path, _) => covers_built(path),
        // Any gap begins at the start, or just after an interval.
        &Values::Within((start, end)) => {
            let ends = rows.iter().filter_map(|(head, _)| {
                if let Values::Within((_, end)) = head { end.checked_add(1) } else { None }
            });
            ends.filter(|after| (start..=end).contains(after)).chain([start]).all(|value| {
                covers_rest(&|head| matches!(head, &Values::Within((low, high)) if (low..=high).contains(&value)))
            })
        }
        Values::Any if has(|head| matches!(head, Values::Bool(_))) => {
            covers_bool(false) && covers_bool(true)
        }
        Values::Any if has(|head| matches!(head, Values::Built(path, _) if path.is_empty())) => {
            covers_built("")
        }
        Values::Any => covers_rest(&|_| false),
    }
}

fn text(rust: &[Token]) -> String {
    tokens::stream(rust).to_string()
}

/// What one alternative of a pattern matches.
pub fn interval(pattern: &[Token]) -> Option<Interval> {
    let pattern = pattern.rsplit(|token| token.is_punct('@')).next()?;
    if let [group] = pattern {
        if group.group().is_some() {
            return None;
        }
    }
    if let Some(value) = number(pattern) {
        return Some((value, value));
    }
    let Some((start, end)) = range(pattern) else {
        return is_irrefutable(pattern).then_some((i128::MIN, i128::MAX));
    };
    let is_open = |side: Option<&Token>| side.is_some_and(|token| token.is_punct('.'));
    let start = start.or(is_open(pattern.first()).then_some(i128::MIN))?;
    Some((start, end.or(is_open(pattern.last()).then_some(i128::MAX))?))
}

/// The inclusive ends of a range, where they are literals.
pub fn range(tokens: &[Token]) -> Option<(Option<i128>, Option<i128>)> {
    let dots = (0..tokens.len()).find(|&index| starts_with(&tokens[index..], ".."))?;
    let end = if starts_with(&tokens[dots..], "..=") {
        number(&tokens[dots + 3..])
    } else {
        number(&tokens[dots + 2..]).map(|above| above - 1)
    };
    Some((number(&tokens[..dots]), end))
}

/// The value of an integer, character or byte literal, or 1 and 0 for `true` and `false`.
fn number(tokens: &[Token]) -> Option<i128> {
    match tokens {
        [minus, size] if minus.is_punct('-') => Some(-number(std::slice::from_ref(size))?),
        [word] if word.is_word("true") || word.is_word("false") => {
            Some(word.is_word("true").into())
        }
        [literal] if literal.kind == Kind::Literal => {
            match syn::parse2(literal.tree.clone().into()).ok()? {
                syn::Lit::Int(number) => number.base10_parse().ok(),
                syn::Lit::Char(letter) => Some(u32::from(letter.value()).into()),
                syn::Lit::Byte(byte) => Some(byte.value().into()),
                _ => None,
            }
        }
        _ => None,
    }
}
