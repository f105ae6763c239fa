//! The loops that give most machines their tick. What they leave is ticked one by one.

use bevy_ecs::prelude::*;
use statemachine::__private::{Lifecycle, is_step};
use statemachine::Outcome;

use super::activity::Activity;
use super::hub::{Audience, MachineLender};
use super::ticking::{Findings, Round, Ticked};
use super::{ContextOf, EntityMachine, SignalSink};
use crate::{EntityContext, SharedParam};

/// Gives the round's common tick to the running machines that have no time scale, or to none.
pub(super) type Sweep<M> =
    fn(&mut MachineLender<M, false>, &mut Audience<M>, &Round<M>, &mut Findings) -> Result<Swept>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Swept {
    Nothing,
    AllThatRunUnscaled,
}

/// A frame that nobody listens to has loops of its own, in which the optimiser leaves nothing of the signals.
pub(super) fn in_turn<M: EntityMachine>(
    lender: &mut MachineLender<M, false>,
    audience: &mut Audience<M>,
    round: &Round<M>,
    findings: &mut Findings,
) -> Result<Swept> {
    let dt = round.common.dt;
    // The second test lets the optimiser take the same one out of the loop.
    if !round.is_unheard(audience) || !is_step(dt) {
        return Ok(Swept::Nothing);
    }
    if round.is_bare() {
        lender.lend_to_each(
            |_| true,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |mut ticked, cx| tick_inlined(&mut ticked, dt, cx, findings).context,
        )?;
    } else {
        lender.lend_to_each(
            |_| true,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |ticked, cx| tick_unheard(round, ticked, cx, findings),
        )?;
    }
    Ok(Swept::AllThatRunUnscaled)
}

pub(super) fn in_parallel<M: EntityMachine>(
    lender: &mut MachineLender<M, false>,
    audience: &mut Audience<M>,
    round: &Round<M>,
    findings: &mut Findings,
) -> Result<Swept>
where
    <M::Context as EntityContext>::Resources: SharedParam,
{
    // The watchers are made as they are needed, in one map.
    if audience.watchers.are_wanted() {
        return Ok(Swept::Nothing);
    }
    let (is_unheard, dt) = (round.is_unheard(audience), round.common.dt);
    let outbox = &mut audience.outbox;
    let batches = if is_unheard && round.is_bare() {
        lender.lend_in_parallel(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |((findings, _), mut ticked): (&mut (Findings, _), Ticked<M>), cx| {
                tick_inlined(&mut ticked, dt, cx, findings).context
            },
        )?
    } else {
        lender.lend_in_parallel(
            |((findings, own), ticked): (&mut (Findings, Option<_>), Ticked<M>), cx| {
                if is_unheard || round.is_scaled(&ticked) || ticked.held.is_waiting() {
                    return tick_unheard(round, ticked, cx, findings);
                }
                let outbox = own.get_or_insert_with(|| outbox.branch());
                let signals = &mut SignalSink { entity: ticked.entity, outbox, watcher: None };
                round.tick_with_signals(ticked, cx, signals, findings)
            },
        )?
    };

    let (found, outboxes): (Vec<_>, Vec<_>) = batches.into_iter().unzip();
    outbox.merge(outboxes.into_iter().flatten());
    for batch in found {
        findings.moved.extend(batch.moved);
        findings.is_any_left |= batch.is_any_left;
    }
    findings.moved.sort_unstable_by_key(|entity| entity.index());
    Ok(Swept::AllThatRunUnscaled)
}

/// What a tick may have done.
#[derive(Clone, Copy, Default)]
pub(super) struct Touched {
    pub context: bool,
    pub states: bool,
}

/// Tells whether it may have written to the context.
#[cfg_attr(not(debug_assertions), inline(always))]
fn tick_unheard<M: EntityMachine>(
    round: &Round<M>,
    mut ticked: Ticked<M>,
    cx: &mut ContextOf<'_, M>,
    findings: &mut Findings,
) -> bool {
    /// One more copy of the machine's code, where the loops would make three.
    #[inline(never)]
    fn tick<M: EntityMachine>(
        machine: &mut M,
        dt: M::Time,
        cx: &mut ContextOf<'_, M>,
        activity: &mut Activity,
    ) -> Outcome {
        machine.tick_observed(dt, cx, activity)
    }

    if round.is_scaled(&ticked) {
        findings.is_any_left = true;
        return false;
    }
    let touched = pass_time(&mut ticked, findings, |machine, activity| {
        tick(machine, round.common.dt, cx, activity)
    });
    round.note(touched, ticked.entity, findings)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn tick_inlined<M: EntityMachine>(
    ticked: &mut Ticked<M>,
    dt: M::Time,
    cx: &mut ContextOf<'_, M>,
    findings: &mut Findings,
) -> Touched {
    pass_time(
        ticked,
        findings,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |machine, activity| machine.tick_observed(dt, cx, activity),
    )
}

/// Marks the machine as changed if `tick` may have changed it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn pass_time<M: EntityMachine>(
    ticked: &mut Ticked<M>,
    findings: &mut Findings,
    tick: impl FnOnce(&mut M, &mut Activity) -> Outcome,
) -> Touched {
    let Some(machine) = ticked.held.bypass_change_detection().get_mut() else {
        findings.is_any_left = true;
        return Touched::default();
    };
    let mut activity = Activity::default();
    match tick(machine, &mut activity) {
        Outcome::Ignored => Touched::default(),
        Outcome::Handled => {
            let writes = <M as Lifecycle<ContextOf<'static, M>>>::__tick_writes(machine);
            if activity.has_acted || writes.machine() {
                ticked.held.set_changed();
            }
            Touched { context: activity.has_acted || writes.context(), states: false }
        }
        _ => {
            ticked.held.set_changed();
            Touched { context: true, states: true }
        }
    }
}
