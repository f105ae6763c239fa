//! The traits through which generic code uses any machine.

use core::fmt::{Debug, Display};
use core::hash::Hash;

use crate::__private::{Bits, Clock, Direction, Launch, Lifecycle};
use crate::signals::Observer;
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

/// What identifies a state: any [`State`], or the handle of one that was added at run time.
pub trait StateKey: Copy + Eq + Hash + Debug + Display + 'static + Bits {}

impl<S: State> StateKey for S {}

/// What can be asked of a machine without its context.
pub trait Inspect {
    /// The enum of the machine's states, or the handle of a machine that is built at run time.
    type State: StateKey;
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
/// A machine that declares no context implements this for every `Cx`, and ignores it: pass `&mut ()`.
/// The trait is for using machines; only this crate and its macro implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a machine that runs on the context `{Cx}`",
    label = "cannot run on `{Cx}`",
    note = "a mounted machine gets the context of the machine around it; `runs Machine with cx.part` lends it another",
    note = "an `async machine` is not one, so runners and engines refuse it; await its own calls, or `run` it"
)]
pub trait Machine<Cx: ?Sized = ()>: Inspect + Sized + Lifecycle<Cx> {
    /// Advances time by `dt`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tick(&mut self, dt: Self::Time, cx: &mut Cx) -> Outcome {
        self.tick_observed(dt, cx, &mut ())
    }

    /// Exits every state.
    #[inline]
    fn stop(self, cx: &mut Cx) {
        self.stop_observed(cx, &mut ());
    }

    /// Exits every state and starts anew, keeping only the arguments of `start`.
    #[inline]
    fn restart(&mut self, cx: &mut Cx) {
        self.restart_observed(cx, &mut ());
    }

    /// Takes on the contents of `authority`, and runs the `exit` hooks of the states that only this
    /// machine was in, then the `enter` hooks of those that only `authority` is in.
    ///
    /// Nothing else runs, and afterwards the two are equal, whatever the hooks did to their data.
    #[inline]
    fn sync_to(&mut self, authority: &Self, cx: &mut Cx)
    where
        Self: Clone,
    {
        self.sync_to_observed(authority, cx, &mut ());
    }

    /// The time until the next `after` or `every` is due, in mounted machines too. A tick of that
    /// length reaches it.
    ///
    /// It does not count `when`, `update`, or an `after` that is due and held back by its guard.
    #[inline]
    fn next_timer(&self, _cx: &mut Cx) -> Option<Self::Time> {
        None
    }

    /// [`tick`](Self::tick), with [signals](crate::signals).
    fn tick_observed(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Outcome;

    /// [`stop`](Self::stop), with [signals](crate::signals).
    #[inline]
    fn stop_observed(mut self, cx: &mut Cx, observer: &mut impl Observer<Self::State>) {
        self.__exit_all(Self::Time::default(), cx, observer);
    }

    /// [`restart`](Self::restart), with [signals](crate::signals).
    #[inline]
    fn restart_observed(&mut self, cx: &mut Cx, observer: &mut impl Observer<Self::State>) {
        self.__exit_all(Self::Time::default(), cx, observer);
        self.__start_anew(cx, observer);
    }

    /// [`sync_to`](Self::sync_to), with [signals](crate::signals).
    fn sync_to_observed(
        &mut self,
        authority: &Self,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) where
        Self: Clone,
    {
        let mut next = authority.clone();
        self.__sync(Some(&mut next), Direction::Exit, cx, observer);
        next.__sync(Some(self), Direction::Enter, cx, observer);
        self.clone_from(authority);
    }
}

/// A machine that starts from `Args`: a tuple of its own `data` that have no default.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not start from the arguments `{Args}`",
    label = "cannot start from `{Args}`",
    note = "a machine takes one argument for each of its own `data` that has no default, as in `runs Machine(a, b)`"
)]
pub trait Start<Args = (), Cx: ?Sized = ()>: Machine<Cx> + Launch<Args, Cx> {
    /// Enters the initial states.
    #[inline]
    fn start(args: Args, cx: &mut Cx) -> Self {
        Self::start_observed(args, cx, &mut ())
    }

    /// [`start`](Self::start), with [signals](crate::signals).
    #[inline]
    fn start_observed(args: Args, cx: &mut Cx, observer: &mut impl Observer<Self::State>) -> Self {
        Self::__start(args, Clock::ZERO, cx, observer).0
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
    #[inline]
    fn send(&mut self, event: Event, cx: &mut Cx) -> Outcome {
        self.send_observed(event, cx, &mut ())
    }

    /// [`send`](Self::send), with [signals](crate::signals).
    fn send_observed(
        &mut self,
        event: Event,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Outcome;
}

/// The `data` of one state of the machine `M`, such as `HeroAirData`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not the data of a state of `{M}`")]
pub trait StateData<M> {
    /// The data, while its state is active.
    fn get(machine: &M) -> Option<&Self>;

    /// The data, while its state is active.
    fn get_mut(machine: &mut M) -> Option<&mut Self>;
}
