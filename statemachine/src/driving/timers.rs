//! How `run` tells the time and sleeps.

use core::time::Duration;

/// A clock that never runs backward, and a way to sleep by it.
#[diagnostic::on_unimplemented(
    note = "pass `driving::Tokio` or `driving::Embassy`, with the feature of that name"
)]
pub trait Timer {
    /// A reading of the clock.
    type Instant: Copy;

    /// Reads the clock.
    fn now(&self) -> Self::Instant;

    /// The time from one reading to a later one. Such times must add up, or timers drift.
    fn between(&self, earlier: Self::Instant, later: Self::Instant) -> Duration;

    /// Sleeps until at least `length` has passed `since` a reading, which may be so already.
    fn sleep(&self, since: Self::Instant, length: Duration) -> impl Future<Output = ()>;
}

/// The clock of tokio, which tests can pause.
#[cfg(feature = "tokio")]
#[derive(Clone, Copy, Debug)]
pub struct Tokio;

#[cfg(feature = "tokio")]
impl Timer for Tokio {
    type Instant = tokio::time::Instant;

    fn now(&self) -> Self::Instant {
        Self::Instant::now()
    }

    fn between(&self, earlier: Self::Instant, later: Self::Instant) -> Duration {
        later - earlier
    }

    fn sleep(&self, since: Self::Instant, length: Duration) -> impl Future<Output = ()> {
        // Only `sleep` copes with a length that no `Instant` can hold.
        since
            .checked_add(length)
            .map_or_else(|| tokio::time::sleep(length), tokio::time::sleep_until)
    }
}

/// The clock of `embassy-time`.
#[cfg(feature = "embassy")]
#[derive(Clone, Copy, Debug)]
pub struct Embassy;

#[cfg(feature = "embassy")]
impl Embassy {
    const NANOSECONDS: u64 = 1_000_000_000;

    /// Rounded down from the start of the clock, so that the rounding does not add up.
    fn since_start(instant: embassy_time::Instant) -> Duration {
        let (ticks, rate) = (instant.as_ticks(), embassy_time::TICK_HZ);
        let nanoseconds = ticks % rate * Self::NANOSECONDS / rate;
        Duration::from_secs(ticks / rate).saturating_add(Duration::from_nanos(nanoseconds))
    }
}

#[cfg(feature = "embassy")]
impl Timer for Embassy {
    type Instant = embassy_time::Instant;

    fn now(&self) -> Self::Instant {
        Self::Instant::now()
    }

    fn between(&self, earlier: Self::Instant, later: Self::Instant) -> Duration {
        Self::since_start(later).saturating_sub(Self::since_start(earlier))
    }

    fn sleep(&self, since: Self::Instant, length: Duration) -> impl Future<Output = ()> {
        let (end, rate) = (Self::since_start(since).saturating_add(length), embassy_time::TICK_HZ);
        let part = (u64::from(end.subsec_nanos()) * rate).div_ceil(Self::NANOSECONDS);
        let ticks = end.as_secs().saturating_mul(rate).saturating_add(part);
        embassy_time::Timer::at(Self::Instant::from_ticks(ticks))
    }
}
