use super::TickError;

const FRACTION_BITS: u32 = 64;
const ONE: u128 = 1 << FRACTION_BITS;

/// Multiplies times by a factor, and carries what rounding cuts off into the next product.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    factor: f64,
    /// The part of a quantum that is still owed, out of [`ONE`].
    carry: u128,
}

impl Scale {
    /// The carry starts at a half so that totals round to the nearest quantum: `0.3` is a little
    /// less than three tenths, and ten steps of one must still make three.
    pub(super) const REAL_TIME: Self = Self { factor: 1.0, carry: ONE / 2 };

    pub(super) fn factor(&self) -> f64 {
        self.factor
    }

    pub(super) fn set_factor(&mut self, factor: f64) -> Result<(), TickError> {
        if factor >= 0.0 && factor.is_finite() {
            self.factor = factor;
            Ok(())
        } else {
            Err(TickError::InvalidScale(factor))
        }
    }

    /// A long multiplication in fixed point, which saturates.
    #[allow(clippy::cast_possible_truncation, clippy::cast_precision_loss, clippy::cast_sign_loss)]
    pub(super) fn apply(&mut self, quanta: u128) -> u128 {
        let factor = (self.factor * ONE as f64) as u128;
        let (whole, fraction) = (factor / ONE, factor % ONE);
        let low = quanta % ONE * fraction + self.carry;
        self.carry = low % ONE;
        quanta.saturating_mul(whole).saturating_add(quanta / ONE * fraction + low / ONE)
    }
}
