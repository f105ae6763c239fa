use alloc::boxed::Box;
use alloc::string::String;
use core::error::Error;
use core::fmt;

use super::Handle;

/// Why a call was refused. It has changed nothing and sent no signal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StateError {
    /// The handle's state has been removed.
    StaleHandle(Handle),
    /// The handle comes from another machine.
    ForeignHandle(Handle),
    /// There is a state of this name already.
    DuplicateName(String),
    /// The state of this name is the default, which cannot be removed.
    RemovingDefault(String),
    /// There are 65,536 states already.
    Full,
}

impl fmt::Display for StateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StaleHandle(handle) => write!(f, "the state {handle} has been removed"),
            Self::ForeignHandle(handle) => {
                write!(f, "the state {handle} belongs to another machine")
            }
            Self::DuplicateName(name) => write!(f, "there is a state `{name}` already"),
            Self::RemovingDefault(name) => {
                write!(
                    f,
                    "`{name}` is the default state; make another the default before removing it"
                )
            }
            Self::Full => f.write_str("a machine holds at most 65,536 states"),
        }
    }
}

impl Error for StateError {}

/// A state that could not be added, and why. `?` turns it into its [`StateError`].
#[non_exhaustive]
pub struct AddError<B: ?Sized> {
    /// Why it was refused.
    pub cause: StateError,
    /// The object, untouched.
    pub state: Box<B>,
}

impl<B: ?Sized> From<AddError<B>> for StateError {
    fn from(error: AddError<B>) -> Self {
        error.cause
    }
}

impl<B: ?Sized> fmt::Display for AddError<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

/// Leaves the object out, so that it need not be `Debug`.
impl<B: ?Sized> fmt::Debug for AddError<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AddError").field("cause", &self.cause).finish_non_exhaustive()
    }
}

impl<B: ?Sized> Error for AddError<B> {}
