use core::fmt;

use super::directory::Directory;
use super::{AnyNested, Handle};
use crate::__private::Clock;
use crate::Time;

/// What a state does, on the context `Cx` and with time in `T`. Every method is optional.
///
/// The object lives for as long as the state is in the machine, so its fields outlast an exit.
#[allow(unused_variables)]
pub trait Behaviour<Cx: ?Sized = (), T: Time = f32> {
    /// Runs when the state is entered.
    fn enter(&mut self, cx: &mut Cx) {}

    /// Runs when the state is exited.
    fn exit(&mut self, cx: &mut Cx) {}

    /// Runs on each tick.
    fn update(&mut self, dt: T, cx: &mut Cx) {}

    /// Decides where to go, at the end of each tick.
    fn transition(&mut self, cx: &Cx, view: View<'_, T>) -> Next {
        Next::Stay
    }

    /// Runs when a `push` sets aside the state in which the whole machine is mounted.
    fn suspend(&mut self, cx: &mut Cx) {}

    /// Runs when a `pop` brings back the state in which the whole machine is mounted.
    fn resume(&mut self, cx: &mut Cx) {}

    /// The answer to [`Machine::next_timer`](crate::Machine::next_timer) while this state is active.
    ///
    /// A state that [`runs`](Self::runs) a machine should ask its [`Nested`](super::Nested) too.
    fn next_timer(&self, cx: &mut Cx, view: View<'_, T>) -> Option<T> {
        None
    }

    /// The [`Nested`](super::Nested) machine of this state, which is started after `enter`, ticked
    /// after `update` and stopped before `exit`.
    fn runs(&mut self) -> Option<&mut dyn AnyNested<Cx, T>> {
        None
    }
}

/// The answer of [`Behaviour::transition`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Next {
    /// No transition.
    #[default]
    Stay,
    /// To this state. If it is the active one, it exits and is entered again.
    To(Handle),
    /// The same as `Revert(1)`.
    Last,
    /// To the entry of the history that is this many steps old, or to the default state if there is none.
    Revert(usize),
}

/// What the active state can see of its machine.
#[derive(Clone, Copy)]
pub struct View<'a, T: Time = f32> {
    pub(super) directory: &'a Directory,
    pub(super) clock: Clock<T>,
}

impl<T: Time> View<'_, T> {
    /// The state that has this name at present.
    #[must_use]
    pub fn find(&self, name: &str) -> Option<Handle> {
        self.directory.find(name)
    }

    /// The time since the state was entered.
    #[must_use]
    pub fn time_in_state(&self) -> T {
        self.clock.time()
    }

    /// Whether the state has been active for `time`, with the margin for rounding that `after` has.
    #[must_use]
    pub fn has_lasted(&self, time: T) -> bool {
        self.clock.has_reached(time)
    }

    /// How long it is until the state [has lasted](Self::has_lasted) `time`; `None` if it never will.
    #[must_use]
    pub fn time_until(&self, time: T) -> Option<T> {
        self.clock.until(time)
    }
}

impl<T: Time> fmt::Debug for View<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View").field("time_in_state", &self.clock).finish_non_exhaustive()
    }
}
