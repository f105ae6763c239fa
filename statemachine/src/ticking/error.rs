use core::fmt;

/// A value that a tick loop refused. The call that returns this has changed nothing.
///
/// ```
/// use statemachine::ticking::{TickError, TickLoop};
///
/// let error = TickLoop::fixed(-0.5, 8).unwrap_err();
/// assert_eq!(error, TickError::InvalidStep(-0.5));
/// assert_eq!(error.to_string(), "the step is -0.5; it must be finite and above zero");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TickError {
    /// A step is zero.
    ZeroStep,
    /// A step is negative, NaN or infinite.
    InvalidStep(f64),
    /// The cap on catch-up allows no step at all.
    ZeroMaxSteps,
    /// The time scale is negative, NaN or infinite.
    InvalidScale(f64),
    /// The elapsed time is negative, NaN or infinite.
    InvalidElapsed(f64),
    /// The period of a real-time loop is zero.
    ZeroPeriod,
    /// The unit of a real-time loop is zero.
    ZeroUnit,
}

impl fmt::Display for TickError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ZeroStep => f.write_str("the step is zero; it must be above zero"),
            Self::InvalidStep(step) => {
                write!(f, "the step is {step}; it must be finite and above zero")
            }
            Self::ZeroMaxSteps => f.write_str("`max_steps` is zero; it must be at least one"),
            Self::InvalidScale(scale) => {
                write!(f, "the time scale is {scale}; it must be finite and not negative")
            }
            Self::InvalidElapsed(elapsed) => {
                write!(f, "the elapsed time is {elapsed}; it must be finite and not negative")
            }
            Self::ZeroPeriod => f.write_str("the period is zero; it must be above zero"),
            Self::ZeroUnit => f.write_str("the time unit is zero; it must be above zero"),
        }
    }
}

impl core::error::Error for TickError {}
