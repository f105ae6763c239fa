//! The save format, which `docs/saving.md` describes.
//!
//! Everything in it is a map or a list, keyed by name and in any order, so that it works alike in
//! formats that describe themselves and in those that do not. None of this needs a heap.

mod by_name;
mod configuration;
mod kept;
mod read;
mod values;
mod write;

use core::fmt;

pub use by_name::ByName;
pub use configuration::{LoadError, first_active};
pub use kept::buffer;
pub use read::{Shelf, load, read_data, read_ring, read_stack, require_data, require_mounted};
pub use serde::de::{IgnoredAny, MapAccess};
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use values::{deserialize_state, serialize_state};
pub use write::{Frames, SaveCell, Sink, refuse_interrupted, save};

use crate::State;

const VERSION: u32 = 1;

/// What a save needs to know of a machine's states.
pub trait SavedState: State {
    /// The name in a save of each of [`State::ALL`].
    const NAMES: &'static [&'static str];
    const ALIASES: &'static [(&'static str, Self)];
    const PARALLELS: &'static [Self];
    const MACHINE: &'static str;
}

/// One thing that a state stores. Timers are numbered from 1, among the state's rules of their kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Data,
    Clock,
    After(u32),
    Every(u32),
    /// The length that an `after` had at the last tick.
    Delay(u32),
    /// The same for an `every`.
    Period(u32),
    Updated,
    Ring,
    Stack,
    Mounted,
    Reported,
}

impl Part {
    const NAMED: [(&str, Self); 7] = [
        ("data", Self::Data),
        ("clock", Self::Clock),
        ("updated", Self::Updated),
        ("remembered", Self::Ring),
        ("stack", Self::Stack),
        ("mounted", Self::Mounted),
        ("done raised", Self::Reported),
    ];

    fn parse(key: &str) -> Option<Self> {
        match key.split_once(' ') {
            Some(("after", number)) => number.parse().ok().map(Self::After),
            Some(("every", number)) => number.parse().ok().map(Self::Every),
            Some(("delay", number)) => number.parse().ok().map(Self::Delay),
            Some(("period", number)) => number.parse().ok().map(Self::Period),
            _ => Self::NAMED.iter().find(|(name, _)| *name == key).map(|(_, part)| *part),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::After(number) => write!(f, "after {number}"),
            Self::Every(number) => write!(f, "every {number}"),
            Self::Delay(number) => write!(f, "delay {number}"),
            Self::Period(number) => write!(f, "period {number}"),
            _ => f.write_str(
                Self::NAMED.iter().find(|(_, part)| part == self).map_or("", |(name, _)| name),
            ),
        }
    }
}

/// The name of a state in an error, or of the machine for `None`.
fn name<S: SavedState>(state: Option<S>) -> &'static str {
    state.map_or(S::MACHINE, S::name)
}
