//! Turns the time that passes into ticks, for any machine or closure.
//!
//! A [`TickLoop`] is told how much time has passed and hands out [`Step`]s: fixed or variable,
//! paused, slowed down or one at a time. It reads no clock, so it fits inside an engine's frame
//! or a timer interrupt. A program that has no loop of its own gets one from `RealTime`, which
//! needs the `std` feature. [`Advance`] cuts a step further, at the deadlines of a machine's timers.
//!
//! ```
//! use statemachine::ticking::TickLoop;
//!
//! let mut ticks = TickLoop::<u32>::fixed(20, 8)?;
//! ticks.set_scale(0.1)?;
//!
//! let (mut player, mut enemy) = (0, 0);
//! ticks.advance(100, |step| {
//!     player += step.real;
//!     enemy += step.scaled;
//! })?;
//! assert_eq!((player, enemy), (100, 10));
//! # Ok::<(), statemachine::ticking::TickError>(())
//! ```

mod advance;
#[cfg(feature = "std")]
mod clock;
mod error;
mod parts;
mod quanta;
#[cfg(feature = "std")]
mod real_time;
mod scale;
mod tick_loop;

pub use advance::Advance;
#[cfg(feature = "std")]
pub use clock::{Clock, SystemClock};
pub use error::TickError;
pub(crate) use parts::{Part, Parts};
pub(crate) use quanta::Quantized;
#[cfg(feature = "std")]
pub use real_time::RealTime;
pub use tick_loop::{Progress, Step, TickLoop};
