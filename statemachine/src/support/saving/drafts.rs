//! The traits of drafts, and the holes in them.

use serde::{Deserialize, Deserializer};

use super::configuration::step_toward;
use super::findings::{Cause, Reading};
use super::parts::Parts;
use super::{SavedState, name};
use crate::__private::given;

/// The manner of a machine whose `restore` returns at once.
pub enum Plain {}

/// That of an `async machine`.
pub enum Async {}

pub trait Draft {
    type Machine;

    fn new() -> Self;

    /// The draft is whole.
    fn take(&mut self) -> Self::Machine;
}

pub trait ReadDraft<'de>: Draft {
    fn read<D: Deserializer<'de>>(
        &mut self,
        deserializer: D,
        reading: &mut Reading,
    ) -> Result<(), D::Error>;

    /// Looks for gaps, once all that is going to be left out has been.
    fn finish(&mut self, reading: &mut Reading);
}

/// The draft of a machine that has a `Deserialize` of its own, and so is never repaired.
pub struct Undivided<M>(Option<M>);

impl<M> Draft for Undivided<M> {
    type Machine = M;

    fn new() -> Self {
        Self(None)
    }

    fn take(&mut self) -> M {
        given(self.0.take())
    }
}

impl<'de, M: Deserialize<'de>> ReadDraft<'de> for Undivided<M> {
    fn read<D: Deserializer<'de>>(
        &mut self,
        deserializer: D,
        _: &mut Reading,
    ) -> Result<(), D::Error> {
        M::deserialize(deserializer).map(|machine| self.0 = Some(machine))
    }

    fn finish(&mut self, _: &mut Reading) {}
}

/// Reads in place, since each function that returned a large machine would need room for it.
pub fn load<'de, D: Deserializer<'de>>(
    draft: &mut impl ReadDraft<'de>,
    deserializer: D,
) -> Result<(), D::Error> {
    Reading::new(&mut []).read(draft, deserializer)
}

impl Reading<'_> {
    pub(crate) fn read<'de, D: Deserializer<'de>>(
        &mut self,
        draft: &mut impl ReadDraft<'de>,
        deserializer: D,
    ) -> Result<(), D::Error> {
        draft.read(deserializer, self)?;
        draft.finish(self);
        self.accept_version()
    }
}

/// The draft of one cell: a [`Hole`], or the variant of a state with its node and the cells inside it.
pub trait Cell<'de, S, T> {
    /// Visits them in written order. A hole becomes the state that `walker` gives for it, if that has a variant.
    fn walk(&mut self, walker: &mut impl Walker<'de, S, T>);
}

pub trait Walker<'de, S, T> {
    fn hole<Made>(&mut self, hole: &mut Hole<S, Made>) -> Option<S>;

    fn node(&mut self, state: S, node: &mut impl Parts<'de, S, T>);
}

/// A cell for which the save has no state that has a variant.
pub struct Hole<S, Made> {
    /// The innermost state that it has.
    pub parent: Option<S>,
    /// The region that the cell stands for, as long as the save lacks even that.
    pub region: Option<S>,
    /// What `restore` has made for it.
    pub made: Option<Made>,
}

impl<S: SavedState, Made> Hole<S, Made> {
    pub fn new(parent: Option<S>, region: Option<S>) -> Self {
        Self { parent, region, made: None }
    }

    /// Goes one state down toward `target`, if that lies in this cell or below it.
    pub(super) fn descend(&mut self, target: S) -> Option<S> {
        let next = step_toward(self.parent, target)
            .filter(|&next| self.region.is_none_or(|own| own == next))?;
        (self.parent, self.region) = (Some(next), None);
        Some(next)
    }

    pub(super) fn cause(&self) -> Cause {
        match self.region {
            Some(region) => Cause::NoRegion { parallel: name(self.parent), region: region.name() },
            None => Cause::NoChild(name(self.parent)),
        }
    }
}

/// Looks for the gaps in the draft of a machine.
pub fn finish<'de, S: SavedState, T>(
    own: &mut impl Parts<'de, S, T>,
    active: &mut impl Cell<'de, S, T>,
    reading: &mut Reading,
) {
    own.finish(None, reading);
    active.walk(&mut Finish(reading));
}

/// The walk that does that.
pub(super) struct Finish<'a, 'r>(pub &'a mut Reading<'r>);

impl<'de, S: SavedState, T> Walker<'de, S, T> for Finish<'_, '_> {
    fn hole<Made>(&mut self, hole: &mut Hole<S, Made>) -> Option<S> {
        self.0.gap::<S>(
            hole.cause(),
            hole.region.is_some_and(|region| S::DEMANDING.contains(&region)),
        );
        None
    }

    fn node(&mut self, state: S, node: &mut impl Parts<'de, S, T>) {
        node.finish(Some(state), self.0);
    }
}
