//! The `version` of a save that serde's derive reads.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Refuses a save as soon as it is read, before a field of another shape can hide the cause.
#[derive(Clone, Debug, PartialEq)]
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

impl<const VERSION: u32> Serialize for KnownVersion<VERSION> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(VERSION)
    }
}
