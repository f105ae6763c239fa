//! What the driver prints about a machine after each call.

use super::{Machine, States};
use crate::chart::{Id, ROOT};
use crate::rig::call::Name;

/// What a machine keeps alive, with its suspended states and mounted machines.
#[derive(Default)]
pub struct Holdings {
    pub data: Vec<u64>,
    pub parcels: usize,
}

impl Machine<'_> {
    pub(super) fn show(&mut self) {
        if !self.active.is_empty() {
            self.show_queries();
            self.show_answers();
        }
        let Holdings { mut data, parcels } = self.holdings();
        data.sort_unstable();
        self.world.print(format!("live data {data:?}"));
        self.world.print(format!("live parcels {parcels}"));
    }

    fn show_queries(&self) {
        self.show_states("active", self.active.keys().copied().filter(|&id| id != ROOT));
        self.show_states("leaves", self.leaves());
        self.world.print(format!("finished {}", self.is_finished()));
        if !self.chart.has_regions() {
            self.show_states("state", self.leaves());
        }
        for id in self.chart.ids() {
            let (name, live) = (self.chart.state_name(id), self.active.get(&id));
            if let Some(datum) = live.and_then(|live| live.datum) {
                self.world.print(format!("data {name} {}", datum.read()));
            }
            if self.chart.states[id].remember.is_some() {
                let ring = live.iter().flat_map(|live| &live.ring);
                self.show_list(
                    &format!("ring {name}"),
                    ring.map(|(id, time)| format!("S{id}:{time}")),
                );
            }
        }
        for chart in self.chart.mounted_charts() {
            let mut running = self.active.values().filter_map(|live| live.mounted.as_ref());
            if let Some(first) = running.find(|mounted| mounted.chart.name == chart.name) {
                self.show_states(&format!("mounted {}", chart.name), first.leaves());
            }
        }
    }

    fn show_states(&self, label: &str, ids: impl Iterator<Item = Id>) {
        self.show_list(label, ids.map(|id| format!("S{id}")));
    }

    fn show_list(&self, label: &str, items: impl Iterator<Item = String>) {
        self.world.print(items.fold(label.into(), |line, item| line + " " + &item));
    }

    pub(super) fn holdings(&self) -> Holdings {
        let mut holdings = Holdings::default();
        holdings.add_machine(self);
        holdings
    }
}

impl Holdings {
    fn add_machine(&mut self, machine: &Machine) {
        self.parcels += machine.kept.iter().filter(|it| it.event.name == Name::Gift).count();
        self.add_states(&machine.active);
    }

    fn add_states(&mut self, states: &States) {
        for live in states.values() {
            self.data.extend(live.datum.map(|datum| datum.tag));
            for frame in &live.frames {
                self.add_states(frame);
            }
            if let Some(mounted) = &live.mounted {
                self.add_machine(mounted);
            }
        }
    }
}
