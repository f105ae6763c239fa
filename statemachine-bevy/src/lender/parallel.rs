//! Lends contexts on several threads.

use std::sync::{Mutex, PoisonError};

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::IterQueryData;
use bevy_ecs::world::CommandQueue;

use super::{Borrower, Lender, lend_inlined};
use crate::{EntityContext, Parts, SharedParam};

impl<T, Also, C, const SEES_DISABLED: bool> Lender<'_, '_, T, Also, C, SEES_DISABLED>
where
    T: Component<Mutability = Mutable>,
    Also: IterQueryData + 'static,
    C: EntityContext,
{
    /// Builds the context of every entity, on all of Bevy's threads. Each batch of entities has an `Output` of its own.
    pub fn lend_in_parallel<Output: Default + Send>(
        &mut self,
        visit: impl Fn((&mut Output, Borrower<T, Also>), &mut C::Item<'_>) -> bool + Sync,
    ) -> Result<Vec<Output>>
    where
        C::Resources: SharedParam,
    {
        let Ok(shared) = self.resources.as_deref() else {
            return self.do_without_resources().map(|()| Vec::new());
        };
        let (done, commands) = (Mutex::new(Vec::new()), &self.commands);
        self.complete.query.reborrow().par_iter_inner().for_each_init(
            // Bevy moves this from each entity to the next, so it is boxed.
            || {
                let resources = <C::Resources as SharedParam>::share(shared);
                Box::new((Batch::new(&done), resources, CommandQueue::default()))
            },
            #[cfg_attr(not(debug_assertions), inline(always))]
            |state, (entity, held, also, has_time_scale, components)| {
                let (batch, resources, queue) = &mut **state;
                let borrower = Borrower { entity, held, also, has_time_scale };
                let parts =
                    Parts { entity, components, resources, commands: commands.rebound_to(queue) };
                lend_inlined::<_, C>(parts, (&mut batch.work.0, borrower), &mut &visit);
                if !queue.is_empty() {
                    batch.work.1.push((entity, std::mem::take(queue)));
                }
            },
        );

        let done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (outputs, queues): (Vec<_>, Vec<_>) = done.into_iter().unzip();
        // The order must not depend on the threads.
        let mut queues: Vec<_> = queues.into_iter().flatten().collect();
        queues.sort_unstable_by_key(|(entity, _)| entity.index());
        for (_, queue) in &mut queues {
            self.of_hooks.append(queue);
        }
        Ok(outputs)
    }
}

type Work<Output> = (Output, Vec<(Entity, CommandQueue)>);

/// Bevy drops the state of a batch when that is over, so this is how its work comes back.
struct Batch<'a, Output: Default> {
    work: Work<Output>,
    done: &'a Mutex<Vec<Work<Output>>>,
}

impl<'a, Output: Default> Batch<'a, Output> {
    fn new(done: &'a Mutex<Vec<Work<Output>>>) -> Self {
        Self { work: Work::default(), done }
    }
}

impl<Output: Default> Drop for Batch<'_, Output> {
    fn drop(&mut self) {
        let work = std::mem::take(&mut self.work);
        self.done.lock().unwrap_or_else(PoisonError::into_inner).push(work);
    }
}
