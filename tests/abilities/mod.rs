//! Tags, and the rules by which abilities start, pay and end, and effects.

// The amounts in these tests are exact in binary.
#![allow(clippy::float_cmp)]

mod bodies;
mod charges;
mod costs;
mod definitions;
mod effect_files;
mod effects;
mod example;
mod game;
mod loading;
mod parts;
mod random;
mod random_effects;
mod reloading;
mod rollback;
mod runs;
mod saving;
mod stacking;
mod stats;
mod tags;
mod targets;
mod timing;
