use alloc::string::String;
use alloc::vec::Vec;

use super::Input;

/// All that a front end needs in order to show a device and prompt for its input.
///
/// With the `serde` feature it is `Serialize` and `Deserialize`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Frame {
    /// The name of the device.
    pub device: String,
    /// What the `show` clauses of the active states wrote, outermost first.
    pub content: String,
    /// The labels of the options. The first has the number 1.
    pub options: Vec<String>,
    /// The kind of input, with its limits.
    pub input: Input,
}

/// A limit is an `i128` only so that it holds both an `i64` and a `u64`. Not every text format has
/// that type, so there it is written as one of those two.
#[cfg(feature = "serde")]
pub(super) mod limit {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged, expecting = "a whole number")]
    enum Narrow {
        Signed(i64),
        Unsigned(u64),
    }

    #[allow(clippy::ref_option)]
    pub fn serialize<S: Serializer>(limit: &Option<i128>, out: S) -> Result<S::Ok, S::Error> {
        let narrow = limit.and_then(|limit| {
            limit.try_into().map(Narrow::Signed).or(limit.try_into().map(Narrow::Unsigned)).ok()
        });
        if out.is_human_readable() && narrow.is_some() {
            narrow.serialize(out)
        } else {
            limit.serialize(out)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<i128>, D::Error> {
        if !input.is_human_readable() {
            return Option::deserialize(input);
        }
        Ok(Option::deserialize(input)?.map(|narrow| match narrow {
            Narrow::Signed(limit) => limit.into(),
            Narrow::Unsigned(limit) => limit.into(),
        }))
    }
}
