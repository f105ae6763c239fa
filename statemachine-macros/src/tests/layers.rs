//! The folders of `emit` depend on each other in one direction, and `plan` makes no tokens.

use std::fs;
use std::path::Path;

const EXTRAS: [&str; 7] =
    ["description", "devices", "driving", "reflecting", "saving", "testing", "typestates"];

fn sources(folder: &str) -> String {
    fn read(path: &Path) -> String {
        if path.is_dir() {
            fs::read_dir(path).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
        } else {
            fs::read_to_string(path).unwrap()
        }
    }
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder))
}

/// The other folders of `emit` that the code in `folder` names.
fn uses(folder: &str) -> Vec<&'static str> {
    let text = sources(&format!("emit/{folder}"));
    let imports: Vec<&str> = text
        .split(';')
        .filter(|item| item.contains("use crate::emit") || item.contains("use super::"))
        .collect();
    let is_named = |other: &str| {
        imports.iter().any(|item| {
            let path = item.rsplit("use ").next().unwrap();
            path.starts_with(&format!("crate::emit::{other}"))
                || path.starts_with(&format!("super::{other}"))
        })
    };
    ["writing", "engine", "surface"]
        .into_iter()
        .chain(EXTRAS)
        .filter(|&other| other != folder && is_named(other))
        .collect()
}

#[test]
fn each_folder_of_emit_uses_only_those_below_it() {
    assert_eq!(uses("writing"), [""; 0]);
    assert_eq!(uses("engine"), ["writing"]);
    assert_eq!(uses("surface"), ["writing", "engine"]);
    for extra in EXTRAS {
        assert!(
            uses(extra).iter().all(|other| !EXTRAS.contains(other)),
            "{extra} uses another extra"
        );
    }
}

#[test]
fn plan_makes_no_tokens() {
    let text = sources("plan");
    assert!(!text.contains("TokenStream") && !text.contains("crate::emit"));
}
