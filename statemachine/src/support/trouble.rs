//! How a fault travels from the step that meets it to the end of the call.

use crate::{Fault, FaultKind, Invariant, Outcome, State};

/// The first thing that has gone wrong in a call.
pub enum Trouble<Event> {
    None,
    /// A mounted machine has faulted, and has run its own hook.
    Mounted,
    Own(FaultKind, Option<Event>),
}

impl<Event> Trouble<Event> {
    #[inline]
    pub fn is_some(&self) -> bool {
        !matches!(self, Self::None)
    }

    // Inline, since a call that took the address of this would pin the whole `Call` to memory.
    #[inline]
    pub fn report(&mut self, kind: FaultKind, event: Option<Event>) {
        if !matches!(self, Self::Own(..)) {
            *self = Self::Own(kind, event);
        }
    }

    /// Notes a mounted machine's fault, and says what its `outcome` means for the machine around it.
    #[inline]
    pub fn watch(&mut self, outcome: Outcome) -> Outcome {
        match outcome {
            Outcome::Faulted if !self.is_some() => *self = Self::Mounted,
            Outcome::Ignored => return Outcome::Handled,
            _ => {}
        }
        outcome
    }

    /// The machine's own fault, if that is what this is.
    #[inline]
    pub fn take_own(&mut self) -> Option<(FaultKind, Option<Event>)> {
        match core::mem::replace(self, Self::None) {
            Self::Own(kind, event) => Some((kind, event)),
            Self::None | Self::Mounted => None,
        }
    }
}

pub fn fault<Event, S: State, const N: usize>(
    kind: FaultKind,
    event: Option<Event>,
    machine: &'static str,
    leaves: [Option<S>; N],
) -> Fault<Event> {
    Fault::new(kind, event, machine, super::leaves(leaves).map(S::name))
}

pub const fn invariant(condition: &'static str, file: &'static str, line: u32) -> Invariant {
    Invariant { condition, file, line }
}

/// What a machine without a `fault` hook does.
///
/// # Panics
/// Always, with the fault's text.
#[cold]
pub fn panic_with<Event>(fault: &Fault<Event>) -> ! {
    panic!("{fault}")
}

/// The value of an action that calls a mounted machine by name. The inherent method wins over
/// [`ValueOfOtherType`] where it applies.
pub struct Value<T>(pub T);

impl Value<&Outcome> {
    #[inline]
    pub fn outcome(self) -> Outcome {
        *self.0
    }
}

pub trait ValueOfOtherType: Sized {
    #[inline]
    fn outcome(self) -> Outcome {
        Outcome::Handled
    }
}

impl<T> ValueOfOtherType for Value<T> {}
