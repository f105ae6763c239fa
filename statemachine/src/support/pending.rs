//! What waits for its turn while a machine settles. It lives on the stack of one call.

use super::{Ring, Trouble};
use crate::FaultKind;

/// The events that `raise!` has queued.
pub struct Raised<Event, const N: usize> {
    /// Set up by the first event, since most calls raise none.
    queue: Option<Ring<Event, N>>,
}

impl<Event, const N: usize> Raised<Event, N> {
    #[inline]
    pub const fn new() -> Self {
        Self { queue: None }
    }

    #[inline]
    pub fn push(&mut self, event: Event, trouble: &mut Trouble<Event>) {
        if let Some(event) = self.queue.get_or_insert_with(Ring::new).push(event) {
            trouble.report(FaultKind::RaisedQueueFull { capacity: N }, Some(event));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Event> {
        self.queue.as_mut()?.pop()
    }

    #[inline]
    pub fn waiting(&self) -> usize {
        self.queue.as_ref().map_or(0, Ring::len)
    }
}

/// The states whose `done` is pending. `N` counts all that rules listen to, so there is always room.
pub struct Finished<State, const N: usize> {
    queue: Ring<Done<State>, N>,
    events_taken: usize,
}

struct Done<State> {
    state: State,
    /// It is due when this many raised events have been taken.
    turn: usize,
    step: usize,
}

impl<State: Copy + PartialEq, const N: usize> Finished<State, N> {
    #[inline]
    pub const fn new() -> Self {
        Self { queue: Ring::new(), events_taken: 0 }
    }

    /// Queues `state` behind the `waiting` raised events, unless an earlier step has queued it.
    ///
    /// A step sets all its states before it runs any `enter` hook, so a `parallel` looks finished
    /// as soon as the first of its `final` states is entered. Each later one therefore moves it to
    /// the back, which leaves it where the last one puts it.
    pub fn push(&mut self, state: State, waiting: usize, step: usize) {
        let pending = self.queue.iter().enumerate().find(|(_, done)| done.state == state);
        match pending.map(|(index, done)| (index, done.step)) {
            Some((_, queued_at)) if queued_at != step => return,
            Some((index, _)) => drop(self.queue.remove(index)),
            None => {}
        }
        self.queue.push(Done { state, turn: self.events_taken + waiting, step });
    }

    /// The oldest `done`, if it comes before the next raised event. Otherwise that event counts as taken.
    #[inline]
    pub fn pop(&mut self, waiting: usize) -> Option<State> {
        if self.queue.get(0).is_some_and(|done| done.turn <= self.events_taken) {
            return self.queue.pop().map(|done| done.state);
        }
        self.events_taken += usize::from(waiting > 0);
        None
    }
}
