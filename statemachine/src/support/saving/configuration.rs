//! Whether the states that a save names can be active together.

use super::findings::Cause;
use super::{SavedState, name};
use crate::__private::index_of;

fn path_up<S: SavedState>(state: S, owner: Option<S>) -> impl Iterator<Item = S> {
    core::iter::successors(Some(state), |inner| inner.parent())
        .take_while(move |&inner| Some(inner) != owner)
}

/// The state directly in `parent` on the way down to `state`.
pub(super) fn step_toward<S: SavedState>(parent: Option<S>, state: S) -> Option<S> {
    path_up(state, parent).last().filter(|outermost| outermost.parent() == parent)
}

pub(super) fn descendants<S: SavedState>(outer: Option<S>) -> impl Iterator<Item = S> {
    let later = &S::ALL[outer.map_or(0, |outer| index_of(outer) + 1)..];
    later.iter().copied().take_while(move |state| state.parent() >= outer)
}

fn children<S: SavedState>(parent: Option<S>) -> impl Iterator<Item = S> {
    descendants(parent).filter(move |state| state.parent() == parent)
}

fn is_parallel<S: SavedState>(state: Option<S>) -> bool {
    state.is_some_and(|state| S::PARALLELS.contains(&state))
}

/// Marks `state` as active, with the states between it and `owner`, unless it cannot be.
///
/// Those need not be in the save, so that one still loads after a state was put around others.
pub(super) fn activate<S: SavedState>(
    active: &mut [bool],
    owner: Option<S>,
    state: S,
) -> Result<(), Cause> {
    if step_toward(owner, state).is_none() {
        return Err(Cause::Outside { state: state.name(), owner: name(owner) });
    }
    for own in
        path_up(state, owner).filter(|&own| !active[index_of(own)] && !is_parallel(own.parent()))
    {
        if let Some(rival) = children(own.parent()).find(|&other: &S| active[index_of(other)]) {
            return Err(Cause::Rivals(own.min(rival).name(), own.max(rival).name()));
        }
    }
    path_up(state, owner).for_each(|own| active[index_of(own)] = true);
    Ok(())
}

/// Checks that `owner`, and each active state, has an active child or all its regions.
pub(super) fn check<S: SavedState>(active: &[bool], owner: Option<S>) -> Result<(), Cause> {
    let inner = S::ALL.iter().copied().filter(|&state| active[index_of(state)]).map(Some);
    [owner].into_iter().chain(inner).try_for_each(|state| check_children(active, state))
}

pub(super) fn check_children<S: SavedState>(
    active: &[bool],
    parent: Option<S>,
) -> Result<(), Cause> {
    let is_active = |state: S| active[index_of(state)];
    match children(parent).find(|&child| !is_active(child)) {
        Some(region) if is_parallel(parent) => {
            Err(Cause::NoRegion { parallel: name(parent), region: region.name() })
        }
        Some(_) if !children(parent).any(is_active) => Err(Cause::NoChild(name(parent))),
        _ => Ok(()),
    }
}

/// Goes on by `initial` wherever the active states inside `owner` end too early.
pub(super) fn complete<S: SavedState>(active: &mut [bool], owner: Option<S>) {
    for state in [owner].into_iter().chain(descendants(owner).map(Some)) {
        let is_active = state == owner || state.is_some_and(|state| active[index_of(state)]);
        if is_active && check_children(active, state).is_err() {
            let regions = children(state).filter(|_| is_parallel(state));
            for goal in regions.chain(S::initial(state).iter().copied()) {
                _ = activate(active, owner, goal);
            }
        }
    }
}

pub fn first_active<S: SavedState>(active: &[bool], among: &[S]) -> Option<S> {
    among.iter().copied().find(|&state| active[index_of(state)])
}
