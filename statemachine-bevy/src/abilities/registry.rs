use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use statemachine::abilities::{Body, Registry};

use crate::EntityContext;

/// The [`Registry`] as a resource, for bodies whose world is the context `C`.
///
/// The [plugin](super::AbilitiesPlugin) adds an empty one, unless the app has one already.
#[derive(Resource)]
pub struct AbilityRegistry<C: EntityContext = ()>(pub Registry<EntityBody<C>>);

/// Any [`Body`] whose world is the context `C`.
pub type EntityBody<C = ()> = dyn for<'a> Body<<C as EntityContext>::Item<'a>> + Send + Sync;

impl<C: EntityContext> Default for AbilityRegistry<C> {
    fn default() -> Self {
        Self(Registry::new())
    }
}

impl<C: EntityContext> Deref for AbilityRegistry<C> {
    type Target = Registry<EntityBody<C>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<C: EntityContext> DerefMut for AbilityRegistry<C> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<C: EntityContext> fmt::Debug for AbilityRegistry<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
