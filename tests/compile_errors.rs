//! Each definition under `ui/` has one mistake unless its file says otherwise, and gets one error.

use std::fs;

#[test]
fn mistakes_get_the_recorded_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[rustversion::attr(not(stable(1.95)), ignore = "rustc's own words are recorded for Rust 1.95")]
#[test]
fn mistakes_that_rustc_finds_get_the_recorded_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/rustc/*.rs");
}

/// A message up to its advice, without the names in it.
fn wording(message: &str) -> String {
    let prose: Vec<&str> = message.split('`').step_by(2).collect();
    prose.join("_").split(';').next().unwrap().trim().to_owned()
}

#[test]
fn every_error_of_the_macro_is_in_the_manual() {
    let manual = include_str!("../docs/errors.md");
    let entries: Vec<String> = manual.split(" | ").map(wording).collect();
    let files =
        ["tests/ui", "tests/ui/rustc"].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut count = 0;
    for path in files.map(|file| file.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "stderr") {
            for message in fs::read_to_string(&path)
                .unwrap()
                .lines()
                .filter_map(|line| line.strip_prefix("error: "))
            {
                let warning = message.strip_prefix("use of deprecated macro `");
                let message =
                    warning.and_then(|rest| rest.split_once("`: ")).map_or(message, |(_, own)| own);
                let is_rustcs = ["missing documentation", "unused `Result`"]
                    .iter()
                    .any(|own| message.starts_with(own));
                assert!(
                    is_rustcs || entries.contains(&wording(message)),
                    "no entry for: {message}"
                );
                count += 1;
            }
        }
    }
    assert!(count > 100, "only {count} errors were found");
}
