//! Cuts the time of one `advance` at the deadlines of timers.

use crate::__private::{Clock, is_step};
use crate::{Outcome, Time};

pub struct Parts<T: Time> {
    whole: T,
    passed: Clock<T>,
    has_begun: bool,
    /// How many more parts of no length may follow each other.
    patience: u32,
    settle: u32,
}

pub enum Part<T> {
    Tick(T),
    /// Timers keep falling due without any time passing.
    Unsettled,
    Over,
}

impl<T: Time> Parts<T> {
    #[inline]
    pub fn of(whole: T, settle: u32) -> Self {
        Self { whole, passed: Clock::ZERO, has_begun: false, patience: settle, settle }
    }

    /// What follows the parts that have come to `outcome`. `due` gives the time until the next timer.
    #[inline]
    pub fn next(&mut self, outcome: Outcome, due: impl FnOnce() -> Option<T>) -> Part<T> {
        let is_first = !core::mem::replace(&mut self.has_begun, true);
        if outcome == Outcome::Faulted {
            return Part::Over;
        } else if !is_step(self.whole) {
            return Part::Tick(self.whole);
        }
        let (zero, due) = (T::default(), due());
        let left = self.passed.until(self.whole).unwrap_or(zero);
        let length = due.map_or(left, |due| self.length_toward(due, left));
        self.passed.advance(length);
        if length > zero {
            self.patience = self.settle;
        } else if due.is_some_and(|due| due <= zero) {
            let Some(patience) = self.patience.checked_sub(1) else { return Part::Unsettled };
            self.patience = patience;
        } else if !is_first {
            return Part::Over;
        }
        Part::Tick(length)
    }

    /// A deadline that only the rounding of floats keeps from the end of the whole is at that end.
    #[inline]
    fn length_toward(&self, due: T, left: T) -> T {
        let (mut deadline, mut end) = (self.passed, Clock::ZERO);
        deadline.advance(due);
        end.advance(self.whole);
        let is_at_end = deadline.has_reached(self.whole);
        // Exact time saturates, and has no rounding.
        let is_by_rounding = T::ROUNDS && due > left && end.has_reached(deadline.time());
        if !is_at_end || is_by_rounding { due } else { left }
    }
}
