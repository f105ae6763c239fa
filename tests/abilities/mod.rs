//! Tags, and the rules by which abilities start, pay and end.

// The amounts in these tests are exact in binary.
#![allow(clippy::float_cmp)]

mod bodies;
mod costs;
mod definitions;
mod example;
mod game;
mod loading;
mod parts;
mod random;
mod runs;
mod saving;
mod tags;
