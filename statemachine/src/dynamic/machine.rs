//! The machine, and the calls that read and edit it. `running.rs` has those that run it.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use core::fmt;

use super::{AddError, Behaviour, Handle, StateError, StateSet};
use crate::__private::Clock;
use crate::signals::{Cause, Observer, Signal};
use crate::{FaultKind, Outcome, Start, Time};

/// A flat machine whose states can come and go while it runs. It never finishes.
///
/// `B` is the type of its state objects, as in [`StateSet`], and `T` that of its time. `tick`, `stop`
/// and `restart` come from [`Machine`](crate::Machine). Only starting, adding and removing allocate.
pub struct DynamicMachine<B: ?Sized, T: Time = f32> {
    pub(super) states: StateSet<B>,
    pub(super) active: Handle,
    pub(super) clock: Clock<T>,
    /// Newest first. It has room for `remember` entries from the start, and holds no removed state.
    pub(super) history: VecDeque<(Handle, T)>,
    pub(super) remember: u16,
    pub(super) fault: Option<FaultKind>,
}

impl<B: ?Sized, T: Time> DynamicMachine<B, T> {
    /// Enters the default state. The history keeps the last `remember` states that were left.
    pub fn start<Cx: ?Sized>(states: StateSet<B>, remember: u16, cx: &mut Cx) -> Self
    where
        B: Behaviour<Cx, T>,
    {
        Start::start((states, remember), cx)
    }

    /// A machine in its default state, whose `enter` has not run.
    pub(super) fn new(states: StateSet<B>, remember: u16, clock: Clock<T>) -> Self {
        let history = VecDeque::with_capacity(remember.into());
        Self { active: states.default_state(), states, clock, history, remember, fault: None }
    }

    /// The active state.
    #[must_use]
    pub fn state(&self) -> Handle {
        self.active
    }

    /// The time since the active state was entered.
    #[must_use]
    pub fn time_in_state(&self) -> T {
        self.clock.time()
    }

    /// All the states, with their names and objects.
    #[must_use]
    pub fn states(&self) -> &StateSet<B> {
        &self.states
    }

    /// The object of a state, if it is in this machine.
    #[must_use]
    pub fn get_mut(&mut self, state: Handle) -> Option<&mut B> {
        self.states.name(state)?;
        Some(self.states.object_mut(state))
    }

    /// The states that were left and are still in the machine, newest first, with the time spent in each.
    pub fn history(&self) -> impl Iterator<Item = (Handle, T)> {
        self.history.iter().copied()
    }

    /// Takes the cause of this machine's latest fault. A fault of a nested machine goes to its own hook.
    pub fn take_fault(&mut self) -> Option<FaultKind> {
        self.fault.take()
    }

    /// Makes another state the default, without entering it.
    ///
    /// # Errors
    ///
    /// If the handle is stale or foreign.
    pub fn set_default(&mut self, state: Handle) -> Result<(), StateError> {
        self.states.set_default(state)
    }

    /// Adds a state, without entering it.
    ///
    /// # Errors
    ///
    /// If the name is taken or the machine is full. The error holds the object.
    pub fn add(&mut self, name: &str, state: Box<B>) -> Result<Handle, AddError<B>> {
        self.add_observed(name, state, &mut ())
    }

    /// [`add`](Self::add), with [signals](crate::signals).
    ///
    /// # Errors
    ///
    /// As for `add`.
    pub fn add_observed(
        &mut self,
        name: &str,
        state: Box<B>,
        observer: &mut impl Observer<Handle>,
    ) -> Result<Handle, AddError<B>> {
        let handle = self.states.add(name, state)?;
        observer.signal(Signal::Added(handle));
        Ok(handle)
    }

    /// Removes a state, from the history too, and hands its object back. If it is the active one,
    /// it first exits and the default state is entered.
    ///
    /// # Errors
    ///
    /// If the handle is stale or foreign, or is that of the default state.
    pub fn remove<Cx: ?Sized>(&mut self, state: Handle, cx: &mut Cx) -> Result<Box<B>, StateError>
    where
        B: Behaviour<Cx, T>,
    {
        self.remove_observed(state, cx, &mut ())
    }

    /// [`remove`](Self::remove), with [signals](crate::signals).
    ///
    /// # Errors
    ///
    /// As for `remove`.
    pub fn remove_observed<Cx: ?Sized>(
        &mut self,
        state: Handle,
        cx: &mut Cx,
        observer: &mut impl Observer<Handle>,
    ) -> Result<Box<B>, StateError>
    where
        B: Behaviour<Cx, T>,
    {
        let (name, default) = (self.states.directory.name(state)?, self.states.default_state());
        if state == default {
            return Err(StateError::RemovingDefault(name.into()));
        }
        if state == self.active {
            self.switch(default, Cause::Removal, T::default(), cx, observer);
        }
        self.history.retain(|&(entry, _)| entry != state);
        let object = self.states.take(state);
        observer.signal(Signal::Removed(state));
        Ok(object)
    }

    /// Takes a transition to `state` at once, without asking the active state.
    ///
    /// The outcome is `Transitioned`, unless a nested machine faults as it starts.
    ///
    /// # Errors
    ///
    /// If the handle is stale or foreign.
    pub fn go_to<Cx: ?Sized>(&mut self, state: Handle, cx: &mut Cx) -> Result<Outcome, StateError>
    where
        B: Behaviour<Cx, T>,
    {
        self.go_to_observed(state, cx, &mut ())
    }

    /// [`go_to`](Self::go_to), with [signals](crate::signals).
    ///
    /// # Errors
    ///
    /// As for `go_to`.
    pub fn go_to_observed<Cx: ?Sized>(
        &mut self,
        state: Handle,
        cx: &mut Cx,
        observer: &mut impl Observer<Handle>,
    ) -> Result<Outcome, StateError>
    where
        B: Behaviour<Cx, T>,
    {
        self.states.directory.name(state)?;
        Ok(self.switch(state, Cause::GoTo, T::default(), cx, observer))
    }
}

impl<B: ?Sized, T: Time> fmt::Debug for DynamicMachine<B, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicMachine")
            .field("active", &self.states.directory.name_in(self.active.slot))
            .field("clock", &self.clock)
            .field("states", &self.states)
            .finish_non_exhaustive()
    }
}
