//! Adds what the machine holds after a call to its record.

use statemachine::__private;
use statemachine::__private::details::Value;
use statemachine::__private::viewing::{Viewed, Viewer};

use super::Probe;
use crate::record::{Item, Note, narrow};

#[doc(hidden)]
impl Viewer for Probe {
    fn leaf(&mut self, node: usize) {
        self.record.items.push(Item::Leaf(narrow(node)));
    }

    fn clock(&mut self, node: usize, time: f64) {
        self.record.items.push(Item::Clock(narrow(node), time));
    }

    fn data(&mut self, node: usize, data: Value<'_>) {
        if let Some(data) = data.filter(|_| self.store.settings.shows_data) {
            let text = self.record.write(format_args!("{data:?}"), self.limits.1);
            self.record.items.push(Item::Data(narrow(node), text));
        }
    }

    fn kept(&mut self, name: &'static str, event: Value<'_>, left: Option<f64>) {
        match event.filter(|_| self.store.settings.shows_data) {
            Some(event) => self.note(Note::Kept, format_args!("{event:?}")),
            None => self.note(Note::Kept, format_args!("{name}")),
        }
        if let Some(left) = left {
            self.step(Item::TimeLeft(left));
        }
    }

    fn mounted(&mut self, node: usize, chart: &'static __private::Chart, machine: &dyn Viewed) {
        let place = self.place_of(chart);
        self.record.items.push(Item::Into { node: narrow(node), chart: self.charts[place].id });
        machine.view(self);
        self.record.items.push(Item::Out);
    }
}
