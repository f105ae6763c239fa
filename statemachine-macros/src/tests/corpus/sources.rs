//! Finds the Rust, and cuts it into pieces.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::{env, fs};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

const CRATES: [&str; 7] =
    ["fastrand", "insta", "prettyplease", "proc_macro2", "quote", "similar", "syn"];

/// What those crates have little or none of.
const RARE: &str = include_str!("rare.txt");

/// The shortest piece of each outline, since the scanner does not look into brackets or at ordinary names.
#[derive(Default)]
pub struct Corpus {
    pub expressions: Vec<syn::Expr>,
    pub types: Vec<syn::Type>,
    pub patterns: Vec<syn::Pat>,
    /// For each outline, the place and the length of its piece.
    outlines: HashMap<(&'static str, String), (usize, usize)>,
}

impl Corpus {
    pub fn read() -> Self {
        let mut corpus = Self::default();
        let rare = syn::parse_file(RARE).map_err(|error| (error.span().start().line, error));
        corpus.visit_file(&rare.unwrap());
        for path in files() {
            // Some files are only parts of others.
            if let Ok(file) = syn::parse_file(&fs::read_to_string(path).unwrap()) {
                corpus.visit_file(&file);
            }
        }
        let counts = [corpus.expressions.len(), corpus.types.len(), corpus.patterns.len()];
        println!("{counts:?} expressions, types and patterns");
        assert!(counts[0] > 2000 && counts[1] > 150 && counts[2] > 100, "only {counts:?} pieces");
        corpus
    }
}

fn keep<T: Clone + ToTokens>(
    piece: &T,
    kept: &mut Vec<T>,
    outlines: &mut HashMap<(&'static str, String), (usize, usize)>,
) {
    let tokens = piece.to_token_stream();
    let length = tokens.span().byte_range().len();
    let (index, shortest) = outlines
        .entry((std::any::type_name::<T>(), outline(tokens)))
        .or_insert((kept.len(), length));
    if *index == kept.len() {
        kept.push(piece.clone());
    } else if length < *shortest {
        (kept[*index], *shortest) = (piece.clone(), length);
    }
}

fn outline(tokens: TokenStream) -> String {
    let parts = tokens.into_iter().map(|token| match token {
        TokenTree::Ident(name) => {
            let word = name.to_string();
            let is_special = crate::parse::is_keyword(&word)
                || crate::parse::RESERVED.contains(&word.as_str())
                || word == "raw";
            if is_special {
                word
            } else {
                if word.starts_with(char::is_uppercase) { "N" } else { "n" }.to_owned()
            }
        }
        TokenTree::Group(group) => format!("{:?}", group.delimiter()),
        TokenTree::Literal(_) => "0".to_owned(),
        TokenTree::Punct(punct) => punct.to_string(),
    });
    parts.collect::<Vec<_>>().join(" ")
}

impl Visit<'_> for Corpus {
    fn visit_expr(&mut self, expression: &syn::Expr) {
        keep(expression, &mut self.expressions, &mut self.outlines);
        visit::visit_expr(self, expression);
    }

    fn visit_type(&mut self, ty: &syn::Type) {
        keep(ty, &mut self.types, &mut self.outlines);
        visit::visit_type(self, ty);
    }

    fn visit_pat(&mut self, pattern: &syn::Pat) {
        if !matches!(pattern, syn::Pat::Type(_) | syn::Pat::Guard(_)) {
            keep(pattern, &mut self.patterns, &mut self.outlines);
        }
        visit::visit_pat(self, pattern);
    }
}

/// Beside this program, rustc has left a list of the sources of each dependency.
fn files() -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    for entry in fs::read_dir(env::current_exe().unwrap().parent().unwrap()).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy();
        let is_list = path.extension().is_some_and(|extension| extension == "d");
        if is_list && CRATES.contains(&name.split('-').next().unwrap()) {
            let list = fs::read_to_string(&path).unwrap();
            let sources = list.lines().filter_map(|line| line.strip_suffix(".rs:"));
            files.extend(sources.map(|source| PathBuf::from(source.replace("\\ ", " ") + ".rs")));
        }
    }
    files.retain(|file| file.exists());
    if let Some(folder) = env::var_os("CORPUS") {
        add_folder(Path::new(&folder), &mut files);
    }
    files
}

fn add_folder(folder: &Path, files: &mut BTreeSet<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            add_folder(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.insert(path);
        }
    }
}
