#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod charts;
mod drawing;
mod inspector;
mod log;
mod page;
mod probe;
mod protocol;
mod record;
mod server;
mod store;

pub use drawing::{DrawError, svg};
pub use inspector::{Inspector, SaveOnPanic, Settings};
pub use probe::Probe;

/// The manual's examples are tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/inspector.md")]
struct Manual;
