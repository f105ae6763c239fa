//! The messages for calls that cannot be made.

use std::any::type_name;
use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParamValidationError;
use bevy_ecs::utils::prelude::ShortName;
use bevy_ecs::world::DeferredWorld;

use crate::EntityContext;

/// Why a call cannot be made on an entity.
pub(crate) enum Lack {
    Gone,
    Disabled,
    Start,
    /// It does not have the component that the call is for.
    Receiver(String),
    /// Bevy knows the names in `missing` only with its `debug` feature; `needed` is always known.
    Components {
        needed: String,
        missing: Vec<String>,
    },
    Resource {
        needed: String,
        reason: String,
    },
}

impl Lack {
    pub fn resource<C: EntityContext>(error: &SystemParamValidationError) -> Self {
        let reason = format!("{}{}: {}", error.param.shortname(), error.field, error.message);
        Self::Resource { needed: name_of::<C::Resources>(), reason }
    }

    pub fn log_dropped(&self, what: impl fmt::Display, entity: Entity) {
        log::warn!("dropped {what} to {entity}: {self}");
    }
}

impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gone => f.write_str("the entity is gone"),
            Self::Disabled => f.write_str("the entity is hidden by a disabling component"),
            Self::Start => f.write_str("the machine went before it had the context to start"),
            Self::Receiver(name) => write!(f, "the entity has no `{name}`"),
            Self::Components { needed, missing } => {
                write!(f, "the entity lacks a component of `{needed}` ({})", missing.join(", "))
            }
            Self::Resource { needed, reason } => {
                write!(f, "the world lacks a part of `{needed}` ({reason})")
            }
        }
    }
}

/// Raises an error unless `Installed`, a resource of the plugin that runs `T`, is there.
pub(crate) fn require_plugin<T, Installed: Resource>(
    mut world: DeferredWorld,
    plugin: impl FnOnce() -> String,
) {
    if !world.contains_resource::<Installed>() {
        let (held, plugin) = (name_of::<T>(), plugin());
        let message = format!("a `{held}` was inserted, but the app has no `{plugin}` to run it");
        world.commands().queue(|_: &mut World| -> Result { Err(message.into()) });
    }
}

/// The name of a type without its modules and lifetimes.
pub(crate) fn name_of<T: ?Sized>() -> String {
    ShortName(type_name::<T>()).to_string().replace("'_, ", "").replace("<'_>", "")
}
