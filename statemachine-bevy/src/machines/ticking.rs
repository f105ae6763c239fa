//! The system that ticks the machines of one type.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use statemachine::__private::Lifecycle;
use statemachine::Outcome;
use statemachine::ticking::Advance;

use super::activity::Activity;
use super::pace::{Carries, Pace, Ticks};
use super::runner::Runner;
use super::{ContextOf, EntityMachine, SignalSink, StateMachine};
use crate::lender::Borrower;
use crate::timing::Clocks;
use crate::{EntityContext, SharedParam, TimeScale};

type Ticked<'a, M> = Borrower<'a, StateMachine<M>, ()>;

/// Gives the round's common tick to the machines without a time scale, or to as many of them as it can.
pub(super) type Sweep<M> = fn(&mut Runner<M, false>, &Round<M>, &mut Findings) -> Result<Swept>;

/// What one run of the system has to do.
pub(super) struct Round<'a, M: EntityMachine> {
    common: Ticks<M::Time>,
    of_scaled: &'a EntityHashMap<Ticks<M::Time>>,
    splits_at_timers: bool,
    has_markers: bool,
}

#[derive(Default)]
pub(super) struct Findings {
    /// The entities whose markers may be out of date.
    moved: Vec<Entity>,
    /// A sweep has passed over a machine that has yet to start, or has a time scale.
    is_any_left: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Swept {
    Nothing,
    AllThatRunUnscaled,
}

/// They are in a set because a context may write to what the others read.
type Parameters<'w, 's, M> = (
    Clocks<'w>,
    Query<'w, 's, (Entity, &'static TimeScale), With<StateMachine<M>>>,
    Query<'w, 's, Entity, Changed<StateMachine<M>>>,
    (Runner<'w, 's, M, false>, Query<'w, 's, Entity, With<StateMachine<M>>>),
);

pub(super) fn system<M: EntityMachine>(
    pace: Pace<M>,
    splits_at_timers: bool,
    sweep: Sweep<M>,
) -> ScheduleConfigs<ScheduleSystem> {
    let (mut carries, mut of_scaled) = (Carries::default(), EntityHashMap::new());
    let system = move |mut parameters: ParamSet<Parameters<M>>| -> Result {
        of_scaled.clear();
        let (mut common, mut scaling) = (Ticks::default(), Ok(()));
        if let Some(elapsed) = pace.elapsed(&parameters.p0())? {
            common = Ticks { dt: pace.common_dt(elapsed, &mut carries), count: 1 };
            scaling = pace.scale(elapsed, &parameters.p1(), &mut carries, &mut of_scaled);
        }
        let has_markers = !parameters.p3().0.markers.is_empty();
        let mut findings = Findings::default();
        if has_markers {
            // The game may have assigned to the component, as a rollback does.
            findings.moved.extend(&parameters.p2());
        }

        let (mut runner, holders) = parameters.p3();
        runner.lender.report_incomplete(&holders);
        let round = Round { common, of_scaled: &of_scaled, splits_at_timers, has_markers };
        round.play(&mut runner, sweep, findings)?;
        scaling
    };
    system.into_configs()
}

impl<M: EntityMachine> Round<'_, M> {
    fn play(
        &self,
        runner: &mut Runner<M, false>,
        sweep: Sweep<M>,
        mut findings: Findings,
    ) -> Result {
        let swept = if self.common.count > 0 {
            sweep(runner, self, &mut findings)?
        } else {
            Swept::Nothing
        };
        let ticks_all = swept == Swept::Nothing && self.common.count > 0;
        if swept == Swept::Nothing || findings.is_any_left {
            let Runner { lender, outbox, watchers, .. } = runner;
            lender.lend_to_each(
                |ticked| ticks_all || self.is_scaled(ticked) || ticked.held.is_waiting(),
                |ticked, cx| {
                    let entity = ticked.entity;
                    let signals = &mut SignalSink { entity, outbox, watcher: watchers.of(entity) };
                    self.tick_with_signals(ticked, cx, signals, &mut findings)
                },
            )?;
        }
        if !findings.moved.is_empty() {
            runner.markers.queue_refresh(findings.moved, &mut runner.lender.commands);
        }
        runner.queue_signals_and_commands();
        Ok(())
    }

    #[inline]
    fn is_scaled(&self, ticked: &Ticked<M>) -> bool {
        ticked.has_time_scale && self.own_ticks(ticked.entity).is_some()
    }

    #[inline(never)]
    fn own_ticks(&self, entity: Entity) -> Option<Ticks<M::Time>> {
        self.of_scaled.get(&entity).copied()
    }

    fn is_plain(&self, runner: &Runner<M, false>) -> bool {
        !runner.outbox.is_heard() && !runner.watchers.are_wanted() && !self.splits_at_timers
    }

    /// Leaves a machine that needs more than the common tick. Tells whether that may have written to the context.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tick_plainly(
        &self,
        mut ticked: Ticked<M>,
        cx: &mut ContextOf<'_, M>,
        findings: &mut Findings,
    ) -> bool {
        if self.is_scaled(&ticked) {
            findings.is_any_left = true;
            return false;
        }
        pass_time(
            &mut ticked,
            self.has_markers,
            findings,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |machine, activity| machine.tick_observed(self.common.dt, cx, activity),
        )
    }

    /// Does all that an entity can need. Tells whether that may have written to the context.
    #[inline(never)]
    fn tick_with_signals(
        &self,
        mut ticked: Ticked<M>,
        cx: &mut ContextOf<'_, M>,
        signals: &mut SignalSink<M>,
        findings: &mut Findings,
    ) -> bool {
        let mut has_written = ticked.held.is_waiting();
        if has_written {
            ticked.held.start(cx, signals);
            findings.note_move(ticked.entity, self.has_markers);
        }
        let Ticks { dt, count } = self.own_ticks(ticked.entity).unwrap_or(self.common);
        for _ in 0..count {
            has_written |=
                pass_time(&mut ticked, self.has_markers, findings, |machine, activity| {
                    let observers = &mut (activity, &mut *signals);
                    if self.splits_at_timers {
                        machine.advance_observed(dt, cx, observers)
                    } else {
                        machine.tick_observed(dt, cx, observers)
                    }
                });
        }
        has_written
    }
}

/// The usual frame has a loop of its own, in which the optimiser leaves nothing of the signals.
pub(super) fn sweep_in_turn<M: EntityMachine>(
    runner: &mut Runner<M, false>,
    round: &Round<M>,
    findings: &mut Findings,
) -> Result<Swept> {
    if !round.is_plain(runner) {
        return Ok(Swept::Nothing);
    }
    runner.lender.lend_to_each(
        |_| true,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |ticked, cx| round.tick_plainly(ticked, cx, findings),
    )?;
    Ok(Swept::AllThatRunUnscaled)
}

pub(super) fn sweep_in_parallel<M: EntityMachine>(
    runner: &mut Runner<M, false>,
    round: &Round<M>,
    findings: &mut Findings,
) -> Result<Swept>
where
    <M::Context as EntityContext>::Resources: SharedParam,
{
    // The watchers are made as they are needed, in one map.
    if runner.watchers.are_wanted() {
        return Ok(Swept::Nothing);
    }
    let is_plain = round.is_plain(runner);
    let Runner { lender, outbox, .. } = runner;
    let batches = lender.lend_in_parallel(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |(findings, own): &mut (Findings, Option<_>), ticked, cx| {
            if is_plain || round.is_scaled(&ticked) || ticked.held.is_waiting() {
                return round.tick_plainly(ticked, cx, findings);
            }
            let outbox = own.get_or_insert_with(|| outbox.branch());
            let signals = &mut SignalSink { entity: ticked.entity, outbox, watcher: None };
            round.tick_with_signals(ticked, cx, signals, findings)
        },
    )?;

    let (found, outboxes): (Vec<_>, Vec<_>) = batches.into_iter().unzip();
    outbox.merge(outboxes.into_iter().flatten());
    for batch in found {
        findings.moved.extend(batch.moved);
        findings.is_any_left |= batch.is_any_left;
    }
    findings.moved.sort_unstable_by_key(|entity| entity.index());
    Ok(Swept::AllThatRunUnscaled)
}

/// Marks what `tick` has changed, and tells whether it may have written to the context.
#[cfg_attr(not(debug_assertions), inline(always))]
fn pass_time<M: EntityMachine>(
    ticked: &mut Ticked<M>,
    has_markers: bool,
    findings: &mut Findings,
    tick: impl FnOnce(&mut M, &mut Activity) -> Outcome,
) -> bool {
    let Some(machine) = ticked.held.bypass_change_detection().get_mut() else {
        findings.is_any_left = true;
        return false;
    };
    let writes = <M as Lifecycle<ContextOf<'static, M>>>::__tick_writes(machine);
    let mut activity = Activity::default();
    match tick(machine, &mut activity) {
        Outcome::Ignored => false,
        Outcome::Handled => {
            if activity.has_acted || writes.machine() {
                ticked.held.set_changed();
            }
            activity.has_acted || writes.context()
        }
        _ => {
            ticked.held.set_changed();
            findings.note_move(ticked.entity, has_markers);
            true
        }
    }
}

impl Findings {
    #[inline]
    fn note_move(&mut self, entity: Entity, has_markers: bool) {
        if has_markers {
            self.moved.push(entity);
        }
    }
}
