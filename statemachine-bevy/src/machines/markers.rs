//! Components that an entity has while its machine is in certain states.

use std::any::TypeId;
use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::{EntityMachine, StateMachine};

#[derive(Resource)]
pub(super) struct Markers<M: EntityMachine>(pub Arc<[Marker<M::State>]>);

#[derive(Clone)]
pub(super) struct Marker<S> {
    pub component: TypeId,
    pub states: Vec<S>,
    insert: fn(&mut EntityWorldMut),
    remove: fn(&mut EntityWorldMut),
}

impl<S> Marker<S> {
    pub fn new<C: Component + Default>(state: S) -> Self {
        Self {
            component: TypeId::of::<C>(),
            states: vec![state],
            insert: |entity| _ = entity.insert(C::default()),
            remove: |entity| _ = entity.remove::<C>(),
        }
    }
}

impl<M: EntityMachine> Markers<M> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The command looks at the machines as they are by then, so it is right in any order.
    pub fn queue_refresh(
        &self,
        entities: impl IntoIterator<Item = Entity> + Send + 'static,
        commands: &mut Commands,
    ) {
        if !self.is_empty() {
            let markers = Self(Arc::clone(&self.0));
            commands.queue(move |world: &mut World| {
                entities.into_iter().for_each(|entity| markers.refresh(entity, world));
            });
        }
    }

    /// Removes before it inserts, as a machine exits before it enters.
    fn refresh(&self, entity: Entity, world: &mut World) {
        let Ok(mut entity) = world.get_entity_mut(entity) else { return };
        for is_inserting in [false, true] {
            for marker in self.0.iter() {
                // An observer of the previous marker may have despawned the entity.
                if entity.is_despawned() {
                    return;
                }
                if entity.contains_type_id(marker.component) == is_inserting {
                    continue;
                }
                let is_due = entity
                    .get::<StateMachine<M>>()
                    .is_some_and(|machine| marker.states.iter().any(|&state| machine.is_in(state)));
                match (is_inserting, is_due) {
                    (true, true) => (marker.insert)(&mut entity),
                    (false, false) => (marker.remove)(&mut entity),
                    _ => {}
                }
            }
        }
    }
}
