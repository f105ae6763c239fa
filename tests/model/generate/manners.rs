//! Gives a finished machine errors to meet, and futures to await.

use super::Builder;
use super::code::{BITS, Site};
use crate::chart::{Code, Effect, Id, Kind, Manner, Pattern, Reading, Trigger};

impl Builder<'_> {
    /// Every kind of machine gets every kind that it can mount. It draws nothing, to leave the rest as it is.
    pub(super) fn manner_of_mounted(&self) -> Manner {
        let Manner { fails, is_async } = self.chart.manner;
        let number = *self.last_number;
        Manner { fails: (number % 3 == 0) != fails, is_async: is_async && number % 4 != 0 }
    }

    pub(super) fn add_manner(&mut self) {
        let catches = self.chance(80);
        for id in self.chart.ids().filter(|_| self.chart.manner.fails).collect::<Vec<_>>() {
            while catches && self.chart.states[id].kind != Kind::Final && self.chance(35) {
                let n_at_most = self.chance(50).then(|| self.rng.u8(..3));
                let pattern = Pattern { names: Vec::new(), binds_n: self.rng.bool(), n_at_most };
                let rule = self.rule(id, Trigger::Error(pattern));
                self.chart.states[id].rules.push(rule);
            }
            self.add_attempts(id);
        }
        let mut states = std::mem::take(&mut self.chart.states);
        let mut conduits = std::mem::take(&mut self.chart.conduits);
        for state in &mut states {
            state.hooks.iter_mut().for_each(|hook| self.disturb(&mut hook.code, 20));
            for rule in &mut state.rules {
                rule.action.iter_mut().for_each(|code| self.disturb(code, 35));
                rule.attempt.iter_mut().for_each(|code| self.disturb(code, 90));
            }
        }
        let branches = conduits.iter_mut().flat_map(|conduit| &mut conduit.branches);
        branches.flat_map(|branch| &mut branch.action).for_each(|code| self.disturb(code, 35));
        (self.chart.states, self.chart.conduits) = (states, conduits);
    }

    fn add_attempts(&mut self, id: Id) {
        for place in 0..self.chart.states[id].rules.len() {
            let trigger = &self.chart.states[id].rules[place].trigger;
            if matches!(
                trigger,
                Trigger::Defer(_) | Trigger::Forward(..) | Trigger::Always | Trigger::Update
            ) {
                continue;
            }
            let binds_n = trigger.binds_n();
            if self.chance(30) {
                let site = Site { binding: binds_n.then_some(Reading::N), ..Site::inside(id) };
                self.chart.states[id].rules[place].attempt = Some(self.code("try", site));
            }
        }
    }

    fn disturb(&mut self, code: &mut Code, percent_failing: u8) {
        let Manner { fails, is_async } = self.chart.manner;
        let failure =
            (fails && self.chance(percent_failing)).then(|| Effect::FailIf(self.rng.u8(..BITS)));
        let pause = (is_async && self.chance(40)).then_some(Effect::Pause);
        for effect in failure.into_iter().chain(pause) {
            code.effects.insert(self.rng.usize(..=code.effects.len()), effect);
        }
    }
}
