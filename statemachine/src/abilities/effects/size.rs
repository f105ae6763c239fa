use alloc::string::String;

/// How much an [`Effect`](super::Effect) changes a stat. A number converts into it.
///
/// ```
/// # use statemachine::abilities::{Effect, Size};
/// let strike = Effect::new("Effect.Strike").add("Health", Size::of_source("Attack").times(-1.5));
/// let heal = Effect::new("Effect.Heal").add("Health", Size::given());
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Size {
    /// This number.
    Number(f32),
    /// This factor times the [`size`](super::Application::size) that the caller gives.
    Given(f32),
    /// This factor times a stat of the source, as it is when the source sends the effect.
    OfSource(f32, String),
}

impl Size {
    /// What the caller gives.
    #[must_use]
    pub fn given() -> Self {
        Self::Given(1.0)
    }

    /// The current value of a stat of the source.
    pub fn of_source(stat: impl Into<String>) -> Self {
        Self::OfSource(1.0, stat.into())
    }

    /// This size, multiplied.
    #[must_use]
    pub fn times(mut self, factor: f32) -> Self {
        let (Self::Number(own) | Self::Given(own) | Self::OfSource(own, _)) = &mut self;
        *own *= factor;
        self
    }
}

impl From<f32> for Size {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}
