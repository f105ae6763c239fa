//! Settings of serde's on a machine that change nothing.

use crate::errors::{Errors, Level};
use crate::resolve::graph::{Graph, Lint, ROOT};

/// The settings that work, and those that serde itself refuses beside ours.
const NOT_IGNORED: [&str; 8] =
    ["bound", "crate", "deny_unknown_fields", "remote", "from", "into", "transparent", "try_from"];

pub fn check(graph: &Graph, errors: &mut Errors) {
    const LINT: Lint = Lint::IneffectiveSerde;
    let attributes = &graph[ROOT].attributes;
    for setting in attributes.serde_settings() {
        let Some(name) = setting[0].word().filter(|name| !NOT_IGNORED.contains(name)) else {
            continue;
        };
        let advice = match name {
            "rename_all" | "rename_all_fields" => {
                "put `#[serde(rename = \"…\")]` on each state or field"
            }
            "default" => "put it on each field",
            _ => "remove it",
        };
        let message = format!(
            "`{name}` does nothing on a machine, whose save has a format of its own; {advice}"
        );
        errors.report_at(
            attributes.level(LINT).unwrap_or(Level::Warn),
            LINT,
            setting[0].span(),
            &message,
        );
    }
}
