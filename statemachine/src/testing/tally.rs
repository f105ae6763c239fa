//! What has been heard of the states and rules of one type of machine.

use alloc::vec;
use alloc::vec::Vec;
use core::any::TypeId;

use crate::diagram::{AnyState, Description, Effect, Node, NodeKind, Rule};
use crate::signals::Verdict;

#[derive(Clone)]
pub struct Tally {
    pub description: Description<AnyState>,
    pub identity: TypeId,
    /// By node.
    pub was_active: Vec<bool>,
    /// By the rule's id.
    pub rules: Vec<RuleTally>,
    /// By node: the branch that a conduit has chosen, and whether the rule that led there has had its verdict.
    choices: Vec<Option<(usize, bool)>>,
    /// How many rules have fired at all.
    pub distinct: usize,
}

#[derive(Clone, Copy, Default)]
pub struct RuleTally {
    pub fired: u64,
    pub refused: u64,
    /// The node that it is written in, and the conduit that it targets.
    node: usize,
    conduit: Option<usize>,
}

impl Tally {
    pub fn new(description: Description<AnyState>) -> Self {
        let nodes = description.nodes().count();
        let mut rules = Vec::new();
        for (node, rule) in written(description) {
            let id = rule.id().index();
            let mut goals = rule.goals().map(crate::diagram::Goal::node);
            let conduit = goals.find(|goal| goal.kind() == NodeKind::Conduit).map(Node::index);
            rules.resize(rules.len().max(id + 1), RuleTally::default());
            rules[id] = RuleTally { node: node.index(), conduit, ..RuleTally::default() };
        }
        Self {
            description,
            identity: (description.chart.states)(),
            was_active: vec![false; nodes],
            rules,
            choices: vec![None; nodes],
            distinct: 0,
        }
    }

    #[inline]
    pub fn judge(&mut self, rule: usize, verdict: Verdict) {
        match verdict {
            Verdict::GuardFalse => self.rules[rule].refused += 1,
            Verdict::Chosen => {
                let choice = &mut self.choices[self.rules[rule].node];
                if choice.is_none_or(|(_, is_spent)| is_spent) {
                    *choice = Some((rule, false));
                }
            }
            Verdict::NoWay | Verdict::NoWayBack => {}
            _ => self
                .conclude(rule, u64::from(matches!(verdict, Verdict::Fired | Verdict::Deferred))),
        }
    }

    /// A branch counts only with the rule that leads to it, which may still lose.
    #[inline]
    fn conclude(&mut self, mut rule: usize, firings: u64) {
        loop {
            self.add_firings(rule, firings);
            let choice =
                self.rules[rule].conduit.and_then(|conduit| self.choices[conduit].as_mut());
            let Some((branch, is_spent)) = choice else { return };
            (rule, *is_spent) = (*branch, true);
        }
    }

    #[inline]
    fn add_firings(&mut self, rule: usize, firings: u64) {
        self.distinct += usize::from(self.rules[rule].fired == 0 && firings > 0);
        self.rules[rule].fired += firings;
    }

    pub fn merge(&mut self, other: &Self) {
        for (own, other) in self.was_active.iter_mut().zip(&other.was_active) {
            *own |= other;
        }
        for (rule, other) in other.rules.iter().enumerate() {
            self.add_firings(rule, other.fired);
            self.rules[rule].refused += other.refused;
        }
    }

    /// A state that was active before the first call is never heard to be entered, but its leaves are seen.
    pub fn unentered(&self) -> impl Iterator<Item = Node<AnyState>> {
        let mut was_active = self.was_active.clone();
        for node in self.description.nodes().filter(|node| self.was_active[node.index()]) {
            for outer in core::iter::successors(node.parent(), |inner| inner.parent()) {
                was_active[outer.index()] = true;
            }
        }
        states(self.description).filter(move |node| !was_active[node.index()])
    }
}

pub fn states(description: Description<AnyState>) -> impl Iterator<Item = Node<AnyState>> {
    description.nodes().skip(1).filter(|node| node.kind() != NodeKind::Conduit)
}

/// All that can get a verdict. Nothing observes a query.
pub fn written(
    description: Description<AnyState>,
) -> impl Iterator<Item = (Node<AnyState>, Rule<AnyState>)> {
    description.nodes().flat_map(|node| {
        let rules = node.rules().chain(node.checks());
        rules.filter(|rule| rule.effect() != Effect::Return).map(move |rule| (node, rule))
    })
}
