//! Statecharts that compile to plain enums and `match`es.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "std")]
extern crate std;

mod fault;
mod history;
mod machine;
mod outcome;
pub mod ticking;
mod time;

#[doc(hidden)]
#[path = "support/mod.rs"]
pub mod __private;

pub use fault::{Fault, FaultKind};
pub use history::History;
pub use machine::{Inspect, Machine, Receive, Start, State, StateData};
pub use outcome::Outcome;
pub use time::Time;

/// Defines a state machine.
#[macro_export]
macro_rules! state_machine {
    ($($definition:tt)*) => {
        $crate::__private::expand! { $crate [] { $($definition)* } }
    };
}
