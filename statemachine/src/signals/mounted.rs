//! Signals that cross from a mounted machine to the one around it.

use core::any::TypeId;
use core::convert::Infallible;
use core::fmt;
use core::hash::{Hash, Hasher};

use super::detail::Within;
use super::{Detail, Observer, Signal};
use crate::__private::details::Mounting;
use crate::StateKey;

/// A signal of a mounted machine, whatever the type of its states.
#[derive(Clone, Copy)]
pub struct MountedSignal {
    pub(crate) signal: Signal<u64, Infallible>,
    pub(crate) states: TypeId,
    display: fn(&Self, &mut fmt::Formatter<'_>) -> fmt::Result,
}

impl MountedSignal {
    fn new<S: StateKey>(signal: Signal<S>) -> Self {
        let display = |own: &Self, f: &mut fmt::Formatter<'_>| {
            own.typed::<S>().map_or(Ok(()), |signal| write!(f, "{signal}"))
        };
        match signal.map(S::__to_bits) {
            Ok(signal) => Self { signal, states: TypeId::of::<S>(), display },
            Err(from_further_inside) => from_further_inside,
        }
    }

    /// The signal with its own type, if it comes from a machine whose states are `S`.
    #[must_use]
    pub fn typed<S: StateKey>(&self) -> Option<Signal<S>> {
        (self.states == TypeId::of::<S>()).then(|| self.signal.map(S::__from_bits).ok()).flatten()
    }
}

impl PartialEq for MountedSignal {
    fn eq(&self, other: &Self) -> bool {
        (self.states, self.signal) == (other.states, other.signal)
    }
}

impl Eq for MountedSignal {}

impl Hash for MountedSignal {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.states, self.signal).hash(hasher);
    }
}

impl fmt::Display for MountedSignal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.display)(self, f)
    }
}

impl fmt::Debug for MountedSignal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MountedSignal({self})")
    }
}

/// Observes the machine that runs in `state` on behalf of the observer of the machine around it.
pub struct Relay<'a, S, O: ?Sized> {
    pub(crate) state: S,
    pub(crate) observer: &'a mut O,
}

impl<S: Copy + Mounting, Inner: StateKey, O: Observer<S> + ?Sized> Observer<Inner>
    for Relay<'_, S, O>
{
    #[inline]
    fn signal(&mut self, signal: Signal<Inner>) {
        if self.observer.is_listening() {
            self.observer.signal(Signal::Mounted(self.state, MountedSignal::new(signal)));
        }
    }

    #[inline]
    fn detail(&mut self, detail: &Detail<'_>) {
        let within = Within { state: &self.state, inner: detail.within };
        self.observer.detail(&Detail { within: Some(&within), ..*detail });
    }

    #[inline]
    fn is_listening(&self) -> bool {
        self.observer.is_listening()
    }
}
