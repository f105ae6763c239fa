//! Choosing the rules for an event, an error, an answer, a `done`, a delegate, a query or a round of `always`.

pub mod admission;
pub mod answers;
pub mod arms;
pub mod delegates;
pub mod dry_run;
pub mod errors;
pub mod noting;
pub mod offers;
pub mod queries;
pub mod replies;
