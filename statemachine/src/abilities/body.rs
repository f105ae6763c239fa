use core::any::Any;
use core::fmt;

use super::Cast;

/// What an ability does, in a world of type `W`. [`MachineBody`](super::MachineBody) makes one of a
/// `state_machine!`.
///
/// The object is made at the grant and serves every run, so `start` must reset what a run changes.
///
/// ```
/// # use statemachine::abilities::{Body, Cast, Status};
/// struct Heal;
///
/// impl Body for Heal {
///     fn tick(&mut self, dt: f32, cx: &mut Cast<'_>) -> Status {
///         cx.stats.add(cx.names["Health"], 10.0 * dt, cx.names);
///         if cx.elapsed() < 3.0 { Status::Running } else { Status::Finished }
///     }
/// }
/// ```
#[allow(unused_variables)]
pub trait Body<W: ?Sized = ()> {
    /// Runs as the ability starts, when its `add` tags are held.
    fn start(&mut self, cx: &mut Cast<'_, W>) -> Status {
        Status::Running
    }

    /// Runs on each update, with `dt` in seconds.
    fn tick(&mut self, dt: f32, cx: &mut Cast<'_, W>) -> Status;

    /// Runs once for each `start`, however the run ends, while its tags are still held.
    fn stop(&mut self, cx: &mut Cast<'_, W>) {}

    /// Runs for each [`Actor::send`](super::Actor::send). An event that it does not take is refused.
    fn receive_event(&mut self, event: Parcel<'_>, cx: &mut Cast<'_, W>) -> Status {
        Status::Running
    }
}

/// An event of any type, on its way to a [`Body`].
pub struct Parcel<'a>(pub(super) &'a mut dyn Any);

impl Parcel<'_> {
    /// The event, if it is an `E` and has not been taken.
    #[must_use]
    pub fn take<E: Any>(&mut self) -> Option<E> {
        self.0.downcast_mut::<Option<E>>()?.take()
    }
}

impl fmt::Debug for Parcel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parcel").finish_non_exhaustive()
    }
}

/// The `B` of a game whose abilities have no bodies. Unlike [`AnyBody`], it lets a character be cloned,
/// compared and saved whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum NoBody {}

impl<W: ?Sized> Body<W> for NoBody {
    fn tick(&mut self, _: f32, _: &mut Cast<'_, W>) -> Status {
        match *self {}
    }
}

/// Any body for the world `W` that can move between threads: the usual `B` of a
/// [`Registry`](super::Registry).
///
/// For a world that borrows, write `dyn for<'a> Body<Scene<'a>> + Send + Sync` instead.
pub type AnyBody<W = ()> = dyn Body<W> + Send + Sync;

/// Whether a [`Body`] has more to do. One that fails calls [`Cast::cancel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The run goes on.
    Running,
    /// The run ends.
    Finished,
}
