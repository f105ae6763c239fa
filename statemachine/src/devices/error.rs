use core::fmt;

use super::{Input, MAX_LINE, Phrase};
use crate::FaultKind;

/// Why a line was not taken. It displays as a reason that is fit to show the player.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refusal {
    /// The line is not of this kind, or is outside its limits.
    Expected(Input),
    /// The line is longer than [`MAX_LINE`].
    LineTooLong,
    /// The text has a control character, or the mark that stands for bytes which were not UTF-8.
    Unprintable,
    /// Several options have this label.
    Ambiguous,
    /// A reason of your own.
    Other(Phrase),
    /// Several options have this label, in a choice that takes no number.
    AmbiguousLabel,
}

/// Why a device gave no frame, or took no line.
///
/// Only [`Refused`](Self::Refused) is the player's doing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error {
    /// The line is not valid. No logic has run, and nothing has changed.
    Refused(Refusal),
    /// The device has finished.
    Finished,
    /// The controller has no device, and no root to start.
    EmptyStack,
    /// The limits of an `ask` leave no value.
    EmptyRange(Place),
    /// A [`Choice`](super::Choice) has no options.
    EmptyMenu(Place),
    /// The device rests in a state that asks nothing, and so has no frame and takes no line.
    Silent(Place),
    /// The state opens a device, which takes a controller that runs on the state's own context.
    CannotOpen(Place),
    /// The device, or a machine mounted in it, had a fault, such as a loop of silent states.
    Fault(Place, FaultKind),
    /// This device found no room for another on the controller's stack, which is that deep.
    TooDeep(Place, usize),
    /// Devices kept opening and ending without asking anything.
    Restless(Place),
    /// Writing the frame failed, in the writer or in a `Display` that it uses.
    Write,
    /// A saved stack is too deep, or one of its devices lacks a value that its definition does not give either.
    #[cfg(feature = "serde")]
    Unrestorable(crate::saving::RestoreError),
}

/// The device and the state in which an [`Error`] came up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    /// The name of the device.
    pub device: &'static str,
    /// The name of its active leaf; among regions, the one that asks.
    pub state: &'static str,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Expected(input) => write!(f, "enter {input}"),
            Self::LineTooLong => write!(f, "that line is too long; the limit is {MAX_LINE} bytes"),
            Self::Unprintable => f.write_str("enter printable characters only"),
            Self::Ambiguous => f.write_str("several options have that name; enter a number"),
            Self::AmbiguousLabel => f.write_str("several options match that name"),
            Self::Other(reason) => f.write_str(reason),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refusal) => refusal.fmt(f),
            Self::Finished => f.write_str("the device has finished"),
            Self::EmptyStack => f.write_str("no device is open"),
            Self::EmptyRange(place) => {
                write!(f, "{place}: the range of its `ask` is empty; guard the way into the state")
            }
            Self::EmptyMenu(place) => {
                write!(f, "{place}: its menu has no options; guard the way into the state")
            }
            Self::Silent(place) => {
                write!(
                    f,
                    "{place}: the state asks nothing, and waits for time, an event or the guard of an `always`"
                )
            }
            Self::CannotOpen(place) => write!(
                f,
                "{place}: the state opens a device; run it on a `Controller`, and not mounted by `with`"
            ),
            Self::Fault(place, kind) => write!(f, "{place}: {kind}"),
            Self::TooDeep(place, depth) => write!(
                f,
                "{place}: the stack already holds {depth} devices; open fewer, or increase `with_max_depth`"
            ),
            Self::Restless(place) => {
                write!(f, "{place}: devices keep opening and ending without asking anything")
            }
            Self::Write => f.write_str("the frame could not be written"),
            #[cfg(feature = "serde")]
            Self::Unrestorable(error) => error.fmt(f),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "device `{}` in `{}`", self.device, self.state)
    }
}

impl core::error::Error for Refusal {}

impl core::error::Error for Error {}
