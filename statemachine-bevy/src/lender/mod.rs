//! Lends entities their contexts.

mod parallel;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryItem};
use bevy_ecs::system::{StaticSystemParam, SystemParam, SystemParamValidationError};
use bevy_ecs::world::CommandQueue;

use crate::disabling::Seeing;
use crate::misuse::{Diagnosis, Lack, name_of};
use crate::outbox::{self, Outbox, Sender};
use crate::{EntityContext, Parts, TimeScale};

type Borrowing<T, Also, C> =
    (Entity, &'static mut T, Also, Has<TimeScale>, <C as EntityContext>::Components);

/// The entities that hold a `T`, each with its data `Also` and its context `C`.
///
/// Each `visit` tells whether it may have written to the context.
#[derive(SystemParam)]
pub(crate) struct Lender<'w, 's, T, Also, C, const SEES_DISABLED: bool>
where
    T: Component<Mutability = Mutable>,
    Also: IterQueryData + 'static,
    C: EntityContext,
{
    /// Comes before the context's parameters, which may have commands of their own.
    commands: Commands<'w, 's>,
    complete: Seeing<'w, 's, Borrowing<T, Also, C>, SEES_DISABLED>,
    /// A missing resource is no mistake until an entity needs it.
    resources: Result<
        StaticSystemParam<'w, 's, <C as EntityContext>::Resources>,
        SystemParamValidationError,
    >,
    /// They go to an outbox.
    of_hooks: Local<'s, CommandQueue>,
    diagnosis: Diagnosis<'w, 's, T, Also, <C as EntityContext>::Components>,
}

/// One entity, apart from its context.
pub(crate) struct Borrower<'a, T, Also: IterQueryData> {
    pub entity: Entity,
    pub held: Mut<'a, T>,
    pub also: QueryItem<'a, 'a, Also>,
    pub has_time_scale: bool,
}

impl<T, Also, C, const SEES_DISABLED: bool> Lender<'_, '_, T, Also, C, SEES_DISABLED>
where
    T: Component<Mutability = Mutable>,
    Also: IterQueryData + 'static,
    C: EntityContext,
{
    /// Builds the context of one entity.
    #[inline]
    pub fn lend_to(
        &mut self,
        entity: Entity,
        visit: impl FnOnce(Borrower<T, Also>, &mut C::Item<'_>) -> bool,
    ) -> Result<(), Lack> {
        let Ok((_, held, also, has_time_scale, components)) =
            self.complete.query.reborrow().get_inner(entity)
        else {
            return Err(self.diagnosis.lack_of(entity));
        };
        let resources =
            self.resources.as_deref_mut().map_err(|error| Lack::resource::<C>(error))?;
        let commands = self.commands.rebound_to(&mut self.of_hooks);
        let parts = Parts { entity, components, resources, commands };
        C::__lend_and_mark(parts, |cx| visit(Borrower { entity, held, also, has_time_scale }, cx));
        Ok(())
    }

    /// Builds the context of each entity that `is_due`.
    #[inline]
    pub fn lend_to_each(
        &mut self,
        is_due: impl Fn(&Borrower<T, Also>) -> bool,
        mut visit: impl FnMut(Borrower<T, Also>, &mut C::Item<'_>) -> bool,
    ) -> Result {
        let Ok(resources) = self.resources.as_deref_mut() else {
            return self.do_without_resources();
        };
        let mut commands = self.commands.rebound_to(&mut self.of_hooks);
        // `fold` is much faster than `for`, but has three loops, and the optimiser inlines a machine into none
        // of them unless it is told to. `for_each` would put a closure of its own in between.
        self.complete.query.reborrow().into_iter().fold(
            (),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |(), (entity, held, also, has_time_scale, components)| {
                let borrower = Borrower { entity, held, also, has_time_scale };
                if is_due(&borrower) {
                    let parts =
                        Parts { entity, components, resources, commands: commands.reborrow() };
                    lend_inlined::<_, C>(parts, borrower, &mut visit);
                }
            },
        );
        Ok(())
    }

    /// Ends a round of visits. `is_due` asks for a delivery even if the outbox is empty.
    #[inline]
    pub fn queue_delivery<S: Sender>(&mut self, outbox: &mut Outbox<S::Event>, is_due: bool) {
        if !self.of_hooks.is_empty() {
            outbox.commands.append(&mut self.of_hooks);
        }
        if is_due || !outbox.is_empty() {
            self.commands.queue(outbox::deliver::<S>);
        }
    }

    /// What the entity holds, if its context has all its components.
    pub fn get(&self, entity: Entity) -> Option<&T> {
        self.complete.query.get(entity).ok().map(|(_, held, ..)| held)
    }

    /// How many entities have all their components. It goes by tables, and does not visit the entities.
    pub fn count(&self) -> usize {
        self.complete.query.count()
    }

    /// Logs each of the `suspects` that lacks a component, once for as long as it does.
    pub fn report_incomplete(&mut self, suspects: impl IntoIterator<Item = Entity>) {
        let query = &self.complete.query;
        self.diagnosis.report(suspects.into_iter().filter(|&entity| !query.contains(entity)));
    }

    #[cold]
    fn do_without_resources(&self) -> Result {
        match &self.resources {
            Err(error) if !error.skipped && !self.complete.query.is_empty() => {
                let lack = Lack::resource::<C>(error);
                Err(format!("`{}` cannot run: {lack}", name_of::<T>()).into())
            }
            _ => Ok(()),
        }
    }
}

/// With the machine in it, the user's `lend` would be too large to be inlined into several loops. Behind
/// `dyn`, the machine is inlined only after `lend` has been.
#[cfg_attr(not(debug_assertions), inline(always))]
fn lend_inlined<B, C: EntityContext>(
    parts: Parts<C>,
    borrower: B,
    visit: &mut dyn FnMut(B, &mut C::Item<'_>) -> bool,
) {
    C::__lend_and_mark(parts, move |cx| visit(borrower, cx));
}
