use super::{Behaviour, Handle, Next, View};
use crate::__private::{Clock, relay};
use crate::signals::Observer;
use crate::{Inspect, Machine, Outcome, Start, Time};

/// A machine of type `M` that runs while a state of a [`DynamicMachine`](super::DynamicMachine) is
/// active. Its signals are passed on as [`Signal::Mounted`](crate::signals::Signal::Mounted).
///
/// On its own it is a state that answers [`Next::Last`] once the machine has finished. To decide
/// otherwise, make it a field of your own state and return it from [`Behaviour::runs`].
#[derive(Clone, Debug, PartialEq)]
pub struct Nested<M, Args = ()> {
    pub(super) arguments: Args,
    pub(super) machine: Option<M>,
}

impl<M, Args> Nested<M, Args> {
    /// Each entry starts a new machine from a clone of `arguments`, the tuple that [`Start`] takes.
    pub const fn new(arguments: Args) -> Self {
        Self { arguments, machine: None }
    }

    /// The machine, while the state is active.
    pub fn machine(&self) -> Option<&M> {
        self.machine.as_ref()
    }

    /// The machine, while the state is active; for example to send it an event.
    pub fn machine_mut(&mut self) -> Option<&mut M> {
        self.machine.as_mut()
    }

    /// Whether the machine is there and has finished.
    pub fn is_finished(&self) -> bool
    where
        M: Inspect,
    {
        self.machine().is_some_and(M::is_finished)
    }
}

impl<M: Start<Args, Cx>, Args: Clone, Cx: ?Sized> Behaviour<Cx, M::Time> for Nested<M, Args> {
    fn transition(&mut self, _: &Cx, _: View<'_, M::Time>) -> Next {
        if self.is_finished() { Next::Last } else { Next::Stay }
    }

    fn next_timer(&self, cx: &mut Cx, _: View<'_, M::Time>) -> Option<M::Time> {
        Machine::next_timer(self.machine()?, cx)
    }

    fn runs(&mut self) -> Option<&mut dyn AnyNested<Cx, M::Time>> {
        Some(self)
    }
}

/// A [`Nested`] of any machine, as [`Behaviour::runs`] returns it. No other type can implement it.
pub trait AnyNested<Cx: ?Sized = (), T: Time = f32>: Sealed<Cx, T> {}

pub trait Sealed<Cx: ?Sized, T: Time> {
    fn __start(
        &mut self,
        head_start: Clock<T>,
        cx: &mut Cx,
        state: Handle,
        observer: &mut dyn Observer<Handle>,
    ) -> Outcome;

    fn __tick(
        &mut self,
        dt: T,
        cx: &mut Cx,
        state: Handle,
        observer: &mut dyn Observer<Handle>,
    ) -> Outcome;

    fn __stop(&mut self, dt: T, cx: &mut Cx, state: Handle, observer: &mut dyn Observer<Handle>);

    fn __suspend(&mut self, cx: &mut Cx, state: Handle, observer: &mut dyn Observer<Handle>);

    fn __resume(
        &mut self,
        cx: &mut Cx,
        state: Handle,
        observer: &mut dyn Observer<Handle>,
    ) -> Outcome;
}

impl<M: Start<Args, Cx>, Args: Clone, Cx: ?Sized> AnyNested<Cx, M::Time> for Nested<M, Args> {}

impl<M: Start<Args, Cx>, Args: Clone, Cx: ?Sized> Sealed<Cx, M::Time> for Nested<M, Args> {
    fn __start(
        &mut self,
        head_start: Clock<M::Time>,
        cx: &mut Cx,
        state: Handle,
        observer: &mut dyn Observer<Handle>,
    ) -> Outcome {
        let (machine, outcome) =
            M::__start(self.arguments.clone(), head_start, cx, &mut relay(state, observer));
        self.machine = Some(machine);
        outcome
    }

    fn __tick(
        &mut self,
        dt: M::Time,
        cx: &mut Cx,
        state: Handle,
        observer: &mut dyn Observer<Handle>,
    ) -> Outcome {
        match &mut self.machine {
            Some(machine) => machine.tick_observed(dt, cx, &mut relay(state, observer)),
            // The state got this machine after its entry, from an edit or from an older save.
            None => self.__start(Clock::ZERO, cx, state, observer),
        }
    }

    fn __stop(
        &mut self,
        dt: M::Time,
        cx: &mut Cx,
        state: Handle,
        observer: &mut dyn Observer<Handle>,
    ) {
        if let Some(mut machine) = self.machine.take() {
            machine.__exit_all(dt, cx, &mut relay(state, observer));
        }
    }

    fn __suspend(&mut self, cx: &mut Cx, state: Handle, observer: &mut dyn Observer<Handle>) {
        if let Some(machine) = &mut self.machine {
            machine.__suspend(cx, &mut relay(state, observer));
        }
    }

    fn __resume(
        &mut self,
        cx: &mut Cx,
        state: Handle,
        observer: &mut dyn Observer<Handle>,
    ) -> Outcome {
        let machine = self.machine.as_mut();
        machine
            .map_or(Outcome::Handled, |machine| machine.__resume(cx, &mut relay(state, observer)))
    }
}
