//! `advance`: ticks that end at the deadlines of timers.

use statemachine::{FaultKind, Outcome};

use super::Machine;
use crate::feature::Feature;

impl Machine<'_> {
    pub(super) fn advance(&mut self, units: i8) -> Outcome {
        if units < 0 || self.is_finished() {
            return self.tick(units);
        }
        let (mut left, mut outcome, mut without_time) = (units, Outcome::Ignored, 0);
        loop {
            let due = self.next_timer();
            if self.is_finished() || (left == 0 && due != Some(0) && outcome != Outcome::Ignored) {
                return outcome;
            }
            without_time = if due == Some(0) { without_time + 1 } else { 0 };
            self.world.saw_if(due == Some(0), Feature::AdvanceWithoutTime);
            if without_time > self.settle_limit() {
                self.world.saw(Feature::AdvanceUnsettled);
                self.report(FaultKind::Unsettled { steps: self.settle_limit() }, None);
                return Outcome::Faulted;
            }
            let part = due.and_then(|due| i8::try_from(due).ok()).map_or(left, |due| due.min(left));
            left -= part;
            self.world.saw_if(left > 0, Feature::AdvanceCut);
            let earlier = self.world.returned.take();
            let latest = self.tick(part);
            self.join_calls(earlier);
            match latest {
                Outcome::Faulted => return latest,
                _ if outcome != Outcome::Transitioned => outcome = latest,
                _ => {}
            }
        }
    }

    fn next_timer(&self) -> Option<u64> {
        let own = self.active.keys().filter_map(|&id| self.time_left(id));
        let mounted = self.active.values().filter_map(|live| live.mounted.as_ref()?.next_timer());
        own.chain(mounted).min().filter(|_| !self.is_finished())
    }
}
