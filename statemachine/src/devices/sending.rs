//! The kinds of input for serde.

use alloc::string::String;
use core::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Input;
use crate::exact_number;

/// Binary formats go by the position, so a new kind comes last.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Input", rename_all = "snake_case")]
enum Sent<Words> {
    Int(Limits<Option<Limit>, Limit>),
    Text(Limits<usize, usize>),
    YesNo,
    AnyKey,
    Choice(Menu),
    Other(Words),
    ChoiceByLabel(Menu),
    ChoiceByNumber(Menu),
}

#[derive(Serialize, Deserialize)]
struct Limits<Min, Max> {
    min: Min,
    max: Option<Max>,
}

#[derive(Serialize, Deserialize)]
struct Menu {
    count: usize,
}

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sent = match *self {
            Self::Int { min, max } => {
                Sent::Int(Limits { min: min.map(Limit), max: max.map(Limit) })
            }
            Self::Text { min, max } => Sent::Text(Limits { min, max }),
            Self::YesNo => Sent::YesNo,
            Self::AnyKey => Sent::AnyKey,
            Self::Choice { count } => Sent::Choice(Menu { count }),
            Self::Other(ref words) => Sent::Other(&**words),
            Self::ChoiceByLabel { count } => Sent::ChoiceByLabel(Menu { count }),
            Self::ChoiceByNumber { count } => Sent::ChoiceByNumber(Menu { count }),
        };
        sent.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = |Limit(number)| number;
        Ok(match Sent::<String>::deserialize(deserializer)? {
            Sent::Int(Limits { min, max }) => {
                Self::Int { min: min.map(number), max: max.map(number) }
            }
            Sent::Text(Limits { min, max }) => Self::Text { min, max },
            Sent::YesNo => Self::YesNo,
            Sent::AnyKey => Self::AnyKey,
            Sent::Choice(Menu { count }) => Self::Choice { count },
            Sent::Other(words) => Self::Other(words.into()),
            Sent::ChoiceByLabel(Menu { count }) => Self::ChoiceByLabel { count },
            Sent::ChoiceByNumber(Menu { count }) => Self::ChoiceByNumber { count },
        })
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

impl<'de> Visitor<'de> for LimitReader {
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

    fn visit_i128<E: de::Error>(self, limit: i128) -> Result<Limit, E> {
        Ok(Limit(limit))
    }

    /// `rmp-serde` has no `i128`. What serde buffers for a tagged enum always passes for text, and so ends up here.
    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Limit, E> {
        let bytes = bytes.try_into().map_err(|_| E::invalid_length(bytes.len(), &self))?;
        Ok(Limit(i128::from_be_bytes(bytes)))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Limit, A::Error> {
        let key = map.next_key::<String>()?;
        let number = exact_number::read(key.as_deref(), &mut map)?;
        number.map(Limit).ok_or_else(|| de::Error::invalid_type(de::Unexpected::Map, &self))
    }
}
