use super::{Chart, Rule, State, driver};

pub fn source(chart: &Chart) -> String {
    let driver = driver::source(chart);
    let states = (0..=2).flat_map(|level| chart.level(level));
    let methods: String = states.map(|state| methods(chart, state)).collect();
    format!(
        "use statig::prelude::*;
        {driver}
        #[state_machine(initial = \"State::leaf0()\")]
        impl Log {{\n{methods} }}

        struct Program(statig::blocking::InitializedStateMachine<Log>);

        impl Program {{
            fn new() -> Self {{ Self(Log::default().uninitialized_state_machine().init()) }}
            fn send(&mut self, input: Input) {{ self.0.handle(&input); }}
            fn log(&self) -> &Log {{ self.0.inner() }}
        }}"
    )
}

fn methods(chart: &Chart, state: State) -> String {
    let (name, (enter, exit)) = (state.function(), state.notes());
    let kind = if state.level == 0 { "state" } else { "superstate" };
    let parent = state.parent().map(|parent| format!("superstate = \"{}\", ", parent.function()));
    let options = parent.unwrap_or_default()
        + &format!("entry_action = \"enter_{name}\", exit_action = \"exit_{name}\"");
    let handler = handler(chart, &name, &chart.rules(state));
    format!(
        "#[{kind}({options})] {handler}
        #[action] fn enter_{name}(&mut self) {{ self.note({enter}); }}
        #[action] fn exit_{name}(&mut self) {{ self.note({exit}); }}\n"
    )
}

fn handler(chart: &Chart, name: &str, rules: &[Rule]) -> String {
    if rules.is_empty() {
        return format!("fn {name}() -> Outcome<State> {{ Super }}");
    }
    let receiver = if chart.has_actions { "&mut self, " } else { "" };
    let arms: String = rules.iter().map(arm).collect();
    let rest = if rules.len() < chart.events { "_ => Super" } else { "" };
    format!(
        "fn {name}({receiver}event: &Input) -> Outcome<State> {{ match event {{ {arms} {rest} }} }}"
    )
}

fn arm(rule: &Rule) -> String {
    let transition = |target: State| format!("Transition(State::{}())", target.function());
    let outcome = rule.target.map_or("Handled".to_owned(), transition);
    format!("Input::Event{} => {{ {} {outcome} }}\n", rule.event, rule.act_on("self"))
}
