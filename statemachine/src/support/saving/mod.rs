//! The save format, which `docs/saving.md` describes.
//!
//! Everything in it is a map or a list, keyed by name and in any order, so that it works alike in
//! formats that describe themselves and in those that do not. None of this needs a heap.
//!
//! A save is read into a *draft*: a tree like the machine's own, in which anything may still be missing.
//! `Deserialize` refuses a draft that is not whole, and `restore` mends it.

mod by_name;
mod configuration;
mod data;
mod drafts;
pub(crate) mod findings;
mod kept;
mod mending;
mod parts;
mod read;
mod slots;
mod states;
mod timers;
pub(crate) mod values;
mod write;

pub use by_name::ByName;
pub use configuration::first_active;
pub use data::{Data, Field, MissingField, Partial, whole};
pub use drafts::{Async, Cell, Draft, Hole, Plain, ReadDraft, Undivided, Walker, finish, load};
pub use findings::Reading;
pub use kept::Kept;
pub use mending::{Mend, MendLater, Mending, NoMending};
pub use parts::Node;
pub use read::{Root, read_machine};
pub use serde::de::IgnoredAny;
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use slots::{Inner, NoData, NoFrames, NoInner, NoRing, Suspended};
pub use values::{deserialize_state, serialize_state};
pub use write::{Frames, SaveCell, Sink, refuse_interrupted, save};

use crate::State;

const VERSION: u32 = 2;

/// The keys that are new in version 2 have a space, which no field of a struct that is flattened beside them has.
const ORDER_KEY: &str = "active in order";
const WAITS_KEY: &str = "kept times";

/// What a save needs to know of a machine's states. `None` stands for the machine itself.
pub trait SavedState: State {
    /// The name in a save of each of [`State::ALL`].
    const NAMES: &'static [&'static str];
    const ALIASES: &'static [(&'static str, Self)];
    const PARALLELS: &'static [Self];
    /// The regions that cannot be entered without a value for a field.
    const DEMANDING: &'static [Self];
    const MACHINE: &'static str;
    /// A `bool` for each state.
    type Flags: AsMut<[bool]>;
    const NO_FLAGS: Self::Flags;

    /// The keys under which `state` saves what its timers store.
    fn timers(state: Option<Self>) -> &'static [&'static str];

    /// What the `initial` of `state` names, apart from its own history.
    fn initial(state: Option<Self>) -> &'static [Self];

    /// The states that the ring of `owner` can go back to.
    fn tips(owner: Option<Self>) -> &'static [Self];
}

/// The name of a state in an error, or of the machine for `None`.
fn name<S: SavedState>(state: Option<S>) -> &'static str {
    state.map_or(S::MACHINE, S::name)
}
