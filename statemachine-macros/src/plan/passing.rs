//! What a selection has to hold for the conduits that take parameters.
//!
//! A plain conduit has one verdict for the whole selection. One that takes arguments, or leads to one
//! that does, decides anew for each rule, and so each lane of a shared step has a place of its own.

use super::sharing::Sharing;
use crate::collections::Set;
use crate::resolve::code::Code;
use crate::resolve::graph::{Branch, ConduitId, Graph, RuleId, StateId, Target};

pub struct Passing {
    /// For each conduit, whether it decides anew for each rule.
    is_fresh: Vec<bool>,
    /// The lanes whose rules can lead to such a conduit in one step.
    lanes: Set<StateId>,
    /// The parameters that an action or a field uses, by their index.
    pub held: Vec<(ConduitId, usize)>,
}

impl Passing {
    pub fn new(graph: &Graph, sharing: &[Sharing]) -> Self {
        let mut callers = vec![Vec::new(); graph.conduits.len()];
        let (mut waiting, mut held) = (Vec::new(), Vec::new());
        for (index, conduit) in graph.conduits.iter().enumerate() {
            waiting.extend((!conduit.parameters.is_empty()).then_some(index));
            let mut used = Set::new();
            for branch in &conduit.branches {
                if let Some(Target::Conduit(next, ..)) = branch.target {
                    callers[next.0].push(index);
                }
                used.extend(held_by(graph, ConduitId(index), branch));
            }
            held.extend(used.into_iter().map(|parameter| (ConduitId(index), parameter)));
        }
        let mut is_fresh = vec![false; graph.conduits.len()];
        while let Some(index) = waiting.pop() {
            is_fresh[index] = true;
            waiting.append(&mut callers[index]);
        }
        let mut lanes = Set::new();
        for id in graph.rule_ids().filter(|id| sharing[id.0].is_shared) {
            if matches!(graph[id].target(), Some(Target::Conduit(conduit, ..)) if is_fresh[conduit.0])
            {
                lanes.insert(graph.lane(graph[id].state));
            }
        }
        Self { is_fresh, lanes, held }
    }

    pub fn is_fresh(&self, conduit: ConduitId) -> bool {
        self.is_fresh[conduit.0]
    }

    pub fn places(&self) -> usize {
        self.lanes.len().max(1)
    }

    /// A rule that acts alone can have any.
    pub fn place_of(&self, graph: &Graph, rule: RuleId) -> usize {
        self.lanes.binary_search(&graph.lane(graph[rule].state)).unwrap_or(0)
    }
}

/// The parameters of `conduit` that `pieces` of its actions and fields use.
pub fn used_by(graph: &Graph, conduit: ConduitId, pieces: &[&Code]) -> Vec<usize> {
    let parameters = &graph[conduit].parameters;
    let is_used = |&index: &usize| {
        let parameter = &parameters[index];
        parameter.name != "_"
            && !parameter.is_borrowed()
            && pieces.iter().any(|code| code.mentions(&parameter.name))
    };
    (0..parameters.len()).filter(is_used).collect()
}

/// Those that have to be held if `branch` is taken.
pub fn held_by(graph: &Graph, conduit: ConduitId, branch: &Branch) -> Vec<usize> {
    used_by(graph, conduit, &branch.effect_code())
}
