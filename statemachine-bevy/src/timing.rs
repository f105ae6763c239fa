//! Reads Bevy's clocks, and the time scales of entities.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Real, Time, Virtual};

/// How fast time passes for the machines, abilities and tags of one entity: 0 for a hit stop, or 0.5 for
/// half the speed.
///
/// At 0 the entity is not ticked, but still takes events. Machines that tick
/// [on real time](crate::MachinePlugin::on_real_time) ignore it. A scale that is not between 0 and 1,000 is
/// an error for Bevy's handler, and counts as 0.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, Clone, Debug, PartialEq),
    type_path = "statemachine_bevy"
)]
pub struct TimeScale(pub f32);

impl Default for TimeScale {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TimeScale {
    /// A machine that counts ticks gets this many in one step.
    const MOST: f32 = 1000.0;

    /// The entity's part of `elapsed`. `None` if it stands still. A mistake goes to `result`, so that it
    /// holds up no other entity.
    pub(crate) fn apply(
        self,
        elapsed: Duration,
        entity: Entity,
        result: &mut Result,
    ) -> Option<Duration> {
        let Self(scale) = self;
        if !(0.0..=Self::MOST).contains(&scale) {
            let most = Self::MOST;
            let why =
                format!("the `TimeScale` of {entity} is {scale}; it must be from 0 to {most}");
            *result = Err(why.into());
            return None;
        }
        (scale > 0.0).then(|| elapsed.mul_f64(scale.into()))
    }
}

/// Each gives `None` if no time has passed, as in a pause.
#[derive(SystemParam)]
pub(crate) struct Clocks<'w> {
    current: Option<Res<'w, Time>>,
    real: Option<Res<'w, Time<Real>>>,
    of_game: Option<Res<'w, Time<Virtual>>>,
    fixed: Option<Res<'w, Time<Fixed>>>,
}

impl Clocks<'_> {
    /// The time of this frame or fixed step.
    pub fn delta(&self) -> Result<Option<Duration>> {
        delta(self.current.as_deref())
    }

    pub fn real_delta(&self) -> Result<Option<Duration>> {
        delta(self.real.as_deref())
    }

    pub fn is_paused(&self) -> bool {
        self.of_game.as_ref().is_some_and(|time| time.effective_speed() == 0.0)
    }

    /// Whether this is a fixed step that is not the same as the frame.
    pub fn is_in_fixed_step(&self) -> bool {
        let current = self.current.as_deref().map(reading);
        current == self.fixed.as_deref().map(reading)
            && current != self.of_game.as_deref().map(reading)
    }
}

fn reading<Clock: Default>(time: &Time<Clock>) -> (Duration, Duration) {
    (time.elapsed(), time.delta())
}

fn delta<Clock: Default>(time: Option<&Time<Clock>>) -> Result<Option<Duration>> {
    let time =
        time.ok_or("machines and abilities need Bevy's time; add `TimePlugin` to the app")?;
    Ok(Some(time.delta()).filter(|delta| !delta.is_zero()))
}
