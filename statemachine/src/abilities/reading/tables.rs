//! The fields that give a value to each of some stats or items.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{Error, MapAccess, Unexpected, Visitor};

use super::Place;
use super::values::{Any, Name, Scalar, whole_numbers_as_floats, wrong_number};
use crate::abilities::names::MOST_SEGMENTS;
use crate::abilities::{PathError, Size};
use crate::exact_number;

pub trait Cell: Scalar {
    const TABLE: &str = "a map from names to costs";
}

impl Cell for f32 {}
impl Cell for u32 {}

impl Cell for Size {
    const TABLE: &str = "a map from stats to sizes (tags go in `holds`)";
}

impl Scalar for Size {
    const EXPECTED: &str = "a number, or a size such as \"given\" or \"-1.5 * source.Attack\",";

    fn from_number(number: f64) -> Option<Self> {
        f32::from_number(number).map(Self::Number)
    }

    fn from_text(text: &str) -> Option<Self> {
        let number = |text: &str| text.trim().parse::<f32>().ok();
        let Some((left, right)) = text.split_once('*') else { return term(text) };
        match number(left) {
            Some(factor) => Some(term(right)?.times(factor)),
            None => Some(term(left)?.times(number(right)?)),
        }
    }
}

/// `given` or `source.Stat`, with a minus or without.
fn term(text: &str) -> Option<Size> {
    let text = text.trim();
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let is = |word: &str, text: &str| text.trim().eq_ignore_ascii_case(word);
    let size = match text.split_once('.') {
        // Arithmetic would otherwise pass for the name of a stat that nobody has.
        Some((_, stat)) if stat.contains(['+', '*', '/', '(']) || stat.contains(" -") => {
            return None;
        }
        Some((word, stat)) => is("source", word).then(|| Size::of_source(stat))?,
        None => is("given", text).then(Size::given)?,
    };
    Some(size.times(sign))
}

/// A map of costs or sizes, or what one of its keys leads to. Maps may nest, because that is how TOML reads
/// `Item.Grenade = 1`.
pub struct Table<'a, N> {
    place: Place<'a>,
    kind: Option<&'a str>,
    found: &'a mut Vec<(String, N)>,
}

impl<'a, N> Table<'a, N> {
    pub fn of(place: Place<'a>, found: &'a mut Vec<(String, N)>) -> Any<Self> {
        Any(Self { place, kind: None, found })
    }
}

impl<'de, N: Cell> Visitor<'de> for Table<'_, N> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Some(kind) => write!(f, "{} for `{kind}` in {}", N::EXPECTED, self.place),
            None => write!(f, "{} for {}", N::TABLE, self.place),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut next = map.next_key_seed(Any(Name(self.place)))?;
        if let Some(number) = exact_number::read(next.as_deref(), &mut map)? {
            return self.visit_f64(number);
        }
        let Self { place, kind: parent, found } = self;
        if parent.is_some_and(|parent| parent.split('.').nth(MOST_SEGMENTS).is_some()) {
            return Err(Error::custom(format_args!("{place}: {}", PathError::TooDeep)));
        }
        while let Some(key) = next {
            let kind = parent.map_or_else(|| key.clone(), |parent| format!("{parent}.{key}"));
            map.next_value_seed(Any(Table { place, kind: Some(&kind), found }))?;
            next = map.next_key_seed(Any(Name(place)))?;
        }
        Ok(())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        let Some((kind, value)) = self.kind.zip(N::from_number(number)) else {
            return Err(wrong_number(number, &self));
        };
        self.found.push((kind.into(), value));
        Ok(())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        let Some((kind, value)) = self.kind.zip(N::from_text(text)) else {
            return Err(E::invalid_type(Unexpected::Str(text), &self));
        };
        self.found.push((kind.into(), value));
        Ok(())
    }

    whole_numbers_as_floats!();
}
