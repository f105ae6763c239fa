use std::thread;
use std::time::{Duration, Instant};

/// Where a [`RealTime`](super::RealTime) loop reads the time and sleeps.
///
/// A test replaces it with one that only counts:
///
/// ```
/// use statemachine::ticking::{Clock, RealTime};
/// use std::time::Duration;
///
/// struct Instantly(Duration);
///
/// impl Clock for Instantly {
///     fn now(&mut self) -> Duration {
///         self.0
///     }
///     fn sleep(&mut self, duration: Duration) {
///         self.0 += duration;
///     }
/// }
///
/// let hour = Duration::from_secs(3600);
/// let frames = RealTime::<Duration, _>::with_clock(hour, Instantly(Duration::ZERO))?;
/// assert_eq!(frames.take(24).sum::<Duration>(), 24 * hour);
/// # Ok::<(), statemachine::ticking::TickError>(())
/// ```
pub trait Clock {
    /// The time since any fixed moment. It should never go back.
    fn now(&mut self) -> Duration;

    /// Blocks for about `duration`. The loop measures how long it really took.
    fn sleep(&mut self, duration: Duration);
}

/// The operating system's monotonic clock, counted from when this value was made.
///
/// None can be made on `wasm32-unknown-unknown`, where `std` panics if it is asked for the time or to
/// sleep. There, pass the time of each of the browser's frames to a [`TickLoop`](super::TickLoop).
#[derive(Clone, Copy, Debug)]
pub struct SystemClock {
    origin: Instant,
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
impl Default for SystemClock {
    fn default() -> Self {
        Self { origin: Instant::now() }
    }
}

impl Clock for SystemClock {
    fn now(&mut self) -> Duration {
        self.origin.elapsed()
    }

    fn sleep(&mut self, duration: Duration) {
        thread::sleep(duration);
    }
}
