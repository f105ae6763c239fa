//! The traits through which generic code uses any machine.

use core::fmt::{Debug, Display};
use core::hash::Hash;

use crate::__private::Clock;
use crate::{Outcome, Time};

/// The enum that names a machine's states, such as `HeroState`.
pub trait State: Copy + Ord + Hash + Debug + Display + 'static {
    /// Every state, in written order.
    const ALL: &'static [Self];

    /// The state's name as it is written in the definition.
    fn name(self) -> &'static str;

    /// The state that this one is written in; `None` directly in the machine.
    fn parent(self) -> Option<Self>;
}

/// What can be asked of a machine without its context.
pub trait Inspect {
    /// The enum of the machine's states.
    type State: State;
    /// The type of `dt` and of the machine's clocks.
    type Time: Time;

    /// Whether `state` is an active leaf or encloses one.
    fn is_in(&self, state: Self::State) -> bool;

    /// The active leaves, in written order.
    fn leaves(&self) -> impl Iterator<Item = Self::State>;

    /// Whether a `final` state directly in the machine is active.
    fn is_finished(&self) -> bool;
}

/// A running machine that works on a context of type `Cx`.
///
/// A machine that declares no context implements this for every `Cx`, and ignores it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a machine that runs on the context `{Cx}`",
    label = "cannot run on `{Cx}`",
    note = "a mounted machine gets the context of the machine around it; `runs Machine with cx.part` lends it another"
)]
pub trait Machine<Cx: ?Sized = ()>: Inspect + Sized {
    /// Advances time by `dt`.
    fn tick(&mut self, dt: Self::Time, cx: &mut Cx) -> Outcome;

    /// Exits every state.
    fn stop(self, cx: &mut Cx);

    /// Exits every state and starts anew, keeping only the arguments of `start`.
    fn restart(&mut self, cx: &mut Cx);

    /// Stops a mounted machine during a tick of `dt`, which `always_update` passes on.
    #[doc(hidden)]
    #[inline]
    fn __stop_mounted(self, _dt: Self::Time, cx: &mut Cx) {
        self.stop(cx);
    }

    /// Runs the `suspend` hooks of a mounted machine.
    #[doc(hidden)]
    #[inline]
    fn __suspend(&mut self, _cx: &mut Cx) {}

    /// Runs the `resume` hooks of a mounted machine.
    #[doc(hidden)]
    #[inline]
    fn __resume(&mut self, _cx: &mut Cx) -> Outcome {
        Outcome::Handled
    }
}

/// A machine that starts from `Args`: a tuple of its own `data` that have no default.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not start from the arguments `{Args}`",
    label = "cannot start from `{Args}`",
    note = "a machine takes one argument for each of its own `data` that has no default, as in `runs Machine(a, b)`"
)]
pub trait Start<Args = (), Cx: ?Sized = ()>: Machine<Cx> {
    /// Enters the initial states.
    fn start(args: Args, cx: &mut Cx) -> Self;

    /// Starts a mounted machine with its clocks at `head_start`, and tells whether it faulted.
    #[doc(hidden)]
    #[inline]
    fn __start_mounted(args: Args, _head_start: Clock<Self::Time>, cx: &mut Cx) -> (Self, Outcome) {
        (Self::start(args, cx), Outcome::Handled)
    }
}

/// A machine that takes events of type `Event`.
///
/// The event is a parameter rather than an associated type so that it may borrow.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not take events of type `{Event}`",
    label = "sends `{Event}`",
    note = "`forward Pattern => OtherEvent::Name;` turns an event into one that a mounted machine takes"
)]
pub trait Receive<Event, Cx: ?Sized = ()>: Machine<Cx> {
    /// Offers one event and runs to completion.
    fn send(&mut self, event: Event, cx: &mut Cx) -> Outcome;
}

/// The `data` of one state of the machine `M`, such as `HeroAirData`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not the data of a state of `{M}`")]
pub trait StateData<M> {
    /// The data, while its state is active.
    fn get(machine: &M) -> Option<&Self>;

    /// The data, while its state is active.
    fn get_mut(machine: &mut M) -> Option<&mut Self>;
}
