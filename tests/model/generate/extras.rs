//! Gives a finished machine buffers, queries and parameters for its conduits.

use super::Builder;
use super::code::Site;
use crate::chart::{
    Branch, Conduit, Entry, Events, Field, Id, Kind, Pattern, ROOT, Reading, Rule, Target, Trigger,
};
use crate::rig::call::Name;

impl Builder<'_> {
    pub(super) fn add_extras(&mut self) {
        self.chart.has_dry_run = !self.chart.is_mounted && self.chance(70);
        if self.chart.events == Events::Own && self.chance(75) {
            self.add_buffers();
        }
        if !self.chart.is_mounted && self.chance(60) {
            self.add_queries();
        }
        if self.chance(60) {
            self.add_parameters();
            self.add_conduits_of_regions();
        }
    }

    fn add_buffers(&mut self) {
        for rule in self.chart.states.iter_mut().flat_map(|state| &mut state.rules) {
            if matches!(rule.trigger, Trigger::Defer(_)) && self.rng.u8(..3) > 0 {
                rule.kept_for = Some(self.rng.u8(..7));
            }
        }
    }

    fn add_queries(&mut self) {
        for id in self.chart.ids() {
            let state = &self.chart.states[id];
            let ends_machine = state.kind == Kind::Final && state.parent == Some(ROOT);
            while !ends_machine && self.chance(35) {
                let pattern = self.pattern(vec![Name::Ping]);
                let site =
                    Site { binding: pattern.binds_n.then_some(Reading::N), ..Site::inside(id) };
                let guard = self.chance(60).then(|| self.guard(site));
                let value = self.guard(site);
                let trigger = Trigger::Query(pattern, value.number * 1_000_000, value.reading);
                let rule =
                    Rule { guard, target: None, ..Rule::bare(trigger, Target::Pop(Vec::new())) };
                self.chart.states[id].rules.push(rule);
            }
        }
    }

    /// Chance alone seldom sends several regions through conduits in one step. Each gets one of its own,
    /// which may lead on to one that they share.
    fn add_conduits_of_regions(&mut self) {
        let Some(parallel) = self.chart.ids().find(|&id| self.chart.is_parallel(id)) else {
            return;
        };
        let anew = Target::States(vec![Entry::State { id: parallel, field: None }]);
        let Some(shared) = self.conduit_for(parallel, vec![anew]) else { return };
        for region in self.chart.states[parallel].children.clone() {
            let mut targets = vec![Target::Conduit(shared)];
            if !self.chart.is_leaf(region) {
                targets.insert(0, Target::States(self.entries_below(region, Site::CONDUIT, 20)));
            }
            let Some(own) = self.conduit_for(region, targets) else { continue };
            // The regions choose alike, since a way out of one would overrule the others.
            for branch in &mut self.chart.conduits[own].branches {
                let guard = branch.guard.as_mut().unwrap();
                (guard.reading, guard.odd) =
                    (Reading::Bit(0), matches!(branch.target, Target::States(_)));
                branch.action.iter_mut().for_each(|action| action.readings.push(Reading::N));
            }
            let pattern = Pattern { names: vec![Name::Num], binds_n: true, n_at_most: None };
            self.chart.states[region]
                .rules
                .insert(0, Rule::bare(Trigger::On(pattern), Target::Conduit(own)));
        }
    }

    fn conduit_for(&mut self, source: Id, targets: Vec<Target>) -> Option<usize> {
        if !targets.iter().all(|target| self.is_valid(source, false, target)) {
            return None;
        }
        let branches = targets.into_iter().map(|target| Branch {
            guard: Some(self.guard(Site::CONDUIT)),
            target,
            action: Some(self.code("branch", Site::CONDUIT)),
        });
        let conduit = Conduit {
            written_in: ROOT,
            has_parameter: true,
            condition: None,
            branches: branches.collect(),
        };
        self.chart.conduits.push(conduit);
        Some(self.chart.conduits.len() - 1)
    }

    fn add_parameters(&mut self) {
        for conduit in &mut self.chart.conduits {
            conduit.has_parameter = self.rng.u8(..3) > 0;
            for branch in conduit.branches.iter_mut().filter(|_| conduit.has_parameter) {
                if let Some(guard) = branch.guard.as_mut().filter(|_| self.rng.bool()) {
                    guard.reading = Reading::N;
                }
                branch.action.iter_mut().for_each(|action| action.readings.push(Reading::N));
                match &mut branch.target {
                    Target::Conduit(_) => {}
                    Target::States(entries)
                    | Target::Push(entries)
                    | Target::Pop(entries)
                    | Target::Last(entries)
                    | Target::Revert(_, entries) => read_n_in_fields(entries),
                }
            }
        }
    }

    /// Leaves only timers, which no guard holds back, and what follows from them.
    pub(super) fn reduce_to_clockwork(&mut self) {
        for state in &mut self.chart.states {
            for rule in state.rules.iter_mut().filter(|rule| rule.trigger.length().is_some()) {
                rule.guard = None;
            }
        }
    }
}

fn read_n_in_fields(entries: &mut [Entry]) {
    for entry in entries {
        match entry {
            Entry::State { field: Some(Field::Fresh(code)), .. } => code.readings.push(Reading::N),
            Entry::State { .. } => {}
            Entry::History { fallback, .. } => read_n_in_fields(fallback),
        }
    }
}
