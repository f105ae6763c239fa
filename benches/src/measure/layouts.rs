//! Copies of this program with its functions at other addresses.
//!
//! Where a loop lies in memory can change its time by half, which would swamp what is compared.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::Result;

const LAYOUTS: u32 = 5;

pub fn build() -> Result<Vec<PathBuf>> {
    // Cargo puts each in the place of the running program.
    let built = env::current_exe()?;
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml");
    let link = |seed| {
        let output = Command::new(env!("CARGO"))
            .args(["rustc", "--release", "--manifest-path"])
            .arg(&manifest)
            .args(cfg!(feature = "bevy").then_some("--features=bevy"))
            .args(["--", &format!("-Clink-arg=-Wl,--shuffle-sections=.text.*={seed}")])
            .output()?;
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            return Err(format!("cannot shuffle the functions, which takes lld:\n{errors}").into());
        }
        let copy = built.with_file_name(format!("layout-{seed}"));
        fs::copy(&built, &copy)?;
        Ok(copy)
    };
    (1..=LAYOUTS).map(link).collect()
}
