//! The timers of one character. An update adds to one sum, and looks at them only when one may be due.

use super::Tag;
use super::room::{Roomy, clone_by_field};
use crate::time::Counting;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Timer {
    pub tag: Tag,
    pub seconds: f32,
    pub elapsed: f64,
}

#[derive(Debug)]
pub(super) struct Timers {
    list: Roomy<Timer>,
    /// The time that has yet to be added to each `elapsed`.
    owed: f64,
    /// None is due while `owed` is less.
    wake_at: f64,
}

/// More than the share of its time by which a timer may be early.
const EARLY: f64 = 1e-5;

impl Timers {
    pub const fn new() -> Self {
        Self { list: Roomy::new(), owed: 0.0, wake_at: f64::INFINITY }
    }

    /// Tells whether one may be due.
    #[inline]
    pub fn advance(&mut self, dt: f32) -> bool {
        self.owed = dt.add_to(self.owed);
        self.owed >= self.wake_at
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Timer> + Clone {
        self.list.iter().map(|&timer| Timer { elapsed: timer.elapsed + self.owed, ..timer })
    }

    pub fn start(&mut self, timer: Timer) {
        self.end_where(|_| false);
        self.wake_at = self.wake_at.min(timer.soonest_end());
        self.list.push(timer);
    }

    #[inline]
    pub fn end_where(&mut self, mut is_over: impl FnMut(&Timer) -> bool) {
        let (mut kept, mut wake_at) = (0, f64::INFINITY);
        for place in 0..self.list.len() {
            let timer = Timer { elapsed: self.list[place].elapsed + self.owed, ..self.list[place] };
            if !is_over(&timer) {
                wake_at = wake_at.min(timer.soonest_end());
                self.list[kept] = timer;
                kept += 1;
            }
        }
        self.list.truncate(kept);
        (self.owed, self.wake_at) = (0.0, wake_at);
    }

    pub fn make_room_for(&mut self, timers: usize) {
        self.list.make_room_for(timers);
    }
}

impl Timer {
    pub fn is_due(&self) -> bool {
        self.seconds.is_reached_by(self.elapsed)
    }

    fn soonest_end(&self) -> f64 {
        f64::from(self.seconds) * (1.0 - EARLY) - self.elapsed
    }
}

impl Default for Timers {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for Timers {
    clone_by_field!(list, owed, wake_at);
}
