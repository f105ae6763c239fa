//! The kept events of a machine that has `defer … for`, each with how long it has waited.

use core::mem::discriminant;

use super::details::Loss;
use super::{Clock, Ring, Trouble};
use crate::{FaultKind, Outcome, Time};

/// Oldest first. `C` is a [`Clock`], which has the traits that a float lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Buffer<Event, C, const N: usize>(pub(super) Ring<(Event, Wait<C>), N>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wait<C> {
    /// The time since the event was sent.
    pub(super) waited: C,
    /// What the first `for` has said.
    pub(super) limit: Option<C>,
}

impl<T: Time> Wait<Clock<T>> {
    pub(super) const NEW: Self = Self { waited: Clock::ZERO, limit: None };

    #[inline]
    fn is_over(self) -> bool {
        self.limit.is_some_and(|limit| !limit.has_reached(self.waited.time()))
    }
}

/// What a call knows of the event that is on offer.
pub struct Keeping<T: Time> {
    /// What the first `for` of this selection has said.
    limit: Option<T>,
    /// If it comes from the buffer: how many events are behind it there, and its wait.
    offered: Option<(usize, Wait<Clock<T>>)>,
}

impl<T: Time> Keeping<T> {
    pub const NONE: Self = Self { limit: None, offered: None };

    #[inline]
    pub fn begin_selection(&mut self) {
        self.limit = None;
    }

    #[inline]
    pub fn keep_for(&mut self, limit: T) {
        self.limit.get_or_insert(limit);
    }

    /// Whether the event that came from the buffer was taken by a rule, after an offer that gave `outcome`.
    #[inline]
    pub fn end_offer(&mut self, outcome: Outcome) -> bool {
        self.offered.take().is_some() && outcome != Outcome::Ignored
    }
}

impl<Event, T: Time, const N: usize> Buffer<Event, Clock<T>, N> {
    #[inline]
    pub const fn new() -> Self {
        Self(Ring::new())
    }

    #[inline]
    pub const fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Event> {
        self.0.iter().map(|(event, _)| event)
    }

    /// Lets `dt` pass, and drops the events whose time is over.
    #[inline]
    pub fn pass(&mut self, dt: T, mut expired: impl FnMut(&Event)) {
        for _ in 0..self.len() {
            let Some((event, mut wait)) = self.0.pop() else { return };
            wait.waited.advance(dt);
            if wait.is_over() {
                expired(&event);
            } else {
                self.0.push((event, wait));
            }
        }
    }

    /// Takes out the event that has `behind` newer ones, to offer it again.
    #[inline]
    pub fn offer(&mut self, behind: usize, keeping: &mut Keeping<T>) -> Option<Event> {
        let (event, wait) = self.0.remove(self.len().checked_sub(behind + 1)?)?;
        keeping.offered = Some((behind, wait));
        Some(event)
    }

    /// Where `for` has kept an event of the same variant.
    fn rival_of(&self, event: &Event) -> Option<usize> {
        self.0.iter().position(|(own, wait)| {
            wait.limit.is_some() && discriminant(own) == discriminant(event)
        })
    }

    /// Whether a new event could be kept, by a `defer` with or without `for`.
    pub fn has_room_for(&self, event: &Event, has_limit: bool) -> bool {
        self.len() < N || (has_limit && self.rival_of(event).is_some())
    }

    /// Keeps a deferred event: at the back, or where it came from.
    pub fn keep(
        &mut self,
        event: Event,
        keeping: &mut Keeping<T>,
        trouble: &mut Trouble<Event>,
        lost: impl FnOnce(Loss),
    ) -> Outcome {
        let (behind, mut wait) = keeping.offered.take().unwrap_or((0, Wait::NEW));
        if let (None, Some(limit)) = (wait.limit, keeping.limit) {
            wait.limit = Some(Clock(limit.times(1)));
            let rival = self.rival_of(&event);
            // Of two events, the newer one stays.
            if wait.is_over() || rival.is_some_and(|rival| rival + behind >= self.len()) {
                lost(if wait.is_over() { Loss::Expired } else { Loss::Dropped });
                return Outcome::Deferred;
            } else if rival.and_then(|rival| self.0.remove(rival)).is_some() {
                lost(Loss::Dropped);
            }
        }
        if self.len() == N {
            trouble.report(FaultKind::KeptQueueFull { capacity: N }, Some(event));
        } else {
            self.0.put_back(self.len() - behind, (event, wait));
        }
        Outcome::Deferred
    }

    /// Deals with an event that has matched nothing. One that has a deadline stays.
    #[inline]
    pub fn decline(
        &mut self,
        event: Event,
        keeping: &mut Keeping<T>,
        lost: impl FnOnce(Loss),
    ) -> Outcome {
        let Some((behind, wait)) = keeping.offered.take_if(|(_, wait)| wait.limit.is_some()) else {
            if keeping.offered.is_some() {
                lost(Loss::Dropped);
            }
            return Outcome::Ignored;
        };
        self.0.put_back(self.len() - behind, (event, wait));
        Outcome::Deferred
    }
}
