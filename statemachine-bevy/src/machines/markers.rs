//! Components that an entity has while its machine is in certain states.

use std::any::TypeId;
use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::hub::Hub;
use super::{ActiveStates, EntityMachine, StateMachine};

pub(super) struct Markers<M: EntityMachine> {
    pub all: Arc<[Marker<M::State>]>,
    pub tracks_states: bool,
}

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

pub(super) fn refresh<M: EntityMachine>(entity: Entity, world: &mut World) {
    if let Some(hub) = world.get_resource::<Hub<M>>() {
        let markers = hub.lock().audience.markers.clone();
        markers.refresh(entity, world);
    }
}

impl<M: EntityMachine> Clone for Markers<M> {
    fn clone(&self) -> Self {
        Self { all: Arc::clone(&self.all), ..*self }
    }
}

impl<M: EntityMachine> Markers<M> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && !self.tracks_states
    }

    /// It looks at the machine as that is now, so it is right in any order. It removes before it inserts, as a
    /// machine exits before it enters.
    pub fn refresh(&self, entity: Entity, world: &mut World) {
        let Ok(mut entity) = world.get_entity_mut(entity) else { return };
        if self.tracks_states {
            ActiveStates::<M>::refresh(&mut entity);
        }
        for is_inserting in [false, true] {
            for marker in self.all.iter() {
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
