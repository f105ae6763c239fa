//! Counts instructions and simulated branch misses by running a program under callgrind.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, process};

use crate::Result;

pub struct Counts {
    pub instructions: f64,
    pub branch_misses: f64,
}

/// Only what runs inside this function is counted.
#[inline(never)]
pub fn counted(work: &mut dyn FnMut() -> u64) -> u64 {
    std::hint::black_box(work())
}

/// Runs a program that does its work inside a function called `counted`.
pub fn count(program: &Path, arguments: &[&str]) -> Result<Counts> {
    let output = env::temp_dir().join(format!("statemachine-benches-{}.out", process::id()));
    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", "--branch-sim=yes", "--toggle-collect=*::counted"])
        .arg(format!("--callgrind-out-file={}", output.display()))
        .arg(program)
        .args(arguments)
        .stdout(Stdio::null())
        .status()
        .map_err(|error| {
            format!("cannot run valgrind ({error}); install it to count instructions")
        })?;
    if !status.success() {
        return Err(
            format!("valgrind failed on {} {arguments:?}: {status}", program.display()).into()
        );
    }
    let profile = fs::read_to_string(&output)?;
    fs::remove_file(&output)?;

    let line =
        |prefix| profile.lines().find_map(|line| line.strip_prefix(prefix)).unwrap_or_default();
    let total = |event: &str| -> Result<f64> {
        let mut totals = line("events:").split_whitespace().zip(line("totals:").split_whitespace());
        let (_, total) = totals
            .find(|(name, _)| *name == event)
            .ok_or(format!("callgrind did not report {event}"))?;
        Ok(total.parse()?)
    };
    Ok(Counts { instructions: total("Ir")?, branch_misses: total("Bcm")? + total("Bim")? })
}
