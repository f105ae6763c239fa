//! What a process and its children cost, from GNU time.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::Result;

#[derive(Clone, Copy)]
pub struct Cost {
    /// User and system time. A busy machine disturbs this less than the wall time.
    cpu_seconds: f64,
    wall_seconds: f64,
    /// Of the largest single process.
    peak_megabytes: f64,
}

/// A command that leaves its cost in `report`.
pub fn timed(program: &str, report: &Path) -> Command {
    let mut command = Command::new("time");
    command.args(["--format=%U %S %e %M", "--output"]).arg(report).arg(program);
    command
}

impl Cost {
    pub const COLUMNS: [&str; 3] = ["CPU seconds", "wall seconds", "peak MB"];

    pub const UNMEASURED: Self = Self {
        cpu_seconds: f64::INFINITY,
        wall_seconds: f64::INFINITY,
        peak_megabytes: f64::INFINITY,
    };

    pub fn read(report: &Path) -> Result<Self> {
        let text = fs::read_to_string(report)?;
        let figures: Option<Vec<f64>> =
            text.split_whitespace().map(|word| word.parse().ok()).collect();
        let Some(&[user, system, wall_seconds, kibibytes]) = figures.as_deref() else {
            return Err(format!("cannot read this report of GNU time: {text}").into());
        };
        Ok(Self {
            cpu_seconds: user + system,
            wall_seconds,
            peak_megabytes: kibibytes * 1024.0 / 1e6,
        })
    }

    /// The lesser of each figure.
    pub fn best(self, other: Self) -> Self {
        Self {
            cpu_seconds: self.cpu_seconds.min(other.cpu_seconds),
            wall_seconds: self.wall_seconds.min(other.wall_seconds),
            peak_megabytes: self.peak_megabytes.min(other.peak_megabytes),
        }
    }

    pub fn figures(self) -> [f64; 3] {
        [self.cpu_seconds, self.wall_seconds, self.peak_megabytes]
    }
}
