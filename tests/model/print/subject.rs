//! The code that ties a generated machine to the driver.

use super::{code, join};
use crate::chart::{Chart, Data, Manner, ROOT};
use crate::generate::Case;

pub fn start_argument(chart: &Chart) -> Option<&'static str> {
    matches!(chart.states[ROOT].data, Some(Data::Required)).then_some("Datum::new(ARGUMENT_TAG)")
}

pub fn adapter(case: &Case) -> String {
    let chart = &case.chart;
    let events = code::event_type(chart);
    let Calls { start, send, ping, poke, tick, advance, restart, stop, check } =
        if case.is_observed { Calls::observed(chart) } else { Calls::plain(chart) };
    let [start, restart, stop] = [start, restart, stop].map(|call| completed(chart, &call));
    let [send, ping, poke, tick, advance] = [send, ping, poke, tick, advance]
        .map(|call| completed(chart, &call) + ".unwrap_or(Outcome::Ignored)");
    let stopped = if case.is_observed { "Mirror::expect_stopped();" } else { "" };
    let dry_run = if chart.has_dry_run { "show_dry_run(self.dry_run(event(), cx));" } else { "" };
    let queries = join(queries(chart), "\n        ");
    let saving = case.format.map_or(String::new(), |format| {
        let loaded = format!("Box::new(round_trip::<{format:?}, _>(self))");
        format!("fn saved_and_loaded(&self) -> Box<dyn Subject> {{ {loaded} }}")
    });
    format!(
        "pub fn start(cx: &mut Probe) -> Option<Box<dyn Subject>> {{ Some(Box::new({start}?)) }}

impl Subject for Top {{
    fn on_signal(&mut self, Signal {{ name, n }}: Signal, cx: &mut Probe) -> Outcome {{
        match name {{
            Name::Ping => return {ping},
            Name::Poke => return {poke},
            _ => {{}}
        }}
        let event = || match name {{
            Name::A => {events}::A,
            Name::B => {events}::B,
            Name::C => {events}::C,
            Name::Num => {events}::Num(n),
            _ => {events}::Gift {{ n, parcel: Parcel::new() }},
        }};
        {dry_run}
        let event = event();
        {send}
    }}
    fn on_advance(&mut self, units: i16, cx: &mut Probe) -> Outcome {{ let dt = Units::of_units(units); {advance} }}
    fn on_tick(&mut self, units: i16, cx: &mut Probe) -> Outcome {{ let dt = Units::of_units(units); {tick} }}
    fn on_restart(&mut self, cx: &mut Probe) {{ {restart}; }}
    fn on_stop(self: Box<Self>, cx: &mut Probe) {{ {stop}; {stopped} }}
    {saving}
    fn is_in_any(&self) -> bool {{
        let all = <TopState as statemachine::State>::ALL;
        self.leaves().count() > 0 || self.is_finished() || all.iter().any(|&state| self.is_in(state))
    }}
    fn show(&self, cx: &Probe) {{
        {check}
        {queries}
    }}
}}
"
    )
}

/// An `Option` of what `call` gives: nothing if it fails or is dropped.
fn completed(chart: &Chart, call: &str) -> String {
    let done = format!("{}({call})", if chart.manner.is_async { "drive" } else { "Some" });
    if chart.manner.fails { done + ".and_then(shown)" } else { done }
}

struct Calls {
    start: String,
    send: String,
    ping: String,
    poke: String,
    tick: String,
    advance: String,
    restart: String,
    stop: String,
    /// Follows every call but `stop`.
    check: &'static str,
}

impl Calls {
    fn plain(chart: &Chart) -> Self {
        Self {
            start: format!("Top::start({}cx)", arguments(chart)),
            send: "self.send(event, cx)".into(),
            ping: "self.ping(n, cx)".into(),
            poke: "self.poke(cx)".into(),
            tick: "self.tick(dt, cx)".into(),
            advance: format!("{}(self, dt, cx)", advance(chart)),
            restart: "self.restart(cx)".into(),
            stop: "(*self).stop(cx)".into(),
            check: "",
        }
    }

    fn observed(chart: &Chart) -> Self {
        let traits = match chart.manner {
            Manner { is_async: true, .. } => "statemachine::asynchronous::Async",
            Manner { fails: true, .. } => "statemachine::errors::Try",
            _ => "statemachine::",
        };
        let form = if chart.manner.fails { "try_" } else { "" };
        let call = |owner, name, arguments| {
            format!("<Top as {traits}{owner}>::{form}{name}_observed({arguments}, cx, &mut Mirror)")
        };
        Self {
            start: call("Start<_, _>", "start", format!("({})", arguments(chart))),
            send: call("Receive<_, _>", "send", "self, event".into()),
            ping: "self.ping_observed(n, cx, &mut Mirror)".into(),
            poke: "self.poke_observed(cx, &mut Mirror)".into(),
            tick: call("Machine<_>", "tick", "self, dt".into()),
            advance: format!("{}_observed(self, dt, cx, &mut Mirror)", advance(chart)),
            restart: call("Machine<_>", "restart", "self".into()),
            stop: call("Machine<_>", "stop", "*self".into()),
            check: "Mirror::expect_active(&|state| self.is_in(state));",
        }
    }
}

fn advance(chart: &Chart) -> String {
    let owner = match chart.manner {
        Manner { is_async: true, .. } => "asynchronous::AsyncMachine",
        Manner { fails: true, .. } => "errors::TryMachine",
        _ => "ticking::Advance",
    };
    format!("statemachine::{owner}::{}advance", if chart.manner.fails { "try_" } else { "" })
}

fn arguments(chart: &Chart) -> String {
    start_argument(chart).map(|it| format!("{it}, ")).unwrap_or_default()
}

/// Prints what `Machine::show` of the interpreter does, in the same order.
fn queries(chart: &Chart) -> Vec<String> {
    let all = "<TopState as statemachine::State>::ALL";
    let mut lines = vec![
        format!("show_active({all}, &|state| self.is_in(state));"),
        "show_states(\"leaves\", self.leaves());".into(),
        "show_states(\"finished\", [self.is_finished()]);".into(),
    ];
    if !chart.has_regions() {
        lines.push("show_states(\"state\", [self.state()]);".into());
    }
    for (id, state) in chart.states.iter().enumerate() {
        let name = chart.state_name(id);
        let (data, ring) = match id {
            ROOT => ("TopData".into(), "history()".into()),
            _ => (format!("Top{name}Data"), format!("history_in(TopState::{name})")),
        };
        if state.data.is_some() {
            lines.push(format!("show_datum({name:?}, self.data::<{data}>().map(|it| &it.d{id}));"));
        }
        if state.remember.is_some() {
            lines.push(format!("show_ring({name:?}, self.{ring});"));
        }
    }
    for name in chart.mounted_charts().into_iter().map(|mounted| &mounted.name) {
        let show = format!("show_states(\"mounted {name}\", it.leaves());");
        lines.push(format!("if let Some(it) = self.mounted::<{name}>() {{ {show} }}"));
    }
    lines.push(format!(
        "for &it in {all} {{ show_answers(it, self.leaf_in(it), [self.time_in(it), self.time_left(it, cx)]); }}"
    ));
    lines.push("show_states(\"mood\", [self.mood(cx.bits % 4, cx)]);".into());
    lines
}
