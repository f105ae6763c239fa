//! Lets a query see the entities that have a disabling component, whichever those are.
//!
//! `Allow` can name only the components that this crate knows. Bevy sets up the parameters of a system
//! in order, so a query that stands between the two `Local`s here is set up without default filters.

use std::mem;

use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;

/// With `SEES_DISABLED` false, it is an ordinary query.
#[derive(SystemParam)]
pub(crate) struct Seeing<'w, 's, D: QueryData + 'static, const SEES_DISABLED: bool> {
    _lift: Local<'s, Lift<SEES_DISABLED>>,
    pub query: Query<'w, 's, D>,
    _restore: Local<'s, Restore<SEES_DISABLED>>,
}

#[derive(Resource)]
struct SetAside(DefaultQueryFilters);

pub(crate) struct Lift<const IS_ON: bool>;

pub(crate) struct Restore<const IS_ON: bool>;

impl<const IS_ON: bool> FromWorld for Lift<IS_ON> {
    fn from_world(world: &mut World) -> Self {
        if IS_ON {
            // To insert a resource applies pending commands, so it must come before the swap.
            world.get_resource_or_insert_with(|| SetAside(DefaultQueryFilters::empty()));
            swap_filters(world);
        }
        Self
    }
}

impl<const IS_ON: bool> FromWorld for Restore<IS_ON> {
    fn from_world(world: &mut World) -> Self {
        if IS_ON {
            swap_filters(world);
        }
        Self
    }
}

fn swap_filters(world: &mut World) {
    let Some(mut filters) = world.get_resource_mut::<DefaultQueryFilters>() else { return };
    let current = mem::replace(&mut *filters, DefaultQueryFilters::empty());
    let other = mem::replace(&mut world.resource_mut::<SetAside>().0, current);
    *world.resource_mut::<DefaultQueryFilters>() = other;
}
