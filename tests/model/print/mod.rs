//! Writes a chart as Rust source.

mod code;
mod definition;
mod subject;

use crate::chart::{Chart, TimeType};

/// The `state_machine!` calls of a chart and of all that are mounted in it.
pub fn definitions(chart: &Chart) -> String {
    let mounted: String = chart.mounted_charts().into_iter().map(|it| definitions(it)).collect();
    mounted + &definition::machine(chart)
}

/// A module of the scratch crate: the definitions, and what the driver needs to play on them.
pub fn module(chart: &Chart) -> String {
    let imports = "use std::time::Duration;\n\
        use statemachine::{Outcome, state_machine};\n\
        use crate::rig::{call::*, driver::*, probe::*};";
    format!("{imports}\n\n{}\n{}", definitions(chart), subject::adapter(chart))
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
