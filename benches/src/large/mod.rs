//! The tables that come from running other programs: what grows with a chart, and what a build or a search costs.

mod build_costs;
mod chart;
pub mod cost;
mod event_costs;
mod programs;
mod project;
mod shapes;

use build_costs::{CHECK, RELEASE, growth, side_by_side};
pub use programs::{SMALLEST, write_source};

use crate::Result;
use crate::measure::Table;
use crate::options::Options;

/// It gets its own name, for the titles.
type Measurement = fn(&str, &Options) -> Result<Vec<Table>>;

const PLAIN: &[(&str, &str)] = &[("statig", "plain-statig"), ("statemachine", "plain")];
const ACTIONS: &[(&str, &str)] = &[("statig", "actions-statig"), ("statemachine", "actions")];
const DERIVES: &[(&str, &str)] = &[
    ("no derives", "data"),
    ("Clone, Debug, PartialEq, Eq, Hash", "data-derives"),
    ("Clone, Debug, PartialEq, Serialize, Deserialize", "data-serde"),
];

pub const TABLES: &[(&str, Measurement)] = &[
    ("chart-size", |name, options| event_costs::by_size(name, "plain", options)),
    ("chart-actions", |name, options| event_costs::by_size(name, "actions", options)),
    ("build-cold", build_costs::cold),
    ("check-plain", |name, options| side_by_side(name, CHECK, PLAIN, &[100, 1000, 4000], options)),
    ("check-actions", |name, options| side_by_side(name, CHECK, ACTIONS, &[1000], options)),
    ("check-conduit", |name, options| growth(name, "conduit", [15, 150], options)),
    ("check-conduit-nested", |name, options| growth(name, "conduit-nested", [15, 150], options)),
    ("check-typestate", |name, options| growth(name, "typestate", [30, 300], options)),
    ("check-derives", |name, options| side_by_side(name, CHECK, DERIVES, &[1000], options)),
    ("release-plain", |name, options| side_by_side(name, RELEASE, PLAIN, &[1000], options)),
    ("release-actions", |name, options| side_by_side(name, RELEASE, ACTIONS, &[1000], options)),
    ("exploring", crate::exploring::tables),
];
