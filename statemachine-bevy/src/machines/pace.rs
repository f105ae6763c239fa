//! Turns Bevy's time into the ticks of one type of machine.

use std::time::Duration;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use statemachine::Time as _;

use super::EntityMachine;
use crate::TimeScale;
use crate::misuse::name_of;
use crate::timing::Clocks;

/// Stands for one run of the schedule where ticks are counted, so that it can be scaled as time is.
const STEP: Duration = Duration::from_millis(1);

/// Makes up for rounding, so that three steps at a scale of one third are a tick.
const HEAD_START: Duration = Duration::from_micros(1);

pub(super) struct Pace<M: EntityMachine> {
    pub unit: Duration,
    /// The `dt` of every tick, if ticks are counted.
    pub one: Option<M::Time>,
    pub is_on_real_time: bool,
}

/// `count` ticks of `dt`.
#[derive(Clone, Copy, Default)]
pub(super) struct Ticks<T> {
    pub dt: T,
    pub count: u32,
}

/// What earlier frames have left over of a unit.
#[derive(Default)]
pub(super) struct Carries {
    common: Duration,
    of_scaled: EntityHashMap<Duration>,
}

impl<M: EntityMachine> Pace<M> {
    /// `None` if no time has passed, as in a pause.
    pub fn elapsed(&self, clocks: &Clocks) -> Result<Option<Duration>> {
        match (self.one, self.is_on_real_time) {
            (Some(_), is_real) => Ok((is_real || !clocks.is_paused()).then_some(STEP)),
            (None, true) if clocks.is_in_fixed_step() => Err(Self::refusal("a fixed step").into()),
            (None, true) => clocks.real_delta(),
            (None, false) => clocks.delta(),
        }
    }

    pub fn refusal(place: &str) -> String {
        format!(
            "`{}` cannot tick on real time in {place}, which follows the virtual time",
            name_of::<M>()
        )
    }

    /// The one tick of the entities that have no scale.
    pub fn common_dt(&self, elapsed: Duration, carries: &mut Carries) -> M::Time {
        self.ticks(elapsed, &mut carries.common).dt
    }

    /// Lists the ticks of each of the `scaled` whose scale matters. An error holds up only its own entity.
    pub fn scale(
        &self,
        elapsed: Duration,
        scaled: &Query<(Entity, &TimeScale), With<super::StateMachine<M>>>,
        carries: &mut Carries,
        list: &mut EntityHashMap<Ticks<M::Time>>,
    ) -> Result {
        let mut result = Ok(());
        carries.of_scaled.retain(|&entity, _| scaled.contains(entity));
        let matters = |scale: &TimeScale| !self.is_on_real_time && *scale != TimeScale::default();
        for (entity, scale) in scaled.iter().filter(|(_, scale)| matters(scale)) {
            let ticks = scale.apply(elapsed, entity, &mut result).map(|elapsed| {
                let head_start = self.one.map_or(Duration::ZERO, |_| HEAD_START);
                self.ticks(elapsed, carries.of_scaled.entry(entity).or_insert(head_start))
            });
            list.insert(entity, ticks.unwrap_or_default());
        }
        result
    }

    fn ticks(&self, elapsed: Duration, carry: &mut Duration) -> Ticks<M::Time> {
        let elapsed = elapsed.saturating_add(*carry);
        let mut ticks = Ticks { dt: self.one.unwrap_or_default(), count: 1 };
        if self.one.is_some() {
            (ticks.count, *carry) = u32::from_duration(elapsed, STEP);
        } else {
            (ticks.dt, *carry) = M::Time::from_duration(elapsed, self.unit);
        }
        ticks
    }
}

impl<M: EntityMachine> Clone for Pace<M> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}
