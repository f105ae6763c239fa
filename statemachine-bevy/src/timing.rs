//! Reads Bevy's clocks.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::Time;

/// The time of this frame or fixed step. `None` if none has passed, as in a pause.
pub(crate) fn delta<Clock: Default + Send + Sync + 'static>(
    time: Option<Res<Time<Clock>>>,
) -> Result<Option<Duration>> {
    let time =
        time.ok_or("machines and abilities need Bevy's time; add `TimePlugin` to the app")?;
    Ok(Some(time.delta()).filter(|delta| !delta.is_zero()))
}
