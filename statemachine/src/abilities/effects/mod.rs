//! Effects: their definitions, the stacks on a character, and what applies, ticks and ends them.

mod active;
mod application;
mod applying;
mod definition;
mod rules;
mod settling;
mod size;
mod timing;

#[cfg(feature = "serde")]
pub(super) use active::StackState;
pub use active::{ActiveEffect, ActiveEffects, Stack};
pub(super) use application::MOST_SOURCE_STATS;
pub use application::{Application, Target};
pub use applying::Effects;
pub use definition::{Effect, Refresh, StackBy};
pub(super) use rules::{EffectRules, SHORTEST_PERIOD};
pub use size::Size;
