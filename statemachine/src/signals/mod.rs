//! What a machine tells the code that watches it.
//!
//! Each call has a twin that ends in `_observed` and takes an [`Observer`] last. The machine holds
//! no observer, so a call without one is compiled as if signals did not exist.
//!
//! ```
//! use statemachine::signals::{Cause, Signal};
//! use statemachine::{Receive, state_machine};
//!
//! state_machine! {
//!     machine Lamp {
//!         events { Switch }
//!         initial Off;
//!         state Off { on Switch => On; }
//!         state On;
//!     }
//! }
//!
//! let mut heard = Vec::new();
//! Lamp::start().send_observed(LampEvent::Switch, &mut (), &mut |signal| heard.push(signal));
//!
//! let (from, to) = (LampState::Off, LampState::On);
//! assert_eq!(heard[2], Signal::Transition { from, to, cause: Cause::Event("Switch") });
//! ```

mod detail;
#[cfg(feature = "alloc")]
mod listeners;
#[cfg(any(feature = "defmt", feature = "tracing"))]
mod loggers;
mod mounted;
mod observer;
#[cfg(feature = "alloc")]
mod recorder;
mod signal;
#[cfg(feature = "alloc")]
mod trace;

pub use detail::{Detail, DetailKind, Verdict};
#[cfg(feature = "alloc")]
pub use listeners::{ListenerId, Listeners};
#[cfg(feature = "defmt")]
pub use loggers::Defmt;
#[cfg(feature = "tracing")]
pub use loggers::Tracing;
pub use mounted::MountedSignal;
pub(crate) use mounted::Relay;
pub use observer::Observer;
#[cfg(feature = "alloc")]
pub use recorder::Recorder;
pub use signal::{Cause, Signal};
#[cfg(feature = "alloc")]
pub use trace::Trace;
