//! The system that ticks the machines of one type.

use bevy_ecs::component::Components;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use statemachine::ticking::Advance;

use super::hub::{Audience, Hub, MachineLender};
use super::pace::{Carries, Pace, Ticks};
use super::sweeps::{Sweep, Swept, Touched, pass_time};
use super::{ActiveStates, ContextOf, EntityMachine, SignalSink, StateMachine};
use crate::TimeScale;
use crate::disabling::Seeing;
use crate::lender::Borrower;
use crate::timing::Clocks;

pub(super) type Ticked<'a, M> = Borrower<'a, StateMachine<M>, ()>;

/// What one run of the system has to do.
pub(super) struct Round<'a, M: EntityMachine> {
    pub common: Ticks<M::Time>,
    of_scaled: &'a EntityHashMap<Ticks<M::Time>>,
    splits_at_timers: bool,
    has_markers: bool,
}

#[derive(Default)]
pub(super) struct Findings {
    /// The entities whose markers may be out of date.
    pub moved: Vec<Entity>,
    /// A sweep has passed over a machine that has yet to start, or has a time scale.
    pub is_any_left: bool,
}

/// They are in a set because a context may write to what the others read.
type Parameters<'w, 's, M> = (
    Clocks<'w>,
    Query<'w, 's, (Entity, &'static TimeScale), With<StateMachine<M>>>,
    Seeing<'w, 's, (Entity, Ref<'static, StateMachine<M>>), true>,
    (MachineLender<'w, 's, M, false>, Query<'w, 's, Entity, With<StateMachine<M>>>),
);

pub(super) fn system<M: EntityMachine>(
    pace: Pace<M>,
    splits_at_timers: bool,
    sweep: Sweep<M>,
) -> ScheduleConfigs<ScheduleSystem> {
    let (mut carries, mut of_scaled) = (Carries::default(), EntityHashMap::new());
    let mut has_warned = false;
    let system = move |mut parameters: ParamSet<Parameters<M>>,
                       hub: Res<Hub<M>>,
                       components: &Components|
          -> Result {
        of_scaled.clear();
        let (mut common, mut scaling) = (Ticks::default(), Ok(()));
        if let Some(elapsed) = pace.elapsed(&parameters.p0())? {
            common = Ticks { dt: pace.common_dt(elapsed, &mut carries), count: 1 };
            scaling = pace.scale(elapsed, &parameters.p1(), &mut carries, &mut of_scaled);
        }
        let audience = &mut hub.lock().audience;
        if !audience.markers.tracks_states && !has_warned {
            has_warned = ActiveStates::<M>::warn_if_queried(components);
        }
        let has_markers = !audience.markers.is_empty();
        let mut findings = Findings::default();
        if has_markers {
            // The game may have assigned to the component, as a rollback does.
            parameters.p2().query.iter().for_each(|(entity, machine)| {
                if machine.is_changed() {
                    findings.moved.push(entity);
                }
            });
        }

        let (mut lender, holders) = parameters.p3();
        if holders.count() == lender.count() {
            lender.report_incomplete([]);
        } else {
            lender.report_incomplete(holders);
        }
        let round = Round { common, of_scaled: &of_scaled, splits_at_timers, has_markers };
        round.play(&mut lender, audience, sweep, findings)?;
        scaling
    };
    system.into_configs()
}

impl<M: EntityMachine> Round<'_, M> {
    fn play(
        &self,
        lender: &mut MachineLender<M, false>,
        audience: &mut Audience<M>,
        sweep: Sweep<M>,
        mut findings: Findings,
    ) -> Result {
        let swept = if self.common.count > 0 {
            sweep(lender, audience, self, &mut findings)?
        } else {
            Swept::Nothing
        };
        let ticks_all = swept == Swept::Nothing && self.common.count > 0;
        if swept == Swept::Nothing || findings.is_any_left {
            lender.lend_to_each(
                |ticked| ticks_all || self.is_scaled(ticked) || ticked.held.is_waiting(),
                |ticked, cx| {
                    let signals = &mut audience.sink(ticked.entity);
                    self.tick_with_signals(ticked, cx, signals, &mut findings)
                },
            )?;
        }
        audience.moved.extend(findings.moved);
        audience.queue_delivery(lender);
        Ok(())
    }

    #[inline]
    pub fn is_scaled(&self, ticked: &Ticked<M>) -> bool {
        ticked.has_time_scale && self.own_ticks(ticked.entity).is_some()
    }

    #[inline(never)]
    fn own_ticks(&self, entity: Entity) -> Option<Ticks<M::Time>> {
        self.of_scaled.get(&entity).copied()
    }

    /// Whether one plain tick will do for each machine.
    pub fn is_unheard(&self, audience: &Audience<M>) -> bool {
        !audience.outbox.is_heard() && !audience.watchers.are_wanted() && !self.splits_at_timers
    }

    /// Whether no entity needs anything before or after its tick.
    pub fn is_bare(&self) -> bool {
        !self.has_markers && self.of_scaled.is_empty()
    }

    /// Passes on whether the context may have been written to.
    #[inline]
    pub fn note(&self, touched: Touched, entity: Entity, findings: &mut Findings) -> bool {
        if touched.states && self.has_markers {
            findings.moved.push(entity);
        }
        touched.context
    }

    /// Does all that an entity can need. Tells whether that may have written to the context.
    #[inline(never)]
    pub fn tick_with_signals(
        &self,
        mut ticked: Ticked<M>,
        cx: &mut ContextOf<'_, M>,
        signals: &mut SignalSink<M>,
        findings: &mut Findings,
    ) -> bool {
        let (entity, mut has_written) = (ticked.entity, false);
        if ticked.held.is_waiting() {
            ticked.held.start(cx, signals);
            has_written = self.note(Touched { context: true, states: true }, entity, findings);
        }
        let own = ticked.has_time_scale.then(|| self.own_ticks(entity)).flatten();
        let Ticks { dt, count } = own.unwrap_or(self.common);
        for _ in 0..count {
            let touched = pass_time(&mut ticked, findings, |machine, activity| {
                let observers = &mut (activity, &mut *signals);
                if self.splits_at_timers {
                    machine.advance_observed(dt, cx, observers)
                } else {
                    machine.tick_observed(dt, cx, observers)
                }
            });
            has_written |= self.note(touched, entity, findings);
        }
        has_written
    }
}
