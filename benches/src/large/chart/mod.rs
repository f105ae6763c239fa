//! A large chart: five leaves to a parent, five parents to a grandparent, three rules a leaf, and a
//! hook on every entry and exit. Each way of writing it has a file.

pub mod by_hand;
pub mod driver;
pub mod generated;
pub mod with_statig;

use std::ops::Range;

/// How many leaves further on a leaf's rules lead: mostly a sibling, a cousin, or a stranger.
const STRIDES: [usize; 3] = [1, 7, 31];

pub struct Chart {
    leaves: usize,
    fan_out: usize,
    events: usize,
    has_actions: bool,
}

impl Chart {
    /// Three events, which every leaf takes, and no actions.
    pub fn plain(leaves: usize) -> Self {
        // Five to a parent, unless that makes more states than a machine can have.
        let fan_out = if leaves <= 3300 { 5 } else { 50 };
        Self { leaves, fan_out, events: STRIDES.len(), has_actions: false }
    }

    /// 20 events, a rule on every parent and grandparent too, and an action on every rule.
    pub fn with_actions(leaves: usize) -> Self {
        Self { events: 20, has_actions: true, ..Self::plain(leaves) }
    }

    fn state(&self, level: u32, index: usize) -> State {
        State { level, index, fan_out: self.fan_out }
    }

    fn count(&self, level: u32) -> usize {
        self.leaves.div_ceil(self.fan_out.pow(level))
    }

    fn states(&self, level: u32, indices: Range<usize>) -> impl Iterator<Item = State> {
        (indices.start..indices.end.min(self.count(level)))
            .map(move |index| self.state(level, index))
    }

    fn level(&self, level: u32) -> impl Iterator<Item = State> {
        self.states(level, 0..usize::MAX)
    }

    fn rules(&self, state: State) -> Vec<Rule> {
        let rule = |(place, target): (usize, usize)| {
            let number = STRIDES.len() * state.index + place;
            let target = self.state(0, target);
            Rule {
                event: (number + 7 * state.level as usize) % self.events,
                // The libraries differ in what a rule exits if its target is inside its own state.
                target: target.lineage().all(|around| around != state).then_some(target),
                action: self.has_actions.then_some(3 * number + state.level as usize + 1),
            }
        };
        let targets = if state.level == 0 {
            STRIDES.map(|stride| (state.index + stride) % self.leaves).to_vec()
        } else if self.has_actions {
            let next = (state.index + 1) % self.count(state.level);
            vec![next * self.fan_out.pow(state.level)]
        } else {
            Vec::new()
        };
        targets.into_iter().enumerate().map(rule).collect()
    }
}

struct Rule {
    event: usize,
    target: Option<State>,
    /// What it notes, which differs from rule to rule.
    action: Option<usize>,
}

impl Rule {
    /// The action as a statement, or nothing.
    fn act_on(&self, log: &str) -> String {
        self.action.map(|what| format!("{log}.act({what});")).unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq)]
struct State {
    /// 0 for a leaf, 2 for a grandparent.
    level: u32,
    index: usize,
    fan_out: usize,
}

impl State {
    fn name(self) -> String {
        format!("{}{}", ["Leaf", "Parent", "Grandparent"][self.level as usize], self.index)
    }

    fn function(self) -> String {
        self.name().to_lowercase()
    }

    /// What its `enter` and `exit` hooks note.
    fn notes(self) -> (usize, usize) {
        let own = 2 * (3 * self.index + self.level as usize);
        (own + 1, own + 2)
    }

    /// The state and those around it.
    fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |state| state.parent())
    }

    fn parent(self) -> Option<Self> {
        (self.level < 2).then_some(Self {
            level: self.level + 1,
            index: self.index / self.fan_out,
            ..self
        })
    }
}
