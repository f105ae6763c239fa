use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use super::{Detail, Observer, Signal};

/// Observers that come and go at run time. They hear each signal in the order in which they were added.
///
/// Adding one allocates; passing a signal on does not.
pub struct Listeners<'a, S> {
    entries: Vec<(ListenerId, Box<dyn Observer<S> + 'a>)>,
    next_id: u64,
}

/// Names one of the [`Listeners`] that gave it out. It is never given out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListenerId(u64);

impl<'a, S> Listeners<'a, S> {
    /// No listeners.
    #[must_use]
    pub const fn new() -> Self {
        Self { entries: Vec::new(), next_id: 0 }
    }

    /// Adds a listener, which hears the signals of later calls.
    pub fn add(&mut self, listener: impl Observer<S> + 'a) -> ListenerId {
        let id = ListenerId(self.next_id);
        self.next_id += 1;
        self.entries.push((id, Box::new(listener)));
        id
    }

    /// Drops a listener, and tells whether it was still there.
    pub fn remove(&mut self, id: ListenerId) -> bool {
        let index = self.entries.iter().position(|(own, _)| *own == id);
        index.map(|index| self.entries.remove(index)).is_some()
    }
}

impl<S: Copy> Observer<S> for Listeners<'_, S> {
    fn signal(&mut self, signal: Signal<S>) {
        for (_, listener) in &mut self.entries {
            listener.signal(signal);
        }
    }

    fn detail(&mut self, detail: &Detail<'_>) {
        for (_, listener) in &mut self.entries {
            listener.detail(detail);
        }
    }

    fn is_listening(&self) -> bool {
        !self.entries.is_empty()
    }
}

impl<S> Default for Listeners<'_, S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> fmt::Debug for Listeners<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.entries.iter().map(|(id, _)| id)).finish()
    }
}
