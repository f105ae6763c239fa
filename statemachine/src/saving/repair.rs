use core::fmt;

use crate::__private::saving::findings::{Cause, Remedy};

/// One thing that [`restore`](super::Saved::restore) has done about a change of the definition.
///
/// It displays as a line for a log, which names the machine, what did not fit, and what was done.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Repair {
    pub(crate) machine: &'static str,
    pub(crate) cause: Cause,
    pub(crate) remedy: Remedy,
}

/// What a [`Repair`] has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RepairKind {
    /// It entered an `initial`, a region or a mounted machine, with the hooks.
    Entered,
    /// It gave a new field its `= value`, or had history or a ring go on by `initial`.
    Filled,
    /// It dropped something that the save has, such as a state, a frame of a stack or an entry of a ring.
    Dropped,
}

impl Repair {
    /// The name of the machine that was repaired, which may be a mounted one.
    #[must_use]
    pub fn machine(&self) -> &'static str {
        self.machine
    }

    /// What it has done.
    #[must_use]
    pub fn kind(&self) -> RepairKind {
        match self.remedy {
            Remedy::Enter | Remedy::EnterInitial => RepairKind::Entered,
            Remedy::GiveValue | Remedy::RememberInitial => RepairKind::Filled,
            _ => RepairKind::Dropped,
        }
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "machine `{}`: {}; {}", self.machine, self.cause, self.remedy)
    }
}

impl fmt::Debug for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Repair({self})")
    }
}

/// A save lacks a value that the definition does not give either. No hook has run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RestoreError {
    pub(crate) machine: &'static str,
    pub(crate) cause: Cause,
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let advice = match self.cause {
            Cause::NoField { .. } => "; give it a `= value` or `#[serde(default)]`",
            Cause::NoRegion { .. } => "; give each of its fields a `= value`",
            _ => "",
        };
        write!(f, "machine `{}`: {}{advice}", self.machine, self.cause)
    }
}

impl fmt::Debug for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RestoreError({self})")
    }
}

impl core::error::Error for RestoreError {}
