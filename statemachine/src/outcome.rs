/// What became of an event, a delegate call or a tick.
///
/// `send` and delegates report on that very event or call, not on what the machine did while it
/// settled afterwards. `tick` is [`Transitioned`](Self::Transitioned) if any transition was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// No rule matched, or the machine has finished.
    Ignored,
    /// A `defer` kept the event for later.
    Deferred,
    /// A rule matched or time passed, and no transition was taken.
    Handled,
    /// A transition was taken.
    Transitioned,
    /// The machine's `fault` hook ran, or that of a machine mounted in it.
    Faulted,
}

impl Outcome {
    /// What two ticks, or two parts of one, come to together.
    pub(crate) fn or_graver(self, other: Self) -> Self {
        let gravity = |outcome| match outcome {
            Self::Ignored => 0,
            Self::Deferred | Self::Handled => 1,
            Self::Transitioned => 2,
            Self::Faulted => 3,
        };
        if gravity(other) > gravity(self) { other } else { self }
    }
}
