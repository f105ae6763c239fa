//! Few routes that together fire every rule that was reached.

use alloc::vec::Vec;
use core::hash::Hash;

use super::discoveries::Discoveries;
use super::model::{Model, Progress};
use super::store::{Digest, Route, Store};
use super::{Coverage, Explorable, Watcher};

/// How many configurations beyond the end of a route are searched for one more rule.
const LOOKAHEAD: usize = 2000;

/// Steps on from a configuration that fire a new rule, and where they end.
type Extension<M, Cx> = Option<(Route, (M, Cx))>;

/// It begins with the deepest rule, makes that route longer while `extend` finds a way, and goes on with the deepest that is left.
pub fn cover<M: Explorable<Cx> + Clone, Cx: Clone>(
    model: &Model<M, Cx>,
    discoveries: &mut Discoveries,
    extend: impl Fn(&Model<M, Cx>, (M, Cx), &mut Coverage) -> Extension<M, Cx>,
) -> Vec<Route> {
    let (mut covered, mut routes) = (Coverage::new(M::DESCRIPTION), Vec::new());
    discoveries.first_firings.sort_by_key(Vec::len);
    while let Some(mut route) = discoveries.first_firings.pop() {
        let (mut pair, before) = (model.start.clone(), covered.distinct());
        let has_stopped = route
            .iter()
            .any(|&action| perform(model, action, &mut pair, &mut covered) == Progress::Stopped);
        if covered.distinct() == before {
            continue;
        }
        while !has_stopped && covered.distinct() < discoveries.coverage.distinct() {
            let Some((further, end)) = extend(model, pair, &mut covered) else { break };
            route.extend(further);
            pair = end;
        }
        routes.push(route);
    }
    routes
}

/// The shortest way from `start` to a rule that is not `covered`, which it then is.
pub fn to_nearest_rule<M: Explorable<Cx> + Clone + Eq + Hash, Cx: Clone + Eq + Hash>(
    model: &Model<M, Cx>,
    start: (M, Cx),
    covered: &mut Coverage,
) -> Extension<M, Cx> {
    let (mut store, mut trial, mut place) = (Store::new(start), covered.clone(), 0);
    while place < store.len().min(LOOKAHEAD) {
        for action in 0..model.actions.len() {
            let mut pair = store[place].clone();
            let is_made = perform(model, action, &mut pair, &mut trial) == Progress::Made;
            let is_new = trial.distinct() > covered.distinct();
            if is_new && is_made {
                *covered = trial;
                return Some((store.route_past(place, action), pair));
            } else if is_new {
                trial.clone_from(covered);
            } else if let Some(Err(vacancy)) = is_made.then(|| store.find(&pair, Digest::of(&pair)))
            {
                store.insert(&vacancy, pair, (place, action));
            }
        }
        place += 1;
    }
    None
}

fn perform<M: Explorable<Cx> + Clone, Cx: Clone>(
    model: &Model<M, Cx>,
    action: usize,
    pair: &mut (M, Cx),
    covered: &mut Coverage,
) -> Progress {
    model.perform(action, pair, &mut Watcher::counting(covered), &mut drop)
}
