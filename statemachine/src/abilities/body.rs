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
