//! What an engine's plugin has to know of a machine that it keeps as a component.

use super::{Buffer, Mounted, Ring, Stack};

/// What a tick can change although no rule fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Writes(pub u8);

impl Writes {
    pub const NOTHING: Self = Self(0);
    const MACHINE: u8 = 1;
    const CONTEXT: u8 = 2;

    /// `bits_of` gives those of a leaf and all that is around it.
    #[inline]
    pub fn of<S>(leaves: impl Iterator<Item = S>, bits_of: impl Fn(S) -> u8) -> Self {
        Self(leaves.fold(0, |bits, leaf| bits | bits_of(leaf)))
    }

    /// A tick ages the kept events, and may offer them again.
    #[inline]
    #[must_use]
    pub fn with_kept(self, is_empty: bool) -> Self {
        Self(if is_empty { self.0 } else { self.0 | Self::MACHINE })
    }

    #[inline]
    pub fn machine(self) -> bool {
        self.0 & Self::MACHINE != 0
    }

    #[inline]
    pub fn context(self) -> bool {
        self.0 & Self::CONTEXT != 0
    }
}

/// The inherent method wins over that of [`Uncopied`] where it applies.
pub struct Copied<'a, T>(pub &'a T);

impl<T: Clone> Copied<'_, T> {
    #[inline]
    #[allow(clippy::unnecessary_wraps)]
    pub fn copy(self) -> Option<T> {
        Some(self.0.clone())
    }
}

pub trait Uncopied<T>: Sized {
    #[inline]
    fn copy(self) -> Option<T> {
        None
    }
}

impl<T> Uncopied<T> for Copied<'_, T> {}

/// A machine that derives `Reflect`, or a part of one. `V` is `dyn Reflect`, which this crate cannot name.
#[diagnostic::on_unimplemented(
    message = "the machine `{Self}` does not derive `Reflect`",
    note = "add `#[derive(Clone, Reflect, Serialize, Deserialize)]` to it, and to each machine that it runs"
)]
pub trait Contents<V: ?Sized> {
    /// Visits the data of the active and the suspended states, and the kept events.
    fn visit_contents(&mut self, visit: &mut dyn FnMut(&mut V));
}

/// The arguments of `start`, of a machine that derives `Reflect`.
pub trait Blueprint {
    type Arguments;
    /// The same, or `()` if one has an attribute for serde or reflection, which a tuple cannot heed.
    type PlainArguments;
}

impl<V: ?Sized, M: Contents<V>> Contents<V> for Mounted<M> {
    fn visit_contents(&mut self, visit: &mut dyn FnMut(&mut V)) {
        self.0.iter_mut().for_each(|machine| machine.visit_contents(visit));
    }
}

impl<V: ?Sized, T: Contents<V>, const N: usize> Contents<V> for Stack<T, N> {
    fn visit_contents(&mut self, visit: &mut dyn FnMut(&mut V)) {
        self.frames_mut().for_each(|frame| frame.visit_contents(visit));
    }
}

impl<Event, const N: usize> Ring<Event, N> {
    pub fn events_mut(&mut self) -> impl Iterator<Item = &mut Event> {
        self.unordered_mut()
    }
}

impl<Event, C, const N: usize> Buffer<Event, C, N> {
    pub fn events_mut(&mut self) -> impl Iterator<Item = &mut Event> {
        self.0.unordered_mut().map(|(event, _)| event)
    }
}
