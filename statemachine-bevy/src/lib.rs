//! Runs the machines and the abilities of [`statemachine`] on Bevy entities.
//!
//! A [`StateMachine`] is a component. Its [`MachinePlugin`] starts, ticks and stops it, on an
//! [`EntityContext`] that is borrowed from the entity and the world for each call.
//! [`MachineCommands`] sends it events, and observers hear its [`MachineSignal`]s.
//! [`AbilitiesPlugin`] does the same for abilities.
//!
//! ```
//! use bevy_app::App;
//! use bevy_ecs::prelude::*;
//! use bevy_time::TimePlugin;
//! use statemachine::state_machine;
//! use statemachine_bevy::{EntityMachine, MachineCommands, MachinePlugin, StateMachine};
//!
//! #[derive(Component)]
//! struct Light(f32);
//!
//! state_machine! {
//!     machine Torch(light: Light) {
//!         events { Kindle }
//!         initial Cold;
//!         state Cold { on Kindle => Burning; }
//!         state Burning {
//!             enter { light.0 = 1.0; }
//!             exit { light.0 = 0.0; }
//!             after 60s => Cold;
//!         }
//!     }
//! }
//!
//! impl EntityMachine for Torch {
//!     type Context = &'static mut Light;
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, MachinePlugin::<Torch>::new()));
//!
//! let world = app.world_mut();
//! let torch = world.spawn((Light(0.0), StateMachine::<Torch>::default())).id();
//! world.commands().entity(torch).send::<Torch>(TorchEvent::Kindle);
//! world.flush();
//! assert_eq!(world.get::<Light>(torch).unwrap().0, 1.0);
//! ```
//!
//! The feature `reflect` lets machines and abilities go into Bevy's scenes and inspectors.
//!
//! The repository's `docs/bevy.md` is the manual.

#![forbid(unsafe_code)]
// Bevy passes a system its parameters by value.
#![allow(clippy::needless_pass_by_value)]

mod abilities;
mod context;
mod disabling;
mod hook_commands;
mod lender;
mod machines;
mod misuse;
mod outbox;
mod timing;

pub use abilities::{
    AbilitiesPlugin, AbilityCommands, AbilityNotice, AbilityRegistry, AbilitySystems, ApplyEffect,
    CancelAbility, CommitAbility, EndAbility, EntityBody, GrantAbility, GrantedAbilities, HeldTags,
    ItemCounts, RemoveEffect, RevokeAbility, StatAmounts, TryAbility, TryAbilityAt, entity_of,
    target_of,
};
pub use context::{EntityContext, Parts, SharedParam};
#[cfg(feature = "reflect")]
pub use machines::ReflectableMachine;
pub use machines::{
    ActiveStates, EntityMachine, EventFor, MachineCommands, MachinePlugin, MachineSignal,
    MachineSystems, Machines, SignalSink, StateMachine,
};
pub use misuse::CallError;
pub use timing::TimeScale;

/// For `entity_context!`.
#[doc(hidden)]
pub mod __private {
    pub use bevy_ecs::change_detection::Mut;

    pub use crate::context::fields::Field;
}

mod sealed {
    /// Keeps the traits that extend Bevy's types free to grow.
    pub trait Commands {}

    impl Commands for bevy_ecs::system::EntityCommands<'_> {}

    impl Commands for bevy_ecs::world::EntityWorldMut<'_> {}
}

/// Compiles the Rust blocks of the manual's page as tests.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod manual {}
