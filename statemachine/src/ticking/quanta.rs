//! Every time type as a whole number of quanta, so that one exact arithmetic serves all five.
//!
//! A quantum is one unit of `u32` or `u64`, a nanosecond of `Duration`, and 2^-80 s of a float.

use core::time::Duration;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// Holds every `f64` from 4 ns to 8 million years exactly; longer times saturate.
#[allow(clippy::cast_precision_loss)]
const FLOAT_QUANTA_PER_SECOND: f64 = (1_u128 << 80) as f64;

/// What a tick loop needs of a time type. It cannot be named outside this crate.
pub trait Quantized: Sized {
    /// Fails with the value of a float that is negative or not finite.
    fn to_quanta(self) -> Result<u128, f64>;

    /// Saturates at the largest value of the type.
    fn from_quanta(quanta: u128) -> Self;

    /// How much of `quanta` may be missing only because floats were rounded.
    fn slack(_quanta: u128) -> u128 {
        0
    }

    /// Converts real time, and returns what is left below one `unit` of an integer type.
    fn from_real(real: Duration, unit: Duration) -> (Self, Duration);
}

macro_rules! quantized_float {
    ($float:ty, slack_bits: $slack_bits:expr, from_real: $from_real:expr) => {
        #[allow(clippy::cast_possible_truncation, clippy::cast_precision_loss)]
        impl Quantized for $float {
            #[allow(clippy::cast_sign_loss)]
            fn to_quanta(self) -> Result<u128, f64> {
                let seconds = f64::from(self);
                if seconds >= 0.0 && seconds.is_finite() {
                    Ok((seconds * FLOAT_QUANTA_PER_SECOND) as u128)
                } else {
                    Err(seconds)
                }
            }
            fn from_quanta(quanta: u128) -> Self {
                (quanta as f64 / FLOAT_QUANTA_PER_SECOND) as $float
            }
            fn slack(quanta: u128) -> u128 {
                quanta >> $slack_bits
            }
            fn from_real(real: Duration, _unit: Duration) -> (Self, Duration) {
                ($from_real(&real), Duration::ZERO)
            }
        }
    };
}

macro_rules! quantized_integer {
    ($integer:ty) => {
        impl Quantized for $integer {
            fn to_quanta(self) -> Result<u128, f64> {
                Ok(self.into())
            }
            fn from_quanta(quanta: u128) -> Self {
                Self::try_from(quanta).unwrap_or(Self::MAX)
            }
            fn from_real(real: Duration, unit: Duration) -> (Self, Duration) {
                let (real, unit) = (real.as_nanos(), unit.as_nanos());
                (Self::from_quanta(real / unit), Duration::from_quanta(real % unit))
            }
        }
    };
}

// The slack is the one that a machine's timers allow.
quantized_float!(f32, slack_bits: 22, from_real: Duration::as_secs_f32);
quantized_float!(f64, slack_bits: 40, from_real: Duration::as_secs_f64);
quantized_integer!(u32);
quantized_integer!(u64);

impl Quantized for Duration {
    fn to_quanta(self) -> Result<u128, f64> {
        Ok(self.as_nanos())
    }

    fn from_quanta(quanta: u128) -> Self {
        let nanos = u32::from_quanta(quanta % NANOS_PER_SECOND);
        u64::try_from(quanta / NANOS_PER_SECOND).map_or(Self::MAX, |secs| Self::new(secs, nanos))
    }

    fn from_real(real: Duration, _unit: Duration) -> (Self, Duration) {
        (real, Self::ZERO)
    }
}
