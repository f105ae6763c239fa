//! Any other call on the abilities of one entity.

use bevy_ecs::prelude::*;
use statemachine::abilities::Actor;

use super::EntityBody;
use super::plugin::Installed;
use crate::EntityContext;
use crate::misuse::name_of;

/// Adds to `EntityCommands` the calls on abilities that have no event of their own.
pub trait AbilityCommands: crate::sealed::Commands {
    /// Lends out the entity's [`Actor`], for example to `restore` a save. `C` is the plugin's.
    ///
    /// If the entity is gone or has no abilities, the call is dropped with a warning in the log.
    ///
    /// ```
    /// # use bevy_ecs::prelude::*;
    /// # use statemachine_bevy::AbilityCommands;
    /// fn knock_out(In(victim): In<Entity>, mut commands: Commands) {
    ///     commands.entity(victim).with_actor::<()>(|actor| actor.cancel_all());
    /// }
    /// ```
    fn with_actor<C: EntityContext>(
        &mut self,
        call: impl FnOnce(&mut Actor<EntityBody<C>, C::Item<'_>>) + Send + Sync + 'static,
    ) -> &mut Self;
}

impl AbilityCommands for EntityCommands<'_> {
    fn with_actor<C: EntityContext>(
        &mut self,
        call: impl FnOnce(&mut Actor<EntityBody<C>, C::Item<'_>>) + Send + Sync + 'static,
    ) -> &mut Self {
        let delivery = Delivery::<C> { entity: self.id(), call: Some(Box::new(call)) };
        self.commands_mut().queue(move |world: &mut World| -> Result {
            if !world.contains_resource::<Installed<C>>() {
                let plugin = format!("AbilitiesPlugin<{}>", name_of::<C>());
                return Err(
                    format!("`with_actor` was called, but the app has no `{plugin}`").into()
                );
            }
            world.trigger(delivery);
            Ok(())
        });
        self
    }
}

/// Takes a call to the plugin's observer, which can borrow the world of the bodies.
#[derive(Event)]
pub(super) struct Delivery<C: EntityContext> {
    pub entity: Entity,
    pub call: Option<Call<C>>,
}

type Call<C> =
    Box<dyn FnOnce(&mut Actor<EntityBody<C>, <C as EntityContext>::Item<'_>>) + Send + Sync>;
