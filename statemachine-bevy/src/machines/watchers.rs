//! An observer of the runtime's kind for each entity, as the inspector has.

use std::sync::Arc;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use statemachine::signals;

use super::EntityMachine;

pub(super) type Watcher<S> = Box<dyn signals::Observer<S> + Send + Sync>;
pub(super) type MakeWatcher<S> = Arc<dyn Fn(Entity) -> Watcher<S> + Send + Sync>;

pub(super) struct Watchers<M: EntityMachine> {
    make: Option<MakeWatcher<M::State>>,
    by_entity: EntityHashMap<Watcher<M::State>>,
}

impl<M: EntityMachine> Watchers<M> {
    pub fn new(make: Option<MakeWatcher<M::State>>) -> Self {
        Self { make, by_entity: EntityHashMap::new() }
    }

    pub fn are_wanted(&self) -> bool {
        self.make.is_some()
    }

    #[inline]
    pub fn of(&mut self, entity: Entity) -> Option<&mut Watcher<M::State>> {
        let make = self.make.as_ref()?;
        Some(self.by_entity.entry(entity).or_insert_with(|| make(entity)))
    }

    pub fn remove(&mut self, entity: Entity) {
        self.by_entity.remove(&entity);
    }
}
