//! The configurations from which something can never happen again.

use alloc::vec::Vec;
use core::hash::Hash;

use super::Explorable;
use super::store::Store;

/// What has to stay possible.
#[derive(Clone, Copy)]
pub enum Goal<S> {
    /// Going to another state, unless the machine has finished.
    Moving,
    State(S),
}

/// What the steps from one configuration have led to.
#[derive(Default)]
pub struct Exits {
    pub targets: Vec<usize>,
    pub has_moved: bool,
    /// One has stopped the machine. There is no telling what a mended machine would do, so nothing is claimed.
    pub has_stopped: bool,
}

pub struct Liveness<S> {
    /// With whether each configuration meets it at once.
    goals: Vec<(Goal<S>, Vec<bool>)>,
    /// The target and the source of a step. Most configurations meet every goal at once, and need none.
    steps: Vec<(u32, u32)>,
}

impl<S: crate::State> Liveness<S> {
    pub fn new(states: &[S]) -> Self {
        let goals =
            [Goal::Moving].into_iter().chain(states.iter().map(|&state| Goal::State(state)));
        Self { goals: goals.map(|goal| (goal, Vec::new())).collect(), steps: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.goals.len() * self.goals[0].1.len() + size_of_val(&self.steps[..])
    }

    /// For each configuration in turn.
    #[allow(clippy::cast_possible_truncation)]
    pub fn add<M: Explorable<Cx, State = S>, Cx>(
        &mut self,
        place: usize,
        machine: &M,
        exits: &Exits,
    ) {
        let mut meets_all = true;
        for (goal, is_met) in &mut self.goals {
            let meets = match *goal {
                _ if exits.has_stopped => true,
                Goal::Moving => exits.has_moved || machine.is_finished(),
                Goal::State(state) => machine.is_in(state),
            };
            is_met.push(meets);
            meets_all &= meets;
        }
        if !meets_all {
            self.steps.extend(exits.targets.iter().map(|&target| (target as u32, place as u32)));
        }
    }

    /// For each goal and each set of active leaves, the first configuration at which the goal is lost.
    pub fn losses<M: Explorable<Cx, State = S> + Eq + Hash, Cx: Eq + Hash>(
        mut self,
        store: &Store<(M, Cx)>,
    ) -> Vec<(Goal<S>, usize)> {
        self.steps.sort_unstable();
        let mut losses = Vec::new();
        for (goal, mut is_possible) in self.goals {
            // What the search has not gone on from may lead anywhere.
            is_possible.resize(store.len(), true);
            spread_back(&self.steps, &mut is_possible);
            let mut seen = std::collections::HashSet::<Vec<S>>::new();
            for place in (0..store.len()).filter(|&place| !is_possible[place]) {
                let is_first = store.source_of(place).is_none_or(|source| is_possible[source]);
                if is_first && seen.insert(store[place].0.leaves().collect()) {
                    losses.push((goal, place));
                }
            }
        }
        losses
    }
}

/// Marks all that leads to a marked configuration. The `steps` are sorted.
fn spread_back(steps: &[(u32, u32)], is_marked: &mut [bool]) {
    let mut waiting = Vec::new();
    for group in steps.chunk_by(|first, second| first.0 == second.0) {
        waiting.extend(is_marked[group[0].0 as usize].then_some(group[0].0));
    }
    while let Some(target) = waiting.pop() {
        let from = steps.partition_point(|step| step.0 < target);
        for &(_, source) in steps[from..].iter().take_while(|step| step.0 == target) {
            if !core::mem::replace(&mut is_marked[source as usize], true) {
                waiting.push(source);
            }
        }
    }
}
