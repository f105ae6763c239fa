//! A crate of its own in which generated machines are compiled and run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::generate::Case;
use crate::interpret::Trace;
use crate::print;
use crate::rig::driver::{END_OF_CALL, END_OF_SCRIPT};

const WORKSPACE: &str = env!("CARGO_MANIFEST_DIR");
const FAILURES: &str = "failures";

/// The lock file picks the versions.
const FORMATS: &str = r#"fastrand = "*"
serde = { version = "*", features = ["derive"] }
serde_json = { version = "*", features = ["float_roundtrip"] }
ron = "*"
postcard = { version = "*", default-features = false, features = ["use-std"] }
"#;

pub struct Scratch {
    folder: PathBuf,
}

impl Scratch {
    pub fn new(name: &str) -> Self {
        let scratch = Self { folder: Path::new(env!("CARGO_TARGET_TMPDIR")).join(name) };
        // There is no such folder unless an earlier run failed.
        let _ = fs::remove_dir_all(scratch.folder.join(FAILURES));
        let library = quoted("statemachine");
        scratch.write(
            "Cargo.toml",
            &format!(
                "[workspace]\n\n\
                 [package]\nname = {name:?}\nedition = \"2024\"\n\n\
                 [dependencies]\nstatemachine = {{ path = {library}, features = [\"serde\"] }}\n\
                 {FORMATS}\n\
                 [profile.dev]\ndebug = false\nincremental = false\n"
            ),
        );
        // The same versions as the workspace, which are thus at hand without the network.
        let lock = fs::read_to_string(Path::new(WORKSPACE).join("Cargo.lock"));
        scratch.write("Cargo.lock", &lock.expect("the workspace has a lock file"));
        scratch
    }

    /// Compiles the cases into one program, or returns the compiler's errors.
    pub fn build(&self, cases: &[&Case]) -> Result<(), String> {
        let mut main = vec![
            // Async machines are mounted three deep here.
            "#![allow(unused)]\n#![recursion_limit = \"256\"]".into(),
            format!("#[path = {}]\nmod rig;", quoted("tests/model/rig/mod.rs")),
        ];
        let mut starters = Vec::new();
        for (place, case) in cases.iter().enumerate() {
            self.write(&source_path(place), &print::module(case));
            main.push(format!("mod case_{place};"));
            // An interrupted machine faults, and `Mirror` does not follow it.
            let is_interrupted =
                case.chart.manner.is_async && case.chart.has_fault_hook && !case.is_observed;
            starters.push(format!("({}, case_{place}::start, {is_interrupted})", case.seed));
        }
        main.push(format!("fn main() {{ rig::driver::play_all(&[{}]); }}", starters.join(", ")));
        self.write("src/main.rs", &main.join("\n"));
        let output =
            self.cargo("build").arg("--message-format=short").output().expect("cargo runs");
        let errors = String::from_utf8_lossy(&output.stderr);
        if output.status.success() { Ok(()) } else { Err(errors.into()) }
    }

    /// Plays the scripts of the cases that were built last, and returns the traces of each.
    pub fn play(&self, cases: &[&Case]) -> Vec<Vec<Trace>> {
        let scripts = cases.iter().flat_map(|case| {
            case.scripts.iter().map(|script| {
                script.iter().fold(case.seed.to_string(), |line, call| format!("{line};{call}"))
                    + "\n"
            })
        });
        self.write("scripts.txt", &scripts.collect::<String>());
        let scripts = File::open(self.folder.join("scripts.txt")).expect("it was just written");
        let output = self.cargo("run").stdin(scripts).output().expect("cargo runs");
        assert!(
            output.status.success(),
            "the driver failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );

        let text = String::from_utf8_lossy(&output.stdout);
        let lines: Vec<_> = text.lines().map(String::from).collect();
        let mut traces = lines.split(|line| line == END_OF_SCRIPT).map(|script| {
            let calls = script.split(|line| line == END_OF_CALL).filter(|call| !call.is_empty());
            calls.map(<[String]>::to_vec).collect()
        });
        cases.iter().map(|case| traces.by_ref().take(case.scripts.len()).collect()).collect()
    }

    /// Builds and runs a program that has the rig, and returns what it prints.
    pub fn run(&self, program: &str) -> String {
        let rig = quoted("tests/model/rig/mod.rs");
        self.write(
            "src/main.rs",
            &format!("#![allow(unused)]\n#[path = {rig}]\nmod rig;\n{program}"),
        );
        let output = self.cargo("run").output().expect("cargo runs");
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{errors}\nthe program is in {}", self.folder.display());
        String::from_utf8_lossy(&output.stdout).into()
    }

    /// Saves the report of a failure, and returns where it is.
    pub fn keep(&self, seed: u64, report: &str) -> PathBuf {
        let name = format!("{FAILURES}/{seed}.txt");
        self.write(&name, report);
        self.folder.join(name)
    }

    fn cargo(&self, command: &str) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or(env!("CARGO").into()));
        cargo.args([command, "--quiet", "--offline", "--target-dir", "../model-target"]);
        cargo.current_dir(&self.folder);
        cargo
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().expect("it lies in the folder"))
            .expect("a folder is made");
        fs::write(path, text).expect("the scratch crate is writable");
    }
}

/// The compiler's errors that lie in the case at this place of a batch.
pub fn errors_of(place: usize, errors: &str) -> Vec<&str> {
    let file = format!("case_{place}.rs:");
    errors.lines().filter(|line| line.contains(&file) && line.contains(": error")).collect()
}

fn source_path(place: usize) -> String {
    format!("src/case_{place}.rs")
}

/// A path in the workspace as a string literal, of Rust and of TOML alike.
fn quoted(path: &str) -> String {
    format!("{:?}", format!("{WORKSPACE}/{path}"))
}
