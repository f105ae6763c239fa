//! Timers whose length changes while their state waits.

use core::hash::{Hash, Hasher};

use super::Clock;
use crate::Time;

/// The length that a timer had at the last tick, or zero before the first.
///
/// It is a note about the context rather than a part of the state, so all of them are equal.
#[derive(Clone, Copy, Debug)]
pub struct LastDelay<T: Time>(pub(super) Clock<T>);

impl<T: Time> LastDelay<T> {
    pub const UNKNOWN: Self = Self(Clock::ZERO);

    /// The most that an `after` can be overdue by.
    ///
    /// If `delay` has shrunk, the time before this tick was waited for the longer one, and is no overshoot.
    #[inline]
    pub fn overshoot_limit(&mut self, clock: Clock<T>, delay: T, dt: T) -> Clock<T> {
        let overdue = clock.beyond(self.replace(delay));
        let tick = Clock(dt.times(1));
        if overdue.0 < tick.0 { tick } else { overdue }
    }

    /// If the `period` of an `every` has shrunk, the time from before this tick owes as many periods
    /// as it did, and the one that was under way.
    #[inline]
    pub fn follow_period(&mut self, unspent: &mut Clock<T>, period: T, dt: T) {
        let earlier = self.replace(period);
        let waited = unspent.beyond(dt);
        if period < earlier && earlier > T::default() && waited.has_reached(period) {
            let (owed, rest) = earlier.divide(waited.0);
            let under_way = Clock(rest).at_most(self.0);
            unspent.0 = dt.add_to(under_way.time().add_to(period.times(owed)));
        }
    }

    /// What it holds is finite, so that any format can save it.
    #[inline]
    fn replace(&mut self, delay: T) -> T {
        core::mem::replace(&mut self.0, Clock(delay.times(1))).time()
    }
}

impl<T: Time> PartialEq for LastDelay<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T: Time> Eq for LastDelay<T> {}

impl<T: Time> Hash for LastDelay<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// # Panics
/// If `delay` is NaN, which no clock ever reaches.
#[inline]
#[track_caller]
pub fn check_delay<T: Time>(delay: T, timer: &str) {
    assert!(
        delay.partial_cmp(&delay).is_some(),
        "{timer} is NaN, so it would never fire; write `INFINITY` if that is meant"
    );
}
