//! Measures the library beside hand-written code and its peers, and prints the ratios as Markdown.

mod abilities;
mod archer;
mod awaited;
mod crowd;
mod exploring;
mod fallible;
mod flat;
mod inherited;
mod large;
mod measure;
mod nested;
mod options;
mod quest;
mod recording;
mod workload;

use std::process::ExitCode;

use options::Options;
use workload::Workload;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn workloads() -> Vec<Workload> {
    vec![
        flat::workload(),
        nested::workload(),
        nested::scripted(),
        fallible::sure(),
        fallible::checked(),
        awaited::ready(),
        awaited::yielding(),
        inherited::workload(),
        crowd::workload(),
        archer::workload(),
        quest::workload(),
        crowd::sizes(),
        crowd::threads(),
        abilities::checks(),
        abilities::updates(),
        abilities::effects(),
        abilities::busy_effects(),
        recording::workload(),
        #[cfg(feature = "bevy")]
        crowd::in_bevy::ticks(),
        #[cfg(feature = "bevy")]
        crowd::bevy_events::workload(),
        #[cfg(feature = "bevy")]
        crowd::bevy_threads::light(),
        #[cfg(feature = "bevy")]
        crowd::bevy_threads::heavy(),
    ]
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        [flag @ (measure::COUNT | measure::TIME), workload, version] => {
            measure::as_child(flag, &workloads(), workload, version)
        }
        [exploring::CHILD, version, shape, capacity] => {
            exploring::as_child(version, shape, capacity)
        }
        ["--source", chart, size, file] => large::write_source(chart, size, file),
        arguments => Options::parse(arguments).and_then(|options| report(&options)),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Prints the tables that `options` name, or all of them.
fn report(options: &Options) -> Result<()> {
    let (workloads, names) = (workloads(), &options.tables);
    let known: Vec<&str> = workloads
        .iter()
        .map(|workload| workload.name)
        .chain(large::TABLES.iter().map(|&(name, _)| name))
        .collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        return Err(format!("no table `{unknown}`; there are {}", known.join(", ")).into());
    }
    let is_wanted = |name, is_default| names.contains(&name) || names.is_empty() && is_default;
    let wanted: Vec<&Workload> =
        workloads.iter().filter(|workload| is_wanted(workload.name, true)).collect();
    if options.counts_only {
        for workload in wanted {
            println!("{}", measure::table_of_counts(workload)?);
        }
    } else if !wanted.is_empty() {
        let layouts = measure::layouts::build()?;
        for workload in wanted {
            println!("{}", measure::table(workload, &layouts)?);
        }
    }
    // These take minutes to build, so a quick count has to name them.
    for (name, measure) in
        large::TABLES.iter().filter(|(name, _)| is_wanted(name, !options.counts_only))
    {
        for table in measure(name, options)? {
            println!("{table}");
        }
    }
    Ok(())
}
