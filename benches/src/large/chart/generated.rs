use super::{Chart, Rule, State, driver};

pub fn source(chart: &Chart) -> String {
    let driver = driver::source(chart);
    let states: String = chart.level(2).map(|state| state_clause(chart, state)).collect();
    format!(
        "{driver}
        statemachine::state_machine! {{
            pub machine Large(log: Log) {{ events = Input; initial Grandparent0;\n{states} }}
        }}

        struct Program(Large, Log);

        impl Program {{
            fn new() -> Self {{ let mut log = Log::default(); Self(Large::start(&mut log), log) }}
            fn send(&mut self, input: Input) {{ self.0.send(input, &mut self.1); }}
            fn log(&self) -> &Log {{ &self.1 }}
        }}"
    )
}

fn state_clause(chart: &Chart, state: State) -> String {
    let (name, (enter, exit)) = (state.name(), state.notes());
    let mut text =
        format!("state {name} {{ enter {{ log.note({enter}); }} exit {{ log.note({exit}); }}\n");
    text.extend(chart.rules(state).iter().map(rule_clause));
    if let Some(level) = state.level.checked_sub(1) {
        let first = chart.state(level, state.index * chart.fan_out);
        text += &format!("initial {};\n", first.name());
        let children = chart.states(level, first.index..first.index + chart.fan_out);
        text.extend(children.map(|child| state_clause(chart, child)));
    }
    text + "}\n"
}

fn rule_clause(rule: &Rule) -> String {
    let target = rule.target.map(|target| format!(" => {}", target.name())).unwrap_or_default();
    let end =
        if rule.action.is_some() { format!(" do {}", rule.act_on("log")) } else { ";".into() };
    format!("on Event{}{target}{end}\n", rule.event)
}
