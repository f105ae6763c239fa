//! The events and commands that arise in the middle of a call, and follow it.

use std::collections::VecDeque;
use std::mem;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::world::CommandQueue;

use crate::hook_commands;

/// One queue for each type of event. With a command for each event, the events and commands of a call that an
/// observer sets off would overtake those that are still waiting.
pub(crate) struct Outbox<E: Event> {
    events: VecDeque<E>,
    /// They come last, so that a hook that despawns its entity cuts off no event.
    pub commands: CommandQueue,
    is_heard: bool,
}

/// The resource that has the outbox of one type of event.
pub(crate) trait Sender: Resource {
    type Event: for<'a> Event<Trigger<'a>: Default>;

    fn with_outbox<R>(world: &mut World, call: impl FnOnce(&mut Outbox<Self::Event>) -> R) -> R;

    /// Runs before the events are triggered.
    fn prepare(_: &mut World) {}

    fn install(self, app: &mut App)
    where
        Self: Sized,
    {
        app.insert_resource(self);
        look_for_observers::<Self>(app.world_mut());
        // Bevy registers a new observer in a command, which this one follows.
        app.add_observer(|_: On<Add<Observer>>, mut commands: Commands| {
            commands.queue(look_for_observers::<Self>);
        });
    }
}

impl<E: Event> Outbox<E> {
    pub fn new() -> Self {
        Self { events: VecDeque::new(), commands: CommandQueue::default(), is_heard: false }
    }

    /// Whether anything observes `E`.
    #[inline]
    pub fn is_heard(&self) -> bool {
        self.is_heard
    }

    #[inline]
    pub fn push(&mut self, event: E) {
        if self.is_heard {
            self.events.push_back(event);
        }
    }

    /// An empty outbox for a part of the work, which [`merge`](Self::merge) takes back.
    pub fn branch(&self) -> Self {
        Self { is_heard: self.is_heard, ..Self::new() }
    }

    /// Orders the events of `branches` by their entities, whichever thread made them.
    pub fn merge(&mut self, branches: impl Iterator<Item = Self>)
    where
        E: EntityEvent,
    {
        let known = self.events.len();
        self.events.extend(branches.flat_map(|branch| branch.events));
        self.events.make_contiguous()[known..].sort_by_key(|event| event.event_target().index());
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.events.is_empty() && self.commands.is_empty()
    }
}

pub(crate) fn deliver<S: Sender>(world: &mut World) {
    S::prepare(world);
    while let Some(event) = S::with_outbox(world, |outbox| outbox.events.pop_front()) {
        world.trigger(event);
    }
    look_for_observers::<S>(world);
    // What the observers have queued may add to the commands.
    world.flush();
    hook_commands::apply(S::with_outbox(world, |outbox| mem::take(&mut outbox.commands)), world);
}

fn look_for_observers<S: Sender>(world: &mut World) {
    let is_heard = has_observers::<S::Event>(world);
    S::with_outbox(world, |outbox| outbox.is_heard = is_heard);
}

fn has_observers<E: Event>(world: &World) -> bool {
    let observers = world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key));
    observers.is_some_and(|observers| {
        !observers.global_observers().is_empty() || !observers.entity_observers().is_empty()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(EntityEvent)]
    struct Ping(Entity);

    #[derive(Resource)]
    struct Pings(Outbox<Ping>);

    impl Sender for Pings {
        type Event = Ping;

        fn with_outbox<R>(world: &mut World, call: impl FnOnce(&mut Outbox<Ping>) -> R) -> R {
            call(&mut world.resource_mut::<Self>().0)
        }
    }

    #[test]
    fn it_keeps_events_only_while_they_are_observed() {
        let mut app = App::new();
        Pings(Outbox::new()).install(&mut app);
        let world = app.world_mut();
        let target = world.spawn_empty().id();
        let keeps = |world: &mut World| {
            let outbox = &mut world.resource_mut::<Pings>().0;
            outbox.push(Ping(target));
            let is_kept = !outbox.events.is_empty();
            deliver::<Pings>(world);
            is_kept
        };
        assert!(!keeps(world));

        let observer = world.spawn(Observer::new(|_: On<Ping>| {}).with_entity(target)).id();
        assert!(keeps(world));

        world.despawn(observer);
        deliver::<Pings>(world);
        assert!(!keeps(world));
    }
}
