//! Rules, branches and `initial` in the words of the definition.

use crate::resolve::code::Code;
use crate::resolve::graph::{
    Alternative, ConduitId, Effect, Events, Goal, GoalKind, Graph, Link, Rule, RuleId, Shape,
    State, Target, Trigger,
};
use crate::resolve::key;
use crate::{text, tokens};

/// What a rule does not have is empty.
#[derive(Default)]
pub struct Row {
    pub id: Option<usize>,
    pub effect: &'static str,
    pub trigger: String,
    pub guard: String,
    pub target: String,
    pub goals: Vec<String>,
    pub way_back: String,
    pub value: String,
    pub attempt: String,
    pub action: String,
    pub span: Option<proc_macro2::Span>,
}

impl Row {
    fn new(effect: &'static str, trigger: String, guard: Option<&Code>) -> Self {
        let guard = guard.map(|guard| guard.text.clone()).unwrap_or_default();
        Self { effect, trigger, guard, ..Self::default() }
    }

    /// What follows the guard.
    pub fn ending(&self) -> String {
        match self.effect {
            _ if self.value.is_empty() => self.target.clone(),
            "defer" => format!("for {}", self.value),
            _ => format!("return {}", self.value),
        }
    }

    fn add_target(&mut self, graph: &Graph, target: &Target) {
        match target {
            Target::Goals(goals) => self.add_goals(graph, goals, false),
            Target::Conduit(conduit, _, arguments) => {
                self.target.push_str(&key(&graph[*conduit].name));
                for (index, argument) in arguments.iter().enumerate() {
                    self.target.extend([if index == 0 { "(" } else { ", " }, &argument.text]);
                }
                self.target.push_str(if arguments.is_empty() { "" } else { ")" });
                self.goals.push(conduit_number(graph, *conduit).to_string());
            }
            Target::Push(_, goals) => {
                self.effect = "push";
                self.target.push_str("push ");
                self.add_goals(graph, goals, false);
            }
            Target::Pop(_, fallback) => {
                self.effect = "pop";
                self.add_way_back(graph, "pop", fallback.as_deref());
            }
            Target::Revert { steps, fallback, .. } => {
                self.effect = "revert";
                let revert = steps.as_ref().map(|steps| format!("revert({})", steps.text));
                self.add_way_back(graph, revert.as_deref().unwrap_or("last"), fallback.as_deref());
            }
        }
    }

    fn add_way_back(&mut self, graph: &Graph, word: &str, fallback: Option<&[Goal]>) {
        self.way_back.push_str(word);
        self.target.push_str(word);
        self.add_fallback(graph, fallback);
    }

    fn add_fallback(&mut self, graph: &Graph, fallback: Option<&[Goal]>) {
        if let Some(goals) = fallback {
            self.target.push_str(" else ");
            self.add_goals(graph, goals, true);
        }
    }

    fn add_goals(&mut self, graph: &Graph, goals: &[Goal], is_fallback: bool) {
        let (open, close) = if goals.len() > 1 { ("(", ")") } else { ("", "") };
        for (index, goal) in goals.iter().enumerate() {
            let (keyword, mark, fallback) = match &goal.kind {
                GoalKind::Enter(_) => ("", "", None),
                GoalKind::History { is_deep, fallback } => {
                    let keyword = if *is_deep { "deep history " } else { "history " };
                    (keyword, history_mark(*is_deep), fallback.as_deref())
                }
            };
            let separator = if index == 0 { open } else { ", " };
            self.target.extend([separator, keyword, &key(&graph[goal.state].name)]);
            self.goals.push(format!(
                "{}{mark}{}",
                if is_fallback { "?" } else { "" },
                goal.state.0
            ));
            self.add_fallback(graph, fallback);
        }
        self.target.push_str(close);
    }
}

pub fn conduit_number(graph: &Graph, conduit: ConduitId) -> usize {
    graph.states.len() + conduit.0
}

pub fn history_mark(is_deep: bool) -> &'static str {
    if is_deep { "D" } else { "H" }
}

/// Its `initial`, and then its rules.
pub fn of_state(graph: &Graph, state: &State) -> Vec<Row> {
    let initial = (!state.initial.is_empty()).then(|| {
        let mut row = Row::new("go", "initial".to_owned(), None);
        // With the span of the state's name, an editor would take that name for a use of `line!` too.
        row.span = state.initial_keyword.or(Some(state.name.span()));
        row.add_goals(graph, &state.initial, false);
        row
    });
    initial.into_iter().chain(state.rules.iter().filter_map(|&id| of_rule(graph, id))).collect()
}

pub fn of_conduit(graph: &Graph, id: ConduitId) -> Vec<Row> {
    let rows = graph[id].branches.iter().enumerate().filter_map(|(index, branch)| {
        let trigger = if branch.guard.is_some() { "" } else { "else" };
        let mut row = Row::new("go", trigger.to_owned(), branch.guard.as_ref());
        (row.id, row.span) = (Some(graph.branch_number(id, index)), Some(branch.span));
        row.action.extend(branch.action.as_ref().map(|code| code.text.as_str()));
        row.add_target(graph, branch.target.as_ref()?);
        Some(row)
    });
    let condition = graph[id].condition.as_ref().map(|condition| Row {
        id: Some(graph.condition_number(id)),
        span: Some(graph[id].name.span()),
        ..Row::new("check", String::new(), Some(condition))
    });
    rows.chain(condition).collect()
}

fn of_rule(graph: &Graph, id: RuleId) -> Option<Row> {
    let rule = &graph[id];
    let effect = match rule.effect {
        Effect::Stay => "stay",
        Effect::Go { .. } => "go",
        Effect::Defer(_) => "defer",
        Effect::Forward(_) => "forward",
        Effect::Return(_) => "return",
        Effect::Broken => return None,
    };
    let mut row = Row::new(effect, trigger(graph, rule)?, rule.guard.as_ref());
    (row.id, row.span) = (Some(id.0), Some(rule.span));
    row.attempt.extend(rule.attempt.as_ref().map(|attempt| attempt.value.text.as_str()));
    row.action.extend(rule.action.as_ref().map(|code| code.text.as_str()));
    if let Effect::Defer(Some(value)) | Effect::Return(value) = &rule.effect {
        row.value.clone_from(&value.text);
    }
    if rule.reenter().is_some() {
        row.effect = "reenter";
        row.target.push_str("reenter ");
    }
    if let Some(target) = rule.target() {
        row.add_target(graph, target);
    }
    Some(row)
}

fn alternative(Alternative { binding, shape }: &Alternative) -> String {
    let shape = match shape {
        Shape::Any(_) => "_".to_owned(),
        Shape::Variant { name, payload: None } | Shape::VariantOrConstant(name) => key(name),
        Shape::Variant { name, payload } => text::of_code(&tokens::read(code!(#name #payload))),
        Shape::Value(pattern) | Shape::Constant { path: pattern, .. } => text::of_code(pattern),
    };
    if binding.is_empty() { shape } else { format!("{} {shape}", text::of_code(binding)) }
}

fn trigger(graph: &Graph, rule: &Rule) -> Option<String> {
    Some(match &rule.trigger {
        Trigger::Event { alternatives, is_priority } => {
            let keyword = match rule.effect {
                Effect::Defer(_) => "defer",
                Effect::Forward(_) => "forward",
                _ if *is_priority => "priority on",
                _ => "on",
            };
            let alternatives: Vec<String> = alternatives.iter().map(alternative).collect();
            format!("{keyword} {}", alternatives.join(" | "))
        }
        Trigger::Done(state, _) if *state == rule.state => "on done".to_owned(),
        Trigger::Done(state, _) => format!("on done({})", key(&graph[*state].name)),
        Trigger::Bind { delegate, patterns, .. } => {
            let patterns: Vec<String> = patterns.iter().map(|rust| text::of_code(rust)).collect();
            format!("bind {}({})", key(&graph.delegates[*delegate].name), patterns.join(", "))
        }
        Trigger::Answer { written, .. } => {
            format!("answer {}", text::of_code(written)).trim_end().to_owned()
        }
        Trigger::Error(pattern) if matches!(&pattern[..], [only] if only.is_word("_")) => {
            "on error".to_owned()
        }
        Trigger::Error(pattern) => format!("on error({})", text::of_code(pattern)),
        Trigger::Always => "always".to_owned(),
        Trigger::When(condition) => format!("when {}", condition.text),
        Trigger::WhenLet(links) => {
            let links = links.iter().map(|Link { pattern, value }| match pattern {
                Some(pattern) => format!("let {} = {}", text::of_code(pattern), value.text),
                None => value.text.clone(),
            });
            format!("when {}", links.collect::<Vec<_>>().join(" && "))
        }
        Trigger::After(delay) => format!("after {}", delay.text),
        Trigger::Every(period) => format!("every {}", period.text),
        Trigger::Broken => return None,
    })
}

/// The hooks of `state`, in the format of their column.
pub fn hooks(graph: &Graph, state: &State) -> String {
    let mut text = String::new();
    let mut add = |head: &str, code: &Code| text.extend([head, "\x1f", &code.text, "\x1e"]);
    for hook in &state.hooks {
        add(&hook.kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(" | "), &hook.body);
    }
    for update in &state.updates {
        add(&format!("update({})", update.parameter), &update.body);
    }
    if let Some((_, future)) = &state.awaits {
        add("awaits", future);
    }
    for invariant in &state.invariants {
        add("invariant", &invariant.condition);
    }
    if let Some(fault) = graph.fault.as_ref().filter(|_| state.parent.is_none()) {
        add(&format!("fault({})", fault.parameter), &fault.body);
    }
    text
}

pub fn events(graph: &Graph) -> Vec<String> {
    if let Some(Events::Declared { variants, .. }) = &graph.events {
        return variants.iter().map(|variant| key(&variant.name)).collect();
    }
    graph.named_events()
}
