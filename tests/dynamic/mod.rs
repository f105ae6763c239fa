//! Machines whose states are added and removed at run time.

mod contexts;
mod editing;
mod nesting;
mod probe;
mod saving;
mod ticking;
