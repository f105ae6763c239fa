//! Starts, calls, ticks and stops the machines of one type.

use std::time::Duration;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::{ScheduleSystem, SystemParam};
use bevy_time::Time;
use statemachine::ticking::Advance;
use statemachine::{Outcome, Time as _};

use super::commands::{Delivery, log_dropped};
use super::markers::Markers;
use super::watchers::Watchers;
use super::{ContextOf, EntityMachine, MachineSignal, SignalSink, StateMachine};
use crate::lender::Lender;
use crate::misuse::{Lack, name_of};
use crate::outbox::Outbox;
use crate::timing;

#[derive(SystemParam)]
pub(super) struct Machines<'w, 's, M: EntityMachine, F: QueryFilter + 'static> {
    /// Comes before the lender's commands, so that a hook that despawns its entity cuts off no signal.
    commands: Commands<'w, 's>,
    lender: Lender<'w, 's, StateMachine<M>, (), <M as EntityMachine>::Context, F>,
    outbox: ResMut<'w, Outbox<MachineSignal<M>>>,
    watchers: ResMut<'w, Watchers<M>>,
    markers: Res<'w, Markers<M>>,
}

/// A disabled entity is not ticked, but its machine starts, takes events and stops.
type AllMachines<'w, 's, M> = Machines<'w, 's, M, Allow<Disabled>>;
type Components<'w, 's, M> = Query<'w, 's, &'static StateMachine<M>, Allow<Disabled>>;

pub(super) fn start<M: EntityMachine>(
    inserted: On<Insert<StateMachine<M>>>,
    mut machines: AllMachines<M>,
) {
    // The rest of the context may come with the next command. If it does not, the tick says so.
    _ = machines.visit(inserted.entity, StateMachine::start);
}

pub(super) fn call<M: EntityMachine>(mut delivery: On<Delivery<M>>, mut machines: AllMachines<M>) {
    let entity = delivery.entity;
    let Some(call) = delivery.call.take() else {
        _ = machines.visit(entity, StateMachine::start);
        return;
    };
    let visited = machines.visit(entity, |machine, cx, signals| {
        if let Some(machine) = machine.get_mut() {
            call(machine, cx, signals);
        }
    });
    if let Err(lack) = visited {
        log_dropped::<M>(&lack, entity);
    }
}

/// Bevy discards a component while the entity still has all of them, in a despawn too.
pub(super) fn stop<M: EntityMachine>(
    discarded: On<Discard<StateMachine<M>>>,
    mut machines: ParamSet<(Components<M>, AllMachines<M>)>,
) {
    let entity = discarded.entity;
    if let Some(calls) = machines.p0().get(entity).ok().and_then(StateMachine::waiting_calls) {
        (0..calls).for_each(|_| log_dropped::<M>(&Lack::Start, entity));
    } else if let Err(lack) = machines.p1().visit(entity, StateMachine::stop) {
        log::error!(
            "`{}` of {entity} was dropped without its `exit` hooks: {lack}",
            name_of::<M>()
        );
    }
    machines.p1().watchers.remove(entity);
}

pub(super) fn tick<M: EntityMachine, Clock: Default + Send + Sync + 'static>(
    unit: Duration,
    splits_at_timers: bool,
) -> ScheduleConfigs<ScheduleSystem> {
    let mut carry = Duration::ZERO;
    let system = move |mut machines: Machines<M, ()>, time: Option<Res<Time<Clock>>>| -> Result {
        let dt = timing::delta(time)?.map(|delta| {
            let dt;
            (dt, carry) = M::Time::from_duration(delta.saturating_add(carry), unit);
            dt
        });
        machines.tick(dt, splits_at_timers)
    };
    system.into_configs()
}

impl<M: EntityMachine, F: QueryFilter> Machines<'_, '_, M, F> {
    fn visit(
        &mut self,
        entity: Entity,
        visit: impl FnOnce(&mut StateMachine<M>, &mut ContextOf<'_, M>, &mut SignalSink<M>),
    ) -> Result<(), Lack> {
        let visited = self.lender.lend_to(entity, |machine, (), cx| {
            let signals = &mut SignalSink {
                entity,
                outbox: &mut self.outbox,
                watcher: self.watchers.of(entity),
            };
            visit(machine.into_inner(), cx, signals);
        });
        self.markers.queue_refresh([entity], &mut self.commands);
        self.outbox.queue_delivery(&mut self.commands);
        visited
    }

    fn tick(&mut self, dt: Option<M::Time>, splits_at_timers: bool) -> Result {
        self.lender.report_incomplete();
        let (outbox, has_markers) = (&mut *self.outbox, !self.markers.is_empty());
        let mut moved = Vec::new();
        let mut note_move = |entity| {
            if has_markers {
                moved.push(entity);
            }
        };

        // The usual frame has a loop of its own, in which the optimiser leaves nothing of the signals.
        let mut is_any_left = true;
        let is_usual = !outbox.is_heard() && !self.watchers.are_wanted() && !splits_at_timers;
        if let Some(dt) = dt.filter(|_| is_usual) {
            is_any_left = false;
            self.lender.lend_to_each(
                |_, ()| true,
                |entity, machine, (), cx| match machine.into_inner().get_mut() {
                    Some(machine) => {
                        if may_have_moved(machine.tick(dt, cx)) {
                            note_move(entity);
                        }
                    }
                    None => is_any_left = true,
                },
            )?;
        }
        if is_any_left {
            let ticks_all = dt.is_some() && !is_usual;
            self.lender.lend_to_each(
                |machine, ()| ticks_all || machine.is_waiting(),
                |entity, mut machine, (), cx| {
                    let signals =
                        &mut SignalSink { entity, outbox, watcher: self.watchers.of(entity) };
                    let mut has_moved = machine.is_waiting();
                    machine.start(cx, signals);
                    if let Some((machine, dt)) = machine.get_mut().zip(dt) {
                        has_moved |= may_have_moved(if splits_at_timers {
                            machine.advance_observed(dt, cx, signals)
                        } else {
                            machine.tick_observed(dt, cx, signals)
                        });
                    }
                    if has_moved {
                        note_move(entity);
                    }
                },
            )?;
        }

        if !moved.is_empty() {
            self.markers.queue_refresh(moved, &mut self.commands);
        }
        self.outbox.queue_delivery(&mut self.commands);
        Ok(())
    }
}

#[inline]
fn may_have_moved(outcome: Outcome) -> bool {
    !matches!(outcome, Outcome::Handled | Outcome::Ignored)
}
