//! Seeded random walks, and shrinking the route to what they find.

use alloc::vec::Vec;

use super::discoveries::Discoveries;
use super::model::{Model, Problem, Progress};
use super::store::Route;
use super::{Explorable, Watcher};

#[derive(Clone, Copy)]
pub struct Walks {
    pub count: usize,
    pub length: usize,
    pub seed: u64,
}

/// The generator `SplitMix64`. A seed has to give the same walks on every platform and in every release.
struct Random(u64);

impl Random {
    #[allow(clippy::cast_possible_truncation)]
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % end as u64) as usize
    }
}

pub fn walk<M: Explorable<Cx> + Clone, Cx: Clone>(
    model: &Model<M, Cx>,
    walks: Walks,
    discoveries: &mut Discoveries,
) {
    let known = discoveries.problems.len();
    let mut random = Random(walks.seed);
    for number in 0..walks.count {
        // Every second walk does without half of the actions. With all of them, one that resets undoes what another builds up.
        let actions = (0..model.actions.len()).filter(|_| number % 2 == 0 || random.below(2) == 0);
        let actions: Vec<usize> = actions.collect();
        let (mut pair, mut route) = (model.start.clone(), Route::new());
        for _ in (0..walks.length).take_while(|_| !actions.is_empty()) {
            let action = actions[random.below(actions.len())];
            route.push(action);
            let before = pair.clone();
            // A step that stops the machine is taken back, or a shallow fault would hide all deep ones.
            if discoveries.perform(model, action, &mut pair, || route.clone()).progress
                != Progress::Made
            {
                pair = before;
                route.pop();
            }
        }
    }
    for (problem, route) in &mut discoveries.problems[known..] {
        shrink(model, problem, route);
    }
}

/// Cuts runs of steps out of `route`, long ones first, for as long as the problem still comes up.
fn shrink<M: Explorable<Cx> + Clone, Cx: Clone>(
    model: &Model<M, Cx>,
    problem: &mut Problem,
    route: &mut Route,
) {
    let mut width = route.len() / 2;
    while width > 0 {
        let (mut from, length) = (0, route.len());
        while from + width <= route.len() {
            let shorter = route[..from].iter().chain(&route[from + width..]).copied();
            match reproduce(model, problem, shorter) {
                Some(found) => (*problem, *route) = found,
                None => from += (width / 4).max(1),
            }
        }
        width = match width {
            1 if route.len() < length => route.len() / 2,
            ..=4 => width - 1,
            _ => width / 2,
        };
    }
}

/// The problem as it comes up on `actions`, and those that it took.
fn reproduce<M: Explorable<Cx> + Clone, Cx: Clone>(
    model: &Model<M, Cx>,
    wanted: &Problem,
    actions: impl Iterator<Item = usize>,
) -> Option<(Problem, Route)> {
    let (mut pair, mut route, mut found) = (model.start.clone(), Route::new(), None);
    for action in actions {
        let progress = model.perform(action, &mut pair, &mut Watcher::alone(), &mut |problem| {
            if problem.is_like(wanted) {
                found = Some(problem);
            }
        });
        route.extend((progress != Progress::Impossible).then_some(action));
        if found.is_some() || progress == Progress::Stopped {
            break;
        }
    }
    Some((found?, route))
}
