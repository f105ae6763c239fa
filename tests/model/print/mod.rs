//! Writes a chart as Rust source.

mod code;
mod definition;
mod subject;

use crate::chart::{Chart, TimeType};
use crate::generate::Case;

/// The `state_machine!` calls of a case's machine and of all that are mounted in it.
pub fn definitions(case: &Case) -> String {
    with_mounted(&case.chart, case.format.is_some(), case.is_padded)
}

/// That of `chart` alone.
pub fn definition(chart: &Chart) -> String {
    definition::machine(chart, false, false)
}

fn with_mounted(chart: &Chart, is_saved: bool, is_padded: bool) -> String {
    let mounted = chart.mounted_charts().into_iter().map(|it| with_mounted(it, is_saved, false));
    mounted.collect::<String>() + &definition::machine(chart, is_saved, is_padded)
}

/// A module of the scratch crate: the definitions, and what the driver needs to play on them.
pub fn module(case: &Case) -> String {
    let imports = "use std::time::Duration;\n\
        use serde::{Deserialize, Serialize};\n\
        use statemachine::{Outcome, asking::*, state_machine};\n\
        use crate::rig::{call::*, driver::*, failure::*, mirror::*, probe::*, saving::*, waiting::*};";
    format!("{imports}\n\n{}\n{}", definitions(case), subject::adapter(case))
}

fn time_type(chart: &Chart) -> &'static str {
    match chart.time {
        TimeType::F32 => "f32",
        TimeType::F64 => "f64",
        TimeType::Duration => "Duration",
        TimeType::U32 => "u32",
        TimeType::U64 => "u64",
    }
}

fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(separator)
}
