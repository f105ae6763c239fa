//! The plugins in a headless `App`.

// Bevy passes a system its parameters by value, and the times here are exact in binary.
#![allow(clippy::needless_pass_by_value, clippy::float_cmp)]

mod abilities;
mod casting;
mod changes;
mod cloning;
mod contexts;
mod control;
mod effects;
mod events;
mod fields;
mod guard;
mod lifecycle;
mod markers;
mod misuse;
mod pace;
mod rig;
mod signals;
mod time;
