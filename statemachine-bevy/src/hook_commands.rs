//! Applies the commands of hooks and bodies, whose entity may be gone by then.
//!
//! An `exit` hook runs in a despawn, and an observer of a signal may despawn the entity too. Bevy takes a
//! command for an entity that is gone as an error, so its handler is replaced while these are applied.

use std::cell::Cell;
use std::mem;

use bevy_ecs::error::{ErrorContext, ErrorHandler, FallbackErrorHandler, match_severity};
use bevy_ecs::prelude::*;
use bevy_ecs::system::entity_command::EntityCommandError;
use bevy_ecs::world::CommandQueue;
use bevy_ecs::world::error::EntityMutableFetchError;

thread_local! {
    /// A handler is a plain function, which has no other way to the one that it stands in for.
    static HANDLER_OF_APP: Cell<Option<ErrorHandler>> = const { Cell::new(None) };
}

/// Set while the handler is replaced.
#[derive(Resource, Default)]
struct IsLenient(bool);

pub(crate) fn apply(mut of_hooks: CommandQueue, world: &mut World) {
    if of_hooks.is_empty() {
        return;
    }
    if mem::replace(&mut world.get_resource_or_init::<IsLenient>().0, true) {
        return of_hooks.apply(world);
    }
    let handler = world.fallback_error_handler();
    let lenience =
        Lenience { handler, of_outer_world: HANDLER_OF_APP.replace(Some(handler)), world };
    lenience.world.get_resource_or_init::<FallbackErrorHandler>().0 = overlook_gone_entities;
    of_hooks.apply(lenience.world);
}

/// Puts the handler back, after a panic too.
struct Lenience<'a> {
    world: &'a mut World,
    handler: ErrorHandler,
    of_outer_world: Option<ErrorHandler>,
}

impl Drop for Lenience<'_> {
    fn drop(&mut self) {
        HANDLER_OF_APP.set(self.of_outer_world);
        self.world.get_resource_or_init::<FallbackErrorHandler>().0 = self.handler;
        self.world.get_resource_or_init::<IsLenient>().0 = false;
    }
}

fn overlook_gone_entities(error: BevyError, context: ErrorContext) {
    let unfetched = match error.downcast_ref::<EntityCommandError<BevyError>>() {
        Some(EntityCommandError::EntityFetchError(cause)) => Some(cause),
        _ => error.downcast_ref(),
    };
    match (unfetched, &context) {
        (Some(EntityMutableFetchError::NotSpawned(gone)), ErrorContext::Command { .. }) => {
            log::debug!("dropped the command of a hook: {gone}");
        }
        _ => HANDLER_OF_APP.get().unwrap_or(match_severity)(error, context),
    }
}
