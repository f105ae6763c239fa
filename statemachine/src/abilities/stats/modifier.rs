//! The one order in which sizes are combined.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Add,
    Percent,
    Multiply,
    Set,
}

/// Any number of operations on one stat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modifier {
    added: f64,
    percent: f64,
    factor: f64,
    replacement: Option<f32>,
}

impl Modifier {
    pub const NONE: Self = Self { added: 0.0, percent: 0.0, factor: 1.0, replacement: None };

    pub fn include(&mut self, operation: Operation, size: f32) {
        match operation {
            Operation::Add => self.added += f64::from(size),
            Operation::Percent => self.percent += f64::from(size),
            Operation::Multiply => self.factor = finite(self.factor * f64::from(size)),
            Operation::Set => self.replacement = Some(size),
        }
    }

    #[expect(clippy::cast_possible_truncation)]
    pub fn apply(self, base: f32) -> f32 {
        // Two slows of 60% stop a character, and do not send it backwards.
        let share = (100.0 + self.percent).max(0.0) / 100.0;
        let value = finite(f64::from(base) + self.added) * share * self.factor;
        self.replacement.unwrap_or(if self == Self::NONE { base } else { finite(value) as f32 })
    }

    /// What to add to `base`, for stats that can only be added to.
    #[expect(clippy::cast_possible_truncation)]
    pub fn change_to(self, base: f32) -> f32 {
        let is_a_sum = Self { added: 0.0, ..self } == Self::NONE;
        if is_a_sum { finite(self.added) as f32 } else { self.apply(base) - base }
    }
}

/// Infinity would turn into NaN at the next factor of zero, and JSON cannot save either.
fn finite(number: f64) -> f64 {
    number.clamp(f32::MIN.into(), f32::MAX.into())
}
