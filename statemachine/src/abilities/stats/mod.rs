//! How a stat gets from its base to its current value.

mod bounds;
mod modifier;
mod shaping;

pub use bounds::{Bound, StatBounds};
pub(super) use bounds::{Limit, Limits, MOST_LINKS};
pub(super) use modifier::{Modifier, Operation};
pub(super) use shaping::{Shaping, Side};
