//! The plugins in a headless `App`.

// Bevy passes a system its parameters by value, and the times here are exact in binary.
#![allow(clippy::needless_pass_by_value, clippy::float_cmp)]

mod abilities;
mod casting;
mod contexts;
mod events;
mod guard;
mod lifecycle;
mod markers;
mod misuse;
mod rig;
mod signals;
mod time;
