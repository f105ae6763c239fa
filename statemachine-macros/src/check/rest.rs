//! `always` rules that can never come to rest.
//!
//! Only a certain loop is refused: one in which no guard, no history and no other region has a say.
//! The `settle` limit catches the others at run time.

use crate::collections::{Gather, Set};
use crate::errors::{Errors, list};
use crate::resolve::graph::{
    Effect, Graph, ROOT, Rule, RuleId, StateId, StateKind, Target, Trigger,
};
use crate::resolve::statechart::Inside;

pub fn check(graph: &Graph, errors: &mut Errors) {
    let mut chase = Chase {
        graph,
        has_always_inside: vec![false; graph.states.len()],
        can_be_left: vec![false; graph.states.len()],
    };
    for rule in graph.rules.iter().filter(|rule| matches!(rule.trigger, Trigger::Always)) {
        graph.lineage(rule.state).skip(1).for_each(|state| chase.has_always_inside[state.0] = true);
        for domain in graph.ways(rule).iter().filter_map(|way| graph.domain(rule, way.target)) {
            graph
                .path_up(rule.state, domain)
                .skip(1)
                .for_each(|state| chase.can_be_left[state.0] = true);
        }
    }
    if !chase.has_always_inside[ROOT.0] && graph[ROOT].rules.is_empty() {
        return;
    }
    let mut visited_from = vec![None; graph.states.len()];
    for first in graph.state_ids().filter(|&state| chase.is_resting_place(state)) {
        let (mut place, mut trail) = (first, Vec::new());
        while visited_from[place.0].is_none() {
            visited_from[place.0] = Some(first);
            let Some((rule, next)) = chase.certain_step(place) else { break };
            trail.push((place, rule));
            place = next;
        }
        if let Some(start) = trail.iter().position(|&(passed, _)| passed == place) {
            report(graph, &trail[start..].iter().map(|&(_, rule)| rule).collect(), errors);
        }
    }
}

fn report(graph: &Graph, cycle: &Set<RuleId>, errors: &mut Errors) {
    let Some(&last) = cycle.last() else { return };
    let message = if cycle.len() == 1 {
        "this `always` rule applies again as soon as it is taken, so the machine never comes to rest; give it a guard or another target".to_owned()
    } else {
        let states = list(cycle.iter().map(|&rule| &graph[graph[rule].state].name));
        format!(
            "the `always` rules of {states} lead to each other, so the machine never comes to rest; give one a guard"
        )
    };
    errors.report_once(format!("{last:?}"), graph[last].span, message);
}

struct Chase<'g> {
    graph: &'g Graph,
    has_always_inside: Vec<bool>,
    /// An `always` rule of a state inside it exits it.
    can_be_left: Vec<bool>,
}

impl Chase<'_> {
    /// A leaf, or a parallel whose regions have no say.
    fn is_resting_place(&self, state: StateId) -> bool {
        self.graph[state].kind != StateKind::Compound && !self.has_always_inside[state.0]
    }

    /// The rule that is sure to be taken while `place` is active, and where it leads.
    fn certain_step(&self, place: StateId) -> Option<(RuleId, StateId)> {
        let graph = self.graph;
        let has_finished = graph.ends_machine(place);
        let mut around = graph.lineage(place).skip(1);
        if has_finished || around.any(|state| graph.is_parallel(state) && self.can_be_left[state.0])
        {
            return None;
        }
        let in_lane =
            graph.lineage(place).take_while(|&state| state == place || !graph.is_parallel(state));
        let mut rules = in_lane.gather(|state| &graph[state].rules).copied();
        let id = rules.find(|&id| {
            matches!(graph[id].trigger, Trigger::Always) && !self.is_skipped(&graph[id], place)
        })?;
        let rule = &graph[id];
        match &rule.effect {
            _ if rule.guard.is_some() => None,
            Effect::Stay => Some((id, place)),
            Effect::Go { target: target @ Target::Goals(goals), .. } => {
                let is_polled_inside = graph.skipped_while(rule, target).is_some();
                if is_polled_inside && goals.iter().any(|goal| graph.encloses(place, goal.state)) {
                    return None;
                }
                let domain = graph.domain(rule, target)?;
                Some((id, self.landing(domain, &graph.inside(domain, goals))?))
            }
            _ => None,
        }
    }

    fn is_skipped(&self, rule: &Rule, place: StateId) -> bool {
        let states = rule.target().and_then(|target| self.graph.skipped_while(rule, target));
        states.is_some_and(|states| states.iter().all(|&state| self.graph.covers(state, place)))
    }

    fn landing(&self, state: StateId, inside: &Inside) -> Option<StateId> {
        match inside {
            _ if self.graph[state].kind != StateKind::Compound => {
                self.is_resting_place(state).then_some(state)
            }
            Inside::Initial => {
                self.landing(state, &self.graph.inside(state, &self.graph[state].initial))
            }
            Inside::Children(entries) => self.landing(entries[0].state, &entries[0].inside),
            Inside::History { .. } => None,
        }
    }
}
