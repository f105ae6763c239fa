//! Which rules match, and where they lead. Nothing here changes the machine.

use super::{Machine, Stimulus};
use crate::chart::{Amount, Argument, Code, Entry, Id, ROOT, Rule, Target, Trigger};
use crate::feature::Feature;
use crate::rig::call::{Name, Signal};

/// A rule that matched.
pub struct Choice<'a> {
    pub source: Id,
    pub rule: &'a Rule,
    pub event: Option<Signal>,
    /// What `n` is bound to.
    pub n: u8,
    pub route: Option<Route<'a>>,
}

/// A transition, with its conduits followed.
pub struct Route<'a> {
    pub domain: Id,
    /// The children of the domain that exit or are suspended.
    pub leaving: Vec<Id>,
    /// Each with the `n` of its conduit.
    pub branch_actions: Vec<(&'a Code, u8)>,
    /// The `n` of the last conduit, which the fields see.
    pub n: Option<u8>,
    pub goal: Goal<'a>,
}

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    States(&'a [Entry]),
    /// The `else` of `pop`, `last` or `revert`; with no entries, the domain's `initial`.
    Fallback(&'a [Entry]),
    Remembered(Id),
    Push(&'a [Entry]),
    Pop,
}

impl<'a> Machine<'a> {
    /// The rules to take, in the order of their actions.
    pub(super) fn select(&mut self, stimulus: Stimulus) -> Vec<Choice<'a>> {
        self.asked.clear();
        let mut choices = Vec::new();
        match stimulus {
            Stimulus::Event(event) => {
                let is_urgent = |rule: &Rule| matches!(&rule.trigger, Trigger::Priority(it) if it.matches(event));
                let mut rules = self.active_rules().into_iter().filter(|(_, rule)| is_urgent(rule));
                if let Some(choice) = rules.find_map(|(id, it)| self.try_rule(id, it, Some(event)))
                {
                    return vec![choice];
                }
            }
            Stimulus::Delegate(call) => {
                for (id, rule) in self.active_rules() {
                    if rule.target.is_none() && listens(rule, stimulus) {
                        choices.extend(self.try_rule(id, rule, Some(call)));
                    }
                }
                self.world.saw_if(choices.len() > 1, Feature::SeveralBindings);
            }
            Stimulus::Done(_) | Stimulus::Error(_) | Stimulus::Always => {}
        }
        for choice in self.select_within(ROOT, stimulus) {
            if choices.iter().any(|earlier| self.conflict(earlier, &choice)) {
                self.world.saw(Feature::Conflict);
            } else {
                choices.push(choice);
            }
        }
        choices
    }

    fn active_rules(&self) -> Vec<(Id, &'a Rule)> {
        let rules = |&id: &Id| self.chart.states[id].rules.iter().map(move |rule| (id, rule));
        self.active.keys().flat_map(rules).collect()
    }

    fn select_within(&mut self, id: Id, stimulus: Stimulus) -> Vec<Choice<'a>> {
        let children = self.active_children(id).into_iter();
        let inner: Vec<_> =
            children.flat_map(|child| self.select_within(child, stimulus)).collect();
        if !inner.is_empty() {
            return inner;
        }
        let (signal, needs_target) = match stimulus {
            Stimulus::Event(event) => (Some(event), false),
            Stimulus::Delegate(call) => (Some(call), true),
            Stimulus::Error(n) => (Some(Signal { name: Name::Num, n }), false),
            Stimulus::Done(_) | Stimulus::Always => (None, false),
        };
        let competes =
            |rule: &&Rule| listens(rule, stimulus) && (rule.target.is_some() || !needs_target);
        let mut rules = self.chart.states[id].rules.iter().filter(competes);
        rules.find_map(|rule| self.try_rule(id, rule, signal)).into_iter().collect()
    }

    fn conflict(&self, a: &Choice, b: &Choice) -> bool {
        let (Some(a), Some(b)) = (&a.route, &b.route) else { return false };
        self.active.keys().any(|&id| self.leaves_by(a, id) && self.leaves_by(b, id))
    }

    pub(super) fn leaves_by(&self, route: &Route, id: Id) -> bool {
        route.leaving.iter().any(|&outer| self.chart.contains(outer, id))
    }

    /// Tries a rule whose trigger has come.
    pub(super) fn try_rule(
        &mut self,
        source: Id,
        rule: &'a Rule,
        event: Option<Signal>,
    ) -> Option<Choice<'a>> {
        let n = event.map_or(self.world.bits.get(), |signal| signal.n);
        if !self.passes(rule.guard.as_ref(), n) {
            self.world.saw_if(event.is_some(), Feature::GuardFellThrough);
            return None;
        }
        let route = match &rule.target {
            Some(target) => {
                let argument =
                    self.argument(target, Argument::new(rule.trigger.binds_n(), source), n);
                Some(self.follow(source, rule.reenter, target, argument)?)
            }
            None => None,
        };
        if route.as_ref().is_some_and(|route| self.is_there_already(source, rule, route.goal)) {
            self.world.saw(Feature::RuleSkipped);
            return None;
        }
        Some(Choice { source, rule, event, n, route })
    }

    fn is_there_already(&self, source: Id, rule: &Rule, goal: Goal) -> bool {
        let (Goal::States(entries) | Goal::Push(entries)) = goal else { return false };
        let is_active_inside =
            |id| id != source && self.chart.contains(source, id) && self.active.contains_key(&id);
        matches!(rule.trigger, Trigger::Always | Trigger::When | Trigger::WhenLet)
            && !rule.reenter
            && entries.iter().map(Entry::state).all(is_active_inside)
    }

    fn argument(&self, target: &Target, Argument(reading, place): Argument, n: u8) -> u8 {
        let is_taken =
            matches!(*target, Target::Conduit(index) if self.chart.conduits[index].has_parameter);
        self.world.saw_if(is_taken, Feature::Argument);
        if is_taken { ((self.read(reading, n) + place) % 7) as u8 } else { 0 }
    }

    fn follow(
        &mut self,
        source: Id,
        reenter: bool,
        target: &'a Target,
        n: u8,
    ) -> Option<Route<'a>> {
        let stack_owner = || self.chart.stack_owner(source).expect("the rule has a stack");
        let (domain, goal) = match target {
            Target::Conduit(index) => return self.follow_conduit(source, reenter, *index, n),
            Target::States(entries) => {
                (self.chart.domain(source, reenter, entries), Goal::States(entries))
            }
            Target::Push(entries) => (stack_owner(), Goal::Push(entries)),
            Target::Pop(_) if !self.active[&stack_owner()].frames.is_empty() => {
                (stack_owner(), Goal::Pop)
            }
            Target::Pop(fallback) if fallback.is_empty() => {
                self.world.saw(Feature::PopUnmatched);
                return None;
            }
            Target::Pop(fallback) => {
                self.world.saw(Feature::PopElse);
                (stack_owner(), Goal::Fallback(fallback))
            }
            Target::Last(fallback) => self.look_back(source, Amount::Fixed(1), fallback),
            Target::Revert(back, fallback) => self.look_back(source, *back, fallback),
        };
        let mut leaving = self.active_children(domain);
        if let (Goal::States(entries), true) = (goal, self.chart.is_parallel(domain)) {
            let concerns = |region, id| id == domain || self.chart.contains(region, id);
            leaving.retain(|&region| entries.iter().any(|entry| concerns(region, entry.state())));
        }
        Some(Route { domain, leaving, branch_actions: Vec::new(), n: None, goal })
    }

    fn look_back(&self, source: Id, back: Amount, fallback: &'a [Entry]) -> (Id, Goal<'a>) {
        let owner = self.chart.ring_owner(source).expect("the rule has a ring");
        let place = usize::from(self.amount(back)).checked_sub(1);
        let entry = place.and_then(|place| self.active[&owner].ring.get(place));
        self.world.saw(match (entry, place) {
            (Some(_), Some(0)) => Feature::Last,
            (Some(_), _) => Feature::Revert,
            (None, _) if fallback.is_empty() => Feature::RingInitial,
            (None, _) => Feature::RingElse,
        });
        (owner, entry.map_or(Goal::Fallback(fallback), |&(id, _)| Goal::Remembered(id)))
    }

    fn follow_conduit(
        &mut self,
        source: Id,
        reenter: bool,
        index: usize,
        n: u8,
    ) -> Option<Route<'a>> {
        let conduit = &self.chart.conduits[index];
        if self.chart.decides_anew(index) {
            for guard in conduit.branches.iter().flat_map(|it| &it.guard).chain(&conduit.condition)
            {
                self.asked.remove(&guard.number);
            }
        }
        let is_open = self.passes(conduit.condition.as_ref(), n);
        for branch in conduit.branches.iter().filter(|_| is_open) {
            if !self.passes(branch.guard.as_ref(), n) {
                continue;
            }
            let argument =
                self.argument(&branch.target, Argument::new(conduit.has_parameter, 1), n);
            if let Some(mut route) = self.follow(source, reenter, &branch.target, argument) {
                self.world.saw_if(conduit.has_parameter && argument > 0, Feature::ArgumentPassedOn);
                route.n.get_or_insert(n);
                self.world.saw(match branch.target {
                    Target::States(_) => Feature::Conduit,
                    Target::Conduit(_) => Feature::ChainedConduit,
                    _ => Feature::ConduitToStackOrRing,
                });
                route.branch_actions.splice(..0, branch.action.iter().map(|action| (action, n)));
                return Some(route);
            }
        }
        self.world.saw(Feature::ConduitUnmatched);
        None
    }
}

fn listens(rule: &Rule, stimulus: Stimulus) -> bool {
    match (&rule.trigger, stimulus) {
        (
            Trigger::On(it) | Trigger::Defer(it) | Trigger::Forward(it, _),
            Stimulus::Event(signal),
        )
        | (Trigger::Bind(it), Stimulus::Delegate(signal)) => it.matches(signal),
        (Trigger::Done(awaited), Stimulus::Done(finished)) => *awaited == finished,
        (Trigger::Error(it), Stimulus::Error(n)) => it.n_at_most.is_none_or(|most| n <= most),
        (Trigger::Always, Stimulus::Always) => true,
        _ => false,
    }
}
