//! Ticks and transitions, in the order of hooks and signals that a `state_machine!` has.

use super::{Behaviour, DynamicMachine, Handle, Next, StateSet, View};
use crate::__private::{Clock, Launch, Lifecycle, is_step, merge};
use crate::asking::AskStates;
use crate::signals::{Cause, Observer, Signal};
use crate::{FaultKind, Inspect, Machine, Outcome, Start, Time};

impl<B: ?Sized, T: Time> DynamicMachine<B, T> {
    /// Exits the active state and enters `to`, in a tick of `dt`.
    pub(super) fn switch<Cx: ?Sized>(
        &mut self,
        to: Handle,
        cause: Cause,
        dt: T,
        cx: &mut Cx,
        observer: &mut impl Observer<Handle>,
    ) -> Outcome
    where
        B: Behaviour<Cx, T>,
    {
        let from = self.active;
        self.__exit_all(dt, cx, observer);
        // A state on its way out must not push a lasting one out of the ring.
        if cause != Cause::Removal && self.remember > 0 {
            self.history.truncate(usize::from(self.remember) - 1);
            self.history.push_front((from, self.clock.time()));
        }
        (self.active, self.clock) = (to, Clock::ZERO);
        observer.signal(Signal::Transition { from, to, cause });
        merge(self.enter_active(cx, observer), Outcome::Transitioned)
    }

    fn enter_active<Cx: ?Sized>(
        &mut self,
        cx: &mut Cx,
        observer: &mut impl Observer<Handle>,
    ) -> Outcome
    where
        B: Behaviour<Cx, T>,
    {
        let (active, object) = (self.active, self.states.object_mut(self.active));
        observer.signal(Signal::Entering(active));
        object.enter(cx);
        observer.signal(Signal::Entered(active));
        object
            .runs()
            .map_or(Outcome::Handled, |nested| nested.__start(self.clock, cx, active, observer))
    }

    fn reverted(&self, steps: usize) -> Handle {
        let entry = steps.checked_sub(1).and_then(|index| self.history.get(index));
        entry.map_or(self.states.default_state(), |&(state, _)| state)
    }

    #[cold]
    fn report(&mut self, fault: FaultKind, observer: &mut impl Observer<Handle>) -> Outcome {
        self.fault = Some(fault);
        observer.signal(Signal::Fault(fault));
        Outcome::Faulted
    }
}

impl<B: ?Sized, T: Time> Inspect for DynamicMachine<B, T> {
    type State = Handle;
    type Time = T;

    fn is_in(&self, state: Handle) -> bool {
        self.active == state
    }

    fn leaves(&self) -> impl Iterator<Item = Handle> {
        core::iter::once(self.active)
    }

    fn is_finished(&self) -> bool {
        false
    }
}

impl<B: ?Sized, T: Time> AskStates for DynamicMachine<B, T> {
    fn time_in(&self, state: Handle) -> Option<T> {
        self.is_in(state).then(|| self.clock.time())
    }

    fn leaf_in(&self, state: Handle) -> Option<Handle> {
        self.is_in(state).then_some(state)
    }
}

impl<B: Behaviour<Cx, T> + ?Sized, Cx: ?Sized, T: Time> Machine<Cx> for DynamicMachine<B, T> {
    fn tick_observed(
        &mut self,
        dt: T,
        cx: &mut Cx,
        observer: &mut impl Observer<Handle>,
    ) -> Outcome {
        if !is_step(dt) {
            return self.report(FaultKind::InvalidDt, observer);
        }
        self.clock.advance(dt);
        let (object, directory) = self.states.object_and_directory(self.active);
        object.update(dt, cx);
        let inside = object
            .runs()
            .map_or(Outcome::Handled, |nested| nested.__tick(dt, cx, self.active, observer));
        if inside == Outcome::Faulted {
            return inside;
        }
        let target = match object.transition(cx, View { directory, clock: self.clock }) {
            Next::Stay => return merge(inside, Outcome::Handled),
            Next::To(target) if directory.name(target).is_ok() => target,
            Next::To(_) => return self.report(FaultKind::UnknownTarget, observer),
            Next::Last => self.reverted(1),
            Next::Revert(steps) => self.reverted(steps),
        };
        self.switch(target, Cause::Transition, dt, cx, observer)
    }

    fn next_timer(&self, cx: &mut Cx) -> Option<T> {
        let view = View { directory: &self.states.directory, clock: self.clock };
        self.states.object(self.active).next_timer(cx, view)
    }
}

impl<B: Behaviour<Cx, T> + ?Sized, Cx: ?Sized, T: Time> Lifecycle<Cx> for DynamicMachine<B, T> {
    fn __give_up(&mut self, _: &mut Cx, observer: &mut impl Observer<Handle>) {
        self.report(FaultKind::Unsettled { steps: <Self as Lifecycle<Cx>>::__SETTLE }, observer);
    }

    fn __exit_all(&mut self, dt: T, cx: &mut Cx, observer: &mut impl Observer<Handle>) {
        let (active, object) = (self.active, self.states.object_mut(self.active));
        if let Some(nested) = object.runs() {
            nested.__stop(dt, cx, active, observer);
        }
        observer.signal(Signal::Exiting(active));
        object.exit(cx);
        observer.signal(Signal::Exited(active));
    }

    fn __start_anew(&mut self, cx: &mut Cx, observer: &mut impl Observer<Handle>) {
        self.history.clear();
        (self.active, self.clock, self.fault) = (self.states.default_state(), Clock::ZERO, None);
        self.enter_active(cx, observer);
    }

    fn __suspend(&mut self, cx: &mut Cx, observer: &mut impl Observer<Handle>) {
        let (active, object) = (self.active, self.states.object_mut(self.active));
        if let Some(nested) = object.runs() {
            nested.__suspend(cx, active, observer);
        }
        object.suspend(cx);
        observer.signal(Signal::Suspended(active));
    }

    fn __resume(&mut self, cx: &mut Cx, observer: &mut impl Observer<Handle>) -> Outcome {
        let (active, object) = (self.active, self.states.object_mut(self.active));
        object.resume(cx);
        observer.signal(Signal::Resumed(active));
        object.runs().map_or(Outcome::Handled, |nested| nested.__resume(cx, active, observer))
    }
}

/// The arguments are those of [`DynamicMachine::start`], as in `runs Mind(states, 8)`.
impl<B: Behaviour<Cx, T> + ?Sized, Cx: ?Sized, T: Time> Start<(StateSet<B>, u16), Cx>
    for DynamicMachine<B, T>
{
}

impl<B: Behaviour<Cx, T> + ?Sized, Cx: ?Sized, T: Time> Launch<(StateSet<B>, u16), Cx>
    for DynamicMachine<B, T>
{
    fn __start(
        (states, remember): (StateSet<B>, u16),
        head_start: Clock<T>,
        cx: &mut Cx,
        observer: &mut impl Observer<Handle>,
    ) -> (Self, Outcome) {
        let mut machine = Self::new(states, remember, head_start);
        let outcome = machine.enter_active(cx, observer);
        (machine, outcome)
    }
}
