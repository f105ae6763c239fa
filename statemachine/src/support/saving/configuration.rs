//! Whether the states that a save names can be active together, and all else that can be wrong with it.

use core::fmt;

use super::{Part, SavedState, VERSION, name};
use crate::__private::index_of;

pub enum LoadError {
    Newer(u32),
    Lacks(&'static str),
    Twice(&'static str),
    Outside { state: &'static str, owner: &'static str },
    NoChild(&'static str),
    NoRegion { parallel: &'static str, region: &'static str },
    Rivals(&'static str, &'static str),
    NoPlace { owner: &'static str, part: Part },
    NoData(&'static str),
    NoMounted(&'static str),
    NotRemembered { owner: &'static str, state: &'static str },
    RingFull { owner: &'static str, capacity: usize },
    StackFull { owner: &'static str, capacity: usize },
    QueueFull(usize),
    Waits,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Newer(version) => write!(
                f,
                "the save has format version {version}, and this build reads only version {VERSION}"
            ),
            Self::Lacks(key) => write!(f, "the save has no `{key}`"),
            Self::Twice(state) => write!(f, "the save has `{state}` twice"),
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
            Self::Waits => f.write_str("the save has not one wait for each kept event"),
            Self::QueueFull(capacity) => write!(
                f,
                "the save has more kept events than the {capacity} that the machine keeps"
            ),
        }
    }
}

/// Marks `state` as active, with the states between it and `owner`.
///
/// Those need not be in the save, so that one still loads after a state was put around others.
pub(super) fn activate<S: SavedState>(
    active: &mut [bool],
    owner: Option<S>,
    state: S,
) -> Result<(), LoadError> {
    let mut inner = Some(state);
    while let Some(next) = inner.filter(|_| inner != owner) {
        active[index_of(next)] = true;
        inner = next.parent();
    }
    if inner == owner && owner != Some(state) {
        Ok(())
    } else {
        Err(LoadError::Outside { state: state.name(), owner: name(owner) })
    }
}

/// Checks that `owner`, and each active state, has one active child or all its regions.
pub(super) fn check<S: SavedState>(active: &[bool], owner: Option<S>) -> Result<(), LoadError> {
    let inner = S::ALL
        .iter()
        .zip(active)
        .filter(|(_, is_active)| **is_active)
        .map(|(&state, _)| Some(state));
    [owner].into_iter().chain(inner).try_for_each(|state| check_children(active, state))
}

pub(super) fn check_children<S: SavedState>(
    active: &[bool],
    parent: Option<S>,
) -> Result<(), LoadError> {
    let children = || {
        S::ALL
            .iter()
            .copied()
            .zip(active.iter().copied())
            .filter(move |(child, _)| child.parent() == parent)
    };
    if parent.is_some_and(|parent| S::PARALLELS.contains(&parent)) {
        let missing = children().find(|(_, is_active)| !is_active);
        return missing.map_or(Ok(()), |(region, _)| {
            Err(LoadError::NoRegion { parallel: name(parent), region: region.name() })
        });
    }
    let mut found = children().filter(|(_, is_active)| *is_active).map(|(child, _)| child.name());
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => Err(LoadError::Rivals(first, second)),
        (None, _) if children().next().is_some() => Err(LoadError::NoChild(name(parent))),
        _ => Ok(()),
    }
}

pub fn first_active<S: SavedState>(active: &[bool], among: &[S]) -> Option<S> {
    among.iter().copied().find(|&state| active[index_of(state)])
}
