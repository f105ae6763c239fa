//! The questions of statechart theory that both the checks and the plan ask of a graph.

use std::collections::HashSet;

use super::code::Code;
use super::graph::{
    Alternative, ConduitId, FieldValue, Goal, GoalKind, Graph, HookKind, ROOT, Rule, RuleId,
    StateId, StateKind, Target, Trigger, values_in,
};
use super::key;
use crate::collections::{Gather, sort_by_key};

/// One place where a rule can end up. A rule that targets a conduit has several.
#[derive(Clone, Copy)]
pub struct Way<'g> {
    /// Never a conduit.
    pub target: &'g Target,
    /// The conduit's branch that names the target.
    pub branch: Option<(ConduitId, usize)>,
}

/// How the children of a state come to be active.
pub enum Inside<'g> {
    /// By `initial`, or each region by its own; nothing in a leaf.
    Initial,
    /// One child, or the regions of a `parallel`.
    Children(Vec<Entry<'g>>),
    History {
        is_deep: bool,
        fallback: Box<Inside<'g>>,
    },
}

pub struct Entry<'g> {
    pub state: StateId,
    /// The goal that names this very state, if there is one.
    pub goal: Option<&'g Goal>,
    pub inside: Inside<'g>,
}

impl<'g> Entry<'g> {
    pub fn values(&self) -> &'g [FieldValue] {
        self.goal.map_or(&[], Goal::values)
    }
}

impl Graph {
    pub fn state_ids(&self) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        (0..self.states.len()).map(StateId)
    }

    pub fn rule_ids(&self) -> impl Iterator<Item = RuleId> + use<> {
        (0..self.rules.len()).map(RuleId)
    }

    pub fn descendants(&self, state: StateId) -> impl Iterator<Item = StateId> + use<> {
        (state.0 + 1..self[state].end).map(StateId)
    }

    /// `state`, then its ancestors out to the machine.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| self[state].parent)
    }

    /// The lineage of `state`, stopping short of `outer`.
    pub fn path_up(&self, state: StateId, outer: StateId) -> impl Iterator<Item = StateId> {
        self.lineage(state).take_while(move |&state| state != outer)
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn covers(&self, outer: StateId, inner: StateId) -> bool {
        (outer.0..self[outer].end).contains(&inner.0)
    }

    pub fn encloses(&self, outer: StateId, inner: StateId) -> bool {
        outer != inner && self.covers(outer, inner)
    }

    /// Whether `goal` lies below `outer`. The history of a state counts as its child.
    pub fn holds(&self, outer: StateId, goal: &Goal) -> bool {
        self.covers(outer, goal.state) && (goal.state != outer || goal.is_history())
    }

    pub fn common_ancestor(&self, first: StateId, second: StateId) -> StateId {
        self.lineage(first).find(|&outer| self.covers(outer, second)).unwrap_or(ROOT)
    }

    pub fn is_parallel(&self, state: StateId) -> bool {
        self[state].kind == StateKind::Parallel
    }

    /// Whether `state` can be entered only by a target that gives a field its value.
    #[cfg(feature = "serde")]
    pub fn demands_values(&self, state: StateId) -> bool {
        let mut regions = self[state].children.iter().filter(|_| self.is_parallel(state));
        self[state].fields.iter().any(|field| field.default.is_none())
            || regions.any(|&region| self.demands_values(region))
    }

    /// In the description, the `initial`s are numbered after the rules, and then the branches of conduits.
    pub fn branch_number(&self, conduit: ConduitId, index: usize) -> usize {
        let initials = self.states.iter().filter(|state| !state.initial.is_empty()).count();
        let earlier: usize = self.conduits[..conduit.0].iter().map(|own| own.branches.len()).sum();
        self.rules.len() + initials + earlier + index
    }

    /// The conduits' own conditions come after all branches.
    pub fn condition_number(&self, conduit: ConduitId) -> usize {
        let earlier = self.conduits[..conduit.0].iter().filter(|own| own.condition.is_some());
        self.branch_number(ConduitId(self.conduits.len()), 0) + earlier.count()
    }

    pub fn has_regions(&self) -> bool {
        self.state_ids().any(|state| self.is_parallel(state))
    }

    pub fn has_hooks(&self, kind: HookKind, state: StateId) -> bool {
        self[state].hooks.iter().any(|hook| hook.kinds.contains(&kind))
    }

    pub fn is_region(&self, state: StateId) -> bool {
        self[state].parent.is_some_and(|parent| self.is_parallel(parent))
    }

    /// The nearest region that covers `state`, or the machine. One rule at most is taken in each.
    pub fn lane(&self, state: StateId) -> StateId {
        self.lineage(state).find(|&state| self.is_region(state)).unwrap_or(ROOT)
    }

    /// The leaves and parallels that are reached from `state` through compound states alone.
    pub fn tips(&self, state: StateId) -> Vec<StateId> {
        let (mut tips, mut index) = (Vec::new(), state.0);
        while index < self[state].end {
            if self.states[index].kind == StateKind::Compound {
                index += 1;
            } else {
                tips.push(StateId(index));
                index = self.states[index].end;
            }
        }
        tips
    }

    pub fn finals(&self, state: StateId) -> impl Iterator<Item = StateId> {
        self[state].children.iter().copied().filter(|&child| self[child].kind == StateKind::Final)
    }

    /// Whether `state` is a `final` directly in the machine.
    pub fn ends_machine(&self, state: StateId) -> bool {
        self[state].kind == StateKind::Final && self[state].parent == Some(ROOT)
    }

    pub fn can_finish(&self, state: StateId) -> bool {
        if self.is_parallel(state) {
            self[state].children.iter().all(|&region| self.can_finish(region))
        } else {
            self[state].mount.is_some() || self.finals(state).next().is_some()
        }
    }

    /// The tips that the ring of `owner` can hold. No rule ever leaves the machine's own `final`.
    pub fn remembered_tips(&self, owner: StateId) -> Vec<StateId> {
        let children = self[owner]
            .children
            .iter()
            .filter(|&&child| self[child].attributes.forget.is_none() && !self.ends_machine(child));
        children.gather(|&child| self.tips(child)).collect()
    }

    pub fn ways<'g>(&'g self, rule: &'g Rule) -> Vec<Way<'g>> {
        match rule.target() {
            None => Vec::new(),
            Some(&Target::Conduit(conduit, ..)) => self.ways_out_of(conduit),
            Some(target) => vec![Way { target, branch: None }],
        }
    }

    pub fn ways_out_of(&self, first: ConduitId) -> Vec<Way<'_>> {
        let (mut ways, mut seen, mut waiting) = (Vec::new(), HashSet::from([first]), vec![first]);
        while let Some(conduit) = waiting.pop() {
            for (index, branch) in self[conduit].branches.iter().enumerate() {
                match &branch.target {
                    Some(Target::Conduit(next, ..)) => {
                        waiting.extend(seen.insert(*next).then_some(*next));
                    }
                    Some(target) => ways.push(Way { target, branch: Some((conduit, index)) }),
                    None => {}
                }
            }
        }
        sort_by_key(&mut ways, |way| way.branch);
        ways
    }

    /// The state below which a transition exits and enters. `None` if a stack or a ring is missing.
    pub fn domain(&self, rule: &Rule, target: &Target) -> Option<StateId> {
        let mut lineage = self.lineage(rule.state);
        match target {
            Target::Push(..) | Target::Pop(..) => {
                lineage.find(|&state| self[state].stack.is_some())
            }
            Target::Revert { .. } => lineage.find(|&state| self[state].remember.is_some()),
            Target::Conduit(..) => None,
            Target::Goals(goals) => lineage.find(|&state| {
                let may_be_domain = if state == rule.state {
                    rule.reenter().is_none() || state == ROOT
                } else {
                    self[state].kind == StateKind::Compound
                };
                may_be_domain && goals.iter().all(|goal| self.holds(state, goal))
            }),
        }
    }

    /// The states that keep an `always` or `when` rule from firing while they are all active.
    pub fn skipped_while(&self, rule: &Rule, target: &Target) -> Option<Vec<StateId>> {
        let is_polled =
            matches!(rule.trigger, Trigger::Always | Trigger::When(_) | Trigger::WhenLet(_));
        let (Target::Goals(goals) | Target::Push(_, goals)) = target else { return None };
        let aims_inside = goals.iter().all(|goal| self.encloses(rule.state, goal.state));
        (is_polled && aims_inside && rule.reenter().is_none())
            .then(|| goals.iter().map(|goal| goal.state).collect())
    }

    /// What gets entered below `state` on the way to `goals`.
    pub fn inside<'g>(&'g self, state: StateId, goals: &'g [Goal]) -> Inside<'g> {
        let mut goals: Vec<&Goal> = goals.iter().collect();
        sort_by_key(&mut goals, |goal| goal.state);
        self.inside_sorted(state, &goals)
    }

    /// What `Inside::Initial` stands for in a state that has children.
    pub fn initial_inside(&self, state: StateId) -> Inside<'_> {
        if !self.is_parallel(state) {
            return self.inside(state, &self[state].initial);
        }
        let regions = self[state].children.iter();
        Inside::Children(
            regions.map(|&state| Entry { state, goal: None, inside: Inside::Initial }).collect(),
        )
    }

    fn inside_sorted<'g>(&'g self, state: StateId, goals: &[&'g Goal]) -> Inside<'g> {
        let (own, mut below) = goals.split_at(goals.partition_point(|goal| goal.state <= state));
        for goal in own {
            if let GoalKind::History { is_deep, fallback } = &goal.kind {
                let fallback =
                    Box::new(self.inside(state, fallback.as_deref().unwrap_or_default()));
                return Inside::History { is_deep: *is_deep, fallback };
            }
        }
        let Some(first) = below.first() else { return Inside::Initial };
        let entered = if self.is_parallel(state) {
            self[state].children.clone()
        } else {
            Vec::from_iter(self.path_up(first.state, state).last())
        };
        let entries = entered.into_iter().map(|child| {
            let (within, after) =
                below.split_at(below.partition_point(|goal| goal.state.0 < self[child].end));
            below = after;
            let goal =
                within.iter().copied().find(|goal| goal.state == child && !goal.is_history());
            Entry { state: child, goal, inside: self.inside_sorted(child, within) }
        });
        Inside::Children(entries.collect())
    }

    /// Like [`Self::inside`], but a `parallel` that stays active keeps the regions without a goal.
    pub fn inside_domain<'g>(&'g self, domain: StateId, goals: &'g [Goal]) -> Inside<'g> {
        let mut inside = self.inside(domain, goals);
        if let Inside::Children(entries) = &mut inside {
            entries
                .retain(|entry| entry.goal.is_some() || !matches!(entry.inside, Inside::Initial));
        }
        inside
    }

    /// The events that the rules name, each once.
    pub fn named_events(&self) -> Vec<String> {
        let mut names = Vec::new();
        for rule in &self.rules {
            let Trigger::Event { alternatives, .. } = &rule.trigger else { continue };
            for name in alternatives.iter().filter_map(Alternative::name).map(key) {
                names.extend((!names.contains(&name)).then_some(name));
            }
        }
        names
    }

    /// Every target in a rule or a conduit.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        let branches = self.conduits.iter().gather(|conduit| &conduit.branches);
        self.rules
            .iter()
            .filter_map(Rule::target)
            .chain(branches.filter_map(|branch| branch.target.as_ref()))
    }

    /// Every piece of the user's code.
    pub fn code(&self) -> Vec<&Code> {
        let mut all: Vec<&Code> = self.fault.iter().map(|fault| &fault.body).collect();
        all.extend(self.query_defaults.iter().map(|(_, default)| default));
        for state in &self.states {
            all.extend(state.fields.iter().filter_map(|field| field.default.as_ref()));
            all.extend(values_in(&state.initial).into_iter().map(|value| &value.value));
            all.extend(state.hooks.iter().map(|hook| &hook.body));
            all.extend(state.awaits.iter().map(|(_, future)| future));
            all.extend(state.invariants.iter().map(|invariant| &invariant.condition));
            all.extend(state.page.shows.iter().map(|(_, show)| &show.body));
            all.extend(state.page.question.iter().map(|question| &question.code));
            all.extend(state.page.ending.iter().filter_map(|(_, result)| result.as_ref()));
            all.extend(state.updates.iter().map(|update| &update.body));
            all.extend(
                state.mount.iter().gather(|mount| mount.arguments.iter().chain(&mount.with)),
            );
        }
        for rule in &self.rules {
            all.extend(rule.deciding_code().chain(rule.acting_code()));
        }
        for conduit in &self.conduits {
            all.extend(&conduit.condition);
            for branch in &conduit.branches {
                all.extend(&branch.guard);
                all.extend(branch.target.as_ref().map_or(&[][..], Target::deciding_code));
                all.extend(branch.effect_code());
            }
        }
        all
    }
}
