//! Takes the figures of a workload. Each comes from a copy of this program, run as a child process.

pub mod callgrind;
pub mod layouts;
mod table;
mod wall_time;

use std::env;
use std::path::{Path, PathBuf};

pub use table::Table;

use crate::Result;
use crate::workload::{Version, Workload};

pub const COUNT: &str = "--child-count";
pub const TIME: &str = "--child-time";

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

/// The counts and the times.
pub fn table(workload: &Workload, layouts: &[PathBuf]) -> Result<Table> {
    check_checksums(workload)?;

    let times = median_times(workload, layouts)?;
    let mut table = Table::new(title(workload), &["instructions", "branch misses", "nanoseconds"]);
    for (version, time) in workload.versions.iter().zip(times) {
        let [instructions, misses] = counts_per_unit(&layouts[0], workload, version)?;
        table.add(version.name, [instructions, misses, Some(time / version.units as f64)]);
    }
    Ok(table)
}

/// The counts alone, which need no other layouts.
pub fn table_of_counts(workload: &Workload) -> Result<Table> {
    check_checksums(workload)?;

    let program = env::current_exe()?;
    let mut table = Table::new(title(workload), &["instructions", "branch misses"]);
    for version in &workload.versions {
        table.add(version.name, counts_per_unit(&program, workload, version)?);
    }
    Ok(table)
}

fn title(workload: &Workload) -> String {
    format!("{}, per {}", workload.name, workload.unit)
}

/// The instructions and the branch misses.
fn counts_per_unit(
    program: &Path,
    workload: &Workload,
    version: &Version,
) -> Result<[Option<f64>; 2]> {
    if !version.is_counted {
        return Ok([None; 2]);
    }
    let counts = callgrind::count(program, &[COUNT, workload.name, version.name])?;
    Ok([counts.instructions, counts.branch_misses].map(|total| Some(total / version.units as f64)))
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
