//! An update's seconds in the time type of a machine.

use core::time::Duration;

/// Turns an update's `dt` into a machine's time. Every [`Time`](crate::Time) implements it.
pub trait FromUnits {
    fn from_units(units: f64, carry: &mut f64) -> Self;
}

/// Makes up for the rounding of an `f32` step, which the finer time types would take literally:
/// fifty times `0.02_f32` must reach one second.
const MARGIN: f64 = 1.0 + 1.0 / 4_194_304.0;

impl FromUnits for f32 {
    #[expect(clippy::cast_possible_truncation)]
    fn from_units(units: f64, _: &mut f64) -> Self {
        (units as f32).min(f32::MAX)
    }
}

impl FromUnits for f64 {
    fn from_units(units: f64, _: &mut f64) -> Self {
        units * MARGIN
    }
}

impl FromUnits for u64 {
    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss)]
    fn from_units(units: f64, carry: &mut f64) -> Self {
        let due = *carry + units * MARGIN;
        *carry = due % 1.0;
        due as u64
    }
}

impl FromUnits for u32 {
    fn from_units(units: f64, carry: &mut f64) -> Self {
        u64::from_units(units, carry).try_into().unwrap_or(u32::MAX)
    }
}

impl FromUnits for Duration {
    fn from_units(units: f64, carry: &mut f64) -> Self {
        Duration::from_nanos(u64::from_units(units * 1e9, carry))
    }
}
