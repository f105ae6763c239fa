//! Time: clocks, and the clauses that a tick runs.

use statemachine::{FaultKind, Outcome};

use super::{Machine, Timer};
use crate::chart::{Id, Rule, Trigger};
use crate::feature::Feature;

impl<'a> Machine<'a> {
    pub(super) fn tick(&mut self, units: i8) -> Outcome {
        if self.is_finished() {
            return Outcome::Ignored;
        }
        match u64::try_from(units) {
            Ok(dt) => self.call.dt = dt,
            Err(_) => self.fault(FaultKind::InvalidDt, None),
        }
        for id in self.active_ids() {
            if self.may_visit(id) {
                self.visit(id, units);
            }
        }
        self.call.matched = true;
        self.complete(None)
    }

    fn may_visit(&self, id: Id) -> bool {
        !self.call.touched.contains(&id) && !self.must_end_call()
    }

    fn visit(&mut self, id: Id, units: i8) {
        let dt = self.call.dt;
        self.live(id).clock += dt;
        for timer in &mut self.live(id).timers {
            timer.unspent += dt;
        }
        let mut has_moved = false;
        for (place, rule) in self.chart.states[id].rules.iter().enumerate() {
            if !self.may_visit(id) || (has_moved && rule.target.is_some()) {
                continue;
            }
            self.asked.clear();
            if let Some(outcome) = self.run_clause(id, place, rule) {
                self.world.saw_if(has_moved, Feature::ClauseAfterTransition);
                has_moved |= outcome == Outcome::Transitioned;
            }
        }
        if self.chart.states[id].mount.is_some() && self.may_visit(id) {
            let outcome = self.mounted(id).tick(units);
            self.absorb(outcome);
            self.notice_mounted_finish(id, &self.active_ids());
        }
    }

    fn run_clause(&mut self, id: Id, place: usize, rule: &'a Rule) -> Option<Outcome> {
        match rule.trigger {
            Trigger::When | Trigger::WhenLet => {}
            Trigger::Update => self.live(id).updated = true,
            Trigger::After(delay) => return self.run_after(id, place, self.amount(delay).into()),
            Trigger::Every(period) => {
                let period = self.amount(period).into();
                let unspent = self.live(id).timers[place].unspent.checked_sub(period)?;
                self.world.saw_if(unspent >= period, Feature::EveryBacklog);
                self.live(id).timers[place].unspent = unspent;
            }
            _ => return None,
        }
        let choice = self.try_rule(id, rule, None)?;
        Some(self.step(&[choice], 0))
    }

    fn run_after(&mut self, id: Id, place: usize, delay: u64) -> Option<Outcome> {
        let Timer { fired, held_back, .. } = self.live(id).timers[place];
        let overshoot = self.live(id).clock.checked_sub(delay).filter(|_| !fired);
        // A delay that grows past the clock makes the rule wait afresh.
        self.live(id).timers[place].held_back = overshoot.is_some();
        let overshoot = overshoot?;
        let choice = self.try_rule(id, &self.chart.states[id].rules[place], None)?;
        let faults = choice.route.as_ref().is_some_and(|route| self.overflow(route).is_some());
        self.live(id).timers[place].fired = !faults;
        let feature = if held_back { Feature::AfterHeldBack } else { Feature::Overshoot };
        self.world.saw_if(choice.route.is_some() && overshoot > 0, feature);
        Some(self.step(&[choice], if held_back { 0 } else { overshoot }))
    }
}
