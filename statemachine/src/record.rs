//! Structs with named fields for serde, without its derive macro.

use core::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Visitor};

/// Refuses a save as soon as it is read, before a field of another shape can hide the cause.
pub(crate) struct KnownVersion<const VERSION: u32>;

impl<'de, const VERSION: u32> Deserialize<'de> for KnownVersion<VERSION> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            version if version == VERSION => Ok(Self),
            other => Err(de::Error::custom(format_args!(
                "the save has version {other}, and this release reads version {VERSION}"
            ))),
        }
    }
}

/// Reads the name of one of these fields.
#[derive(Clone, Copy)]
pub(crate) struct FieldOf(pub &'static [&'static str]);

impl<'de> DeserializeSeed<'de> for FieldOf {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for FieldOf {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        self.0
            .iter()
            .copied()
            .find(|&field| field == name)
            .ok_or_else(|| E::unknown_field(name, self.0))
    }

    fn visit_u64<E: de::Error>(self, index: u64) -> Result<Self::Value, E> {
        let field = usize::try_from(index).ok().and_then(|index| self.0.get(index));
        field.copied().ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(index), &self))
    }
}

/// Each field's type is a parameter, so that one struct can borrow for saving and own for loading.
macro_rules! record {
    ($name:ident as $label:literal { $($field:ident: $ty:ident),* $(,)? }) => {
        struct $name<$($ty),*> { $($field: $ty),* }

        const _: () = {
            use core::marker::PhantomData;

            use serde::de::{Error, MapAccess, SeqAccess, Visitor};
            use serde::ser::SerializeStruct;

            const FIELDS: &[&str] = &[$(stringify!($field)),*];

            impl<$($ty: Serialize),*> Serialize for $name<$($ty),*> {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let mut fields = serializer.serialize_struct($label, FIELDS.len())?;
                    $(fields.serialize_field(stringify!($field), &self.$field)?;)*
                    fields.end()
                }
            }

            impl<'de, $($ty: Deserialize<'de>),*> Deserialize<'de> for $name<$($ty),*> {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    deserializer.deserialize_struct($label, FIELDS, Reader(PhantomData))
                }
            }

            struct Reader<$($ty),*>(PhantomData<($($ty,)*)>);

            impl<'de, $($ty: Deserialize<'de>),*> Visitor<'de> for Reader<$($ty),*> {
                type Value = $name<$($ty),*>;

                fn expecting(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    f.write_str(concat!("a saved `", $label, "`"))
                }

                fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
                    Ok($name { $($field: fields.next_element()?.ok_or_else(|| Error::missing_field(stringify!($field)))?),* })
                }

                fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
                    $(let mut $field = None;)*
                    while let Some(name) = fields.next_key_seed(crate::record::FieldOf(FIELDS))? {
                        $(if name == stringify!($field) && $field.replace(fields.next_value()?).is_some() {
                            return Err(Error::duplicate_field(name));
                        })*
                    }
                    Ok($name { $($field: $field.ok_or_else(|| Error::missing_field(stringify!($field)))?),* })
                }
            }
        };
    };
}

pub(crate) use record;
