//! Every test that can share a program with others.
//!
//! A module is public if it exports machines with events that it never sends, which would be dead code.

mod abilities;
mod adventure;
mod archer;
mod behaviour;
mod connection;
mod devices;
pub mod diagrams;
mod dynamic;
#[allow(clippy::module_inception, reason = "the example has a module of its own name")]
mod fighter;
mod firmware;
pub mod hygiene;
mod manual;
mod model_finds;
mod poltergeist;
mod runner;
mod saving;
#[allow(clippy::module_inception, reason = "the example has a module of its own name")]
mod sentry;
pub mod testing;
mod tick_loop;
pub mod waiting;

use std::fs;

use behaviour::log;

/// With `autotests = false`, cargo passes over a file that nothing names.
#[test]
fn every_file_of_tests_is_in_a_program() {
    let (modules, manifest) = (include_str!("library.rs"), include_str!("../Cargo.toml"));
    for path in fs::read_dir("tests").unwrap().map(|file| file.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let is_rust = path.extension().is_some_and(|extension| extension == "rs")
            || ["mod.rs", "main.rs"].iter().any(|root| path.join(root).exists());
        let is_named = modules.contains(&format!("mod {name};"))
            || manifest.contains(&format!("name = \"{name}\""));
        let is_hidden = name.starts_with('.');
        assert!(!is_rust || is_named || is_hidden, "add `mod {name};` to tests/library.rs");
    }
}
