use std::any::Any;
use std::{fmt, mem};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use statemachine::__private::Launch;
use statemachine::Start;

use super::cloning::clone_onto_entity;
use super::courier::log_dropped;
use super::hub::Hub;
use super::markers;
#[cfg(feature = "reflect")]
use super::reflection::{ReflectStateMachine, ReflectableMachine};
use super::{Call, ContextOf, EntityMachine, SignalSink};
use crate::EntityContext;
use crate::misuse::{Lack, name_of, require_plugin};

/// The component that holds a machine `M`. An entity can have one for each type of machine.
///
/// The machine starts as the component is inserted. If a part of its context is not there yet, it
/// starts with the first event or tick that finds the context whole, and its events wait until then.
/// It stops, running its `exit` hooks, when the component is removed or replaced or the entity is
/// despawned. A component that was taken off starts anew, from the same arguments, when it is inserted again.
///
/// If `M` derives `Clone`, a cloned entity gets a copy of the machine as it is, and no hook runs.
#[derive(Component)]
#[component(on_add = require_its_plugin::<M>, clone_behavior = Custom(clone_onto_entity::<M>))]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Clone, Debug, StateMachine),
    reflect(where M: ReflectableMachine),
    type_path = "statemachine_bevy"
)]
pub struct StateMachine<M: EntityMachine>(pub(super) Stage<M>);

pub(super) enum Stage<M: EntityMachine> {
    Running(M),
    /// Boxed, so that it does not enlarge the running machines.
    Waiting(Box<Waiting<M>>),
    /// It is about to be dropped.
    Over,
}

pub(super) struct Waiting<M: EntityMachine> {
    pub origin: Origin<M>,
    calls: Vec<Call<M>>,
    /// It comes from a scene, which inserts one component after another, so it starts with a tick or an event.
    pub is_loaded: bool,
}

/// What a machine starts from.
pub(super) enum Origin<M: EntityMachine> {
    Arguments(Box<dyn Arguments<M>>),
    /// It has run its `exit` hooks, and still has its arguments.
    Stopped(M),
}

pub(super) trait Arguments<M: EntityMachine>: Any + Send + Sync {
    fn start(self: Box<Self>, cx: &mut ContextOf<'_, M>, signals: &mut SignalSink<M>) -> M;

    fn copy(&self) -> Option<Box<dyn Arguments<M>>>;
}

impl<M, Args: Send + Sync + 'static> Arguments<M> for Args
where
    M: EntityMachine + for<'a> Start<Args, <M::Context as EntityContext>::Item<'a>>,
{
    fn start(self: Box<Self>, cx: &mut ContextOf<'_, M>, signals: &mut SignalSink<M>) -> M {
        M::start_observed(*self, cx, signals)
    }

    fn copy(&self) -> Option<Box<dyn Arguments<M>>> {
        Some(Box::new(<M as Launch<Args, ContextOf<'static, M>>>::__copy_arguments(self)?))
    }
}

impl<M: EntityMachine> StateMachine<M> {
    /// A machine that starts from `arguments`: the tuple of its own `data` that have no default.
    /// Without any, use [`default`](Self::default).
    pub fn new<Args: Send + Sync + 'static>(arguments: Args) -> Self
    where
        M: for<'a> Start<Args, <M::Context as EntityContext>::Item<'a>>,
    {
        Self::waiting(Origin::Arguments(Box::new(arguments)))
    }

    /// Takes over a machine that is running already, such as one from a save. No hook of this one runs.
    ///
    /// Inserting it stops a machine that the entity has;
    /// [`restore_machine`](super::MachineCommands::restore_machine) does not.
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

    pub(super) fn waiting(origin: Origin<M>) -> Self {
        Self(Stage::Waiting(Box::new(Waiting { origin, calls: Vec::new(), is_loaded: false })))
    }

    #[inline]
    pub(super) fn get_mut(&mut self) -> Option<&mut M> {
        match &mut self.0 {
            Stage::Running(machine) => Some(machine),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.0, Stage::Waiting(_))
    }

    /// The calls that wait for the start, unless that is past.
    pub(super) fn waiting_calls(&mut self) -> Option<&mut Vec<Call<M>>> {
        let Stage::Waiting(waiting) = &mut self.0 else { return None };
        Some(&mut waiting.calls)
    }

    pub(super) fn drop_waiting_calls(&mut self, entity: Entity) {
        if let Some(calls) = self.waiting_calls() {
            calls.drain(..).for_each(|_| log_dropped::<M>(&Lack::Start, entity));
        }
    }

    pub(super) fn waits_for_its_scene(&self) -> bool {
        matches!(&self.0, Stage::Waiting(waiting) if waiting.is_loaded)
    }

    /// Starts a machine that is waiting, and makes the calls that have waited with it.
    #[cold]
    pub(super) fn start(&mut self, cx: &mut ContextOf<'_, M>, signals: &mut SignalSink<M>) {
        if self.is_waiting()
            && let Stage::Waiting(waiting) = mem::replace(&mut self.0, Stage::Over)
        {
            let mut machine = match waiting.origin {
                Origin::Arguments(arguments) => arguments.start(cx, signals),
                Origin::Stopped(mut machine) => {
                    machine.__start_anew(cx, signals);
                    machine
                }
            };
            for call in waiting.calls {
                call(&mut machine, cx, signals);
            }
            self.0 = Stage::Running(machine);
        }
    }

    /// Unless the entity is being despawned, the component `may_return`.
    pub(super) fn stop(
        &mut self,
        may_return: bool,
        cx: &mut ContextOf<'_, M>,
        signals: &mut SignalSink<M>,
    ) {
        if let Stage::Running(mut machine) = mem::replace(&mut self.0, Stage::Over) {
            machine.__exit_all(M::Time::default(), cx, signals);
            if may_return {
                *self = Self::waiting(Origin::Stopped(machine));
            }
        }
    }

    /// Inserts this without stopping the machine that `entity` has.
    pub(super) fn take_the_place_on(self, entity: &mut EntityWorldMut) {
        let id = entity.id();
        let Some(mut old) = entity.get_mut::<Self>() else {
            entity.insert(self);
            return;
        };
        old.drop_waiting_calls(id);
        *old = self;
        entity.world_scope(|world| markers::refresh::<M>(id, world));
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

/// `bsn!` asks for it, and Bevy's asset handles lack it on purpose. Nothing here is ever pinned.
impl<M: EntityMachine> Unpin for StateMachine<M> {}

/// Shows the active leaves, so that the machine need not be `Debug`.
impl<M: EntityMachine> fmt::Debug for StateMachine<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let leaves: Vec<_> = self.get().into_iter().flat_map(M::leaves).collect();
        f.debug_tuple("StateMachine").field(&leaves).finish()
    }
}

fn require_its_plugin<M: EntityMachine>(world: DeferredWorld, _: HookContext) {
    let plugin = || format!("MachinePlugin<{}>", name_of::<M>());
    require_plugin::<StateMachine<M>, Hub<M>>(world, plugin, "");
}
