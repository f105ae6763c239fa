//! One step, and its first half: leaving states.

use std::collections::BTreeSet;

use statemachine::{FaultKind, Outcome};

use super::entry::Arrival;
use super::select::{Choice, Goal, Route};
use super::{Machine, Record, States};
use crate::chart::{Chart, Id, Moment, ROOT, Reading, Target, Trigger};
use crate::feature::Feature;

impl<'a> Machine<'a> {
    pub(super) fn step(&mut self, choices: &[Choice<'a>], head_start: u64) -> Outcome {
        let mut routes = choices.iter().filter_map(|choice| choice.route.as_ref());
        if let Some(kind) = routes.find_map(|route| self.overflow(route)) {
            self.fault(kind, None);
            return Outcome::Faulted;
        }
        self.tally(choices);
        let (bindings, mut others): (Vec<_>, Vec<_>) = choices
            .iter()
            .partition(|it| matches!(it.rule.trigger, Trigger::Bind(_)) && it.route.is_none());
        for binding in bindings {
            if self.attempt(binding) {
                self.run_all(&binding.rule.action, binding.n);
            }
        }
        let selected = others.len();
        others.retain(|choice| self.attempt(choice));
        self.world.saw_if((1..selected).contains(&others.len()), Feature::TryFailedInSharedStep);
        let routes: Vec<_> = others.iter().filter_map(|choice| choice.route.as_ref()).collect();

        for route in routes.iter().rev() {
            self.leave(route);
        }
        let mut staying = self.active_ids();
        staying.retain(|&id| !routes.iter().any(|route| self.leaves_by(route, id)));

        let mut arrival = Arrival::default();
        let mut outcomes = Vec::from_iter((others.len() < selected).then_some(Outcome::Handled));
        for choice in others {
            outcomes.extend(self.act(choice, &staying, &mut arrival));
        }

        for route in &routes {
            let left = self.detach(&route.leaving);
            self.call.touched.extend(left.keys());
            match route.goal {
                Goal::Push(_) => self.live(route.domain).frames.push(left),
                Goal::Pop => {
                    let frame = self.live(route.domain).frames.pop().expect("it matched");
                    arrival.resumed.extend(frame);
                }
                _ => {}
            }
        }
        self.arrive(arrival, head_start);
        self.call.transitioned |= !routes.is_empty();
        let mut strongest_first =
            [Outcome::Transitioned, Outcome::Handled, Outcome::Deferred].into_iter();
        strongest_first.find(|it| outcomes.contains(it)).unwrap_or(Outcome::Handled)
    }

    pub(super) fn overflow(&self, route: &Route) -> Option<FaultKind> {
        let capacity = self.chart.states[route.domain].stack?;
        let is_full = self.active[&route.domain].frames.len() == capacity;
        (is_full && matches!(route.goal, Goal::Push(_))).then(|| {
            // A fault holds the name for good, as it is a literal in a real machine.
            FaultKind::StackFull { owner: self.chart.state_name(route.domain).leak(), capacity }
        })
    }

    /// Runs a rule's actions and target fields, and adds what it enters to `arrival`.
    fn act(
        &mut self,
        choice: &Choice<'a>,
        staying: &BTreeSet<Id>,
        arrival: &mut Arrival<'a>,
    ) -> Option<Outcome> {
        self.run_all(&choice.rule.action, choice.n);
        match (&choice.rule.trigger, &choice.route) {
            (_, Some(route)) => {
                for &(action, n) in &route.branch_actions {
                    self.run_all([action], n);
                }
                self.plan(route, route.n.unwrap_or(choice.n), arrival);
                Some(Outcome::Transitioned)
            }
            (Trigger::Defer(_), _) => None,
            (Trigger::Forward(_, translated), _) if staying.contains(&choice.source) => {
                self.world.saw(Feature::Forward);
                let event = translated.or(choice.event).expect("an event matched");
                let outcome = self.mounted(choice.source).signal(event);
                self.absorb(outcome);
                self.notice_mounted_finish(choice.source, staying);
                Some(if outcome == Outcome::Ignored { Outcome::Handled } else { outcome })
            }
            _ => Some(Outcome::Handled),
        }
    }

    fn leave(&mut self, route: &Route) {
        for &id in route.leaving.iter().rev() {
            if matches!(route.goal, Goal::Push(_)) {
                self.suspend(id);
            } else {
                self.add_to_ring(route.domain, id);
                self.exit(id);
            }
        }
    }

    fn suspend(&mut self, id: Id) {
        for child in self.active_children(id).into_iter().rev() {
            self.suspend(child);
        }
        if let Some(mounted) = &mut self.live(id).mounted {
            mounted.world.saw(Feature::MountedSuspended);
            mounted.suspend(ROOT);
            // What its hooks raised is dropped.
            let errors = std::mem::take(&mut mounted.call).errors;
            mounted.give_back(errors);
            self.absorb(Outcome::Handled);
        }
        for timer in &mut self.live(id).timers {
            timer.meanwhile.suspended = true;
        }
        self.run_hooks(id, Moment::Suspend);
    }

    fn add_to_ring(&mut self, owner: Id, child: Id) {
        let Some(size) = self.chart.states[owner].remember else { return };
        self.world.saw_if(self.chart.states[child].forget, Feature::Forgotten);
        if self.chart.states[child].forget || !self.active[&owner].frames.is_empty() {
            return;
        }
        let mut leaf = child;
        while !self.chart.is_leaf(leaf) && !self.chart.is_parallel(leaf) {
            leaf = self.active_children(leaf)[0];
        }
        let entry = (leaf, self.active[&child].clock);
        self.world.saw_if(self.active[&owner].ring.len() == size, Feature::RingOverflow);
        self.live(owner).ring.insert(0, entry);
        self.live(owner).ring.truncate(size);
    }

    /// Runs the exits of a state and all inside it. They stay in `active`, for actions to see.
    pub(super) fn exit(&mut self, id: Id) {
        let states = record(self.chart, &self.active, id);
        let suspended = &states - &self.active_ids();
        self.records.insert(id, Record { states, suspended, was_saved: false });
        self.exit_children(id);
        while let Some(frame) = self.live(id).frames.pop() {
            self.world.saw(Feature::StackUnwound);
            self.exit_frame(id, frame);
        }
        self.catch_up_and_stop_mounted(id);
        self.run_hooks(id, Moment::Exit);
    }

    /// A mounted machine stops before `always_update`, as a child would, unless `update` uses it.
    fn catch_up_and_stop_mounted(&mut self, id: Id) {
        let state = &self.chart.states[id];
        let updates = state.rules.iter().filter(|rule| matches!(rule.trigger, Trigger::Update));
        let updates: Vec<_> = updates.flat_map(|rule| &rule.action).collect();
        let mut readings = updates.iter().flat_map(|code| &code.readings);
        if !readings.any(|reading| matches!(reading, Reading::MountedLeaf(_))) {
            self.stop_mounted(id);
        }
        if state.always_update && !self.active[&id].updated {
            self.world.saw(Feature::AlwaysUpdate);
            self.run_all(updates, 0);
        }
        self.stop_mounted(id);
    }

    fn stop_mounted(&mut self, id: Id) {
        if let Some(mut mounted) = self.live(id).mounted.take() {
            mounted.stop(self.call.dt);
            self.absorb(Outcome::Handled);
        }
    }

    fn exit_children(&mut self, id: Id) {
        for child in self.active_children(id).into_iter().rev() {
            self.exit(child);
        }
    }

    fn exit_frame(&mut self, owner: Id, frame: States<'a>) {
        let seen = self.seen_as_active();
        let outer_unwinding = self.active_before_unwinding.replace(seen);
        let children = &self.chart.states[owner].children;
        let current = self.detach(children);
        self.active.extend(frame);
        self.exit_children(owner);
        self.detach(children);
        self.active.extend(current);
        self.active_before_unwinding = outer_unwinding;
    }

    /// Takes these states, and all inside them, out of the active ones.
    fn detach(&mut self, outermost: &[Id]) -> States<'a> {
        let is_inside = |id| outermost.iter().any(|&outer| self.chart.contains(outer, id));
        let (inside, outside) =
            std::mem::take(&mut self.active).into_iter().partition(|(id, _)| is_inside(*id));
        self.active = outside;
        inside
    }

    fn tally(&self, choices: &[Choice]) {
        let transitions = choices.iter().filter(|choice| choice.route.is_some());
        self.world.saw_if(transitions.count() > 1, Feature::TransitionsInSeveralRegions);
        let passes_argument = |it: &&Choice| matches!(it.rule.target, Some(Target::Conduit(index)) if self.chart.decides_anew(index));
        self.world.saw_if(
            choices.iter().filter(passes_argument).count() > 1,
            Feature::ArgumentsInSeveralRegions,
        );
        for Choice { rule, route, .. } in choices {
            self.world.saw_if(rule.reenter, Feature::Reenter);
            self.world.saw(match &rule.trigger {
                Trigger::On(pattern) if pattern.names.len() > 1 => Feature::OrPattern,
                Trigger::Priority(_) => Feature::PriorityRule,
                Trigger::Defer(_) => Feature::DeferOverruled,
                Trigger::Bind(_) if route.is_some() => Feature::BindingWithTarget,
                Trigger::Done(id) if self.chart.is_parallel(*id) => Feature::ParallelDone,
                Trigger::Done(_) => Feature::DoneTaken,
                Trigger::Always => Feature::Always,
                Trigger::When => Feature::When,
                Trigger::WhenLet => Feature::WhenLet,
                Trigger::After(_) => Feature::After,
                Trigger::Every(_) => Feature::Every,
                Trigger::Update => Feature::Update,
                _ => continue,
            });
        }
    }
}

/// The states inside `id` as history records them: a stack's oldest frame stands for the children.
fn record(chart: &Chart, states: &States, id: Id) -> BTreeSet<Id> {
    let states = states[&id].frames.first().unwrap_or(states);
    let children = chart.states[id].children.iter().filter(|child| states.contains_key(child));
    children.flat_map(|&child| record(chart, states, child).into_iter().chain([child])).collect()
}
