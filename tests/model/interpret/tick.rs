//! Time: clocks, and the clauses that a tick runs.

use statemachine::{FaultKind, Outcome};

use super::Machine;
use crate::chart::{Id, Rule, Trigger};
use crate::feature::Feature;

impl<'a> Machine<'a> {
    pub(super) fn tick(&mut self, units: i8) -> Outcome {
        if self.is_finished() {
            return Outcome::Ignored;
        }
        match u64::try_from(units) {
            Ok(dt) => {
                self.call.dt = dt;
                self.pass_time(dt);
            }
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
        let lengths_at_first: Vec<_> =
            self.chart.states[id].rules.iter().map(|it| self.length_of(it)).collect();
        let mut has_moved = false;
        for (place, rule) in self.chart.states[id].rules.iter().enumerate() {
            if !self.may_visit(id) {
                break;
            }
            if (has_moved || self.call.moved.contains(&id)) && rule.target.is_some() {
                self.timer(id, place).meanwhile.skipped = true;
                continue;
            }
            self.timer(id, place).meanwhile.changed_within_tick =
                self.length_of(rule) != lengths_at_first[place];
            self.asked.clear();
            if let Some(outcome) = self.run_clause(id, place, rule) {
                self.world.saw_if(has_moved, Feature::ClauseAfterTransition);
                has_moved |= outcome == Outcome::Transitioned;
            }
            let is_moved_by_error = self.offer_error();
            self.world.saw_if(is_moved_by_error, Feature::ErrorMovedInTick);
        }
        if self.chart.states[id].mount.is_some() && self.may_visit(id) {
            let outcome = self.mounted(id).tick(units);
            self.absorb(outcome);
            self.notice_mounted_finish(id, &self.active_ids());
            self.offer_error();
        }
    }

    fn run_clause(&mut self, id: Id, place: usize, rule: &'a Rule) -> Option<Outcome> {
        match rule.trigger {
            Trigger::When | Trigger::WhenLet => {}
            Trigger::Update => self.live(id).updated = true,
            Trigger::After(_) => return self.run_after(id, place),
            Trigger::Every(_) => return self.run_every(id, place),
            _ => return None,
        }
        let choice = self.try_rule(id, rule, None)?;
        Some(self.step(&[choice], 0))
    }
}
