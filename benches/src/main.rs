//! Measures a generated machine beside a hand-written `match`, and prints the ratios.

mod callgrind;
mod nested;

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

const EVENTS: u32 = 1_000_000;
const TIMED_ROUNDS: usize = 30;

/// One way of writing a workload. All versions of a workload return the same checksum.
pub struct Version<Input> {
    name: &'static str,
    run: fn(&[Input]) -> u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (versions, inputs) = (nested::VERSIONS, nested::inputs(EVENTS as usize));
    let run = |version: &Version<_>| (version.run)(black_box(&inputs));

    if let [flag, name] = std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        let version = versions.iter().find(|version| flag == "--only" && version.name == name);
        let version = version.ok_or("the only option is `--only VERSION`")?;
        println!("{}", callgrind::counted(&|| run(version)));
        return Ok(());
    }
    if let Some(odd) = versions.iter().find(|version| run(version) != run(&versions[0])) {
        return Err(
            format!("`{}` does not give the checksum of `{}`", odd.name, versions[0].name).into()
        );
    }

    // The versions take turns, so that a busy moment does not fall on one of them alone.
    let mut fastest = vec![Duration::MAX; versions.len()];
    for _ in 0..TIMED_ROUNDS {
        for (version, fastest) in versions.iter().zip(&mut fastest) {
            let start = Instant::now();
            black_box(run(version));
            *fastest = start.elapsed().min(*fastest);
        }
    }

    println!(
        "| nested, per event | instructions | branch misses | nanoseconds |\n|---|---|---|---|"
    );
    let mut baseline = None;
    for (version, time) in versions.iter().zip(fastest) {
        let counts = callgrind::count(version.name)?;
        let figures = [counts.instructions, counts.branch_misses, time.as_secs_f64() * 1e9]
            .map(|total| total / f64::from(EVENTS));
        let cells = figures
            .iter()
            .zip(*baseline.get_or_insert(figures))
            .map(|(own, base)| format!("{own:.2} ({:.2}x)", own / base));
        println!("| {} | {} |", version.name, cells.collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}
