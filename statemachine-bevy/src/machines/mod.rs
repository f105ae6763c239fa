//! Machines as components.

mod active_states;
mod activity;
mod cloning;
mod commands;
mod component;
mod courier;
mod hub;
mod lifecycle;
mod markers;
mod pace;
mod parameter;
mod plugin;
#[cfg(feature = "reflect")]
mod reflection;
mod signals;
mod sweeps;
mod ticking;
mod watchers;

use statemachine::{Inspect, Machine};

pub use active_states::ActiveStates;
pub use commands::{EventFor, MachineCommands};
pub use component::StateMachine;
pub use parameter::Machines;
pub use plugin::{MachinePlugin, MachineSystems};
#[cfg(feature = "reflect")]
pub use reflection::ReflectableMachine;
pub use signals::{MachineSignal, SignalSink};

use crate::EntityContext;

/// A machine that can run on an entity. The [crate's example](crate) implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say where its context comes from",
    note = "add `impl EntityMachine for {Self} {{ type Context = …; }}`"
)]
pub trait EntityMachine:
    for<'a> Machine<<Self::Context as EntityContext>::Item<'a>>
    + Inspect<State: Send + Sync>
    + Send
    + Sync
    + 'static
{
    /// Where its context comes from: `()`, `&'static mut` a component, or another [`EntityContext`].
    type Context: EntityContext;
}

type ContextOf<'a, M> = <<M as EntityMachine>::Context as EntityContext>::Item<'a>;

/// A call that waits for its machine and context.
type Call<M> = Box<dyn FnOnce(&mut M, &mut ContextOf<'_, M>, &mut SignalSink<M>) + Send + Sync>;
