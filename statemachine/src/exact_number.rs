//! Numbers from `serde_json`, once any crate in the build has turned on its `arbitrary_precision`.
//!
//! A visitor that takes any value then gets a number as a map, from this key to its digits.

use alloc::string::String;
use core::str::FromStr;

use serde::de::MapAccess;

const KEY: &str = "$serde_json::private::Number";

/// The number that `map` stands for, if its first `key` says so.
pub(crate) fn read<'de, N: FromStr, A: MapAccess<'de>>(
    key: Option<&str>,
    map: &mut A,
) -> Result<Option<N>, A::Error> {
    if key == Some(KEY) { Ok(map.next_value::<String>()?.parse().ok()) } else { Ok(None) }
}
