//! A user's crate that depends on one library, built in a folder of its own.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::cost::{self, Cost};
use crate::Result;

#[derive(Clone, Copy)]
pub enum Library {
    None,
    Statemachine,
    StatemachineWithSerde,
    Statig,
}

impl Library {
    /// A name for the folder, and the lines of the manifest.
    fn dependencies(self) -> (&'static str, String) {
        let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../statemachine");
        let statemachine = format!("statemachine.path = '{}'", runtime.display());
        match self {
            Self::None => ("none", String::new()),
            Self::Statemachine => ("statemachine", statemachine),
            Self::StatemachineWithSerde => (
                "statemachine-serde",
                statemachine
                    + "\nstatemachine.features = ['serde']\nserde = { version = '1', features = ['derive'] }",
            ),
            Self::Statig => ("statig", "statig = '=0.4.1'".to_owned()),
        }
    }
}

pub struct Project {
    folder: PathBuf,
}

impl Project {
    /// Its program is empty.
    pub fn new(library: Library) -> Result<Self> {
        let (name, dependencies) = library.dependencies();
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/projects").join(name);
        fs::create_dir_all(folder.join("src"))?;
        let manifest = format!(
            "[package]\nname = 'user'\nedition = '2024'\n[dependencies]\n{dependencies}\n[workspace]\n"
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

    /// Nothing is kept from an earlier build of the user's own crate.
    pub fn cargo(&self, arguments: &[&str]) -> Result<Cost> {
        let report = self.folder.join("cost.txt");
        let output = cost::timed(env!("CARGO"), &report)
            .args(arguments)
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", self.folder.join("target"))
            .env("CARGO_INCREMENTAL", "0")
            .output()
            .map_err(|error| format!("cannot run GNU time ({error}); install it to time builds"))?;
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            return Err(format!(
                "cargo {arguments:?} failed in {}:\n{errors}",
                self.folder.display()
            )
            .into());
        }
        Cost::read(&report)
    }

    pub fn release_program(&self) -> PathBuf {
        self.folder.join("target/release/user").with_extension(env::consts::EXE_EXTENSION)
    }
}
