//! The search, breadth first.

use alloc::string::String;
use alloc::vec::Vec;
use core::hash::Hash;
use core::ops::Range;

use super::clocks::{self, Blur, Coarseness};
use super::discoveries::{Discoveries, Taken};
use super::liveness::{Exits, Goal, Liveness};
use super::model::{Model, Progress};
use super::store::{Digest, Route, Store};
use super::{Explorable, story};

#[derive(Clone, Copy)]
pub struct Limits {
    pub configurations: usize,
    pub depth: usize,
    pub bytes: usize,
    /// For clocks, in seconds or in units.
    pub horizon: f64,
}

/// The one that a search has met, with its value.
#[derive(Clone, Copy)]
pub enum Limit {
    Configurations(usize),
    Depth(usize),
    Bytes(usize),
}

/// How far a search has come.
pub struct Extent {
    pub configurations: usize,
    pub depth: usize,
    /// With the states and clocks of the last configuration, which often show why there is no end.
    pub cut: Option<(Limit, String)>,
    pub blur: Blur,
}

/// With the route after which the goal cannot be met any more.
pub type Loss<S> = (Goal<S>, Route);

pub type Searched<S> = (Extent, Vec<Loss<S>>, Discoveries);

pub fn search<M: Explorable<Cx> + Clone + Eq + Hash, Cx: Clone + Eq + Hash>(
    model: &Model<M, Cx>,
    limits: Limits,
    goals: &[M::State],
) -> Searched<M::State> {
    let attempt = |coarseness, too_short| {
        let (visited, blur) =
            clocks::blurred(coarseness, || visit_all(model, limits, goals, &too_short));
        visited
            .map(|(extent, losses, discoveries)| (Extent { blur, ..extent }, losses, discoveries))
    };
    let coarseness = Coarseness::new::<M::Time>(limits.horizon);
    attempt(coarseness, coarseness.too_short::<M::Time>())
        .or_else(|| attempt(coarseness.finer(), 0.0..0.0))
        .expect("no tick is in an empty range")
}

/// It gives up at a tick whose length is `too_short`.
fn visit_all<M: Explorable<Cx> + Clone + Eq + Hash, Cx: Clone + Eq + Hash>(
    model: &Model<M, Cx>,
    limits: Limits,
    goals: &[M::State],
    too_short: &Range<f64>,
) -> Option<Searched<M::State>> {
    let mut discoveries = Discoveries::new(model);
    let (mut store, mut liveness) = (Store::new(model.start.clone()), Liveness::new(goals));
    let (mut place, mut depth, mut next_level) = (0, 0, 1);
    let (mut exits, mut successors) = (Exits::default(), Vec::new());
    let limit = 'search: loop {
        if place == store.len() {
            break None;
        } else if place == next_level {
            (depth, next_level) = (depth + 1, store.len());
        }
        if depth == limits.depth {
            break Some(Limit::Depth(depth));
        } else if store.bytes() + liveness.bytes() > limits.bytes {
            break Some(Limit::Bytes(limits.bytes));
        }
        exits.targets.clear();
        (exits.has_moved, exits.has_stopped) = (false, false);
        for action in 0..model.actions.len() {
            let mut pair = store[place].clone();
            let Taken { progress, has_inner_moved, dt } =
                discoveries.perform(model, action, &mut pair, || store.route_past(place, action));
            if too_short.contains(&dt) {
                return None;
            }
            exits.has_moved |= has_inner_moved;
            exits.has_stopped |= progress == Progress::Stopped;
            if progress == Progress::Made && pair != store[place] {
                exits.has_moved = exits.has_moved || !pair.0.leaves().eq(store[place].0.leaves());
                successors.push((action, Digest::of(&pair), pair));
            }
        }
        store.prefetch(successors.iter().map(|&(_, digest, _)| digest));
        for (action, digest, pair) in successors.drain(..) {
            exits.targets.push(match store.find(&pair, digest) {
                Ok(known) => known,
                Err(_) if store.len() >= limits.configurations => {
                    break 'search Some(Limit::Configurations(limits.configurations));
                }
                Err(vacancy) => store.insert(&vacancy, pair, (place, action)),
            });
        }
        liveness.add(place, &store[place].0, &exits);
        place += 1;
    };
    let cut = limit.map(|limit| (limit, story::states_with_clocks(&store[store.len() - 1].0)));
    let losses =
        liveness.losses(&store).into_iter().map(|(goal, place)| (goal, store.route_to(place)));
    let extent = Extent { configurations: store.len(), depth, cut, blur: Blur::default() };
    Some((extent, losses.collect(), discoveries))
}
