//! Searching all that a machine can do, and counting what tests have made it do.
//!
//! ```
//! use statemachine::testing::Explorer;
//!
//! statemachine::state_machine! {
//!     #[derive(Clone, PartialEq, Eq, Hash)]
//!     machine Oven(is_hot: bool) {
//!         events { Bake, Open }
//!         initial Idle;
//!         state Idle { on Bake => Baking do *is_hot = true; }
//!         state Baking { on Open => Opened; after 60s => Idle do *is_hot = false; }
//!         state Opened { invariant !*is_hot; after 5s => Idle; }
//!     }
//! }
//!
//! let report = Explorer::new(Oven::start(&mut false), false).run();
//! let path = report.violation().unwrap().path();
//! assert!(path.iter().map(|step| step.name()).eq(["Bake", "Open"]));
//! ```
//!
//! The repository's `docs/testing.md` says what a search covers, and what it leaves out.

pub(crate) mod clocks;
mod coverage;
mod covering;
mod discoveries;
mod explorer;
mod finding;
mod liveness;
mod model;
mod panics;
mod report;
mod search;
mod store;
mod story;
mod tally;
mod walks;
mod watcher;

pub use coverage::Coverage;
pub use explorer::Explorer;
pub use finding::{Finding, FindingKind, Step};
pub use report::Report;
pub use watcher::Watcher;

#[doc(inline)]
pub use crate::__private::Explorable;
