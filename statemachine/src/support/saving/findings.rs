//! All that can be amiss in a save, and what becomes of it: a refusal, or a repair.

use core::fmt;

use serde::de;

use super::{SavedState, VERSION};
use crate::saving::{Repair, RestoreError};

/// A name from a save, cut short if it is very long.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name {
    bytes: [u8; 48],
    length: u8,
    is_cut: bool,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let mut name = Self { bytes: [0; 48], length: 0, is_cut: false };
        let fits = |&length: &u8| text.is_char_boundary(length.into());
        name.length = (0..=48).rfind(fits).unwrap_or(0);
        name.is_cut = usize::from(name.length) < text.len();
        name.bytes[..name.length.into()].copy_from_slice(&text.as_bytes()[..name.length.into()]);
        name
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = core::str::from_utf8(&self.bytes[..self.length.into()]).unwrap_or_default();
        write!(f, "{text}{}", if self.is_cut { "…" } else { "" })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause {
    Newer(u32),
    Lacks(&'static str),
    Twice(&'static str),
    UnknownKey(Name),
    UnknownPart(Name),
    OtherTime {
        saved: Name,
        own: &'static str,
    },
    Waits,
    TooDeep,
    Gone(Name),
    Outside {
        state: &'static str,
        owner: &'static str,
    },
    NoChild(&'static str),
    NoRegion {
        parallel: &'static str,
        region: &'static str,
    },
    Rivals(&'static str, &'static str),
    NoPlace {
        owner: &'static str,
        part: &'static str,
    },
    NoData(&'static str),
    NoField {
        state: &'static str,
        field: &'static str,
    },
    NoMounted(&'static str),
    NotRemembered {
        owner: &'static str,
        state: &'static str,
    },
    RingFull {
        owner: &'static str,
        capacity: usize,
    },
    StackFull {
        owner: &'static str,
        capacity: usize,
    },
    QueueFull(usize),
    /// Of a device on a controller's stack.
    #[cfg(feature = "alloc")]
    NotAwaited,
    /// There were this many more than a `Saved` has room to note.
    Others(usize),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Newer(version) => write!(
                f,
                "the save has format version {version}, and this build reads only versions 1 to {VERSION}"
            ),
            Self::Lacks(key) => write!(f, "the save has no `{key}`"),
            Self::Twice(state) => write!(f, "the save has `{state}` twice"),
            Self::UnknownKey(key) => {
                write!(f, "`{key}` is not a key of this version of the save format")
            }
            Self::UnknownPart(key) => write!(f, "`{key}` is not something that a state stores"),
            Self::OtherTime { saved, own } => {
                write!(f, "the save counts time in {saved}, and the machine in {own}")
            }
            Self::Waits => f.write_str("the save has not one wait for each kept event"),
            Self::TooDeep => f.write_str("the stacks in the save nest deeper than states can"),
            Self::Gone(state) => write!(f, "the save has `{state}`, which is gone"),
            Self::Outside { state, owner } => write!(
                f,
                "the save has `{state}` among the states of `{owner}`, which it is not inside"
            ),
            Self::NoChild(state) => write!(f, "the save has none of the states in `{state}`"),
            Self::NoRegion { parallel, region } => {
                write!(f, "the save has parallel `{parallel}` without its region `{region}`")
            }
            Self::Rivals(first, second) => write!(
                f,
                "the save has both `{first}` and `{second}`, which cannot be active together"
            ),
            Self::NoPlace { owner, part } => {
                write!(f, "the save has `{part}` for `{owner}`, which has no place for it")
            }
            Self::NoData(state) => write!(
                f,
                "the save has no data for `{state}`; give its new fields `#[serde(default)]`"
            ),
            Self::NoField { state, field } => {
                write!(f, "missing field `{field}` in the data of `{state}`")
            }
            Self::NoMounted(state) => write!(f, "the save lacks the machine that `{state}` runs"),
            Self::NotRemembered { owner, state } => write!(
                f,
                "the save has `{state}` in the ring of `{owner}`, which cannot go back to it"
            ),
            Self::RingFull { owner, capacity } => write!(
                f,
                "the save has more entries in the ring of `{owner}` than the {capacity} it remembers"
            ),
            Self::StackFull { owner, capacity } => write!(
                f,
                "the save has more frames on the stack of `{owner}` than the {capacity} it holds"
            ),
            Self::QueueFull(capacity) => write!(
                f,
                "the save has more kept events than the {capacity} that the machine keeps"
            ),
            #[cfg(feature = "alloc")]
            Self::NotAwaited => f.write_str("the device that opened it no longer waits for it"),
            Self::Others(count) => write!(f, "the save has {count} more things that no longer fit"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Remedy {
    EnterInitial,
    Enter,
    LeaveOut,
    LeaveOutState(&'static str),
    GiveValue,
    ForgetHistory,
    RememberInitial,
    ForgetInRing(&'static str),
    ForgetFrame(&'static str),
    KeepNewest,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EnterInitial => f.write_str("entered its `initial`"),
            Self::Enter => f.write_str("entered it"),
            Self::LeaveOut => f.write_str("left that out"),
            Self::LeaveOutState(state) => write!(f, "left out `{state}`"),
            Self::GiveValue => f.write_str("gave it its default"),
            Self::ForgetHistory => f.write_str("forgot that history"),
            Self::RememberInitial => f.write_str("remembered its `initial` instead"),
            Self::ForgetInRing(owner) => write!(f, "forgot it in the ring of `{owner}`"),
            Self::ForgetFrame(owner) => write!(f, "forgot its frame on the stack of `{owner}`"),
            Self::KeepNewest => f.write_str("kept the newest"),
        }
    }
}

/// A cause, as `Deserialize` words it.
#[derive(Clone, Copy)]
pub struct Refusal {
    pub machine: &'static str,
    pub cause: Cause,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cause {
            Cause::Gone(name) => write!(
                f,
                "machine `{}` has no state `{name}`; if it was renamed, give it `#[serde(alias = \"{name}\")]`",
                self.machine
            ),
            Cause::NoField { .. } => write!(
                f,
                "{}; give it `#[serde(default)]`, or load a `Saved` and `restore` it",
                self.cause
            ),
            cause => cause.fmt(f),
        }
    }
}

/// What the reading of one save has found, in the machines that are mounted in it too.
pub struct Reading<'a> {
    /// Room for repairs. `Deserialize` has none, and refuses instead.
    repairs: &'a mut [Option<Repair>],
    /// How many there are, which may be more than there is room for.
    pub(crate) count: usize,
    /// The first thing that `restore` cannot repair.
    pub(crate) obstacle: Option<RestoreError>,
    has_version: bool,
    /// A refusal waits for the version, since a later format may be its real cause.
    pending: Option<Refusal>,
    /// How many frames lie around what is being read.
    pub(super) depth: usize,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(repairs: &'a mut [Option<Repair>]) -> Self {
        Self { repairs, count: 0, obstacle: None, has_version: false, pending: None, depth: 0 }
    }

    pub(super) fn is_strict(&self) -> bool {
        self.repairs.is_empty()
    }

    pub(super) fn accept_version<E: de::Error>(&mut self) -> Result<(), E> {
        self.has_version = true;
        self.pending.map_or(Ok(()), |refusal| Err(E::custom(refusal)))
    }

    /// What was found first, in place of an `error` that may only follow from it.
    pub(super) fn first_cause<E: de::Error>(&self, error: E) -> E {
        self.pending.filter(|_| !self.has_version).map_or(error, E::custom)
    }

    /// For what no change of a definition explains.
    pub(super) fn damaged<S: SavedState, E: de::Error>(&mut self, cause: Cause) -> Result<(), E> {
        let refusal = *self.pending.get_or_insert(Refusal { machine: S::MACHINE, cause });
        if self.has_version { Err(E::custom(refusal)) } else { Ok(()) }
    }

    /// For what `restore` is to repair in this way.
    pub(super) fn outdated<S: SavedState, E: de::Error>(
        &mut self,
        cause: Cause,
        remedy: Remedy,
    ) -> Result<(), E> {
        if self.is_strict() {
            return self.damaged::<S, E>(cause);
        }
        let repair = Some(Repair { machine: S::MACHINE, cause, remedy });
        if !self.repairs.contains(&repair) {
            if let Some(room) = self.repairs.get_mut(self.count) {
                *room = repair;
            }
            self.count += 1;
        }
        Ok(())
    }

    /// Takes back the repairs after the first `count`.
    pub(super) fn forget_after(&mut self, count: usize) {
        self.repairs.iter_mut().skip(count).for_each(|repair| *repair = None);
        self.count = count;
    }

    /// For a gap in a draft that has been read. `restore` reports it as it fills it, unless there is an `obstacle`.
    pub(super) fn gap<S: SavedState>(&mut self, cause: Cause, is_obstacle: bool) {
        if self.is_strict() {
            self.pending.get_or_insert(Refusal { machine: S::MACHINE, cause });
        } else if is_obstacle {
            self.obstacle.get_or_insert(RestoreError { machine: S::MACHINE, cause });
        }
    }
}
