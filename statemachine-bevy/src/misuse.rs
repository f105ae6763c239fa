//! The messages for calls that cannot be made.

use std::any::{TypeId, type_name};
use std::error::Error;
use std::fmt;
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};

use bevy_ecs::archetype::Archetypes;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::{Entities, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::resource::IsResource;
use bevy_ecs::system::{SystemParam, SystemParamValidationError};
use bevy_ecs::utils::prelude::ShortName;
use bevy_ecs::world::DeferredWorld;

use crate::EntityContext;

/// Why a call could not be made on an entity: it is gone, or lacks the machine or a part of the context.
#[derive(Debug)]
pub struct CallError {
    pub(crate) entity: Entity,
    pub(crate) lack: Lack,
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot call the machine of {}: {}", self.entity, self.lack)
    }
}

impl Error for CallError {}

/// Why a call cannot be made on an entity.
#[derive(Debug)]
pub(crate) enum Lack {
    Gone,
    Start,
    /// The component is there, but its machine has yet to start or is about to be dropped.
    Machine,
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
        Self::Resource { needed: list_of::<C::Resources>(), reason }
    }

    pub fn log_dropped(&self, what: impl fmt::Display, entity: Entity) {
        log::warn!("dropped {what} to {entity}: {self}");
    }
}

impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gone => f.write_str("the entity is gone"),
            Self::Start => f.write_str("the machine went before it had the context to start"),
            Self::Machine => f.write_str("the machine is not running"),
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

/// Finds out why an entity that should hold a `T` does not match `Also` and `Components`.
#[derive(SystemParam)]
pub(crate) struct Diagnosis<'w, 's, T, Also, Components>
where
    T: Component,
    Also: QueryData + 'static,
    Components: QueryData + 'static,
{
    entities: &'w Entities,
    archetypes: &'w Archetypes,
    needs: Local<'s, Requirements<T, (Also, Components)>>,
}

pub(crate) struct Requirements<T, D> {
    held: ComponentId,
    /// The components without which an entity does not match `D`, with Bevy's names for them.
    required: Vec<(ComponentId, String)>,
    reported: EntityHashSet,
    types: PhantomData<fn(T, D)>,
}

impl<T: Component, D: QueryData> FromWorld for Requirements<T, D> {
    fn from_world(world: &mut World) -> Self {
        let (held, query) = (world.register_component::<T>(), world.query::<D>());
        let components = world.components();
        let named = |id| {
            let mut needs = components.get_info(id)?.required_components().iter_ids();
            let is_resource =
                needs.any(|needed| Some(needed) == components.component_id::<IsResource>());
            let advice =
                if is_resource { ", which is a resource and needs `Res` or `ResMut`" } else { "" };
            Some((id, format!("{}{advice}", components.get_name(id)?.shortname())))
        };
        let required = query.component_access().with_filters().filter_map(named).collect();
        Self { held, required, reported: EntityHashSet::new(), types: PhantomData }
    }
}

impl<T: Component, Also: QueryData, Components: QueryData> Diagnosis<'_, '_, T, Also, Components> {
    #[cold]
    pub fn lack_of(&self, entity: Entity) -> Lack {
        let Ok(location) = self.entities.get_spawned(entity) else { return Lack::Gone };
        let archetype = &self.archetypes[location.archetype_id];
        if !archetype.contains(self.needs.held) {
            return Lack::Receiver(name_of::<T>());
        }
        let missing = self.needs.required.iter().filter(|(id, _)| !archetype.contains(*id));
        let needed = if TypeId::of::<Also>() == TypeId::of::<()>() {
            list_of::<Components>()
        } else {
            list_of::<(Also, Components)>()
        };
        Lack::Components { needed, missing: missing.map(|(_, name)| name.clone()).collect() }
    }

    /// Logs those that were not `incomplete` the last time.
    pub fn report(&mut self, incomplete: impl Iterator<Item = Entity>) {
        let incomplete: EntityHashSet = incomplete.collect();
        for &entity in incomplete.iter().filter(|&entity| !self.needs.reported.contains(entity)) {
            log::error!("`{}` of {entity} cannot run: {}", name_of::<T>(), self.lack_of(entity));
        }
        self.needs.reported = incomplete;
    }
}

/// Bevy's own panic is about a system that the user has not written, and may have no names in it.
pub(crate) fn explain_conflicts<C: EntityContext>(borrowed: &str, add_system: impl FnOnce()) {
    let Err(panic) = panic::catch_unwind(AssertUnwindSafe(add_system)) else { return };
    let text = panic.downcast_ref::<String>().map_or("", String::as_str);
    assert!(
        !["B0001", "B0002"].iter().any(|code| text.contains(code)),
        "the context `{}` borrows something twice. Each call borrows {borrowed} of its entity, and `{}`, so \
         `{}` cannot read what those write. Give a query the filter `Without`, or let it read a copy.",
        name_of::<C>(),
        list_of::<C::Components>(),
        list_of::<C::Resources>(),
    );
    panic::resume_unwind(panic);
}

/// Raises an error unless `Installed`, a resource of the plugin that runs `T`, is there.
pub(crate) fn require_plugin<T, Installed: Resource>(
    mut world: DeferredWorld,
    plugin: impl FnOnce() -> String,
    advice: &str,
) {
    // A world without schedules runs nothing. It holds a scene that will be copied into the app's.
    if !world.contains_resource::<Installed>() && world.contains_resource::<Schedules>() {
        let (held, plugin) = (name_of::<T>(), plugin());
        let message =
            format!("a `{held}` was inserted, but the app has no `{plugin}` to run it{advice}");
        world.commands().queue(|_: &mut World| -> Result { Err(message.into()) });
    }
}

/// The name of a type without its modules and lifetimes.
pub(crate) fn name_of<T: ?Sized>() -> String {
    ShortName(type_name::<T>()).to_string().replace("'_, ", "").replace("<'_>", "")
}

/// The name of a tuple, without the nested pairs of `entity_context!`.
fn list_of<T>() -> String {
    let name = name_of::<T>();
    if !name.contains(", ())") {
        return name;
    }
    let bare = name.replace(['(', ')'], "").replace(", >", ">");
    format!("({})", bare.split(", ").filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", "))
}
