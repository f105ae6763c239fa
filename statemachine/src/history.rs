use core::fmt;
use core::hash::{Hash, Hasher};

use crate::__private::Ring;
use crate::Time;
use crate::time::identity;

/// The last `N` states that were left, each with the time spent in it.
///
/// This is the ring behind `remember N;`. It is held inline, and the oldest entry gives way to the
/// newest. `N` is at most 65,535.
///
/// ```
/// use statemachine::History;
///
/// let mut visited = History::<&str, f32, 2>::new();
/// visited.record("Idle", 4.0);
/// visited.record("Walk", 1.5);
/// visited.record("Run", 0.5);
///
/// assert_eq!(visited.back(1), Some("Run"));
/// assert_eq!(visited.back(3), None);
/// assert!(visited.iter().eq([("Run", 0.5), ("Walk", 1.5)]));
/// ```
#[derive(Clone, Copy)]
pub struct History<S, T: Time, const N: usize> {
    entries: Ring<(S, T), N>,
}

impl<S: Copy, T: Time, const N: usize> History<S, T, N> {
    /// An empty history.
    #[inline]
    #[must_use]
    pub const fn new() -> Self {
        Self { entries: Ring::new() }
    }

    /// Adds the newest entry, and forgets the oldest if there is no room.
    #[inline]
    pub fn record(&mut self, state: S, spent: T) {
        if self.entries.len() == N {
            self.entries.pop();
        }
        self.entries.push((state, spent));
    }

    /// The state `steps` entries back, as `revert(steps)` counts: the newest is 1.
    #[inline]
    pub fn back(&self, steps: usize) -> Option<S> {
        self.entry(steps).map(|(state, _)| state)
    }

    #[inline]
    pub(crate) fn entry(&self, steps: usize) -> Option<(S, T)> {
        self.entries.get(self.len().checked_sub(steps)?).copied()
    }

    /// Each state with the time spent in it, newest first.
    pub fn iter(&self) -> impl Iterator<Item = (S, T)> {
        self.entries.iter().rev().copied()
    }

    /// The number of entries, at most `N`.
    #[inline]
    pub const fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether nothing is recorded.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Forgets every entry.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// Comparing floats by their bits lets a machine with a ring derive `Eq` and `Hash`.
    fn keys(&self) -> impl Iterator<Item = (S, u128)> {
        self.iter().map(|(state, spent)| (state, identity::<T>(spent.add_to(T::NOTHING))))
    }
}

impl<S: Copy, T: Time, const N: usize> Default for History<S, T, N> {
    fn default() -> Self {
        // A debug build would make a copy on the stack at each call on the way down.
        const { Self::new() }
    }
}

impl<S: Copy + fmt::Debug, T: Time, const N: usize> fmt::Debug for History<S, T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<S: Copy + PartialEq, T: Time, const N: usize> PartialEq for History<S, T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.keys().eq(other.keys())
    }
}

impl<S: Copy + Eq, T: Time, const N: usize> Eq for History<S, T, N> {}

impl<S: Copy + Hash, T: Time, const N: usize> Hash for History<S, T, N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.len().hash(hasher);
        self.keys().for_each(|key| key.hash(hasher));
    }
}
