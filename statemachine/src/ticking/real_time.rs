use core::marker::PhantomData;
use core::time::Duration;

use super::quanta::Quantized;
use super::{Clock, SystemClock, TickError};
use crate::Time;

/// An endless loop of frames that sleeps until each is due, and yields the time since the last.
///
/// Frames are due at whole periods from the loop's creation, so neither the work in a frame nor an
/// overlong sleep adds up to drift. A late frame starts at once, and frames that were missed
/// altogether are skipped: catching up is the job of the [`TickLoop`](super::TickLoop).
///
/// `u32` and `u64` count milliseconds, unless `with_unit` says otherwise. What is left below a unit
/// is carried into the next frame.
///
/// ```
/// use statemachine::ticking::{RealTime, TickLoop};
/// use std::time::Duration;
///
/// let mut ticks = TickLoop::<f32>::fixed(0.01, 8)?;
/// let mut fuse = 0.05;
/// for elapsed in RealTime::new(Duration::from_secs(1) / 60)? {
///     ticks.advance(elapsed, |step| fuse -= step.scaled)?;
///     if fuse <= 0.0 {
///         break;
///     }
/// }
/// # Ok::<(), statemachine::ticking::TickError>(())
/// ```
#[derive(Clone, Debug)]
pub struct RealTime<T = f32, C = SystemClock> {
    clock: C,
    period: Duration,
    unit: Duration,
    next_frame: Duration,
    /// The clock's reading up to which time has been handed out.
    reported: Duration,
    time: PhantomData<T>,
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
impl<T: Time> RealTime<T> {
    /// A loop on the system's clock, whose first frame is due one `period` from now.
    ///
    /// It does not exist on `wasm32-unknown-unknown`, which has no [`SystemClock`].
    ///
    /// # Errors
    ///
    /// If `period` is zero.
    pub fn new(period: Duration) -> Result<Self, TickError> {
        Self::with_clock(period, SystemClock::default())
    }
}

impl<T: Time, C: Clock> RealTime<T, C> {
    /// A loop on a clock of your own; [`Clock`] has an example.
    ///
    /// # Errors
    ///
    /// If `period` is zero.
    pub fn with_clock(period: Duration, mut clock: C) -> Result<Self, TickError> {
        if period.is_zero() {
            return Err(TickError::ZeroPeriod);
        }
        let now = clock.now();
        Ok(Self {
            clock,
            period,
            unit: Duration::from_millis(1),
            next_frame: now.saturating_add(period),
            reported: now,
            time: PhantomData,
        })
    }

    /// Sets how much real time a `u32` or `u64` of one stands for.
    ///
    /// ```
    /// # use statemachine::ticking::RealTime;
    /// # use std::time::Duration;
    /// let period = Duration::from_millis(2);
    /// let mut frames = RealTime::<u64>::new(period)?.with_unit(Duration::from_micros(1))?;
    /// assert!(frames.wait() >= 2000);
    /// # Ok::<(), statemachine::ticking::TickError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `unit` is zero.
    pub fn with_unit(self, unit: Duration) -> Result<Self, TickError>
    where
        T: Into<u64>,
    {
        if unit.is_zero() { Err(TickError::ZeroUnit) } else { Ok(Self { unit, ..self }) }
    }

    /// Sleeps until the next frame is due, and returns the time since the last one.
    ///
    /// This is what each turn of a `for` loop does.
    pub fn wait(&mut self) -> T {
        let mut now = self.clock.now();
        if now < self.next_frame {
            self.clock.sleep(self.next_frame.saturating_sub(now));
            now = self.clock.now();
        }

        let period = self.period.as_nanos();
        let missed = now.saturating_sub(self.next_frame).as_nanos() / period;
        self.next_frame = Duration::from_quanta(self.next_frame.as_nanos() + (missed + 1) * period);

        let now = now.max(self.reported);
        let (elapsed, rest) = T::from_real(now.saturating_sub(self.reported), self.unit);
        self.reported = now.saturating_sub(rest);
        elapsed
    }
}

impl<T: Time, C: Clock> Iterator for RealTime<T, C> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        Some(self.wait())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}
