//! The questions that change nothing.

use statemachine::Outcome;

use super::kept::only_defer;
use super::{Machine, Stimulus};
use crate::chart::{Id, ROOT, Trigger};
use crate::feature::Feature;
use crate::rig::call::{Name, Signal};
use crate::rig::driver::DRY_RUN;

impl Machine<'_> {
    pub(super) fn dry_run(&mut self, event: Signal) {
        if !self.chart.has_dry_run || Name::DELEGATES.contains(&event.name) {
            return;
        }
        let choices =
            if self.is_finished() { Vec::new() } else { self.select(Stimulus::Event(event)) };
        let routes: Vec<_> = choices.iter().filter_map(|choice| choice.route.as_ref()).collect();
        let outcome = match &routes[..] {
            _ if choices.is_empty() => Outcome::Ignored,
            [] if !only_defer(&choices) => Outcome::Handled,
            [] if self.has_room(event, &choices) => Outcome::Deferred,
            [_, ..] if routes.iter().all(|route| self.overflow(route).is_none()) => {
                Outcome::Transitioned
            }
            _ => Outcome::Faulted,
        };
        self.world.saw(if outcome == Outcome::Faulted {
            Feature::DryRunFaulted
        } else {
            Feature::DryRun
        });
        self.world.print(format!("{DRY_RUN}{outcome:?}"));
    }

    pub(super) fn show_answers(&mut self) {
        for id in self.active_ids().into_iter().filter(|&id| id != ROOT) {
            let leaf = self
                .leaves()
                .find(|&leaf| self.chart.contains(id, leaf))
                .map(|leaf| format!("S{leaf}"));
            let clock = self.chart.has_clock(id).then_some(self.active[&id].clock);
            let left = self.time_left(id).filter(|_| !self.is_finished());
            self.world.saw_if(left.is_some(), Feature::TimeLeft);
            self.world.print(format!("asked S{id} {leaf:?} {clock:?} {left:?}"));
        }
        let n = self.world.bits.get() % 4;
        self.asked.clear();
        let value = if self.is_finished() { None } else { self.mood(ROOT, n) };
        self.world.saw(if value.is_some() {
            Feature::QueryAnswered
        } else {
            Feature::QueryDefault
        });
        self.world.print(format!("mood {}", value.unwrap_or(n.into())));
    }

    fn mood(&mut self, id: Id, n: u8) -> Option<u64> {
        let inner = self.active_children(id).into_iter().find_map(|child| self.mood(child, n));
        inner.or_else(|| {
            self.chart.states[id].rules.iter().find_map(|rule| {
                let Trigger::Query(pattern, number, reading) = &rule.trigger else { return None };
                let matches = pattern.matches(Signal { name: Name::Ping, n })
                    && self.passes(rule.guard.as_ref(), n);
                matches.then(|| number + self.read(*reading, n))
            })
        })
    }

    pub(super) fn time_left(&self, id: Id) -> Option<u64> {
        let live = &self.active[&id];
        let timers = self.chart.states[id].rules.iter().zip(&live.timers);
        let left = timers.filter_map(|(rule, timer)| match &rule.trigger {
            Trigger::After(delay) if !timer.fired && !timer.held_back => {
                Some(self.length(delay).saturating_sub(live.clock))
            }
            Trigger::Every(period) => Some(self.length(period).saturating_sub(timer.unspent)),
            _ => None,
        });
        left.min()
    }
}
