//! How the instructions of an event grow with the size of a chart.

use std::process::Command;

use super::build_costs::RELEASE;
use super::chart::driver::EVENTS;
use super::programs;
use super::project::Project;
use crate::Result;
use crate::measure::{Table, callgrind};
use crate::options::Options;

/// Each row's label, and what its program adds to the name of the chart.
const VERSIONS: [(&str, &str); 3] =
    [("hand-written", "-by-hand"), ("statemachine", ""), ("statig", "-statig")];

pub fn by_size(name: &str, chart: &str, options: &Options) -> Result<Vec<Table>> {
    let mut sizes = [10, 100, 1000].map(|size| options.chart_size(size)).to_vec();
    sizes.dedup();
    let mut rows = [const { Vec::new() }; VERSIONS.len()];
    for &leaves in &sizes {
        let mut checksums = Vec::new();
        for ((_, suffix), row) in VERSIONS.iter().zip(&mut rows) {
            let program = programs::named(&format!("{chart}{suffix}"))?;
            let project = Project::new(program.library)?;
            project.write(&(program.source)(leaves))?;
            project.cargo(RELEASE)?;
            let built = project.release_program();
            checksums.push(Command::new(&built).output()?.stdout);
            row.push(Some(callgrind::count(&built, &[])?.instructions / EVENTS as f64));
        }
        if checksums[0].is_empty() || checksums.iter().any(|checksum| *checksum != checksums[0]) {
            return Err(
                format!("{name}: the charts of {leaves} leaves lack a common checksum").into()
            );
        }
    }
    let columns: Vec<String> = sizes.iter().map(|leaves| format!("{leaves} leaves")).collect();
    let mut table = Table::new(format!("{name}, instructions per event"), &columns);
    for ((label, _), row) in VERSIONS.iter().zip(rows) {
        table.add(label, row);
    }
    Ok(vec![table])
}
