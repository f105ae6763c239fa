use std::{fmt, mem};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use statemachine::Start;

use super::markers::Markers;
use super::{Call, ContextOf, EntityMachine, SignalSink};
use crate::EntityContext;
use crate::misuse::{name_of, require_plugin};

/// The component that holds a machine `M`. An entity can have one for each type of machine.
///
/// The machine starts as the component is inserted. If a part of its context is not there yet, it
/// starts with the first event or tick that finds the context whole, and its events wait until then.
/// It stops, running its `exit` hooks, when the component is removed or replaced or the entity is
/// despawned.
#[derive(Component)]
#[component(on_add = require_its_plugin::<M>)]
pub struct StateMachine<M: EntityMachine>(Stage<M>);

enum Stage<M: EntityMachine> {
    Running(M),
    /// Boxed, so that it does not enlarge the running machines.
    Waiting(Box<Waiting<M>>),
    Stopped,
}

struct Waiting<M: EntityMachine> {
    start: Starter<M>,
    calls: Vec<Call<M>>,
}

type Starter<M> = Box<dyn FnOnce(&mut ContextOf<'_, M>, &mut SignalSink<M>) -> M + Send + Sync>;

impl<M: EntityMachine> StateMachine<M> {
    /// A machine that starts from `arguments`: the tuple of its own `data` that have no default.
    /// Without any, use [`default`](Self::default).
    pub fn new<Args: Send + Sync + 'static>(arguments: Args) -> Self
    where
        M: for<'a> Start<Args, <M::Context as EntityContext>::Item<'a>>,
    {
        let start: Starter<M> = Box::new(|cx, signals| M::start_observed(arguments, cx, signals));
        Self(Stage::Waiting(Box::new(Waiting { start, calls: Vec::new() })))
    }

    /// Takes over a machine that is running already, such as one from a save. No hook runs.
    pub fn running(machine: M) -> Self {
        Self(Stage::Running(machine))
    }

    /// The machine, unless it has yet to start. [`call`](super::MachineCommands::call) can change it.
    #[inline]
    pub fn get(&self) -> Option<&M> {
        match &self.0 {
            Stage::Running(machine) => Some(machine),
            _ => None,
        }
    }

    /// Whether the machine has started, and `state` is an active leaf or encloses one.
    #[inline]
    pub fn is_in(&self, state: M::State) -> bool {
        self.get().is_some_and(|machine| machine.is_in(state))
    }

    #[inline]
    pub(super) fn get_mut(&mut self) -> Option<&mut M> {
        match &mut self.0 {
            Stage::Running(machine) => Some(machine),
            _ => None,
        }
    }

    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.0, Stage::Waiting(_))
    }

    /// How many calls wait for the start, unless that is past.
    pub(super) fn waiting_calls(&self) -> Option<usize> {
        let Stage::Waiting(waiting) = &self.0 else { return None };
        Some(waiting.calls.len())
    }

    /// Keeps `call` for after the start, or hands it back if that is past.
    pub(super) fn hold(&mut self, call: Call<M>) -> Option<Call<M>> {
        let Stage::Waiting(waiting) = &mut self.0 else { return Some(call) };
        waiting.calls.push(call);
        None
    }

    /// Starts a machine that is waiting, and makes the calls that have waited with it.
    pub(super) fn start(&mut self, cx: &mut ContextOf<'_, M>, signals: &mut SignalSink<M>) {
        if self.is_waiting()
            && let Stage::Waiting(waiting) = mem::replace(&mut self.0, Stage::Stopped)
        {
            let mut machine = (waiting.start)(cx, signals);
            for call in waiting.calls {
                call(&mut machine, cx, signals);
            }
            self.0 = Stage::Running(machine);
        }
    }

    pub(super) fn stop(&mut self, cx: &mut ContextOf<'_, M>, signals: &mut SignalSink<M>) {
        if let Stage::Running(machine) = mem::replace(&mut self.0, Stage::Stopped) {
            machine.stop_observed(cx, signals);
        }
    }
}

impl<M> Default for StateMachine<M>
where
    M: EntityMachine + for<'a> Start<(), <M::Context as EntityContext>::Item<'a>>,
{
    fn default() -> Self {
        Self::new(())
    }
}

/// Shows the active leaves, so that the machine need not be `Debug`.
impl<M: EntityMachine> fmt::Debug for StateMachine<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let leaves: Vec<_> = self.get().into_iter().flat_map(M::leaves).collect();
        f.debug_tuple("StateMachine").field(&leaves).finish()
    }
}

fn require_its_plugin<M: EntityMachine>(world: DeferredWorld, _: HookContext) {
    let plugin = || format!("MachinePlugin<{}>", name_of::<M>());
    require_plugin::<StateMachine<M>, Markers<M>>(world, plugin);
}
