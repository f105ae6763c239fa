//! Which machinery a machine uses. What is not listed here is not emitted.

use std::convert::identity;

use super::moves::Move;
use super::sharing::{Family, Sharing, family};
use crate::collections::{Gather, Set};
use crate::resolve::code::Fact;
use crate::resolve::graph::BindingMode;
use crate::resolve::graph::{Effect, Graph, ROOT, RuleId, StateId, Target, Trigger};

#[allow(clippy::struct_excessive_bools)]
pub struct Needs {
    pub raises: bool,
    pub defers: bool,
    /// A `defer` has `for`, so the kept events know how long they have waited.
    pub buffers: bool,
    /// The `defer` rules inside regions, which a rule of another region can still overrule.
    pub regional_defers: Vec<RuleId>,
    pub has_always: bool,
    pub has_mounts: bool,
    pub has_stacks: bool,
    pub has_invariants: bool,
    /// The machine has `error`.
    pub fails: bool,
    /// It has `on error` rules.
    pub catches: bool,
    /// One of those can make a transition in the middle of a tick.
    pub disturbs_tick: bool,
    /// What may have futures in `run`, in written order.
    pub waiters: Vec<Waiter>,
    /// The states whose `done` a rule listens to.
    pub awaited: Set<StateId>,
    /// The states whose clock `time_in!` reads.
    pub timed: Set<StateId>,
    /// The facts that hooks and actions answer from a note taken before the step, because
    /// `take!` or the unwinding of a stack disturbs the states while they run.
    pub noted: Set<Fact>,
    /// Something that runs on exit wants the `dt` of the current tick.
    pub keeps_dt: bool,
    /// A rule that a tick runs can exit a parallel whose other regions are still to be visited.
    pub tick_escapes: bool,
    /// Two transitions that are selected together can overlap.
    pub has_conflicts: bool,
    pub awaits_parallel: bool,
    /// The families that have a rule which may share its step.
    pub shared: Set<Family>,
    /// Those that have a rule which targets a conduit.
    pub routed: Set<Family>,
    pub conduits_act: bool,
    /// A branch of a conduit is a `pop` without `else`.
    pub conduits_pop: bool,
    /// A pattern has `ref mut`.
    pub borrows_event_mutably: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Waiter {
    Own(StateId),
    /// The machine that this state runs.
    Mounted(StateId),
}

impl Needs {
    pub fn new(graph: &Graph, moves: &[Vec<Move>], sharing: &[Sharing]) -> Self {
        let code = graph.code();
        let has_stacks = graph.states.iter().any(|state| state.stack.is_some());
        let has_mounts = graph.states.iter().any(|state| state.mount.is_some());
        let is_disturbed = has_stacks || code.iter().any(|code| !code.uses.takes.is_empty());
        let (mut timed, mut noted) = (Set::new(), Set::new());
        for code in &code {
            for &(fact, _) in &code.uses.facts {
                match fact {
                    Fact::TimeIn(state) => timed.insert(state),
                    _ if is_disturbed && code.role.is_in_step() => noted.insert(fact),
                    _ => {}
                }
            }
        }
        let awaited = graph.rules.iter().filter_map(|rule| match rule.trigger {
            Trigger::Done(state, _) if state != ROOT => Some(state),
            _ => None,
        });
        let awaited: Set<StateId> = awaited.collect();
        let families = |has: &dyn Fn(RuleId) -> bool| {
            graph.rule_ids().filter(|&id| has(id)).filter_map(|id| family(&graph[id])).collect()
        };
        let branches = || graph.conduits.iter().gather(|conduit| &conduit.branches);
        let escapes = || {
            moves.iter().gather(identity).filter(|option| {
                graph.encloses(option.domain, graph.lane(graph[option.rule].state))
            })
        };
        let catchers =
            || graph.rules.iter().filter(|rule| matches!(rule.trigger, Trigger::Error(_)));
        let ticks = has_mounts || graph.states.iter().any(|state| !state.tick.is_empty());
        Self {
            fails: graph.error.is_some(),
            catches: catchers().next().is_some(),
            disturbs_tick: ticks && catchers().any(|rule| rule.target().is_some()),
            waiters: waiters(graph),
            raises: code.iter().any(|code| code.uses.raises()),
            defers: graph
                .rules
                .iter()
                .any(|rule| matches!(rule.effect, Effect::Defer(_)) && family(rule).is_some()),
            buffers: graph
                .rules
                .iter()
                .any(|rule| rule.buffer_time().is_some() && family(rule).is_some()),
            regional_defers: graph
                .rule_ids()
                .filter(|&id| {
                    matches!(graph[id].effect, Effect::Defer(_))
                        && graph.lane(graph[id].state) != ROOT
                })
                .collect(),
            has_always: graph.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Always)),
            has_mounts,
            has_stacks,
            has_invariants: graph.states.iter().any(|state| !state.invariants.is_empty()),
            awaits_parallel: awaited.iter().any(|&state| graph.is_parallel(state)),
            awaited,
            shared: families(&|id| sharing[id.0].is_shared),
            routed: families(&|id| matches!(graph[id].target(), Some(Target::Conduit(..)))),
            conduits_act: branches().any(|branch| branch.action.is_some()),
            conduits_pop: branches()
                .any(|branch| matches!(branch.target, Some(Target::Pop(_, None)))),
            borrows_event_mutably: graph
                .rules
                .iter()
                .gather(|rule| &rule.bindings)
                .any(|binding| binding.mode == BindingMode::RefMut),
            timed,
            noted,
            keeps_dt: has_mounts || graph.states.iter().any(|state| state.always_update.is_some()),
            tick_escapes: escapes().any(|option| family(&graph[option.rule]).is_none()),
            has_conflicts: escapes().any(|option| sharing[option.rule.0].is_shared),
        }
    }

    /// Whether there are steps to count while the machine settles.
    pub fn has_steps(&self) -> bool {
        self.raises || self.has_always || !self.awaited.is_empty()
    }

    pub fn settles(&self) -> bool {
        self.has_steps() || self.defers || self.catches
    }

    /// Whether a fault can come up in the middle of a call.
    pub fn can_fault(&self) -> bool {
        self.settles() || self.has_stacks || self.has_mounts
    }

    /// Whether a call may have to have a future dropped.
    pub fn cancels(&self) -> bool {
        !self.waiters.is_empty()
    }

    /// Whether there is anything to keep for the length of a call.
    pub fn has_call(&self) -> bool {
        self.can_fault()
            || self.fails
            || self.cancels()
            || self.keeps_dt
            || self.tick_escapes
            || !self.noted.is_empty()
    }

    /// Whether a rule can learn that `state` has finished, if only through a parallel around it.
    pub fn is_watched(&self, graph: &Graph, state: StateId) -> bool {
        self.awaited.contains(&state)
            || graph[state]
                .parent
                .is_some_and(|parent| graph.is_parallel(parent) && self.is_watched(graph, parent))
    }
}

fn waiters(graph: &Graph) -> Vec<Waiter> {
    let mut waiters = Vec::new();
    for state in graph.state_ids().filter(|_| graph.is_async) {
        waiters.extend(graph[state].awaits.as_ref().map(|_| Waiter::Own(state)));
        waiters.extend(graph[state].mount.as_ref().map(|_| Waiter::Mounted(state)));
    }
    waiters
}
