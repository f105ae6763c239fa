//! Measures the library beside hand-written code and its peers, and prints the ratios as Markdown.

mod abilities;
mod archer;
mod crowd;
mod flat;
mod large;
mod measure;
mod nested;
mod quest;
mod workload;

use std::process::ExitCode;

use measure::Table;
use workload::Workload;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn workloads() -> Vec<Workload> {
    vec![
        flat::workload(),
        nested::workload(),
        nested::scripted(),
        crowd::workload(),
        archer::workload(),
        quest::workload(),
        crowd::sizes(),
        crowd::threads(),
        abilities::checks(),
        abilities::updates(),
        #[cfg(feature = "bevy")]
        crowd::in_bevy::ticks(),
        #[cfg(feature = "bevy")]
        crowd::in_bevy::events(),
    ]
}

type Measurement = fn() -> Result<Table>;

/// The tables that come from building other crates.
const BUILDS: [(&str, Measurement); 2] =
    [("chart-size", large::event_costs), ("build-time", large::build_times)];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        [flag @ (measure::COUNT | measure::TIME), workload, version] => {
            measure::as_child(flag, &workloads(), workload, version)
        }
        names => report(names),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Prints the tables that `names` ask for, or all of them.
fn report(names: &[&str]) -> Result<()> {
    let workloads = workloads();
    let known: Vec<&str> = workloads
        .iter()
        .map(|workload| workload.name)
        .chain(BUILDS.map(|(name, _)| name))
        .collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        return Err(format!("no table `{unknown}`; there are {}", known.join(", ")).into());
    }
    let is_wanted = |name| names.is_empty() || names.contains(&name);
    let wanted: Vec<&Workload> =
        workloads.iter().filter(|workload| is_wanted(workload.name)).collect();
    let layouts = if wanted.is_empty() { Vec::new() } else { measure::layouts::build()? };
    for workload in wanted {
        println!("{}", measure::table(workload, &layouts)?);
    }
    for (_, measure) in BUILDS.iter().filter(|(name, _)| is_wanted(name)) {
        println!("{}", measure()?);
    }
    Ok(())
}
