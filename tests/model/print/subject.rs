//! The code that ties a generated machine to the driver, through its inherent methods.

use super::{code, join};
use crate::chart::{Chart, Data, ROOT};

pub fn start_argument(chart: &Chart) -> Option<&'static str> {
    matches!(chart.states[ROOT].data, Some(Data::Required)).then_some("Datum::new(ARGUMENT_TAG)")
}

pub fn adapter(chart: &Chart) -> String {
    let arguments = start_argument(chart).map_or("cx".into(), |it| format!("{it}, cx"));
    let events = code::event_type(chart);
    let queries = join(queries(chart), "\n        ");
    format!(
        "pub fn start(cx: &mut Probe) -> Box<dyn Subject> {{ Box::new(Top::start({arguments})) }}

impl Subject for Top {{
    fn on_signal(&mut self, Signal {{ name, n }}: Signal, cx: &mut Probe) -> Outcome {{
        let event = match name {{
            Name::A => {events}::A,
            Name::B => {events}::B,
            Name::C => {events}::C,
            Name::Num => {events}::Num(n),
            Name::Gift => {events}::Gift {{ n, parcel: Parcel::new() }},
            Name::Ping => return self.ping(n, cx),
            Name::Poke => return self.poke(cx),
        }};
        self.send(event, cx)
    }}
    fn on_tick(&mut self, units: i16, cx: &mut Probe) -> Outcome {{ self.tick(Units::of_units(units), cx) }}
    fn on_restart(&mut self, cx: &mut Probe) {{ self.restart(cx); }}
    fn on_stop(self: Box<Self>, cx: &mut Probe) {{ (*self).stop(cx); }}
    fn show(&self) {{
        {queries}
    }}
}}
"
    )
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
