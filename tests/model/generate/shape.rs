//! The tree of states, and each state's settings.

use std::rc::Rc;

use super::code::Site;
use super::{Builder, Part};
use crate::chart::{Chart, Data, Id, Kind, ROOT, State};

const DEEPEST_MOUNT: u8 = 2;

impl Builder<'_> {
    pub(super) fn grow_states(&mut self) {
        let size = if self.nesting == 0 { self.rng.usize(2..=18) } else { self.rng.usize(2..=5) };
        self.grow(None, Kind::State, size);
        for id in self.chart.ids() {
            self.add_settings(id);
        }
    }

    /// Adds a state with about `size` descendants.
    fn grow(&mut self, parent: Option<Id>, kind: Kind, size: usize) {
        let id = self.chart.states.len();
        self.chart.states.push(State { kind, parent, ..State::default() });
        if let Some(parent) = parent {
            self.chart.states[parent].children.push(id);
        }
        if size == 0 {
            return;
        }
        let sizes = self.share_out(size, kind);
        for mut size in sizes {
            // A region without children could never finish.
            if kind == Kind::Parallel && self.favours(Part::Finals, 90) {
                size = size.max(1);
            }
            let is_parallel =
                size >= 2 && self.maybe(Part::Regions, if size > 3 { 60 } else { 25 });
            self.grow(Some(id), if is_parallel { Kind::Parallel } else { Kind::State }, size);
        }
        // A `parallel` finishes only if all its regions can; a finished machine tests little more.
        let percent = match parent {
            None if self.nesting == 0 => 15,
            Some(parent) if !self.chart.is_parallel(parent) => 50,
            _ => 92,
        };
        if kind == Kind::State && self.maybe(Part::Finals, percent) {
            self.grow(Some(id), Kind::Final, 0);
        }
    }

    /// Splits descendants among children, and returns how many lie inside each.
    fn share_out(&mut self, size: usize, kind: Kind) -> Vec<usize> {
        let most = if self.chance(if kind == Kind::Parallel { 70 } else { 40 }) { 2 } else { 3 };
        let mut sizes = vec![0; size.min(most)];
        let is_lopsided = kind == Kind::State && self.chance(50);
        let favourite = self.rng.usize(..sizes.len());
        for _ in sizes.len()..size {
            let child = if is_lopsided { favourite } else { self.rng.usize(..sizes.len()) };
            sizes[child] += 1;
        }
        sizes
    }

    fn add_settings(&mut self, id: Id) {
        let State { kind, parent, .. } = self.chart.states[id];
        if kind == Kind::State && !self.chart.is_leaf(id) {
            let remember = self.maybe(Part::Rings, 45).then(|| self.rng.usize(1..=4));
            let stack = self.maybe(Part::Stacks, 45).then(|| self.rng.usize(1..=3));
            (self.chart.states[id].remember, self.chart.states[id].stack) = (remember, stack);
        }
        if parent.is_some_and(|parent| self.chart.states[parent].remember.is_some()) {
            self.chart.states[id].forget = self.chance(20);
        }
        let may_mount = kind == Kind::State && self.chart.is_leaf(id);
        if may_mount && self.nesting < DEEPEST_MOUNT && self.maybe(Part::Mounts, 30) {
            self.chart.states[id].mount = Some(self.chart_to_mount());
        }
        if self.maybe(Part::Data, 50) {
            let data = if self.is_only_entered_by_name(id) && self.chance(20) {
                Data::Required
            } else {
                Data::Default(self.code("default", Site::CONTEXT_ONLY))
            };
            self.chart.states[id].data = Some(data);
        }
    }

    fn chart_to_mount(&mut self) -> Rc<Chart> {
        let earlier = self.rng.choice(self.chart.mounted_charts()).cloned();
        match earlier {
            Some(chart) if self.chance(60) => chart,
            _ => {
                let manner = self.manner_of_mounted();
                Rc::new(Self::chart(
                    self.rng,
                    self.last_number,
                    self.chart.time,
                    manner,
                    self.nesting + 1,
                    self.is_clockwork,
                ))
            }
        }
    }

    /// Regions and what a ring brings back get no fields. `history` keeps clear by itself.
    fn is_only_entered_by_name(&self, id: Id) -> bool {
        let Some(parent) = self.chart.states[id].parent else { return true };
        !self.chart.is_parallel(parent) && self.chart.ring_owner(parent).is_none()
    }

    /// The states other than the machine that can finish.
    pub(super) fn finishable_states(&self) -> Vec<Id> {
        self.chart.ids().filter(|&id| id != ROOT && can_finish(&self.chart, id)).collect()
    }
}

fn can_finish(chart: &Chart, id: Id) -> bool {
    let state = &chart.states[id];
    match &state.mount {
        Some(mounted) => can_finish(mounted, ROOT),
        None if chart.is_parallel(id) => state.children.iter().all(|&id| can_finish(chart, id)),
        None => state.children.iter().any(|&id| chart.states[id].kind == Kind::Final),
    }
}
