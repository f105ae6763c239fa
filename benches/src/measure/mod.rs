//! Takes the figures of a workload. Each comes from a copy of this program, run as a child process.

pub mod callgrind;
pub mod layouts;
mod table;
mod wall_time;

use std::path::PathBuf;

pub use table::Table;

use crate::Result;
use crate::workload::{Version, Workload};

pub const COUNT: &str = "--count";
pub const TIME: &str = "--time";

const TIMED_ROUNDS: usize = 5;

pub fn as_child(flag: &str, workloads: &[Workload], workload: &str, version: &str) -> Result<()> {
    let versions =
        workloads.iter().filter(|own| own.name == workload).flat_map(|own| &own.versions);
    let found = { versions }.find(|own| own.name == version);
    let found = found.ok_or_else(|| format!("no version `{version}` of `{workload}`"))?;
    if flag == COUNT {
        callgrind::counted(&mut (found.prepare)());
    } else {
        wall_time::run_divan(found);
    }
    Ok(())
}

pub fn table(workload: &Workload, layouts: &[PathBuf]) -> Result<Table> {
    check_checksums(workload)?;

    let times = median_times(workload, layouts)?;
    let title = format!("{}, per {}", workload.name, workload.unit);
    let mut table = Table::new(title, &["instructions", "branch misses", "nanoseconds"]);
    for (version, time) in workload.versions.iter().zip(times) {
        let count = || callgrind::count(&layouts[0], &[COUNT, workload.name, version.name]);
        let counts = version.is_counted.then(count).transpose()?;
        let (instructions, misses) =
            counts.map(|counts| (counts.instructions, counts.branch_misses)).unzip();
        let per_unit = |total: Option<f64>| Some(total? / version.units as f64);
        table.add(version.name, [instructions, misses, Some(time)].map(per_unit));
    }
    Ok(table)
}

/// For each version, the median over the layouts of its fastest time in each.
fn median_times(workload: &Workload, layouts: &[PathBuf]) -> Result<Vec<f64>> {
    let mut fastest = vec![vec![f64::INFINITY; layouts.len()]; workload.versions.len()];
    // The versions take turns, so that a busy moment does not fall on one of them alone.
    for _ in 0..TIMED_ROUNDS {
        for (index, layout) in layouts.iter().enumerate() {
            for (version, fastest) in workload.versions.iter().zip(&mut fastest) {
                let time = wall_time::nanoseconds(layout, workload.name, version.name)?;
                fastest[index] = time.min(fastest[index]);
            }
        }
    }
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    Ok(fastest.into_iter().map(median).collect())
}

fn check_checksums(workload: &Workload) -> Result<()> {
    let sums: Vec<(&Version, u64)> =
        workload.versions.iter().map(|version| (version, (version.prepare)()())).collect();
    for (version, sum) in &sums {
        let differs = |other: &&(&Version, u64)| other.0.units == version.units && other.1 != *sum;
        if let Some((other, _)) = sums.iter().find(differs) {
            let (workload, first, second) = (workload.name, version.name, other.name);
            return Err(format!("{workload}: `{second}` lacks the checksum of `{first}`").into());
        }
    }
    Ok(())
}
