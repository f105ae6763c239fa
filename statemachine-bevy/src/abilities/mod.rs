//! Abilities as a resource, components and events.

mod amounts;
mod caster;
mod commands;
mod components;
mod effects;
mod events;
mod plugin;
#[cfg(feature = "reflect")]
mod reflection;
mod registry;
mod systems;
mod updating;

pub use amounts::{ItemCounts, StatAmounts};
pub use commands::AbilityCommands;
pub use components::{GrantedAbilities, HeldTags};
pub use effects::{ApplyEffect, RemoveEffect, entity_of, target_of};
pub use events::{
    AbilityNotice, CancelAbility, CommitAbility, EndAbility, GrantAbility, RevokeAbility,
    TryAbility, TryAbilityAt,
};
pub use plugin::{AbilitiesPlugin, AbilitySystems};
pub use registry::{AbilityRegistry, EntityBody};
