//! The time that a state has been active, and the progress of its `after` rules.

use core::fmt;
use core::hash::{Hash, Hasher};

use crate::Time;
use crate::time::identity;

/// Time accumulated from ticks.
#[derive(Clone, Copy)]
pub struct Clock<T: Time>(pub(super) T::Sum);

impl<T: Time> Clock<T> {
    pub const ZERO: Self = Self(T::NOTHING);

    #[cfg(all(feature = "alloc", feature = "serde"))]
    pub(crate) fn from_sum(sum: T::Sum) -> Self {
        Self(sum)
    }

    #[cfg(all(feature = "alloc", feature = "serde"))]
    pub(crate) fn sum(self) -> T::Sum {
        self.0
    }

    #[inline]
    pub fn advance(&mut self, dt: T) {
        self.0 = dt.add_to(self.0);
    }

    #[inline]
    pub fn time(self) -> T {
        T::from_sum(self.0)
    }

    #[inline]
    pub fn has_reached(self, delay: T) -> bool {
        delay.is_reached_by(self.0)
    }

    /// The overshoot: how far the clock has run beyond `delay`.
    #[inline]
    #[must_use]
    pub fn beyond(self, delay: T) -> Self {
        Self(delay.take_from(self.0))
    }

    #[inline]
    pub fn until(self, delay: T) -> Option<T> {
        delay.left_after(self.0)
    }

    /// Takes one `period` off the clock, if it holds that much. One of no length takes all.
    #[inline]
    pub fn spend(&mut self, period: T) -> bool {
        let due = self.has_reached(period);
        if due {
            *self = if period > T::default() { self.beyond(period) } else { Self::ZERO };
        }
        due
    }

    /// Drops the periods that are still owed, and keeps the beat.
    #[inline]
    pub fn forfeit(&mut self, period: T) {
        if self.has_reached(period) {
            self.0 = period.divide(self.0).1;
        }
    }

    #[inline]
    #[must_use]
    pub fn at_most(self, limit: Self) -> Self {
        if limit.0 < self.0 { limit } else { self }
    }
}

/// Whether time can advance by `dt`.
#[inline]
pub fn is_step<T: Time>(dt: T) -> bool {
    dt.is_step()
}

#[inline]
pub fn sooner<T: Time>(first: Option<T>, second: Option<T>) -> Option<T> {
    if first.is_none() || second.is_some_and(|_| second < first) { second } else { first }
}

/// Whether the timers of `state` count, when `only` one state is asked for, or all.
#[inline]
pub fn is_asked<S: Copy + PartialEq>(only: Option<S>, state: S) -> bool {
    only.is_none_or(|only| only == state)
}

/// How far an `after` rule has come since its state was entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timer {
    Waiting,
    /// Its time had come at an earlier tick, and it did not match.
    HeldBack,
    Fired,
}

impl Timer {
    /// If the rule is due, the time at which the states that it enters start their clocks.
    ///
    /// A rule that is due counts as held back until it is marked as fired.
    #[inline]
    pub fn poll<T: Time>(&mut self, clock: Clock<T>, delay: T) -> Option<Clock<T>> {
        if !clock.has_reached(delay) {
            *self = Self::Waiting;
            return None;
        }
        let was_held_back = core::mem::replace(self, Self::HeldBack) == Self::HeldBack;
        Some(if was_held_back { Clock::ZERO } else { clock.beyond(delay) })
    }

    #[inline]
    pub fn is_waiting(self) -> bool {
        self == Self::Waiting
    }

    #[inline]
    pub fn has_fired(self) -> bool {
        self == Self::Fired
    }
}

impl<T: Time> fmt::Debug for Clock<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: Time> PartialEq for Clock<T> {
    fn eq(&self, other: &Self) -> bool {
        identity::<T>(self.0) == identity::<T>(other.0)
    }
}

impl<T: Time> Eq for Clock<T> {}

impl<T: Time> Hash for Clock<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        identity::<T>(self.0).hash(hasher);
    }
}
