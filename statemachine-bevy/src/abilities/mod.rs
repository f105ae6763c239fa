//! Abilities as a resource, components and events.

mod amounts;
mod commands;
mod components;
mod events;
mod plugin;
mod registry;
mod systems;

pub use amounts::{ItemCounts, StatAmounts};
pub use commands::AbilityCommands;
pub use components::{GrantedAbilities, HeldTags};
pub use events::{
    AbilityNotice, CancelAbility, CommitAbility, EndAbility, GrantAbility, RevokeAbility,
    TryAbility,
};
pub use plugin::{AbilitiesPlugin, AbilitySystems};
pub use registry::{AbilityRegistry, EntityBody};
