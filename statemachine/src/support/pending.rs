//! What waits for its turn while a machine settles. It lives on the stack of one call.

use core::mem;

use super::{Ring, Trouble};
use crate::{FaultKind, Outcome};

/// Room for the raised events behind the first. It is set up when it is first needed.
pub type Backlog<Event, const N: usize> = Option<Ring<Event, N>>;

/// The events that `raise!` has queued.
///
/// Most steps raise one event or none. With the others in a place of their own, the optimiser keeps
/// that one in a register, and can go straight from the `raise!` to its rule.
pub struct Raised<'call, Event, const N: usize> {
    first: Option<Event>,
    has_backlog: bool,
    backlog: &'call mut Backlog<Event, N>,
}

impl<'call, Event, const N: usize> Raised<'call, Event, N> {
    #[inline]
    pub const fn new(backlog: &'call mut Backlog<Event, N>) -> Self {
        Self { first: None, has_backlog: false, backlog }
    }

    // LLVM would leave a rare `raise!` as a call, whose `&mut self` pins the queue to memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, event: Event, trouble: &mut Trouble<Event>) {
        if self.waiting() == N {
            trouble.report(FaultKind::RaisedQueueFull { capacity: N }, Some(event));
        } else if self.first.is_none() {
            self.first = Some(event);
        } else {
            Self::add_to_backlog(self.backlog, event);
            self.has_backlog = true;
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Event> {
        let event = self.first.take()?;
        if self.has_backlog {
            (self.first, self.has_backlog) = Self::take_from_backlog(self.backlog);
        }
        Some(event)
    }

    /// Hands all the events over to a queue at another address.
    #[inline]
    pub fn moved(&mut self) -> Raised<'_, Event, N> {
        Raised {
            first: self.first.take(),
            has_backlog: mem::take(&mut self.has_backlog),
            backlog: self.backlog,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    #[inline]
    pub fn waiting(&self) -> usize {
        let behind = if self.has_backlog { self.backlog.as_ref().map_or(0, Ring::len) } else { 0 };
        usize::from(self.first.is_some()) + behind
    }

    #[inline(never)]
    fn add_to_backlog(backlog: &mut Backlog<Event, N>, event: Event) {
        backlog.get_or_insert_with(Ring::new).push(event);
    }

    /// The oldest event, and whether more are left.
    #[inline(never)]
    fn take_from_backlog(backlog: &mut Backlog<Event, N>) -> (Option<Event>, bool) {
        backlog.as_mut().map_or((None, false), |backlog| (backlog.pop(), !backlog.is_empty()))
    }
}

/// The states whose `done` is pending. `N` counts all that rules listen to, so there is always room.
pub struct Finished<State, const N: usize> {
    queue: Ring<Done<State>, N>,
    events_taken: usize,
    step: usize,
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
        Self { queue: Ring::new(), events_taken: 0, step: 0 }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    #[inline]
    pub fn next_step(&mut self) {
        self.step += 1;
    }

    /// Queues `state` behind the `waiting` raised events, unless it is pending already.
    #[inline]
    pub fn push(&mut self, state: State, waiting: usize) {
        if self.queue.iter().all(|done| done.state != state) {
            self.queue.push(Done { state, turn: self.events_taken + waiting, step: self.step });
        }
    }

    /// A step sets all its states before it runs any `enter` hook, so a parallel looks finished as
    /// soon as the first of its `final` states is entered. Each later one therefore moves it to the
    /// back, which leaves it where the last one puts it.
    pub fn push_parallel(&mut self, state: State, waiting: usize) {
        let early =
            self.queue.iter().position(|done| done.state == state && done.step == self.step);
        if let Some(index) = early {
            self.queue.remove(index);
        }
        self.push(state, waiting);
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

/// Keeps a deferred event: at the back, or at `index` if it came from there.
#[inline]
pub fn keep<Event, const N: usize>(
    kept: &mut Ring<Event, N>,
    event: Event,
    index: Option<usize>,
    trouble: &mut Trouble<Event>,
) -> Outcome {
    if let Some(index) = index {
        kept.put_back(index, event);
    } else if let Some(event) = kept.push(event) {
        trouble.report(FaultKind::KeptQueueFull { capacity: N }, Some(event));
    }
    Outcome::Deferred
}
