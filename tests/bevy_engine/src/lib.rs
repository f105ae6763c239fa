//! `statemachine-bevy` with the parts of the engine that it does not depend on: scenes, `bsn!` and threads.
//! The tests are in `tests/`. This file compiles the Rust blocks of two pages of the manual.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy-abilities.md")]
mod abilities {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy-scenes.md")]
mod scenes {}
