//! Which rules a trigger is offered to, and in which order.

use super::needs::Needs;
use super::sharing::{Family, Sharing, family};
use super::size::Size;
use crate::collections::Groups;
use crate::resolve::graph::{Effect, Graph, RuleId, Shape, StateId, Trigger};
use crate::resolve::key;

/// Fewer events than this are as quickly compared one after another.
const FEWEST_ROUTED: usize = 3;

pub struct Selection<'g> {
    graph: &'g Graph,
    /// For each state, its rules by family.
    own: Vec<Vec<(Family, Vec<RuleId>)>>,
    /// For each state, the families that have a rule somewhere inside it.
    inside: Vec<Vec<Family>>,
    threaded: Vec<Family>,
    /// The rules that may share their step, by lane in written order.
    noted: Groups<StateId, RuleId>,
    size: Size,
}

/// Tips of one lane that give a trigger to the same states.
pub struct Branch {
    pub tips: Vec<StateId>,
    /// The innermost state that has a rule for an event, by a rule and an alternative that name the event.
    pub by_event: Vec<(RuleId, usize, StateId)>,
    /// The state that gets any other trigger first.
    pub otherwise: Option<StateId>,
}

impl<'g> Selection<'g> {
    pub fn new(graph: &'g Graph, sharing: &[Sharing], needs: &Needs, size: Size) -> Self {
        let count = graph.states.len();
        let mut selection = Self {
            graph,
            own: vec![Vec::new(); count],
            inside: vec![Vec::new(); count],
            threaded: vec![Family::Priority, Family::Error],
            noted: Groups::new(),
            size,
        };
        selection.threaded.extend(needs.defers.then_some(Family::Event));
        for id in graph.rule_ids() {
            if let Some(family) = family(&graph[id]) {
                selection.add(id, family, sharing[id.0].is_shared);
            }
        }
        selection
    }

    fn add(&mut self, id: RuleId, family: Family, is_shared: bool) {
        let graph = self.graph;
        let state = graph[id].state;
        let own = &mut self.own[state.0];
        match own.iter_mut().find(|(other, _)| *other == family) {
            Some((_, rules)) => rules.push(id),
            None => own.push((family, vec![id])),
        }
        for outer in graph.lineage(state).skip(1) {
            if !self.inside[outer.0].contains(&family) {
                self.inside[outer.0].push(family);
            }
        }
        let lane = graph.lane(state);
        if (is_shared || graph.is_region(lane)) && !self.is_threaded(family) {
            self.threaded.push(family);
        }
        let is_a_step = !matches!(family, Family::Multicast(_))
            && !matches!(graph[id].effect, Effect::Defer(_));
        if is_shared && is_a_step {
            self.noted.entry(lane).push(id);
        }
    }

    pub fn rules_of(&self, family: Family, state: StateId) -> &[RuleId] {
        self.own[state.0].iter().find(|(own, _)| *own == family).map_or(&[], |(_, rules)| rules)
    }

    pub fn has_rules_inside(&self, family: Family, state: StateId) -> bool {
        self.inside[state.0].contains(&family)
    }

    /// Whether `state`, or one inside it, has a rule of `family`.
    pub fn answers(&self, family: Family, state: StateId) -> bool {
        !self.rules_of(family, state).is_empty() || self.has_rules_inside(family, state)
    }

    /// Whether a state that declines the trigger has to hand it back, for another region or for later.
    pub fn is_threaded(&self, family: Family) -> bool {
        self.threaded.contains(&family)
    }

    /// The rules that are noted before they run, by lane: those of `family`, or all.
    pub fn lanes(&self, wanted: Option<Family>) -> Vec<(StateId, Vec<RuleId>)> {
        let mut lanes = self.noted.to_vec();
        for (_, rules) in &mut lanes {
            rules.retain(|&rule| wanted.is_none() || family(&self.graph[rule]) == wanted);
        }
        lanes.retain(|(_, rules)| !rules.is_empty());
        lanes
    }

    /// The rules of `family` that `tip` has or inherits, in the order in which they are tried.
    pub fn candidates(&self, family: Family, tip: StateId) -> Vec<RuleId> {
        let mut rules = Vec::new();
        for state in self.graph.lineage(tip) {
            let place = if family == Family::Priority { 0 } else { rules.len() };
            rules.splice(place..place, self.rules_of(family, state).iter().copied());
        }
        rules
    }

    /// The state that gets a trigger which `state` has declined, unless that lies outside the lane.
    pub fn next(&self, family: Family, state: StateId) -> Option<StateId> {
        let lane = self.graph.lane(state);
        let mut around = self.graph.lineage(state).skip(1).take_while(|&outer| outer >= lane);
        around.find(|&outer| !self.rules_of(family, outer).is_empty())
    }

    /// Who gets a trigger first, for each tip of `lane`.
    pub fn branches(&self, family: Family, lane: StateId) -> Vec<Branch> {
        let mut branches: Vec<Branch> = Vec::new();
        for tip in self.graph.tips(lane) {
            let branch = self.branch(family, lane, tip);
            match branches.last_mut() {
                Some(last)
                    if last.by_event == branch.by_event && last.otherwise == branch.otherwise =>
                {
                    last.tips.push(tip);
                }
                _ => branches.push(branch),
            }
        }
        branches
    }

    fn branch(&self, family: Family, lane: StateId, tip: StateId) -> Branch {
        let first = match self.answers(family, tip) {
            _ if self.graph.ends_machine(tip) => None,
            true => Some(tip),
            false => self.next(family, tip),
        };
        let whole = Branch { tips: vec![tip], by_event: Vec::new(), otherwise: first };
        let inherits = first.is_some_and(|first| {
            !self.graph.is_parallel(first) && self.next(family, first).is_some()
        });
        // In an async machine each arm would be a future of its own, or a copy.
        if self.size.is_flattened && !self.graph.is_async && family == Family::Event && inherits {
            self.by_event(lane, tip)
                .filter(|own| own.by_event.len() >= FEWEST_ROUTED)
                .unwrap_or(whole)
        } else {
            whole
        }
    }

    /// Sends each event straight to the first state that has a rule for it, so that a leaf's own and
    /// inherited rules make one jump table. That takes events which are told apart by their variant.
    fn by_event(&self, lane: StateId, tip: StateId) -> Option<Branch> {
        let mut branch = Branch { tips: vec![tip], by_event: Vec::new(), otherwise: None };
        let mut named = Vec::new();
        for id in self.candidates(Family::Event, tip) {
            let rule = &self.graph[id];
            let (Trigger::Event { alternatives, .. }, true) = (&rule.trigger, rule.state >= lane)
            else {
                break;
            };
            for (index, alternative) in alternatives.iter().enumerate() {
                match &alternative.shape {
                    Shape::Variant { name, .. } if named.contains(&key(name)) => {}
                    Shape::Variant { name, .. } => {
                        named.push(key(name));
                        branch.by_event.push((id, index, rule.state));
                    }
                    Shape::Any(_) => return Some(Branch { otherwise: Some(rule.state), ..branch }),
                    _ => return None,
                }
            }
        }
        Some(branch)
    }
}
