//! The code that ties a generated machine to the driver.

use super::{code, join};
use crate::chart::{Chart, Data, ROOT};
use crate::generate::Case;

pub fn start_argument(chart: &Chart) -> Option<&'static str> {
    matches!(chart.states[ROOT].data, Some(Data::Required)).then_some("Datum::new(ARGUMENT_TAG)")
}

pub fn adapter(case: &Case) -> String {
    let chart = &case.chart;
    let events = code::event_type(chart);
    let Calls { start, send, ping, poke, tick, restart, stop, check } =
        if case.is_observed { Calls::observed(chart) } else { Calls::plain(chart) };
    let queries = join(queries(chart), "\n        ");
    let saving = case.format.map_or(String::new(), |format| {
        let loaded = format!("Box::new(round_trip::<{format:?}, _>(self))");
        format!("fn saved_and_loaded(&self) -> Box<dyn Subject> {{ {loaded} }}")
    });
    format!(
        "pub fn start(cx: &mut Probe) -> Box<dyn Subject> {{ Box::new({start}) }}

impl Subject for Top {{
    fn on_signal(&mut self, Signal {{ name, n }}: Signal, cx: &mut Probe) -> Outcome {{
        let event = match name {{
            Name::A => {events}::A,
            Name::B => {events}::B,
            Name::C => {events}::C,
            Name::Num => {events}::Num(n),
            Name::Gift => {events}::Gift {{ n, parcel: Parcel::new() }},
            Name::Ping => return {ping},
            Name::Poke => return {poke},
        }};
        {send}
    }}
    fn on_tick(&mut self, units: i16, cx: &mut Probe) -> Outcome {{ let dt = Units::of_units(units); {tick} }}
    fn on_restart(&mut self, cx: &mut Probe) {{ {restart} }}
    fn on_stop(self: Box<Self>, cx: &mut Probe) {{ {stop} }}
    {saving}
    fn show(&self) {{
        {check}
        {queries}
    }}
}}
"
    )
}

struct Calls {
    start: String,
    send: &'static str,
    ping: &'static str,
    poke: &'static str,
    tick: &'static str,
    restart: &'static str,
    stop: &'static str,
    /// Follows every call but `stop`.
    check: &'static str,
}

impl Calls {
    fn plain(chart: &Chart) -> Self {
        Self {
            start: format!("Top::start({}cx)", arguments(chart)),
            send: "self.send(event, cx)",
            ping: "self.ping(n, cx)",
            poke: "self.poke(cx)",
            tick: "self.tick(dt, cx)",
            restart: "self.restart(cx);",
            stop: "(*self).stop(cx);",
            check: "",
        }
    }

    fn observed(chart: &Chart) -> Self {
        let arguments = arguments(chart);
        Self {
            start: format!(
                "<Top as statemachine::Start<_, _>>::start_observed(({arguments}), cx, &mut Mirror)"
            ),
            send: "statemachine::Receive::send_observed(self, event, cx, &mut Mirror)",
            ping: "self.ping_observed(n, cx, &mut Mirror)",
            poke: "self.poke_observed(cx, &mut Mirror)",
            tick: "statemachine::Machine::tick_observed(self, dt, cx, &mut Mirror)",
            restart: "statemachine::Machine::restart_observed(self, cx, &mut Mirror);",
            stop: "statemachine::Machine::stop_observed(*self, cx, &mut Mirror); \
                   Mirror::expect_stopped();",
            check: "Mirror::expect_active(&|state| self.is_in(state));",
        }
    }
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
    lines
}
