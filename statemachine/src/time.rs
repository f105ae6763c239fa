//! The five time types, and how a clock counts in each.

use core::fmt::Debug;
use core::time::Duration;

use crate::ticking::Quantized;

/// A type that a machine can count time in: `f32` or `f64` seconds, [`Duration`], or `u32` or
/// `u64` in a unit of your choice.
pub trait Time:
    Copy + PartialOrd + Default + Debug + Send + Sync + 'static + Counting + Quantized
{
    /// Converts the time of an engine's frame. `u32` and `u64` count whole `unit`s, and what is left
    /// over comes second, to be added to the next frame. The other types ignore `unit`.
    ///
    /// ```
    /// use statemachine::Time;
    /// use std::time::Duration;
    ///
    /// let (frame, unit) = (Duration::from_micros(62_500), Duration::from_millis(1));
    /// assert_eq!(u32::from_duration(frame, unit), (62, Duration::from_micros(500)));
    /// assert_eq!(f32::from_duration(frame, unit), (0.0625, Duration::ZERO));
    /// ```
    ///
    /// # Panics
    ///
    /// If an integer type is given a `unit` of zero.
    #[must_use]
    fn from_duration(elapsed: Duration, unit: Duration) -> (Self, Duration) {
        Self::from_real(elapsed, unit)
    }
}

/// The arithmetic of clocks. It cannot be named outside this crate, which seals [`Time`].
pub trait Counting: Sized {
    /// What a clock accumulates in.
    type Sum: Copy + PartialOrd + Debug + Send + Sync;
    const NOTHING: Self::Sum;
    const ROUNDS: bool;

    /// Whether this is a `dt` that time can advance by.
    fn is_step(&self) -> bool;
    fn add_to(self, sum: Self::Sum) -> Self::Sum;
    fn is_reached_by(&self, sum: Self::Sum) -> bool;
    /// How far `sum` is beyond this time, or nothing.
    fn take_from(self, sum: Self::Sum) -> Self::Sum;
    /// How far `sum` is short of this time. `None` if it can never be reached.
    fn left_after(self, sum: Self::Sum) -> Option<Self>;
    /// How many periods of this length `sum` holds, and what is left. One of no length leaves nothing.
    fn divide(self, sum: Self::Sum) -> (u64, Self::Sum);
    /// `count` periods of this length, each of them finite and not negative.
    fn times(self, count: u64) -> Self::Sum;
    fn from_sum(sum: Self::Sum) -> Self;
    /// In seconds, or in units.
    fn to_number(self) -> f64;
    /// The greatest float in place of an infinite one, which not every format can save.
    fn finite(sum: Self::Sum) -> Self::Sum;
    /// A key that is as exact as a save is, which gives floats `Eq` and `Hash`.
    fn key(sum: Self::Sum) -> u128;
}

/// What stands for a clock in `Eq` and `Hash`.
#[inline]
pub fn identity<T: Time>(sum: T::Sum) -> u128 {
    #[cfg(all(feature = "testing", feature = "std"))]
    if let Some(coarse) = crate::testing::clocks::coarse_key(T::from_sum(sum)) {
        return coarse;
    }
    T::key(sum)
}

macro_rules! float_time {
    ($float:ty, slack: $slack:expr) => {
        impl Time for $float {}

        impl Counting for $float {
            type Sum = f64;
            const NOTHING: f64 = 0.0;
            const ROUNDS: bool = true;

            #[inline]
            fn is_step(&self) -> bool {
                (0.0..=<$float>::MAX).contains(self)
            }
            #[inline]
            fn add_to(self, sum: f64) -> f64 {
                sum + f64::from(self)
            }
            // The slack absorbs the rounding of `dt`: fifty times `0.02_f32` is just under one.
            #[inline]
            fn is_reached_by(&self, sum: f64) -> bool {
                sum >= f64::from(*self) * (1.0 - $slack)
            }
            #[inline]
            fn take_from(self, sum: f64) -> f64 {
                let rest = sum - f64::from(self.max(0.0));
                if rest > 0.0 { rest } else { 0.0 }
            }
            #[inline]
            fn left_after(self, sum: f64) -> Option<Self> {
                let left = if self.is_reached_by(sum) {
                    0.0
                } else {
                    Self::from_sum(f64::from(self) - sum)
                };
                left.is_finite().then_some(left)
            }
            #[inline]
            #[allow(clippy::cast_possible_truncation, clippy::cast_sign_loss)]
            fn divide(self, sum: f64) -> (u64, f64) {
                let count = (sum / (self.times(1) * (1.0 - $slack))) as u64;
                let rest = (sum - self.times(count)).max(0.0);
                (count, if self.is_reached_by(rest) { 0.0 } else { rest })
            }
            #[inline]
            #[allow(clippy::cast_precision_loss)]
            fn times(self, count: u64) -> f64 {
                // NaN is never reached, and so counts as the longest time.
                f64::from(self.min(<$float>::MAX).max(0.0)) * count as f64
            }
            #[inline]
            #[allow(clippy::cast_possible_truncation)]
            fn from_sum(sum: f64) -> Self {
                sum as $float
            }
            #[inline]
            fn to_number(self) -> f64 {
                self.into()
            }
            #[inline]
            fn finite(sum: f64) -> f64 {
                sum.min(f64::MAX)
            }
            #[inline]
            fn key(sum: f64) -> u128 {
                Self::finite(sum).to_bits().into()
            }
        }
    };
}

macro_rules! exact_time {
    ($exact:ty, zero: $zero:expr, per_number: $per_number:expr, key: $key:expr, from_key: $from_key:expr) => {
        impl Time for $exact {}

        impl Counting for $exact {
            type Sum = Self;
            const NOTHING: Self = $zero;
            const ROUNDS: bool = false;

            #[inline]
            fn is_step(&self) -> bool {
                true
            }
            #[inline]
            fn add_to(self, sum: Self) -> Self {
                sum.saturating_add(self)
            }
            #[inline]
            fn is_reached_by(&self, sum: Self) -> bool {
                sum >= *self
            }
            #[inline]
            fn take_from(self, sum: Self) -> Self {
                sum.saturating_sub(self)
            }
            #[inline]
            fn left_after(self, sum: Self) -> Option<Self> {
                Some(self.saturating_sub(sum))
            }
            #[inline]
            fn divide(self, sum: Self) -> (u64, Self) {
                let Some(count) = Self::key(sum).checked_div(Self::key(self)) else {
                    return (0, $zero);
                };
                (count.try_into().unwrap_or(u64::MAX), $from_key(Self::key(sum) % Self::key(self)))
            }
            #[inline]
            fn times(self, count: u64) -> Self {
                $from_key(Self::key(self).saturating_mul(count.into()))
            }
            #[inline]
            fn from_sum(sum: Self) -> Self {
                sum
            }
            #[inline]
            #[allow(clippy::cast_precision_loss)]
            fn to_number(self) -> f64 {
                $key(self) as f64 / $per_number
            }
            #[inline]
            fn finite(sum: Self) -> Self {
                sum
            }
            #[inline]
            fn key(sum: Self) -> u128 {
                $key(sum)
            }
        }
    };
}

float_time!(f32, slack: 1.0 / 4_194_304.0); // 2^-22
float_time!(f64, slack: 1.0 / 1_099_511_627_776.0); // 2^-40
exact_time!(u32, zero: 0, per_number: 1.0, key: u128::from, from_key: |key| u32::try_from(key).unwrap_or(u32::MAX));
exact_time!(u64, zero: 0, per_number: 1.0, key: u128::from, from_key: |key| u64::try_from(key).unwrap_or(u64::MAX));
exact_time!(Duration, zero: Duration::ZERO, per_number: 1e9, key: |sum: Duration| sum.as_nanos(), from_key: duration);

fn duration(nanoseconds: u128) -> Duration {
    const SECOND: u128 = 1_000_000_000;
    let seconds = u64::try_from(nanoseconds / SECOND).ok();
    let parts = seconds.zip(u32::try_from(nanoseconds % SECOND).ok());
    parts.map_or(Duration::MAX, |(seconds, rest)| Duration::new(seconds, rest))
}
