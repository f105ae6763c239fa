//! Choosing the rules for an event, a `done`, a delegate or a round of `always`.

pub mod admission;
pub mod arms;
pub mod delegates;
pub mod noting;
pub mod offers;
pub mod replies;
