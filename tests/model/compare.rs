//! Holds the trace of a generated machine against the interpreter's, and words the failure.

use std::collections::BTreeMap;

use crate::generate::Case;
use crate::interpret::{self, Tally, Trace};
use crate::rig::call::Call;
use crate::{invariants, print};

/// How many lines are shown on each side of a difference.
const CONTEXT_LINES: usize = 20;

/// Describes the earliest thing that is wrong in any of a case's traces.
pub fn failure(case: &Case, traces: &[Trace], tally: &mut Tally) -> Option<String> {
    assert_eq!(traces.len(), case.scripts.len(), "the driver plays every script");
    let failures = case.scripts.iter().zip(traces).filter_map(|(script, actual)| {
        let expected = interpret::trace(&case.chart, case.is_observed, script, tally);
        let breach = invariants::first_breach(&case.chart, actual);
        let (call, problem) = breach.or_else(|| first_difference(&expected, actual))?;
        Some((call, format!("{}\n{problem}", calls(&script[..=call], actual))))
    });
    let problem = failures.min().map(|(_, problem)| problem).or_else(|| {
        let place =
            invariants::first_that_depends_on_its_cuts(traces).filter(|_| case.is_clockwork())?;
        Some(format!(
            "{}\none call of `advance` for all that time runs other code",
            calls(&case.scripts[place], &traces[place])
        ))
    });
    problem.map(|problem| report(case, &problem))
}

pub fn report(case: &Case, problem: &str) -> String {
    let (seed, definitions) = (case.seed, print::definitions(case));
    let manner = format!("format: {:?}, observed: {}", case.format, case.is_observed);
    format!("MODEL_SEED={seed} MODEL_MACHINES=1 fails ({manner}):\n\n{definitions}\n{problem}")
}

fn calls(script: &[Call], trace: &Trace) -> String {
    let lines = script.iter().zip(trace).map(|(call, lines)| {
        let leaves = lines.iter().find(|line| line.starts_with("leaves"));
        format!("    {:<24}{}\n", call.to_string(), leaves.map_or("", String::as_str))
    });
    format!("calls:\n{}", lines.collect::<Vec<_>>().concat())
}

/// Traces of different lengths differ in a line too, since only a panic cuts one short.
fn first_difference(expected: &Trace, actual: &Trace) -> Option<(usize, String)> {
    expected.iter().zip(actual).enumerate().find_map(|(call, (expected, actual))| {
        let (allowed, expected) = split_off_guards(expected);
        let (ran, actual) = split_off_guards(actual);
        Some((call, difference(&expected, &actual).or_else(|| excess_guard(&allowed, &ran))?))
    })
}

/// Guards are counted rather than compared in order, since they change nothing.
fn split_off_guards(lines: &[String]) -> (BTreeMap<&str, u32>, Vec<&str>) {
    let (mut guards, mut others) = (BTreeMap::new(), Vec::new());
    for line in lines {
        if line.starts_with("guard ") {
            *guards.entry(line.as_str()).or_default() += 1;
        } else {
            others.push(line.as_str());
        }
    }
    (guards, others)
}

fn difference(expected: &[&str], actual: &[&str]) -> Option<String> {
    let longest = expected.len().max(actual.len());
    let first = (0..longest).find(|&line| expected.get(line) != actual.get(line))?;
    let shown = first.saturating_sub(CONTEXT_LINES)..longest.min(first + CONTEXT_LINES);
    let rows = shown.map(|line| {
        let [expected, actual] = [expected, actual].map(|it| it.get(line).copied().unwrap_or(""));
        format!("  {} {expected:<48} | {actual}\n", if line == first { '>' } else { ' ' })
    });
    let heading = format!("the last call differs:\n    {:<48} | the macro", "the interpreter");
    Some(format!("{heading}\n{}", rows.collect::<Vec<_>>().concat()))
}

fn excess_guard(allowed: &BTreeMap<&str, u32>, ran: &BTreeMap<&str, u32>) -> Option<String> {
    ran.iter().find_map(|(guard, &runs)| {
        let selections = allowed.get(guard).copied().unwrap_or(0);
        (runs > selections).then(|| {
            format!("in the last call {guard} ran {runs} times for {selections} selections")
        })
    })
}
