//! Reads a file of definitions. Each visitor knows where it is, so that an error can name the definition
//! and the field and still keep the position that the format gives it.

mod sections;
mod tables;
mod values;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

use super::names::count_segments;
use super::{DefinitionKind, Definitions};
use sections::Section;
use values::{Any, Paths};

const FILE_FIELDS: &[&str] = &["abilities", "effects", "stats", "tags"];

impl<'de> Deserialize<'de> for Definitions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(File)
    }
}

/// The definition that a field belongs to, unless it is the file's own.
type Owner<'a> = Option<(DefinitionKind, &'a str)>;

#[derive(Clone, Copy)]
pub struct Place<'a> {
    owner: Owner<'a>,
    field: &'static str,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((kind, tag)) = self.owner {
            write!(f, "{kind} `{tag}`, ")?;
        }
        write!(f, "field `{}`", self.field)
    }
}

/// Reads the names of the fields of one map, each of which must be known and not seen before.
struct FieldNames<'a> {
    owner: Owner<'a>,
    known: &'static [&'static str],
    seen: Vec<&'static str>,
}

impl<'de, 'a> DeserializeSeed<'de> for &mut FieldNames<'a> {
    type Value = Place<'a>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'a> Visitor<'_> for &mut FieldNames<'a> {
    type Value = Place<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        let Some(&field) = self.known.iter().find(|&&field| field == name) else {
            let Some((kind, tag)) = self.owner else {
                return Err(E::unknown_field(name, self.known));
            };
            // TOML reads `[abilities.Ability.Stun]` as an ability `Ability` with a field `Stun`.
            let hint = if tag.contains('.') { "" } else { "; a tag with dots needs quotes" };
            let known = self.known.join("`, `");
            return Err(E::custom(format_args!(
                "{kind} `{tag}`: unknown field `{name}`, expected one of `{known}`{hint}"
            )));
        };
        let place = Place { owner: self.owner, field };
        if self.seen.contains(&field) {
            return Err(E::custom(format_args!("{place}: it is given twice")));
        }
        self.seen.push(field);
        Ok(place)
    }
}

struct File;

impl<'de> Visitor<'de> for File {
    type Value = Definitions;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map with the fields `abilities`, `effects`, `stats` and `tags`")
    }

    fn visit_unit<E: Error>(self) -> Result<Definitions, E> {
        Ok(Definitions::default())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Definitions, A::Error> {
        let mut file = Definitions::default();
        let mut fields = FieldNames { owner: None, known: FILE_FIELDS, seen: Vec::new() };
        while let Some(place) = map.next_key_seed(&mut fields)? {
            match place.field {
                "abilities" => file.batch.abilities = map.next_value_seed(Sections::at(place))?,
                "effects" => file.batch.effects = map.next_value_seed(Sections::at(place))?,
                "stats" => file.batch.stats = map.next_value_seed(Sections::at(place))?,
                _ => {
                    file.tags = map.next_value_seed(Any(Paths(place)))?;
                    for path in &file.tags {
                        count_segments(path)
                            .map_err(|why| Error::custom(format_args!("{place}: {why}")))?;
                    }
                }
            }
        }
        Ok(file)
    }
}

struct Sections<S>(&'static str, PhantomData<S>);

impl<S> Sections<S> {
    fn at(place: Place) -> Any<Self> {
        Any(Self(place.field, PhantomData))
    }
}

impl<'de, S: Section> Visitor<'de> for Sections<S> {
    type Value = Vec<S>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a map from each {}'s tag to its fields for `{}`", S::KIND, self.0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut sections = Vec::new();
        while let Some(tag) = map.next_key::<String>()? {
            sections.push(map.next_value_seed(Any(Fields(&tag, PhantomData)))?);
        }
        Ok(sections)
    }
}

struct Fields<'a, S>(&'a str, PhantomData<S>);

impl<'de, S: Section> Visitor<'de> for Fields<'_, S> {
    type Value = S;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the fields of {} `{}`", S::KIND, self.0)
    }

    fn visit_unit<E: Error>(self) -> Result<S, E> {
        Ok(S::named(self.0))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<S, A::Error> {
        let mut section = S::named(self.0);
        let mut fields =
            FieldNames { owner: Some((S::KIND, self.0)), known: S::FIELDS, seen: Vec::new() };
        while let Some(place) = map.next_key_seed(&mut fields)? {
            section.read(place, &mut map)?;
        }
        Ok(section)
    }
}
