//! Observers that write each signal to a logging framework.

use core::fmt::Display;

use super::{Observer, Signal};

enum Level {
    Error,
    Debug,
    Trace,
}

fn level<S>(signal: &Signal<S>) -> Level {
    match signal {
        Signal::Mounted(_, inner) => level_of_own(&inner.signal),
        own => level_of_own(own),
    }
}

fn level_of_own<S, Inner>(signal: &Signal<S, Inner>) -> Level {
    match signal {
        Signal::Fault(_) | Signal::ErrorDropped => Level::Error,
        Signal::Entering(_) | Signal::Entered(_) | Signal::Exiting(_) | Signal::Exited(_) => {
            Level::Trace
        }
        _ => Level::Debug,
    }
}

/// Writes signals as `tracing` events with the target `statemachine`, and this name in the field
/// `machine`: a fault or a dropped error as an error, entries, exits and each rule that is tried as trace, and the rest as debug.
///
/// `tracing` needs a heap even without `std`, so firmware must have a `#[global_allocator]`.
#[cfg(feature = "tracing")]
#[derive(Clone, Copy, Debug)]
pub struct Tracing<'a>(pub &'a str);

#[cfg(feature = "tracing")]
impl<S: Display> Observer<S> for Tracing<'_> {
    fn signal(&mut self, signal: Signal<S>) {
        match level(&signal) {
            Level::Error => tracing::error!(target: "statemachine", machine = self.0, "{signal}"),
            Level::Debug => tracing::debug!(target: "statemachine", machine = self.0, "{signal}"),
            Level::Trace => tracing::trace!(target: "statemachine", machine = self.0, "{signal}"),
        }
    }

    fn detail(&mut self, detail: &super::Detail<'_>) {
        if detail.is_logged() {
            tracing::trace!(target: "statemachine", machine = self.0, "{detail}");
        }
    }
}

/// Writes signals to `defmt` after this name: a fault or a dropped error as an error, entries and exits as trace, and
/// the rest as debug.
///
/// It shows only errors unless `DEFMT_LOG` includes this crate when you build: set
/// `DEFMT_LOG=statemachine=trace` for every signal, or `statemachine=debug` to leave out entries
/// and exits.
#[cfg(feature = "defmt")]
#[derive(Clone, Copy, Debug)]
pub struct Defmt<'a>(pub &'a str);

#[cfg(feature = "defmt")]
impl<S: Display> Observer<S> for Defmt<'_> {
    fn signal(&mut self, signal: Signal<S>) {
        let text = defmt::Display2Format(&signal);
        match level(&signal) {
            Level::Error => defmt::error!("{=str}: {}", self.0, text),
            Level::Debug => defmt::debug!("{=str}: {}", self.0, text),
            Level::Trace => defmt::trace!("{=str}: {}", self.0, text),
        }
    }
}
