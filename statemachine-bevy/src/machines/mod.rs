//! Machines as components.

mod commands;
mod component;
mod markers;
mod plugin;
mod signals;
mod systems;
mod watchers;

use statemachine::{Inspect, Machine};

pub use commands::{EventFor, MachineCommands};
pub use component::StateMachine;
pub use plugin::{MachinePlugin, MachineSystems};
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
    /// Where its context comes from: `()`, `&'static mut` a component, or your own [`EntityContext`].
    type Context: EntityContext;
}

type ContextOf<'a, M> = <<M as EntityMachine>::Context as EntityContext>::Item<'a>;

/// A call that waits for its machine and context.
type Call<M> = Box<dyn FnOnce(&mut M, &mut ContextOf<'_, M>, &mut SignalSink<M>) + Send + Sync>;
