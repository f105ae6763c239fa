//! The `state_machine!` call of one chart.

use std::ops::Range;

use super::{code, join, subject, time_type};
use crate::chart::{
    Argument, Chart, Code, Conduit, Data, Entry, Events, Guard, Hook, Id, Kind, Moment, Pattern,
    ROOT, Reading, Rule, Target, TimeType, Trigger,
};
use crate::rig::call::Name;

const SAVING_DERIVES: &str = "#[derive(PartialEq, Serialize, Deserialize)] ";

pub fn machine(chart: &Chart, is_saved: bool, is_padded: bool) -> String {
    // The macro groups the hooks of a large machine by 64 states, and this splits the real ones.
    let padding = |numbers: Range<u32>| {
        is_padded.then(|| join(numbers.map(|it| format!("state Pad{it};")), " "))
    };
    // So many inherited rules keep it from inlining a parent's rules into each leaf.
    let rules = "when false => Pad0; ".repeat(if chart.states.len() % 2 == 0 { 25 } else { 0 });
    let rest = padding(58..100)
        .map(|leaves| format!("state Pad100 {{ initial Pad58; {rules} {leaves} }}"));
    let states = padding(0..58).into_iter().chain(clauses(chart, ROOT)).chain(rest);
    let clauses = indent(settings(chart, is_saved).into_iter().chain(states));
    let derives = if is_saved { SAVING_DERIVES } else { "" };
    let asyncness = if chart.manner.is_async { "async " } else { "" };
    let machine = [
        "#[allow(unreachable_state, shadowed_rule, unhandled_event, unbound_delegate)]".into(),
        format!("{derives}pub {asyncness}machine {}(cx: Probe) {{\n{clauses}\n}}", chart.name),
    ];
    format!("state_machine! {{\n{}\n}}\n", indent(machine))
}

fn indent(items: impl IntoIterator<Item = String>) -> String {
    join(join(items, "\n").lines().map(|line| format!("    {line}")), "\n")
}

fn settings(chart: &Chart, is_saved: bool) -> Vec<String> {
    let mut rules = chart.states.iter().flat_map(|state| &state.rules);
    let defers = rules.any(|rule| matches!(rule.trigger, Trigger::Defer(_)));
    let derives = if is_saved && defers { SAVING_DERIVES } else { "" };
    let variants = "{ A, B, C, Num(u8), Gift { n: u8, parcel: Parcel } }";
    let events = match chart.events {
        Events::Shared => "events = Event;".into(),
        Events::Own if chart.has_regions() => {
            format!("{derives}#[derive(Clone, Debug)] events {variants}")
        }
        Events::Own => format!("{derives}#[derive(Debug)] events {variants}"),
    };
    let mut lines = vec![
        events,
        "delegates { ping(n: u8); poke(); mood(n: u8) -> u64 = u64::from(n); }".into(),
    ];
    lines.extend(chart.has_dry_run.then(|| "dry_run;".into()));
    lines.extend((chart.time != TimeType::F32).then(|| format!("time {};", time_type(chart))));
    lines.extend(chart.manner.fails.then(|| "error Failure;".into()));
    lines.extend(chart.queue.map(|size| format!("queue {size};")));
    lines.extend(chart.settle.map(|steps| format!("settle {steps};")));
    let fault_hook = format!("fault(f) {{ cx.fault({:?}, &f); }}", chart.name);
    lines.extend(chart.has_fault_hook.then_some(fault_hook));
    lines
}

fn clauses(chart: &Chart, id: Id) -> Vec<String> {
    let state = &chart.states[id];
    let mut lines = Vec::new();
    if !state.initial.is_empty() {
        lines.push(format!("initial {};", entries(&state.initial)));
    }
    lines.extend(state.remember.map(|size| format!("remember {size};")));
    lines.extend(state.stack.map(|size| format!("stack {size};")));
    lines.extend(state.always_update.then(|| "always_update;".into()));
    lines.extend(state.data.as_ref().map(|data| match data {
        Data::Default(code) => format!("data d{id}: Datum = {};", code::fresh_datum(code)),
        Data::Required => format!("data d{id}: Datum;"),
    }));
    lines.extend(state.hooks.iter().map(hook));
    lines.extend(state.rules.iter().map(|it| rule(chart, id, it)));
    let conduits = chart.conduits.iter().enumerate().filter(|(_, it)| it.written_in == id);
    lines.extend(conduits.map(|(index, it)| conduit(chart, index, it)));
    // Clauses may come in any order, so some states have their children first.
    let place = if id % 3 == 2 { 0 } else { lines.len() };
    lines.splice(place..place, state.children.iter().map(|&child| child_state(chart, child)));
    lines
}

fn child_state(chart: &Chart, id: Id) -> String {
    let state = &chart.states[id];
    let forget = if state.forget { "#[forget] " } else { "" };
    let keyword = match state.kind {
        Kind::State => "state",
        Kind::Parallel => "parallel",
        Kind::Final => "final",
    };
    let runs = state.mount.as_ref().map_or(String::new(), |mounted| {
        let argument = subject::start_argument(mounted).map(|it| format!("({it})"));
        let with = if id % 4 == 3 { " with *cx" } else { "" };
        format!(" runs m{id}: {}{}{with}", mounted.name, argument.unwrap_or_default())
    });
    match clauses(chart, id) {
        lines if lines.is_empty() => format!("{forget}{keyword} S{id}{runs};"),
        lines => format!("{forget}{keyword} S{id}{runs} {{\n{}\n}}", indent(lines)),
    }
}

fn hook(hook: &Hook) -> String {
    let keywords = hook.moments.iter().map(|moment| match moment {
        Moment::Enter => "enter".into(),
        Moment::Exit => "exit".into(),
        Moment::Suspend => "suspend".into(),
        Moment::Resume => "resume".into(),
    });
    format!("{} {{ {} }}", join(keywords, " | "), code::statements(&hook.code))
}

fn rule(chart: &Chart, id: Id, rule: &Rule) -> String {
    let guard = condition(rule.guard.as_ref());
    let test = rule.guard.as_ref().map(code::guard).unwrap_or_default();
    let trigger = match &rule.trigger {
        Trigger::On(it) => format!("on {}{guard}", pattern(it)),
        Trigger::Priority(it) => format!("priority on {}{guard}", pattern(it)),
        Trigger::Defer(it) => {
            let time = rule
                .kept_for
                .map(|units| format!(" for {}", code::literal_time(chart.time, units)));
            format!("defer {}{guard}{}", pattern(it), time.unwrap_or_default())
        }
        Trigger::Query(it, number, reading) => {
            let n = n_pattern(it).unwrap_or("_".into());
            format!("bind mood({n}){guard} return {number} + {}", code::reading(*reading))
        }
        Trigger::Forward(it, None) => format!("forward {}{guard}", pattern(it)),
        Trigger::Forward(it, Some(event)) => {
            let events = code::event_type(chart.states[id].mount.as_ref().expect("a mount"));
            format!("forward {}{guard} => {events}::{}", pattern(it), code::event(*event))
        }
        Trigger::Bind(it) => format!("bind {}{guard}", pattern(it)),
        Trigger::Done(finished) if *finished == id => format!("on done{guard}"),
        Trigger::Done(finished) => format!("on done(S{finished}){guard}"),
        Trigger::Error(it) => match n_pattern(it) {
            Some(n) => format!("on error(Failure {{ n: {n}, .. }}){guard}"),
            None => format!("on error{guard}"),
        },
        Trigger::Always => format!("always{guard}"),
        Trigger::When => format!("when {test}"),
        Trigger::WhenLet => format!("when let Some(n) = {test}.then_some(cx.bits)"),
        Trigger::After(time) => format!("after {}{guard}", code::time(chart, time)),
        Trigger::Every(time) => format!("every {}{guard}", code::time(chart, time)),
        Trigger::Update => {
            let block = rule.action.as_ref().expect("an update has code");
            return format!("update(dt) {{ {} }}", code::statements(block));
        }
    };
    let tried = rule.attempt.as_ref();
    let arrow = if rule.reenter { " => reenter " } else { " => " };
    let argument = Argument::new(rule.trigger.binds_n(), id);
    let target = rule.target.as_ref().map(|it| format!("{arrow}{}", target(chart, it, argument)));
    let may_bind = target.as_ref().is_none_or(|text| !text.contains(" C"));
    let attempt = tried.map(|code| attempt(code, may_bind)).unwrap_or_default();
    let moves = match &rule.trigger {
        Trigger::On(it) | Trigger::Priority(it) if binds_parcel(it) => " drop(parcel);",
        _ => "",
    };
    format!(
        "{trigger}{attempt}{}{};",
        target.unwrap_or_default(),
        action(rule.action.as_ref(), moves)
    )
}

/// Some bind `n` anew, to the same value, unless the arguments of a conduit would be refused for that.
fn attempt(code: &Code, may_bind: bool) -> String {
    let statements = code::statements(code);
    if may_bind && code.number % 3 == 0 && matches!(code.readings.last(), Some(Reading::N)) {
        format!(" try let n = {{ {statements} n }}")
    } else {
        format!(" try {{ {statements} }}")
    }
}

fn condition(guard: Option<&Guard>) -> String {
    guard.map(|guard| format!(" if {}", code::guard(guard))).unwrap_or_default()
}

fn action(action: Option<&Code>, tail: &str) -> String {
    action.map(|it| format!(" do {{ {}{tail} }}", code::statements(it))).unwrap_or_default()
}

fn binds_parcel(pattern: &Pattern) -> bool {
    pattern.binds_n && pattern.names == [Name::Gift]
}

fn n_pattern(pattern: &Pattern) -> Option<String> {
    match (pattern.binds_n, pattern.n_at_most) {
        (true, Some(most)) => Some(format!("n @ 0..={most}")),
        (true, None) => Some("n".into()),
        (false, most) => most.map(|most| format!("0..={most}")),
    }
}

fn pattern(pattern: &Pattern) -> String {
    let n = n_pattern(pattern);
    let rest = if binds_parcel(pattern) { "parcel" } else { ".." };
    let alternatives = pattern.names.iter().map(|name| match (name, n.as_deref()) {
        (Name::Num, Some(n)) => format!("Num({n})"),
        (Name::Gift, Some("n")) => format!("Gift {{ n, {rest} }}"),
        (Name::Gift, Some(n)) => format!("Gift {{ n: {n}, {rest} }}"),
        (Name::Ping, n) => format!("ping({})", n.unwrap_or("_")),
        (Name::Poke, _) => "poke()".into(),
        _ => format!("{name:?}"),
    });
    if pattern.names.is_empty() { "_".into() } else { join(alternatives, " | ") }
}

fn conduit(chart: &Chart, index: usize, conduit: &Conduit) -> String {
    let argument = Argument::new(conduit.has_parameter, 1);
    let branches = conduit.branches.iter().map(|branch| {
        let test =
            branch.guard.as_ref().map_or("else".into(), |it| format!("if {}", code::guard(it)));
        format!(
            "{test} => {}{};",
            target(chart, &branch.target, argument),
            action(branch.action.as_ref(), "")
        )
    });
    format!(
        "conduit C{index}{}{} {{\n{}\n}}",
        if conduit.has_parameter { "(n: u8)" } else { "" },
        condition(conduit.condition.as_ref()),
        indent(branches)
    )
}

fn target(chart: &Chart, target: &Target, argument: Argument) -> String {
    match target {
        Target::States(states) => entries(states),
        Target::Conduit(index) if chart.conduits[*index].has_parameter => {
            format!("C{index}({})", code::argument(argument))
        }
        Target::Conduit(index) => format!("C{index}"),
        Target::Push(states) => format!("push {}", entries(states)),
        Target::Pop(states) => format!("pop{}", otherwise(states)),
        Target::Last(states) => format!("last{}", otherwise(states)),
        Target::Revert(back, states) => {
            format!("revert({}){}", code::count(*back), otherwise(states))
        }
    }
}

fn otherwise(fallback: &[Entry]) -> String {
    if fallback.is_empty() { String::new() } else { format!(" else {}", entries(fallback)) }
}

fn entries(entries: &[Entry]) -> String {
    let each = entries.iter().map(|entry| match entry {
        Entry::State { id, field: None } => format!("S{id}"),
        Entry::State { id, field: Some(it) } => format!("S{id} {{ d{id}: {} }}", code::field(it)),
        Entry::History { of, deep, fallback } => {
            format!("{}history S{of}{}", if *deep { "deep " } else { "" }, otherwise(fallback))
        }
    });
    if entries.len() == 1 { join(each, "") } else { format!("({})", join(each, ", ")) }
}
