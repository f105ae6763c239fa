//! What it costs to compile a program.

use super::cost::Cost;
use super::programs;
use super::project::{Library, Project};
use crate::Result;
use crate::measure::Table;
use crate::options::Options;

pub const CHECK: &[&str] = &["check"];
pub const RELEASE: &[&str] = &["build", "--release"];

/// A debug build of an empty crate and all that it depends on.
pub fn cold(name: &str, options: &Options) -> Result<Vec<Table>> {
    let rows = [
        ("statig".to_owned(), Project::new(Library::Statig)?),
        ("statemachine".to_owned(), Project::new(Library::Statemachine)?),
    ];
    // A folder of its own, so that the other tables keep their dependencies.
    let table = best_of(format!("{name}, an empty crate"), &rows, options, |project| {
        project.cargo(&["clean", "--target-dir=target/cold"])?;
        project.cargo(&["build", "--target-dir=target/cold"])
    })?;
    Ok(vec![table])
}

/// A table for each size, with a row for each label and name of a program.
pub fn side_by_side(
    name: &str,
    command: &[&str],
    programs: &[(&str, &str)],
    sizes: &[usize],
    options: &Options,
) -> Result<Vec<Table>> {
    let table = |&size| {
        let size = options.chart_size(size);
        let rows = programs.iter().map(|&(label, program)| (label.to_owned(), program, size));
        compare(format!("{name}, {size} leaves"), command, rows, options)
    };
    sizes.iter().map(table).collect()
}

/// The check of one program, with a row for each size.
pub fn growth(
    name: &str,
    program: &str,
    sizes: [usize; 2],
    options: &Options,
) -> Result<Vec<Table>> {
    let sizes = sizes.map(|size| options.chart_size(size));
    let rows = sizes.map(|size| (format!("{size} leaves"), program, size));
    Ok(vec![compare(name.to_owned(), CHECK, rows, options)?])
}

/// A row is a label, the name of a program and its size.
fn compare<'a>(
    title: String,
    command: &[&str],
    rows: impl IntoIterator<Item = (String, &'a str, usize)>,
    options: &Options,
) -> Result<Table> {
    let mut prepared = Vec::new();
    for (label, name, size) in rows {
        let program = programs::named(name)?;
        let project = Project::new(program.library)?;
        // Builds the dependencies, which are not measured.
        project.cargo(command)?;
        prepared.push((label, (project, (program.source)(size))));
    }
    best_of(title, &prepared, options, |(project, source)| {
        project.write(source)?;
        project.cargo(command)
    })
}

fn best_of<Case>(
    title: String,
    rows: &[(String, Case)],
    options: &Options,
    measure: impl Fn(&Case) -> Result<Cost>,
) -> Result<Table> {
    let mut costs = vec![Cost::UNMEASURED; rows.len()];
    // The rows take turns, so that a busy moment does not fall on one of them alone.
    for _ in 0..options.rounds() {
        for ((_, case), cost) in rows.iter().zip(&mut costs) {
            *cost = cost.best(measure(case)?);
        }
    }
    let mut table = Table::new(title, &Cost::COLUMNS);
    for ((label, _), cost) in rows.iter().zip(costs) {
        table.add(label, cost.figures().map(Some));
    }
    Ok(table)
}
