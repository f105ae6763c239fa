//! Invariants, the explorer and coverage.

mod coverage;
mod examples;
mod findings;
mod invariants;
mod limits;
mod steps;

use statemachine::Inspect;
use statemachine::testing::{FindingKind, Report, Step};

fn names<M: Inspect>(path: &[Step<M>]) -> String {
    path.iter().map(Step::name).collect::<Vec<_>>().join(", ")
}

/// Each finding's kind, and the names of its steps.
fn summary<M: Inspect>(report: &Report<M>) -> Vec<(FindingKind, String)> {
    report.findings().iter().map(|finding| (finding.kind(), names(finding.path()))).collect()
}
