//! The second half of a step: working out what is entered, entering it, and `done`.

use std::collections::{BTreeMap, BTreeSet};

use super::select::{Goal, Route};
use super::{Datum, Live, Machine, States, Stimulus, Timer};
use crate::chart::{Data, Entry, Field, Id, Kind, Moment, ROOT, Trigger};
use crate::feature::Feature;

/// What a step is going to make active.
#[derive(Default)]
pub struct Arrival<'a> {
    /// The states that targets name, with their ancestors.
    aimed_at: BTreeSet<Id>,
    entered: BTreeSet<Id>,
    /// For each state whose `initial` is taken, the fields that this gives and to which states.
    initial_fields: BTreeMap<Id, Vec<(Id, &'a Field)>>,
    pub(super) given: BTreeMap<Id, Datum>,
    pub(super) resumed: States<'a>,
}

/// Whose entries these are: a target's fields run at once, and those of `initial` with the defaults.
#[derive(Clone, Copy)]
enum Origin {
    Target { n: u8 },
    Initial { of: Id },
}

impl<'a> Machine<'a> {
    pub(super) fn plan(&mut self, route: &Route<'a>, n: u8, arrival: &mut Arrival<'a>) {
        self.world.saw_if(matches!(route.goal, Goal::Push(_)), Feature::Push);
        match route.goal {
            Goal::Pop => return self.world.saw(Feature::Pop),
            Goal::Remembered(id) => arrival.aimed_at.extend(self.chart.lineage(id)),
            Goal::States(entries) | Goal::Fallback(entries) | Goal::Push(entries) => {
                self.aim(entries, Origin::Target { n }, arrival);
            }
        }
        if self.chart.is_parallel(route.domain) {
            let regions = self.chart.states[route.domain].children.len();
            self.world.saw_if(route.leaving.len() < regions, Feature::SomeRegionsOnly);
            for &region in &route.leaving {
                self.descend(region, arrival);
            }
        } else {
            self.descend_into_child(route.domain, arrival);
        }
    }

    fn aim(&mut self, entries: &'a [Entry], origin: Origin, arrival: &mut Arrival<'a>) {
        let leaves = entries.iter().filter(|entry| self.chart.is_leaf(entry.state()));
        self.world.saw_if(leaves.count() > 1, Feature::SeveralTargets);
        for entry in entries {
            arrival.aimed_at.extend(self.chart.lineage(entry.state()));
            match (entry, origin) {
                (Entry::State { field: None, .. }, _) => {}
                (Entry::State { id, field: Some(field) }, Origin::Target { n }) => {
                    self.world.saw(Feature::TargetField);
                    arrival.given.insert(*id, self.evaluate(field, n));
                }
                (Entry::State { id, field: Some(field) }, Origin::Initial { of }) => {
                    self.world.saw(Feature::InitialField);
                    arrival.initial_fields.entry(of).or_default().push((*id, field));
                }
                (Entry::History { of, deep, fallback }, _) => {
                    let Some(record) = self.records.get(of) else {
                        self.world.saw_if(!fallback.is_empty(), Feature::HistoryElse);
                        self.aim(fallback, origin, arrival);
                        continue;
                    };
                    self.world.saw_if(record.was_saved, Feature::SavedHistory);
                    self.world.saw(if *deep {
                        Feature::DeepHistory
                    } else {
                        Feature::ShallowHistory
                    });
                    self.world.saw_if(
                        matches!(origin, Origin::Initial { .. }),
                        Feature::HistoryAsInitial,
                    );
                    let is_restored =
                        |id: &&Id| *deep || self.chart.states[**id].parent == Some(*of);
                    arrival.aimed_at.extend(record.states.iter().filter(is_restored));
                    self.world.saw_if(
                        record.suspended.iter().any(|id| is_restored(&id)),
                        Feature::HistoryOfSuspended,
                    );
                }
            }
        }
    }

    /// Marks a state as entered, and all that then is inside it.
    pub(super) fn descend(&mut self, id: Id, arrival: &mut Arrival<'a>) {
        let chart = self.chart;
        arrival.entered.insert(id);
        if chart.is_parallel(id) {
            let is_nested = chart.lineage(id).skip(1).any(|outer| chart.is_parallel(outer));
            self.world.saw_if(is_nested, Feature::NestedRegions);
            for &region in &chart.states[id].children {
                self.descend(region, arrival);
            }
        } else if !chart.is_leaf(id) {
            self.descend_into_child(id, arrival);
        }
    }

    fn descend_into_child(&mut self, id: Id, arrival: &mut Arrival<'a>) {
        let state = &self.chart.states[id];
        let aimed_child =
            |it: &Arrival| state.children.iter().copied().find(|id| it.aimed_at.contains(id));
        if aimed_child(arrival).is_none() {
            self.aim(&state.initial, Origin::Initial { of: id }, arrival);
        }
        self.descend(aimed_child(arrival).expect("`initial` lies inside its state"), arrival);
    }

    pub(super) fn arrive(&mut self, mut arrival: Arrival<'a>, head_start: u64) {
        let mut present = self.active_ids();
        for id in self.chart.ids() {
            if arrival.entered.contains(&id) {
                self.build(id, arrival.given.remove(&id), head_start);
            }
            for (inner, field) in arrival.initial_fields.remove(&id).unwrap_or_default() {
                arrival.given.insert(inner, self.evaluate(field, 0));
            }
        }
        let resumed: BTreeSet<Id> = arrival.resumed.keys().copied().collect();
        self.active.extend(arrival.resumed);
        // Resuming raises no `done`, so a resumed `final` must count when another region's is entered.
        present.extend(&resumed);
        for &id in arrival.entered.union(&resumed) {
            present.insert(id);
            self.call.touched.insert(id);
            if arrival.entered.contains(&id) {
                self.enter(id, head_start, &present);
            } else {
                self.resume(id, &present);
            }
        }
    }

    fn build(&mut self, id: Id, given: Option<Datum>, head_start: u64) {
        let state = &self.chart.states[id];
        let datum = given.or_else(|| match state.data.as_ref()? {
            Data::Default(code) => Some(self.fresh_datum(code, 0)),
            Data::Required => panic!("the generator left S{id} without its field"),
        });
        let timers = vec![Timer { unspent: head_start, ..Timer::default() }; state.rules.len()];
        self.active.insert(id, Live { datum, clock: head_start, timers, ..Live::default() });
    }

    fn enter(&mut self, id: Id, head_start: u64, present: &BTreeSet<Id>) {
        let state = &self.chart.states[id];
        self.run_hooks(id, Moment::Enter);
        if let Some(chart) = &state.mount {
            let mut mounted = Machine::new(chart, self.world);
            let outcome = mounted.start(head_start);
            self.live(id).mounted = Some(Box::new(mounted));
            self.absorb(outcome);
            self.notice_mounted_finish(id, present);
        }
        if let (Kind::Final, Some(parent)) = (state.kind, state.parent) {
            self.raise_done(parent, present);
        }
    }

    fn resume(&mut self, id: Id, present: &BTreeSet<Id>) {
        self.run_hooks(id, Moment::Resume);
        if let Some(mounted) = &mut self.live(id).mounted {
            let all = mounted.active_ids();
            for &inner in &all {
                mounted.resume(inner, &all);
            }
            mounted.call.matched = true;
            let outcome = mounted.complete(None);
            self.absorb(outcome);
            self.notice_mounted_finish(id, present);
        }
    }

    pub(super) fn mounted(&mut self, id: Id) -> &mut Machine<'a> {
        self.live(id).mounted.as_mut().expect("the state runs a machine")
    }

    pub(super) fn notice_mounted_finish(&mut self, id: Id, present: &BTreeSet<Id>) {
        if self.mounted(id).is_finished() && !self.live(id).mounted_is_done {
            self.world.saw(Feature::MountedFinished);
            self.live(id).mounted_is_done = true;
            self.raise_done(id, present);
        }
    }

    fn raise_done(&mut self, id: Id, present: &BTreeSet<Id>) {
        if id == ROOT {
            return;
        }
        let mut rules = self.chart.states.iter().flat_map(|state| &state.rules);
        let is_awaited = rules.any(|rule| matches!(rule.trigger, Trigger::Done(it) if it == id));
        let is_pending =
            self.call.raised.iter().any(|it| matches!(it, Stimulus::Done(it) if *it == id));
        if is_awaited && !is_pending {
            self.call.raised.push_back(Stimulus::Done(id));
        }
        let parent = self.chart.states[id].parent.expect("only the machine has no parent");
        if self.chart.is_parallel(parent) && self.is_done(parent, present) {
            self.raise_done(parent, present);
        }
    }

    /// Whether a state is finished, if only the `present` states count as active.
    pub(super) fn is_done(&self, id: Id, present: &BTreeSet<Id>) -> bool {
        let state = &self.chart.states[id];
        let mut children = state.children.iter();
        if !present.contains(&id) {
            false
        } else if state.mount.is_some() {
            self.active[&id].mounted.as_ref().is_some_and(|mounted| mounted.is_finished())
        } else if state.kind == Kind::Parallel {
            children.all(|&region| self.is_done(region, present))
        } else {
            children.any(|id| present.contains(id) && self.chart.states[*id].kind == Kind::Final)
        }
    }
}
