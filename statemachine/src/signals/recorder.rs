use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use super::{Observer, Signal};

/// An observer for tests, which keeps every signal.
#[derive(Clone, Debug)]
pub struct Recorder<S> {
    signals: Vec<Signal<S>>,
}

impl<S> Recorder<S> {
    /// A recorder that has heard nothing.
    #[must_use]
    pub const fn new() -> Self {
        Self { signals: Vec::new() }
    }

    /// The signals since they were last taken, oldest first.
    pub fn take(&mut self) -> Vec<Signal<S>> {
        core::mem::take(&mut self.signals)
    }

    /// The same as text, such as `"Idle => Walk (on Move)"`.
    pub fn take_lines(&mut self) -> Vec<String>
    where
        S: Display,
    {
        self.take().iter().map(ToString::to_string).collect()
    }
}

impl<S> Observer<S> for Recorder<S> {
    fn signal(&mut self, signal: Signal<S>) {
        self.signals.push(signal);
    }
}

impl<S> Default for Recorder<S> {
    fn default() -> Self {
        Self::new()
    }
}
