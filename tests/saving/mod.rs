//! Saving and loading, in a format that describes itself (JSON, RON) and one that does not (postcard).

mod changes;
mod format;
mod knight;
mod refusals;
mod restoring;
mod resuming;
mod sizes;
mod timers;
mod with_serde;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Saves `value` and loads it as a `T`, once in each format, and once with the keys sorted.
pub fn reloaded<T: DeserializeOwned>(value: &impl Serialize) -> [T; 4] {
    [
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap(),
        serde_json::from_value(serde_json::to_value(value).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(value).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_stdvec(value).unwrap()).unwrap(),
    ]
}
