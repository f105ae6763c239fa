//! What `run` is made of.
//!
//! rustc can tell that a future is `Send` only if it knows every type on the way to it, so slots are never
//! returned as an `impl Trait`. Each machine makes its own, and hands them to a [`Then`] that goes on.

#![allow(async_fn_in_trait)]

mod answers;
mod mounted;
mod probe;
mod rounds;
mod slots;
mod then;

pub use answers::{Answer, Direct, Line, Route};
pub use probe::{HasNoSlots, Known, Lend, Probe, Unwanted, Want};
pub use rounds::{Driven, Rounds};
pub use slots::{Both, slot};
pub use then::{HasSlots, Then, with_slots};
