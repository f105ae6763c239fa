//! Frames for serde.

use alloc::string::String;
use core::fmt;

use serde::de::{self, EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Frame, Input};
use crate::record::{FieldOf, record};

record!(SentFrame as "Frame" { device: Name, content: Content, options: Labels, input: Kind });
record!(SentLimits as "Limits" { min: Min, max: Max });
record!(SentMenu as "Menu" { count: Count });

/// Binary formats go by the position, so a new kind comes last.
const KINDS: &[&str] =
    &["int", "text", "yes_no", "any_key", "choice", "other", "choice_by_label", "choice_by_number"];

impl Serialize for Frame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { device, content, options, input } = self;
        SentFrame { device, content, options, input }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Frame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SentFrame { device, content, options, input } = SentFrame::deserialize(deserializer)?;
        Ok(Self { device, content, options, input })
    }
}

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn kind<S: Serializer>(
            out: S,
            index: u32,
            details: &impl Serialize,
        ) -> Result<S::Ok, S::Error> {
            out.serialize_newtype_variant("Input", index, KINDS[index as usize], details)
        }
        match self {
            Self::Int { min, max } => {
                kind(serializer, 0, &SentLimits { min: min.map(Limit), max: max.map(Limit) })
            }
            Self::Text { min, max } => kind(serializer, 1, &SentLimits { min, max }),
            Self::YesNo => serializer.serialize_unit_variant("Input", 2, KINDS[2]),
            Self::AnyKey => serializer.serialize_unit_variant("Input", 3, KINDS[3]),
            Self::Choice { count } => kind(serializer, 4, &SentMenu { count }),
            Self::Other(words) => kind(serializer, 5, &&**words),
            Self::ChoiceByLabel { count } => kind(serializer, 6, &SentMenu { count }),
            Self::ChoiceByNumber { count } => kind(serializer, 7, &SentMenu { count }),
        }
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Input", KINDS, InputReader)
    }
}

struct InputReader;

impl<'de> Visitor<'de> for InputReader {
    type Value = Input;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a kind of input")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, input: A) -> Result<Input, A::Error> {
        let (kind, details) = input.variant_seed(FieldOf(KINDS))?;
        match kind {
            "int" => {
                details.newtype_variant().map(|SentLimits::<Option<_>, Option<_>> { min, max }| {
                    Input::Int { min: min.map(|Limit(min)| min), max: max.map(|Limit(max)| max) }
                })
            }
            "text" => {
                details.newtype_variant().map(|SentLimits { min, max }| Input::Text { min, max })
            }
            "yes_no" => details.unit_variant().map(|()| Input::YesNo),
            "any_key" => details.unit_variant().map(|()| Input::AnyKey),
            "choice" => details.newtype_variant().map(|SentMenu { count }| Input::Choice { count }),
            "choice_by_label" => {
                details.newtype_variant().map(|SentMenu { count }| Input::ChoiceByLabel { count })
            }
            "choice_by_number" => {
                details.newtype_variant().map(|SentMenu { count }| Input::ChoiceByNumber { count })
            }
            _ => details.newtype_variant().map(|words: String| Input::Other(words.into())),
        }
    }
}

/// An `i128` only so that it holds both an `i64` and a `u64`. Not every text format has that type,
/// so there it is written as one of those two.
struct Limit(i128);

impl Serialize for Limit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (serializer.is_human_readable(), self.0.try_into(), self.0.try_into()) {
            (true, Ok(signed), _) => serializer.serialize_i64(signed),
            (true, _, Ok(unsigned)) => serializer.serialize_u64(unsigned),
            _ => serializer.serialize_i128(self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(LimitReader)
        } else {
            i128::deserialize(deserializer).map(Self)
        }
    }
}

struct LimitReader;

impl Visitor<'_> for LimitReader {
    type Value = Limit;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number")
    }

    fn visit_i64<E: de::Error>(self, limit: i64) -> Result<Limit, E> {
        Ok(Limit(limit.into()))
    }

    fn visit_u64<E: de::Error>(self, limit: u64) -> Result<Limit, E> {
        Ok(Limit(limit.into()))
    }
}
