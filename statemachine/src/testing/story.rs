//! Putting steps, states and rules into words, by running the machine once more.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter};

use super::model::{Action, Given, Model};
use super::{Explorable, Step, Watcher, panics};
use crate::__private::details::{Call, Extra, Value};
use crate::__private::viewing::{Viewed, Viewer};
use crate::__private::{Chart, Charted, description};
use crate::diagram::{AnyState, Description, Effect, Node, Rule};
use crate::signals::{Cause, Detail, DetailKind, Observer, Signal, Verdict};

/// Displays as ``Air: `on Jump if *jumps < 2 => Air` ``.
pub struct RuleText(pub Node<AnyState>, pub Rule<AnyState>);

impl Display for RuleText {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self(node, rule) = self;
        let guard = rule.guard().map(|guard| format!(" if {guard}")).unwrap_or_default();
        let target = rule.target().map(|target| format!(" => {target}")).unwrap_or_default();
        write!(
            out,
            "{}: `{}`",
            node.name(),
            format!("{}{guard}{target}", rule.trigger()).trim_start()
        )
    }
}

#[derive(Default)]
struct Narrator {
    /// The variant that the call has sent, and the whole event if that is `Debug`.
    event: Option<(&'static str, String)>,
    rules: Vec<String>,
}

impl<S> Observer<S> for Narrator {
    fn signal(&mut self, _: Signal<S>) {}

    fn detail(&mut self, detail: &Detail<'_>) {
        match (detail.kind(), detail.extra) {
            (_, Extra::Call(Call::Of(Cause::Event(name)), &[event], _)) if self.event.is_none() => {
                self.event = Some((
                    name,
                    event.map_or_else(|| name.to_string(), |event| format!("{event:?}")),
                ));
            }
            (
                DetailKind::Rule(
                    id,
                    verdict @ (Verdict::Fired | Verdict::Deferred | Verdict::TryFailed),
                ),
                _,
            ) => {
                let failure =
                    if verdict == Verdict::TryFailed { ", whose `try` fails" } else { "" };
                self.rules.extend(detail.description().rule(id).map(|(node, rule)| {
                    format!("{}{failure} ({}:{})", RuleText(node, rule), rule.file(), rule.line())
                }));
            }
            _ => {}
        }
    }
}

/// The variant and the text of the event that `action` sends. Only the generated code knows them, and tells an observer.
pub fn event_of<M: Explorable<Cx> + Clone, Cx: Clone>(
    model: &Model<M, Cx>,
    action: usize,
) -> (&'static str, String) {
    let mut narrator = Narrator::default();
    model.perform(
        action,
        &mut model.start.clone(),
        &mut Watcher::telling(&mut narrator),
        &mut drop,
    );
    narrator.event.unwrap_or_else(|| ("_", "_".to_string()))
}

pub fn tell<M: Explorable<Cx> + Clone, Cx: Clone>(
    model: &Model<M, Cx>,
    route: &[usize],
) -> Vec<Step<M>> {
    let mut pair = model.start.clone();
    let steps = route.iter().map(|&action| {
        let time = match model.actions[action] {
            Action::Given(&Given::Tick(dt)) => Some(dt),
            Action::Poll => Some(M::Time::default()),
            Action::Wait => panics::catch(|| pair.0.next_timer(&mut pair.1.clone())).ok().flatten(),
            _ => None,
        };
        let mut narrator = Narrator::default();
        let watcher = &mut Watcher::telling(&mut narrator);
        model.perform(action, &mut pair, watcher, &mut drop);
        // A panic may have interrupted a transition. Then there may be no states to ask for.
        let active = panics::catch(|| (pair.0.leaves().collect(), states(&pair.0)));
        let (leaves, states) = active.unwrap_or_default();
        // Each kept event is offered again, and mostly meets the same `defer`.
        narrator.rules.dedup();
        let name = model.names[action].clone();
        let is_wait = matches!(model.actions[action], Action::Wait);
        Step { action, name, time, is_wait, leaves, states, rules: narrator.rules }
    });
    steps.collect()
}

/// The nodes that have an `update` with a `dt`, a `time_in!` or a `defer … for`. No wait stops for those.
pub fn readers_of_time(description: Description<AnyState>) -> Vec<&'static str> {
    let reads_time = |node: &Node<AnyState>| {
        let rules = || node.rules().chain(node.checks());
        let of_rules = rules().flat_map(|rule| [Some(rule.trigger()), rule.guard(), rule.action()]);
        let mut code = of_rules.flatten().chain(node.hooks().map(|(_, code)| code));
        code.any(|text| text.contains("time_in!"))
            || node
                .hooks()
                .any(|(head, _)| head.starts_with("update(") && !head.starts_with("update(_"))
            || rules().any(|rule| rule.effect() == Effect::Defer && rule.value().is_some())
    };
    description.nodes().filter(reads_time).map(Node::name).collect()
}

/// The active leaves, each with those of the machine that it runs: `Attacking(Windup), DashReady`.
pub fn states<M: Explorable<Cx>, Cx>(machine: &M) -> String {
    Names::of(M::State::CHART, machine, false)
}

pub fn states_with_clocks<M: Explorable<Cx>, Cx>(machine: &M) -> String {
    Names::of(M::State::CHART, machine, true)
}

struct Names {
    chart: &'static Chart,
    has_clocks: bool,
    leaves: Vec<(usize, String)>,
    clocks: Vec<String>,
}

impl Names {
    fn of(chart: &'static Chart, machine: &dyn Viewed, has_clocks: bool) -> String {
        let mut names = Self { chart, has_clocks, leaves: Vec::new(), clocks: Vec::new() };
        machine.view(&mut names);
        names
            .leaves
            .into_iter()
            .map(|(_, name)| name)
            .chain(names.clocks)
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn name(&self, node: usize) -> &'static str {
        description::<AnyState>(self.chart).nodes().nth(node).map_or("", Node::name)
    }
}

impl Viewer for Names {
    fn leaf(&mut self, node: usize) {
        self.leaves.push((node, self.name(node).to_string()));
    }

    fn clock(&mut self, node: usize, time: f64) {
        if self.has_clocks {
            self.clocks.push(format!("the clock of {} at {time}", self.name(node)));
        }
    }

    fn data(&mut self, _: usize, _: Value<'_>) {}

    fn kept(&mut self, _: &'static str, _: Value<'_>, _: Option<f64>) {}

    fn mounted(&mut self, node: usize, chart: &'static Chart, machine: &dyn Viewed) {
        if let Some((_, name)) = self.leaves.iter_mut().find(|(own, _)| *own == node) {
            *name = format!("{name}({})", Self::of(chart, machine, self.has_clocks));
        }
    }
}
