//! Wall time, from divan.

use std::cell::RefCell;
use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::workload::{Job, Version};

const SAMPLES: u32 = 2;

thread_local! {
    // divan finds its benchmarks at link time, so there is one, which runs whatever waits here.
    static JOBS: RefCell<Vec<Job>> = const { RefCell::new(Vec::new()) };
}

#[divan::bench(sample_count = SAMPLES, sample_size = 1)]
fn chosen_version(bencher: divan::Bencher) {
    bencher
        .with_inputs(|| JOBS.with_borrow_mut(Vec::pop).expect("a job for each sample"))
        .bench_local_refs(|job| job());
}

pub fn run_divan(version: &Version) {
    JOBS.set((0..SAMPLES).map(|_| (version.prepare)()).collect());
    divan::Divan::default().color(false).run_benches();
}

/// The fastest sample of one job.
pub fn nanoseconds(program: &Path, workload: &str, version: &str) -> Result<f64> {
    let output = Command::new(program).args([super::TIME, workload, version]).output()?;
    let report = String::from_utf8_lossy(&output.stdout);
    fastest_in(&report).ok_or_else(|| {
        let errors = String::from_utf8_lossy(&output.stderr);
        format!("divan gave no time for `{version}` of `{workload}`:\n{report}{errors}").into()
    })
}

/// divan only prints its results. The fastest time is the first figure in the row.
fn fastest_in(report: &str) -> Option<f64> {
    let mut words = report.split_once("chosen_version")?.1.split_whitespace();
    let figure: f64 = words.next()?.parse().ok()?;
    let unit = words.next()?;
    let units = [("ns", 1.0), ("µs", 1e3), ("ms", 1e6), ("s", 1e9)];
    units.into_iter().find_map(|(name, scale)| (name == unit).then_some(figure * scale))
}
