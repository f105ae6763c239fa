//! The manual's links lead somewhere, its Rust is compiled, and what it quotes is real.

use std::fs;
use std::path::{Path, PathBuf};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(&path).unwrap_or_else(|_| panic!("no file {}", path.as_ref().display()))
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir("docs").unwrap().map(|file| file.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain(["README.md", "ARCHITECTURE.md"].map(PathBuf::from)).collect()
}

/// The fenced blocks whose language begins with `language`, each with the rest of that line first.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect()
}

fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

fn anchors(page: &str) -> Vec<String> {
    let anchor = |title: &str| {
        let kept = title.trim().chars().filter(|&it| it.is_alphanumeric() || " -_".contains(it));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let prose = prose(page);
    prose
        .lines()
        .filter(|line| line.starts_with('#'))
        .map(anchor)
        .map(|it| it.trim_start_matches('-').to_owned())
        .collect()
}

#[test]
fn every_link_leads_somewhere() {
    let mut count = 0;
    for page in pages() {
        for rest in prose(&read(&page)).split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            if link.contains("://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_sound = target.exists()
                && (anchor.is_empty() || anchors(&read(&target)).iter().any(|own| own == anchor));
            assert!(is_sound, "{} links to {link}", page.display());
            count += 1;
        }
    }
    assert!(count > 100, "found only {count} links");
}

#[test]
fn every_page_is_listed_and_its_rust_is_compiled() {
    let (readme, doctests) = (
        read("README.md"),
        [
            "src/lib.rs",
            "statemachine-bevy/Cargo.toml",
            "statemachine-inspector/src/lib.rs",
            "tests/bevy_engine/src/lib.rs",
        ]
        .map(read)
        .concat(),
    );
    for page in pages() {
        let (name, text) = (page.file_name().unwrap().to_str().unwrap(), read(&page));
        assert!(name == "README.md" || readme.contains(name), "the README does not list {name}");
        let rust = blocks(&text, "rust");
        assert!(
            rust.is_empty() || doctests.contains(&format!("/{name}\"")),
            "{name} is no doctest"
        );
        assert!(!rust.iter().any(|block| block.starts_with(",ignore")), "{name} skips a block");
    }
}

#[test]
fn the_readme_quotes_a_real_error() {
    let (readme, recorded) = (read("README.md"), read("tests/ui/readme.stderr"));
    let quoted = blocks(&readme, "text")[0];
    assert_eq!(quoted.trim(), recorded.replace("tests/ui/readme.rs", "src/main.rs").trim());
}

#[test]
fn the_excerpts_of_an_expansion_are_real() {
    let squeezed = |code: &str| {
        let code: String = code.split_whitespace().collect();
        let noise = ["statemachine::", "__private::", "signals::", "details::", ","];
        noise.iter().fold(code, |code, noise| code.replace(noise, ""))
    };
    let snapshot = "statemachine-macros/src/tests/snapshots/statemachine_macros__tests__expansion__nested.snap";
    let (expansion, page) = (squeezed(&read(snapshot)), read("docs/expansion.md"));
    let excerpts = blocks(&page, "text");
    assert_eq!(excerpts.len(), 3);
    for excerpt in excerpts {
        assert!(expansion.contains(&squeezed(excerpt)), "not in the expansion: {excerpt}");
    }
}
