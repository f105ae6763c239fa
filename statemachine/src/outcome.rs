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
