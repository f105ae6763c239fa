use core::fmt;

use crate::Start;

/// Starts a machine somewhere other than at its `initial`, to spare a test the way there.
///
/// Machines implement it when this crate's `testing` feature is on, so turn that on in
/// `[dev-dependencies]`.
#[diagnostic::on_unimplemented(
    note = "machines implement `StartIn` only with the `testing` feature of `statemachine`"
)]
pub trait StartIn<Args = (), Cx: ?Sized = ()>: Start<Args, Cx> {
    /// Enters `states`, one for each region that matters, as a rule that targets them would, and settles.
    ///
    /// # Errors
    /// If they cannot be active together, or a state on the way has `data` without a default. No hook
    /// has run then.
    fn start_in(
        states: &[Self::State],
        args: Args,
        cx: &mut Cx,
    ) -> Result<Self, StartInError<Self::State>>;
}

/// Why [`StartIn::start_in`] could not start a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StartInError<S> {
    /// This state would be entered, and has a field without a default.
    NeedsData(S),
    /// This state cannot be active along with one that is listed before it.
    Excluded(S),
}

impl<S: fmt::Display> fmt::Display for StartInError<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeedsData(state) => write!(
                f,
                "`{state}` has a field without a default; start before it, and send the event that leads there"
            ),
            Self::Excluded(state) => write!(
                f,
                "`{state}` cannot be active along with the states before it; name one state in each region"
            ),
        }
    }
}

impl<S: fmt::Debug + fmt::Display> core::error::Error for StartInError<S> {}
