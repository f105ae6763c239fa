//! What a selection notes of a rule: one choice for each move, or for each bundle of moves.
//!
//! The ways through a conduit that leave the same states are one choice, and their arrivals are
//! written once for all the rules that lead there. Otherwise the code would grow with the number of
//! rules times the number of branches.

use super::moves::{Arrival, Move};
use super::sharing::Sharing;
use crate::resolve::graph::{ConduitId, Graph, Rule, RuleId, StateId, Target};

/// The ways through one conduit that have one domain.
pub struct Bundle {
    pub conduit: ConduitId,
    pub domain: StateId,
    /// The rules that lead here share their steps, so each phase has to run on its own.
    pub is_shared: bool,
    /// For each way, in the order of the branches, a rule and the index of its move that goes there.
    pub ways: Vec<(RuleId, usize)>,
}

/// Numbers the choices of each rule, and gives the bundles that they refer to.
pub fn assign(graph: &Graph, moves: &mut [Vec<Move>], sharing: &[Sharing]) -> Vec<Bundle> {
    let mut bundles: Vec<Bundle> = Vec::new();
    for id in graph.rule_ids() {
        let is_shared = sharing[id.0].is_shared;
        let domains: Vec<Option<StateId>> = moves[id.0]
            .iter()
            .map(|way| can_be_bundled(graph, &graph[id], way, is_shared).then_some(way.domain))
            .collect();
        let mut choices: Vec<Option<usize>> = Vec::new();
        for (index, &domain) in domains.iter().enumerate() {
            let has_company = || domains.iter().filter(|&&other| other == domain).nth(1).is_some();
            let bundle = match (graph[id].target(), domain) {
                (Some(&Target::Conduit(conduit, ..)), Some(domain)) if has_company() => {
                    let found = bundles.iter().position(|own| {
                        (own.conduit, own.domain, own.is_shared) == (conduit, domain, is_shared)
                    });
                    Some(found.unwrap_or_else(|| {
                        bundles.push(Bundle { conduit, domain, is_shared, ways: Vec::new() });
                        bundles.len() - 1
                    }))
                }
                _ => None,
            };
            if let Some(bundle) = bundle {
                let branch = |&(rule, index): &(RuleId, usize)| moves[rule.0][index].way.branch;
                let ways = &mut bundles[bundle].ways;
                if let Err(place) = ways.binary_search_by_key(&branch(&(id, index)), branch) {
                    ways.insert(place, (id, index));
                }
            }
            let known = choices.iter().position(|&other| other.is_some() && other == bundle);
            let way = &mut moves[id.0][index];
            (way.choice, way.bundle) = (known.unwrap_or(choices.len()), bundle);
            choices.extend(known.is_none().then_some(bundle));
        }
    }
    bundles
}

fn can_be_bundled(graph: &Graph, rule: &Rule, way: &Move, is_shared: bool) -> bool {
    // A bundle evaluates its fields just before it builds them, which is too late in these cases.
    let has_parameters =
        way.way.branch.is_some_and(|(conduit, _)| !graph[conduit].parameters.is_empty());
    let has_early_fields = !way.way.target.values().is_empty()
        && (is_shared
            || has_parameters
            || rule.acting_code().any(|code| !code.uses.takes.is_empty()));
    matches!((way.way.target, &way.arrival), (Target::Goals(_), Arrival::Enter(_)))
        && way.way.branch.is_some()
        && !graph.is_parallel(way.domain)
        && graph.skipped_while(rule, way.way.target).is_none()
        && !has_early_fields
}
