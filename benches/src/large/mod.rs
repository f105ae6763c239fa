//! What grows with the size of a chart, and what a build costs, beside statig.

mod chart;
mod project;

use std::process::Command;

use chart::Chart;
use project::Project;

use crate::Result;
use crate::measure::{Table, callgrind};

const ROUNDS: usize = 3;

struct Library {
    name: &'static str,
    project: Project,
    source: fn(&Chart) -> String,
}

fn libraries() -> Result<[Library; 2]> {
    Ok([
        Library { name: "statig", project: Project::with_statig()?, source: Chart::for_statig },
        Library {
            name: "statemachine",
            project: Project::with_statemachine()?,
            source: Chart::for_statemachine,
        },
    ])
}

/// The least of several measurements of each library, which take turns.
fn fastest(
    libraries: &[Library; 2],
    measure: impl Fn(&Library) -> Result<f64>,
) -> Result<[f64; 2]> {
    let mut fastest = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        for (library, fastest) in libraries.iter().zip(&mut fastest) {
            *fastest = measure(library)?.min(*fastest);
        }
    }
    Ok(fastest)
}

pub fn build_times() -> Result<Table> {
    let libraries = libraries()?;
    let mut columns = vec![fastest(&libraries, |Library { project, .. }| {
        project.cargo(&["clean"])?;
        project.cargo(&["build"])
    })?];
    for Library { project, .. } in &libraries {
        project.cargo(&["check"])?;
    }
    for leaves in [100, 1000, 4000] {
        columns.push(fastest(&libraries, |library| {
            library.project.write(&(library.source)(&Chart::new(leaves)))?;
            library.project.cargo(&["check"])
        })?);
    }
    let mut table = Table::new(
        "build-time, in seconds",
        &["cold `build`, empty crate", "`check`, 100 leaves", "1,000 leaves", "4,000 leaves"],
    );
    for (index, library) in libraries.iter().enumerate() {
        table.add(library.name, columns.iter().map(|column| Some(column[index])));
    }
    Ok(table)
}

pub fn event_costs() -> Result<Table> {
    let [statig, statemachine] = libraries()?;
    let by_hand = Library {
        name: "hand-written",
        project: Project::without_library()?,
        source: Chart::by_hand,
    };
    let (libraries, mut rows) = ([by_hand, statemachine, statig], [const { Vec::new() }; 3]);
    for leaves in [10, 100, 1000] {
        let mut checksums = Vec::new();
        for (Library { project, source, .. }, row) in libraries.iter().zip(&mut rows) {
            project.write(&source(&Chart::new(leaves)))?;
            project.cargo(&["build", "--release"])?;
            let program = project.release_program();
            checksums.push(Command::new(&program).output()?.stdout);
            row.push(Some(callgrind::count(&program, &[])?.instructions / chart::EVENTS as f64));
        }
        if checksums[0].is_empty() || checksums.iter().any(|checksum| *checksum != checksums[0]) {
            return Err(format!("the charts of {leaves} leaves lack a common checksum").into());
        }
    }
    let mut table = Table::new(
        "chart-size, instructions per event",
        &["10 leaves", "100 leaves", "1,000 leaves"],
    );
    for (library, row) in libraries.iter().zip(rows) {
        table.add(library.name, row);
    }
    Ok(table)
}
