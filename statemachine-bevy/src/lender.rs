//! Lends entities their contexts, and finds out why an entity has none.

use std::any::TypeId;
use std::marker::PhantomData;

use bevy_ecs::archetype::Archetypes;
use bevy_ecs::component::{ComponentId, ComponentIdFor, Mutable};
use bevy_ecs::entity::{Entities, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryData, QueryFilter, QueryItem};
use bevy_ecs::system::{StaticSystemParam, SystemParam, SystemParamValidationError};

use crate::misuse::{Lack, name_of};
use crate::{EntityContext, Parts};

/// The entities that hold a `T`, each with its data `Also` and its context `C`.
#[derive(SystemParam)]
pub(crate) struct Lender<'w, 's, T, Also, C, F>
where
    T: Component<Mutability = Mutable>,
    Also: IterQueryData + 'static,
    C: EntityContext,
    F: QueryFilter + 'static,
{
    complete: Query<'w, 's, (Entity, &'static mut T, Also, <C as EntityContext>::Components), F>,
    holders: Query<'w, 's, Entity, (With<T>, F)>,
    entities: &'w Entities,
    archetypes: &'w Archetypes,
    held: ComponentIdFor<'s, T>,
    /// A missing resource is no mistake until an entity needs it.
    resources: Result<
        StaticSystemParam<'w, 's, <C as EntityContext>::Resources>,
        SystemParamValidationError,
    >,
    commands: Commands<'w, 's>,
    required: Local<'s, Required<(Also, <C as EntityContext>::Components)>>,
    reported: Local<'s, EntityHashSet>,
}

impl<T, Also, C, F> Lender<'_, '_, T, Also, C, F>
where
    T: Component<Mutability = Mutable>,
    Also: IterQueryData + 'static,
    C: EntityContext,
    F: QueryFilter + 'static,
{
    /// Builds the context of one entity.
    pub fn lend_to(
        &mut self,
        entity: Entity,
        visit: impl FnOnce(Mut<T>, QueryItem<Also>, &mut C::Item<'_>),
    ) -> Result<(), Lack> {
        let Ok((_, held, also, components)) = self.complete.reborrow().get_inner(entity) else {
            return Err(self.lack_of(entity));
        };
        let resources =
            self.resources.as_deref_mut().map_err(|error| Lack::resource::<C>(error))?;
        let parts = Parts { entity, components, resources, commands: self.commands.reborrow() };
        C::lend(parts, |cx| visit(held, also, cx));
        Ok(())
    }

    /// Builds the context of each entity that `is_due`.
    #[inline]
    pub fn lend_to_each(
        &mut self,
        is_due: impl Fn(&T, &QueryItem<Also>) -> bool,
        mut visit: impl FnMut(Entity, Mut<T>, QueryItem<Also>, &mut C::Item<'_>),
    ) -> Result {
        let resources = match self.resources.as_deref_mut() {
            Ok(resources) => resources,
            Err(error) if error.skipped || self.complete.is_empty() => return Ok(()),
            Err(error) => {
                let lack = Lack::resource::<C>(error);
                return Err(format!("`{}` cannot run: {lack}", name_of::<T>()).into());
            }
        };
        // `for_each` has three copies of its loop, and the optimiser inlines a machine into none.
        for (entity, held, also, components) in self.complete.reborrow() {
            if is_due(&held, &also) {
                let commands = self.commands.reborrow();
                let parts = Parts { entity, components, resources, commands };
                C::lend(parts, |cx| visit(entity, held, also, cx));
            }
        }
        Ok(())
    }

    /// Logs each entity that lacks a component, once for as long as it does.
    pub fn report_incomplete(&mut self) {
        // Counting goes by tables, so the usual case does not visit the entities.
        if self.holders.count() == self.complete.count() {
            self.reported.clear();
            return;
        }
        let incomplete: EntityHashSet =
            self.holders.iter().filter(|&entity| !self.complete.contains(entity)).collect();
        for &entity in incomplete.iter().filter(|&entity| !self.reported.contains(entity)) {
            log::error!("`{}` of {entity} cannot run: {}", name_of::<T>(), self.lack_of(entity));
        }
        *self.reported = incomplete;
    }

    fn lack_of(&self, entity: Entity) -> Lack {
        let Ok(location) = self.entities.get_spawned(entity) else { return Lack::Gone };
        let archetype = &self.archetypes[location.archetype_id];
        if !archetype.contains(self.held.get()) {
            return Lack::Receiver(name_of::<T>());
        }
        if !self.holders.contains(entity) {
            return Lack::Disabled;
        }
        let missing = self.required.components.iter().filter(|(id, _)| !archetype.contains(*id));
        let needed = if TypeId::of::<Also>() == TypeId::of::<()>() {
            name_of::<C::Components>()
        } else {
            name_of::<(Also, C::Components)>()
        };
        Lack::Components { needed, missing: missing.map(|(_, name)| name.clone()).collect() }
    }
}

/// The components without which an entity does not match `D`, with Bevy's names for them.
pub(crate) struct Required<D> {
    components: Vec<(ComponentId, String)>,
    data: PhantomData<fn() -> D>,
}

impl<D: QueryData> FromWorld for Required<D> {
    fn from_world(world: &mut World) -> Self {
        let query = world.query::<D>();
        let named = |id| Some((id, world.components().get_name(id)?.shortname().to_string()));
        let components = query.component_access().with_filters().filter_map(named).collect();
        Self { components, data: PhantomData }
    }
}
