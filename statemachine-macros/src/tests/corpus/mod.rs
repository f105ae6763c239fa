//! The macro's scanner against syn's parser, on every expression, type and pattern in the sources of
//! our dependencies. `CORPUS=folder` adds all the Rust files in a folder.

mod fragments;
mod positions;
mod sources;
