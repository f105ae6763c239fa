//! What the plugin keeps for all the machines of one type.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_ecs::prelude::*;

use super::courier::Courier;
use super::markers::Markers;
use super::watchers::Watchers;
use super::{ContextOf, EntityMachine, MachineSignal, SignalSink, StateMachine};
use crate::lender::Lender;
use crate::misuse::Lack;
use crate::outbox::{Outbox, Sender};

/// A disabled entity is not ticked, but its machine starts, takes events and stops.
pub(super) type MachineLender<'w, 's, M, const SEES_DISABLED: bool> =
    Lender<'w, 's, StateMachine<M>, (), <M as EntityMachine>::Context, SEES_DISABLED>;

/// To look up a resource costs more than a machine's event does, so there is only this one. A command
/// takes a handle to it, and can then run the courier on the world. Nothing ever waits for the lock,
/// because whatever takes it has borrowed the machines mutably.
#[derive(Resource)]
pub(super) struct Hub<M: EntityMachine>(Arc<Mutex<Shared<M>>>);

pub(super) struct Shared<M: EntityMachine> {
    pub audience: Audience<M>,
    /// It is made for the first call.
    pub courier: Option<Courier<M>>,
}

/// All that follows a machine's calls.
pub(super) struct Audience<M: EntityMachine> {
    pub outbox: Outbox<MachineSignal<M>>,
    pub watchers: Watchers<M>,
    pub markers: Markers<M>,
    /// The entities whose markers may be out of date.
    pub moved: VecDeque<Entity>,
}

impl<M: EntityMachine> Hub<M> {
    pub fn new(watchers: Watchers<M>, markers: Markers<M>) -> Self {
        let audience =
            Audience { outbox: Outbox::new(), watchers, markers, moved: VecDeque::new() };
        Self(Arc::new(Mutex::new(Shared { audience, courier: None })))
    }

    #[inline]
    pub fn of(world: &World) -> Option<Self> {
        world.get_resource::<Self>().map(|hub| Self(Arc::clone(&hub.0)))
    }

    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, Shared<M>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<M: EntityMachine> Sender for Hub<M> {
    type Event = MachineSignal<M>;

    fn with_outbox<R>(world: &mut World, call: impl FnOnce(&mut Outbox<Self::Event>) -> R) -> R {
        call(&mut world.resource::<Self>().lock().audience.outbox)
    }

    /// An observer of a marker may start another delivery, which has to find the entities that are left.
    fn prepare(world: &mut World) {
        let Some(hub) = Self::of(world) else { return };
        let markers = hub.lock().audience.markers.clone();
        let next = || hub.lock().audience.moved.pop_front();
        while let Some(entity) = next() {
            markers.refresh(entity, world);
        }
    }
}

impl<M: EntityMachine> Audience<M> {
    /// Starts the machine first if it is waiting. `call` tells whether it may have changed anything.
    #[inline]
    pub fn call(
        &mut self,
        lender: &mut MachineLender<M, true>,
        entity: Entity,
        call: impl FnOnce(&mut M, &mut ContextOf<'_, M>, &mut SignalSink<M>) -> bool,
    ) -> Result<(), Lack> {
        self.visit(lender, entity, |component, cx, signals| {
            let starts = component.is_waiting();
            if starts {
                component.start(cx, signals);
            }
            let has_acted = component.get_mut().is_some_and(|machine| call(machine, cx, signals));
            starts || has_acted
        })
    }

    /// `visit` tells whether it may have changed anything.
    #[inline]
    pub fn visit(
        &mut self,
        lender: &mut MachineLender<M, true>,
        entity: Entity,
        visit: impl FnOnce(&mut StateMachine<M>, &mut ContextOf<'_, M>, &mut SignalSink<M>) -> bool,
    ) -> Result<(), Lack> {
        let mut has_acted = false;
        lender.lend_to(entity, |mut borrower, cx| {
            has_acted = visit(borrower.held.bypass_change_detection(), cx, &mut self.sink(entity));
            if has_acted {
                borrower.held.set_changed();
            }
            has_acted
        })?;
        if has_acted {
            self.note_move(entity);
        }
        self.queue_delivery(lender);
        Ok(())
    }

    #[inline]
    pub fn sink(&mut self, entity: Entity) -> SignalSink<'_, M> {
        SignalSink { entity, outbox: &mut self.outbox, watcher: self.watchers.of(entity) }
    }

    /// For a component that has come or gone without a call on its machine.
    pub fn queue_markers(&mut self, entity: Entity, lender: &mut MachineLender<M, true>) {
        self.note_move(entity);
        self.queue_delivery(lender);
    }

    #[inline]
    fn note_move(&mut self, entity: Entity) {
        if !self.markers.is_empty() {
            self.moved.push_back(entity);
        }
    }

    #[inline]
    pub fn queue_delivery<const SEES_DISABLED: bool>(
        &mut self,
        lender: &mut MachineLender<M, SEES_DISABLED>,
    ) {
        lender.queue_delivery::<Hub<M>>(&mut self.outbox, !self.moved.is_empty());
    }
}
