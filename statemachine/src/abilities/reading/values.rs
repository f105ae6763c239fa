//! The plain values of fields: names, lists and numbers.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use super::Place;
use crate::abilities::{Bound, Refresh, StackBy};
use crate::exact_number;

/// Lets the visitor judge the value's type, as a format's own complaint would not name the place.
pub struct Any<V>(pub V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Any<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_any(self.0)
    }
}

pub struct Paths<'a>(pub Place<'a>);

impl<'de> Visitor<'de> for Paths<'_> {
    type Value = Vec<String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of tags for {}", self.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        core::iter::from_fn(|| list.next_element_seed(Any(Name(self.0))).transpose()).collect()
    }
}

pub struct Name<'a>(pub Place<'a>);

impl Visitor<'_> for Name<'_> {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a name in quotes for {}", self.0)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<String, E> {
        Ok(name.into())
    }
}

/// Gives `visitor` the number that `map` stands for, or refuses the map.
fn number_in_map<'de, V: Visitor<'de>, A: MapAccess<'de>>(
    visitor: V,
    mut map: A,
) -> Result<V::Value, A::Error> {
    match exact_number::read(map.next_key::<String>()?.as_deref(), &mut map)? {
        Some(number) => visitor.visit_f64(number),
        None => Err(Error::invalid_type(Unexpected::Map, &visitor)),
    }
}

/// Hands whole numbers to `visit_f64`, so that `25` is `25.0`.
macro_rules! whole_numbers_as_floats {
    () => {
        #[expect(clippy::cast_precision_loss)]
        fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
            self.visit_f64(number as f64)
        }

        #[expect(clippy::cast_precision_loss)]
        fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
            self.visit_f64(number as f64)
        }
    };
}

pub(super) use whole_numbers_as_floats;

/// What a number or a word in the file can be read as.
pub trait Scalar: Sized {
    const EXPECTED: &str;

    fn from_number(_: f64) -> Option<Self> {
        None
    }

    fn from_text(_: &str) -> Option<Self> {
        None
    }
}

pub struct One<'a, T>(Place<'a>, PhantomData<T>);

impl<'a, T> One<'a, T> {
    pub fn at(place: Place<'a>) -> Self {
        Self(place, PhantomData)
    }
}

impl<'de, T: Scalar> Visitor<'de> for One<'_, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} for {}", T::EXPECTED, self.0)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        T::from_number(number).ok_or_else(|| wrong_number(number, &self))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        number_in_map(self, map)
    }

    whole_numbers_as_floats!();
}

pub fn wrong_number<'de, E: Error>(number: f64, visitor: &impl Visitor<'de>) -> E {
    E::invalid_value(Unexpected::Other(&format!("`{number}`")), visitor)
}

/// A name or a number that may be `null`, `None`, bare, or in RON's `Some`.
pub struct Optional<V>(pub V);

impl<'de, V: Visitor<'de>> Visitor<'de> for Optional<V> {
    type Value = Option<V::Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_none<E: Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<Self::Value, D::Error> {
        value.deserialize_any(self.0).map(Some)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        self.0.visit_str(name).map(Some)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
        self.0.visit_f64(number).map(Some)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        number_in_map(self, map)
    }

    whole_numbers_as_floats!();
}

impl Scalar for f32 {
    const EXPECTED: &str = "a number";

    #[expect(clippy::cast_possible_truncation)]
    fn from_number(number: f64) -> Option<Self> {
        Some(number as f32)
    }
}

impl Scalar for u32 {
    const EXPECTED: &str = "a whole number from 0 to 4294967295";

    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, clippy::float_cmp)]
    fn from_number(number: f64) -> Option<Self> {
        Some(number as u32).filter(|&whole| f64::from(whole) == number)
    }
}

pub struct Seconds(pub f32);

impl Scalar for Seconds {
    const EXPECTED: &str = "a number of seconds";

    fn from_number(number: f64) -> Option<Self> {
        f32::from_number(number).map(Self)
    }
}

pub struct Lifetime(pub f32);

impl Scalar for Lifetime {
    const EXPECTED: &str = "a number of seconds or \"until_removed\"";

    fn from_number(number: f64) -> Option<Self> {
        f32::from_number(number).map(Self)
    }

    fn from_text(text: &str) -> Option<Self> {
        choose(text, [("until_removed", Self(f32::INFINITY))])
    }
}

impl Scalar for StackBy {
    const EXPECTED: &str = "\"target\" or \"source\"";

    fn from_text(text: &str) -> Option<Self> {
        choose(text, [("target", Self::Target), ("source", Self::Source)])
    }
}

impl Scalar for Refresh {
    const EXPECTED: &str = "\"oldest\", \"all\" or \"never\"";

    fn from_text(text: &str) -> Option<Self> {
        choose(text, [("oldest", Self::Oldest), ("all", Self::All), ("never", Self::Never)])
    }
}

impl Scalar for Bound {
    const EXPECTED: &str = "a number without quotes, or the name of a stat";

    fn from_number(number: f64) -> Option<Self> {
        f32::from_number(number).map(Self::Number)
    }

    fn from_text(text: &str) -> Option<Self> {
        // `"100"` would be a stat that nobody sets, and so no bound.
        text.trim().parse::<f32>().is_err().then(|| text.into())
    }
}

fn choose<T, const N: usize>(text: &str, words: [(&str, T); N]) -> Option<T> {
    let found = words.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
    found.map(|(_, value)| value)
}
