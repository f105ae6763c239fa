//! A user's crate that depends on one library, built in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use crate::Result;

pub struct Project {
    folder: PathBuf,
}

impl Project {
    pub fn without_library() -> Result<Self> {
        Self::new("none", "")
    }

    pub fn with_statemachine() -> Result<Self> {
        let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../statemachine");
        Self::new("statemachine", &format!("statemachine.path = '{}'", runtime.display()))
    }

    pub fn with_statig() -> Result<Self> {
        Self::new("statig", "statig = '=0.4.1'")
    }

    fn new(name: &str, dependency: &str) -> Result<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/projects").join(name);
        fs::create_dir_all(folder.join("src"))?;
        let manifest = format!(
            "[package]\nname = 'user'\nedition = '2024'\n[dependencies]\n{dependency}\n[workspace]\n"
        );
        fs::write(folder.join("Cargo.toml"), manifest)?;
        let project = Self { folder };
        project.write("fn main() {}")?;
        project.cargo(&["fetch"])?;
        Ok(project)
    }

    pub fn write(&self, source: &str) -> Result<()> {
        Ok(fs::write(self.folder.join("src/main.rs"), source)?)
    }

    /// The seconds that it took. Nothing is kept from an earlier build of the user's own crate.
    pub fn cargo(&self, arguments: &[&str]) -> Result<f64> {
        let start = Instant::now();
        let output = Command::new(env!("CARGO"))
            .args(arguments)
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", self.folder.join("target"))
            .env("CARGO_INCREMENTAL", "0")
            .output()?;
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            return Err(format!(
                "cargo {arguments:?} failed in {}:\n{errors}",
                self.folder.display()
            )
            .into());
        }
        Ok(start.elapsed().as_secs_f64())
    }

    pub fn release_program(&self) -> PathBuf {
        self.folder.join("target/release/user").with_extension(env::consts::EXE_EXTENSION)
    }
}
