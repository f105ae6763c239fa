//! The operations of a compact machine, which name no state and so can be shared by many transitions.
//!
//! Their routine takes the two leaves as arguments. Those are constants, so the optimiser arrives at
//! the code that a smaller machine spells out.

use super::Plan;
use super::layout::CellId;
use super::moves::{Arrival, Move, is_decided_late};

use super::step::Phase;
use crate::resolve::graph::{HookKind, ROOT, Rule, RuleId, StateId, StateKind, Trigger};
use crate::resolve::statechart::Inside;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    /// Exits the leaf that is left and the states around it, this many in all.
    Up(usize),
    /// Runs the action of the rule, which it is given by number.
    Act,
    /// Puts the new states in this cell.
    Build(CellId),
    Signal,
    Ready,
    /// Enters this many states, of which the last is the new leaf.
    Down(usize),
}

/// What a move does in `phase`, if that runs nothing but hooks on a path that is known.
pub fn of(plan: &Plan, way: &Move, phase: Phase) -> Option<Vec<Stride>> {
    let graph = plan.graph;
    let state = graph[way.rule].state;
    if !plan.size.is_compact || plan.is_shared(way.rule) || is_decided_late(&graph[way.rule]) {
        return None;
    }
    if phase == Phase::Exit {
        let exited = || graph.path_up(state, way.domain);
        let is_plain = graph[state].kind == StateKind::Leaf
            && matches!(way.arrival, Arrival::Enter(_))
            && !plan.is_remembered(way)
            && exited().all(|state| {
                !graph.is_parallel(state) && plan.duties.is_plain(HookKind::Exit, state)
            });
        return is_plain.then(|| vec![Stride::Up(exited().count())]);
    }
    let target = plain_target(plan, way)?;
    Some(match phase {
        Phase::Act if acts_apart(&graph[way.rule]) => vec![Stride::Act],
        Phase::Room | Phase::Commit | Phase::Try | Phase::Tell | Phase::Exit | Phase::Act => {
            return None;
        }
        // No default runs, so the old data can go when the new states take its place.
        Phase::Drop => Vec::new(),
        Phase::Build => vec![Stride::Build(plan.layout.below(way.domain))],
        Phase::Signal => vec![Stride::Signal],
        Phase::Ready => vec![Stride::Ready],
        Phase::Enter => vec![Stride::Down(graph.path_up(target, way.domain).count())],
    })
}

/// Whether a rule has an action that needs nothing of its trigger, and so can stand apart from its arm.
fn acts_apart(rule: &Rule) -> bool {
    let may_bind = match &rule.trigger {
        Trigger::Event { alternatives, .. } => alternatives.iter().any(|alternative| {
            !alternative.binding.is_empty()
                || alternative.inner_pattern().iter().any(|token| {
                    token.group().is_some() || token.word().is_some_and(|word| word != "_")
                })
        }),
        Trigger::Bind { patterns, .. } => !patterns.is_empty(),
        Trigger::WhenLet(_) | Trigger::Answer { .. } | Trigger::Error(_) => true,
        _ => false,
    };
    !may_bind
        && rule.attempt.is_none()
        && rule.action.as_ref().is_some_and(|action| action.uses.takes.is_empty())
}

/// Whether the action of `rule` is a [`Stride::Act`].
pub fn acts_by_number(plan: &Plan, rule: RuleId) -> bool {
    matches!(plan.moves_of(rule), [way] if of(plan, way, Phase::Act).is_some())
}

/// The leaf that a move ends in, if there is no region, history or field on the way.
pub fn plain_target(plan: &Plan, way: &Move) -> Option<StateId> {
    let Arrival::Enter(inside) = &way.arrival else { return None };
    let target = only_leaf(plan, way.domain, inside)?;
    let is_plain = |state: StateId| {
        plan.graph[state].fields.is_empty() && plan.duties.is_plain(HookKind::Enter, state)
    };
    plan.graph.path_up(target, way.domain).all(is_plain).then_some(target)
}

fn only_leaf(plan: &Plan, state: StateId, inside: &Inside) -> Option<StateId> {
    match inside {
        _ if plan.graph.is_parallel(state) => None,
        Inside::Initial if plan.graph[state].children.is_empty() => Some(state),
        Inside::Initial if plan.layout.has_constant_initial(plan.graph, state) => {
            only_leaf(plan, state, &plan.graph.initial_inside(state))
        }
        Inside::Children(entries) => only_leaf(plan, entries[0].state, &entries[0].inside),
        Inside::Initial | Inside::History { .. } => None,
    }
}

/// Whether stopping the machine is no more than a loop over the hooks from the leaf outward.
pub fn exits_by_loop(plan: &Plan) -> bool {
    plan.size.is_compact
        && !plan.graph.has_regions()
        && !plan.layout.cells[plan.layout.cell_of(ROOT).0].can_be_vacant
        && plan.graph.state_ids().skip(1).all(|state| plan.duties.is_plain(HookKind::Exit, state))
}
