//! Counts instructions and simulated branch misses by running this program again under callgrind.

use std::error::Error;
use std::process::{Command, Stdio};
use std::{env, fs, process};

pub struct Counts {
    pub instructions: f64,
    pub branch_misses: f64,
}

/// Only what runs inside this function is counted.
#[inline(never)]
pub fn counted(work: &dyn Fn() -> u64) -> u64 {
    std::hint::black_box(work())
}

/// Runs `--only NAME`, which must do its work inside [`counted`].
pub fn count(name: &str) -> Result<Counts, Box<dyn Error>> {
    let output = env::temp_dir().join(format!("statemachine-benches-{}.out", process::id()));
    let status = Command::new("valgrind")
        .args([
            "--quiet",
            "--tool=callgrind",
            "--branch-sim=yes",
            "--toggle-collect=*callgrind::counted",
        ])
        .arg(format!("--callgrind-out-file={}", output.display()))
        .arg(env::current_exe()?)
        .args(["--only", name])
        .stdout(Stdio::null())
        .status()
        .map_err(|error| {
            format!("cannot run valgrind ({error}); install it to count instructions")
        })?;
    if !status.success() {
        return Err(format!("valgrind failed on `{name}`: {status}").into());
    }
    let profile = fs::read_to_string(&output)?;
    fs::remove_file(&output)?;

    let line =
        |prefix| profile.lines().find_map(|line| line.strip_prefix(prefix)).unwrap_or_default();
    let total = |event: &str| -> Result<f64, Box<dyn Error>> {
        let mut totals = line("events:").split_whitespace().zip(line("totals:").split_whitespace());
        let (_, total) = totals
            .find(|(name, _)| *name == event)
            .ok_or(format!("callgrind did not report {event}"))?;
        Ok(total.parse()?)
    };
    Ok(Counts { instructions: total("Ir")?, branch_misses: total("Bcm")? + total("Bim")? })
}
