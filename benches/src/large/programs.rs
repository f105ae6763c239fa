//! The programs that can be written at any size, by name.

use std::fs;

use super::chart::{Chart, by_hand, generated, with_statig};
use super::project::Library;
use super::shapes;
use crate::Result;

/// The least size, in leaves.
pub const SMALLEST: usize = 10;

pub struct Program {
    name: &'static str,
    pub library: Library,
    pub source: fn(usize) -> String,
}

const PROGRAMS: &[Program] = {
    use Library::{Statemachine, StatemachineWithSerde, Statig};
    const fn program(name: &'static str, library: Library, source: fn(usize) -> String) -> Program {
        Program { name, library, source }
    }
    &[
        program("plain", Statemachine, |size| generated::source(&Chart::plain(size))),
        program("plain-statig", Statig, |size| with_statig::source(&Chart::plain(size))),
        program("plain-by-hand", Library::None, |size| by_hand::source(&Chart::plain(size))),
        program("actions", Statemachine, |size| generated::source(&Chart::with_actions(size))),
        program("actions-statig", Statig, |size| with_statig::source(&Chart::with_actions(size))),
        program("actions-by-hand", Library::None, |size| {
            by_hand::source(&Chart::with_actions(size))
        }),
        program("conduit", Statemachine, shapes::conduit),
        program("conduit-nested", Statemachine, shapes::nested_conduit),
        program("typestate", Statemachine, shapes::typestate),
        program("data", Statemachine, |size| shapes::data(size, "")),
        program("data-derives", Statemachine, |size| {
            shapes::data(size, "Clone, Debug, PartialEq, Eq, Hash")
        }),
        program("data-serde", StatemachineWithSerde, |size| {
            shapes::data(size, "Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize")
        }),
    ]
};

pub fn named(name: &str) -> Result<&'static Program> {
    PROGRAMS.iter().find(|program| program.name == name).ok_or_else(|| {
        let known: Vec<&str> = PROGRAMS.iter().map(|program| program.name).collect();
        format!("no chart `{name}`; there are {}", known.join(", ")).into()
    })
}

pub fn write_source(name: &str, size: &str, file: &str) -> Result<()> {
    let program = named(name)?;
    let leaves = size.parse().ok().filter(|&leaves| leaves >= SMALLEST);
    let leaves = leaves.ok_or(format!("`{size}` is not a number of leaves from {SMALLEST} up"))?;
    fs::write(file, (program.source)(leaves))
        .map_err(|error| format!("cannot write {file}: {error}").into())
}
