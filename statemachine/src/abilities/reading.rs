//! Reads a file of definitions. Each visitor knows where it is, so that an error can name the ability
//! and the field and still keep the position that the format gives it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor,
};

use super::names::{MOST_SEGMENTS, count_segments};
use super::{Definition, Definitions, PathError};
use crate::exact_number;

const FILE_FIELDS: &[&str] = &["abilities", "tags"];
const ABILITY_FIELDS: &[&str] = &[
    "required",
    "blocked_by",
    "canceled_by",
    "add",
    "stat_costs",
    "item_costs",
    "cooldown",
    "cooldown_tag",
    "body",
];

impl<'de> Deserialize<'de> for Definitions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(File)
    }
}

/// Lets the visitor judge the value's type, as a format's own complaint would not name the place.
struct Any<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Any<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_any(self.0)
    }
}

#[derive(Clone, Copy)]
struct Place<'a> {
    ability: Option<&'a str>,
    field: &'static str,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(ability) = self.ability {
            write!(f, "ability `{ability}`, ")?;
        }
        write!(f, "field `{}`", self.field)
    }
}

/// The name of a field of the file or of an ability, which must be known and not seen before.
struct Field<'a> {
    ability: Option<&'a str>,
    seen: &'a mut Vec<&'static str>,
}

impl<'de> DeserializeSeed<'de> for Field<'_> {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Field<'_> {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        let known = if self.ability.is_some() { ABILITY_FIELDS } else { FILE_FIELDS };
        let Some(&field) = known.iter().find(|&&field| field == name) else {
            let Some(ability) = self.ability else { return Err(E::unknown_field(name, known)) };
            // TOML reads `[abilities.Ability.Stun]` as an ability `Ability` with a field `Stun`.
            let hint = if ability.contains('.') { "" } else { "; a tag with dots needs quotes" };
            let known = known.join("`, `");
            return Err(E::custom(format_args!(
                "ability `{ability}`: unknown field `{name}`, expected one of `{known}`{hint}"
            )));
        };
        if self.seen.contains(&field) {
            let place = Place { ability: self.ability, field };
            return Err(E::custom(format_args!("{place}: it is given twice")));
        }
        self.seen.push(field);
        Ok(field)
    }
}

struct File;

impl<'de> Visitor<'de> for File {
    type Value = Definitions;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map with the fields `abilities` and `tags`")
    }

    fn visit_unit<E: Error>(self) -> Result<Definitions, E> {
        Ok(Definitions::default())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Definitions, A::Error> {
        let (mut file, mut seen) = (Definitions::default(), Vec::new());
        while let Some(field) = map.next_key_seed(Field { ability: None, seen: &mut seen })? {
            if field == "abilities" {
                file.abilities = map.next_value_seed(Any(AbilityMap))?;
                continue;
            }
            let place = Place { ability: None, field };
            file.tags = map.next_value_seed(Any(Paths(place)))?;
            for path in &file.tags {
                count_segments(path)
                    .map_err(|why| Error::custom(format_args!("{place}: {why}")))?;
            }
        }
        Ok(file)
    }
}

struct AbilityMap;

impl<'de> Visitor<'de> for AbilityMap {
    type Value = Vec<Definition>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from each ability's tag to its fields for `abilities`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut definitions = Vec::new();
        while let Some(tag) = map.next_key::<String>()? {
            definitions.push(map.next_value_seed(Any(Fields(&tag)))?);
        }
        Ok(definitions)
    }
}

struct Fields<'a>(&'a str);

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = Definition;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the fields of ability `{}`", self.0)
    }

    fn visit_unit<E: Error>(self) -> Result<Definition, E> {
        Ok(Definition::new(self.0))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Definition, A::Error> {
        let (mut read, mut seen) = (Definition::new(self.0), Vec::new());
        let ability = Some(self.0);
        while let Some(field) = map.next_key_seed(Field { ability, seen: &mut seen })? {
            let place = Place { ability, field };
            let (paths, name) = (Any(Paths(place)), Any(Optional(Name(place))));
            match field {
                "required" => read.required = map.next_value_seed(paths)?,
                "blocked_by" => read.blocked_by = map.next_value_seed(paths)?,
                "canceled_by" => read.canceled_by = map.next_value_seed(paths)?,
                "add" => read.add = map.next_value_seed(paths)?,
                "stat_costs" => map.next_value_seed(Costs::of(place, &mut read.stat_costs))?,
                "item_costs" => map.next_value_seed(Costs::of(place, &mut read.item_costs))?,
                "cooldown" => read.cooldown = map.next_value_seed(Any(Optional(Seconds(place))))?,
                "cooldown_tag" => read.cooldown_tag = map.next_value_seed(name)?,
                _ => read.body = map.next_value_seed(name)?,
            }
        }
        Ok(read)
    }
}

struct Paths<'a>(Place<'a>);

impl<'de> Visitor<'de> for Paths<'_> {
    type Value = Vec<String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of tags for {}", self.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        core::iter::from_fn(|| list.next_element_seed(Any(Name(self.0))).transpose()).collect()
    }
}

struct Name<'a>(Place<'a>);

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

struct Seconds<'a>(Place<'a>);

impl<'de> Visitor<'de> for Seconds<'_> {
    type Value = f32;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a number of seconds for {}", self.0)
    }

    #[expect(clippy::cast_possible_truncation)]
    fn visit_f64<E: Error>(self, seconds: f64) -> Result<f32, E> {
        Ok(seconds as f32)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        number_in_map(self, map)
    }

    whole_numbers_as_floats!();
}

/// A name or a number that may be `null`, `None`, bare, or in RON's `Some`.
struct Optional<V>(V);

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

trait Amount: Sized {
    const EXPECTED: &str;

    fn from_number(number: f64) -> Option<Self>;
}

impl Amount for f32 {
    const EXPECTED: &str = "a number";

    #[expect(clippy::cast_possible_truncation)]
    fn from_number(number: f64) -> Option<Self> {
        Some(number as f32)
    }
}

impl Amount for u32 {
    const EXPECTED: &str = "a whole number from 0 to 4294967295";

    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, clippy::float_cmp)]
    fn from_number(number: f64) -> Option<Self> {
        Some(number as u32).filter(|&whole| f64::from(whole) == number)
    }
}

/// A map of costs, or what one of its keys leads to. Maps may nest, because that is how TOML reads
/// `Item.Grenade = 1`.
struct Costs<'a, N> {
    place: Place<'a>,
    kind: Option<&'a str>,
    found: &'a mut Vec<(String, N)>,
}

impl<'a, N> Costs<'a, N> {
    fn of(place: Place<'a>, found: &'a mut Vec<(String, N)>) -> Any<Self> {
        Any(Self { place, kind: None, found })
    }
}

impl<'de, N: Amount> Visitor<'de> for Costs<'_, N> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Some(kind) => write!(f, "{} for `{kind}` in {}", N::EXPECTED, self.place),
            None => write!(f, "a map from names to costs for {}", self.place),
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
            map.next_value_seed(Any(Costs { place, kind: Some(&kind), found }))?;
            next = map.next_key_seed(Any(Name(place)))?;
        }
        Ok(())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        let Some((kind, cost)) = self.kind.zip(N::from_number(number)) else {
            return Err(E::invalid_value(Unexpected::Other(&format!("`{number}`")), &self));
        };
        self.found.push((kind.into(), cost));
        Ok(())
    }

    whole_numbers_as_floats!();
}
