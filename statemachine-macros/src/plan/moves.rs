//! The domain, the exits and the entries of each transition.

use crate::collections::Gather;
use crate::resolve::graph::{Goal, Graph, Rule, RuleId, StateId, Target, Trigger};
use crate::resolve::statechart::{Inside, Way};

/// A transition of which nothing is left to decide but what history holds.
pub struct Move<'g> {
    pub rule: RuleId,
    /// Its number among the choices of its rule. The moves of a bundle have the same.
    pub choice: usize,
    pub bundle: Option<usize>,
    pub way: Way<'g>,
    pub domain: StateId,
    /// What it exits, or suspends if it is a push.
    pub exits: Vec<Exit>,
    pub arrival: Arrival<'g>,
}

#[derive(Clone, Copy)]
pub enum Exit {
    /// Whatever is active below this state.
    Below(StateId),
    /// This state and its ancestors, up to the domain.
    Upward(StateId),
}

pub enum Arrival<'g> {
    Enter(Inside<'g>),
    Push(Inside<'g>),
    Pop,
    /// Enters the tip that the ring gave when the rule was selected.
    Revert,
}

impl<'g> Move<'g> {
    /// The goals that it enters, whose fields it therefore evaluates.
    pub fn goals(&self) -> &'g [Goal] {
        match self.arrival {
            Arrival::Enter(_) | Arrival::Push(_) => self.way.target.goals(),
            Arrival::Pop | Arrival::Revert => &[],
        }
    }

    pub fn is_revert(&self) -> bool {
        matches!(self.arrival, Arrival::Revert)
    }

    pub fn is_push(&self) -> bool {
        matches!(self.arrival, Arrival::Push(_))
    }
}

pub fn of_rule(graph: &Graph, id: RuleId) -> Vec<Move<'_>> {
    let (rule, mut moves) = (&graph[id], Vec::new());
    if matches!(rule.trigger, Trigger::Broken) {
        return moves;
    }
    for way in graph.ways(rule) {
        let Some(domain) = graph.domain(rule, way.target) else { continue };
        let inside = graph.inside_domain(domain, way.target.goals());
        let exits = exits(graph, rule, domain, &inside);
        let arrivals = match way.target {
            Target::Goals(_) | Target::Conduit(..) => vec![Arrival::Enter(inside)],
            Target::Push(..) => vec![Arrival::Push(inside)],
            Target::Pop(_, None) => vec![Arrival::Pop],
            Target::Pop(_, Some(_)) => vec![Arrival::Pop, Arrival::Enter(inside)],
            Target::Revert { .. } => vec![Arrival::Revert, Arrival::Enter(inside)],
        };
        for arrival in arrivals {
            moves.push(Move {
                rule: id,
                choice: moves.len(),
                bundle: None,
                way,
                domain,
                exits: exits.clone(),
                arrival,
            });
        }
    }
    moves
}

fn exits(graph: &Graph, rule: &Rule, domain: StateId, inside: &Inside) -> Vec<Exit> {
    if rule.state != domain {
        // The path up from the rule's state is known, but only a walk can order sibling regions.
        let parallel =
            graph.path_up(rule.state, domain).filter(|&state| graph.is_parallel(state)).last();
        let start = parallel.unwrap_or(rule.state);
        return vec![Exit::Below(start), Exit::Upward(start)];
    }
    match inside {
        Inside::Children(regions) if graph.is_parallel(domain) => regions
            .iter()
            .rev()
            .gather(|region| [Exit::Below(region.state), Exit::Upward(region.state)])
            .collect(),
        _ => vec![Exit::Below(domain)],
    }
}

/// Whether the rule finds out only when it is selected which of its moves it makes.
pub fn is_decided_late(rule: &Rule) -> bool {
    matches!(
        rule.target(),
        Some(Target::Conduit(..) | Target::Revert { .. } | Target::Pop(_, Some(_)))
    )
}
