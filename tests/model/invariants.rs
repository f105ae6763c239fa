//! What must hold of any trace, whatever the interpreter says.

use std::collections::BTreeMap;

use crate::chart::{Chart, Id, ROOT};
use crate::interpret::Trace;
use crate::rig::driver::DRY_RUN;

/// The first call that breaks an invariant, and how.
pub fn first_breach(chart: &Chart, trace: &Trace) -> Option<(usize, String)> {
    let mut entered = BTreeMap::new();
    trace.iter().enumerate().find_map(|(call, lines)| {
        let mut breach = illegal_configuration(chart, lines).or(count_hooks(&mut entered, lines));
        breach = breach.or_else(|| false_dry_run(chart, lines));
        if call + 1 == trace.len() {
            breach = breach.or_else(|| left_behind(&entered, lines));
        }
        Some((call, breach?))
    })
}

fn illegal_configuration(chart: &Chart, lines: &[String]) -> Option<String> {
    let (active, leaves) = (states("active", lines)?, states("leaves", lines)?);
    let is_active = |id: &Id| *id == ROOT || active.contains(id);
    for (id, state) in chart.states.iter().enumerate() {
        let needed = match state.children.len() {
            _ if !is_active(&id) => 0,
            regions if chart.is_parallel(id) => regions,
            children => children.min(1),
        };
        let found = state.children.iter().filter(|id| is_active(id)).count();
        if found != needed {
            return Some(format!(
                "{} has {found} active children, not {needed}",
                chart.state_name(id)
            ));
        }
    }
    let agree = active.iter().filter(|&&id| chart.is_leaf(id)).eq(&leaves);
    (!agree).then(|| "`leaves` and `is_in` disagree".into())
}

/// A fault can come later in the call, a `try` can fail, and a mounted machine has an outcome of its own.
fn false_dry_run(chart: &Chart, lines: &[String]) -> Option<String> {
    let foretold = lines.iter().find_map(|line| line.strip_prefix(DRY_RUN))?;
    let outcomes = ["Ignored", "Deferred", "Handled", "Transitioned", "Faulted"];
    let outcome = lines.iter().find(|line| outcomes.contains(&line.as_str()))?;
    let is_excused = outcome == "Faulted"
        || lines.iter().any(|line| line.starts_with("try ") || line.starts_with("error "))
        || (foretold == "Handled" && outcome != "Ignored" && !chart.mounted_charts().is_empty());
    (foretold != outcome && !is_excused)
        .then(|| format!("`dry_run` gave {foretold}, and `send` {outcome}"))
}

/// The first of the `traces` of a clockwork that runs other code than the very first does, before any fault.
pub fn first_that_depends_on_its_cuts(traces: &[Trace]) -> Option<usize> {
    let code = |trace: &Trace| -> Vec<String> {
        let lines = trace
            .iter()
            .flatten()
            .take_while(|line| !line.starts_with("fault") && !line.starts_with("panic"));
        let code = lines.filter(|line| line.ends_with(']') && !line.starts_with("live"));
        code.cloned().collect()
    };
    traces.iter().position(|trace| code(trace) != code(&traces[0]))
}

fn states(label: &str, lines: &[String]) -> Option<Vec<Id>> {
    let names = lines.iter().find_map(|line| line.strip_prefix(label))?;
    Some(
        names.split_whitespace().map(|name| name[1..].parse().expect("a state's number")).collect(),
    )
}

/// A state can be entered several times over, since it may be suspended or mounted more than once.
fn count_hooks<'t>(entered: &mut BTreeMap<&'t str, u32>, lines: &'t [String]) -> Option<String> {
    for line in lines {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["enter", state, ..] => *entered.entry(state).or_default() += 1,
            ["exit", state, ..] => match entered.get_mut(state) {
                Some(count @ 1..) => *count -= 1,
                _ => return Some(format!("{state} exits without having been entered")),
            },
            _ => {}
        }
    }
    None
}

/// Checks the last call: `stop`, or a panic, which drops the machine and runs no hook.
fn left_behind(entered: &BTreeMap<&str, u32>, lines: &[String]) -> Option<String> {
    let has_panicked = lines.iter().any(|line| line.starts_with("panic"));
    if let Some((state, _)) = entered.iter().find(|(_, count)| **count > 0 && !has_panicked) {
        return Some(format!("{state} was entered and has not exited"));
    }
    let is_all_dropped = lines.ends_with(&["live data []".into(), "live parcels 0".into()]);
    (!is_all_dropped).then(|| "a datum or an event was never dropped".into())
}
