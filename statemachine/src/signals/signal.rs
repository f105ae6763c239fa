use core::fmt;

use super::MountedSignal;
use crate::FaultKind;

/// One thing that has happened in a machine whose states are `S`.
///
/// A transition gives `Exiting` and `Exited` for each state that it leaves, then `Transition`, then
/// `Entering` and `Entered` for each state that it enters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Signal<S, Inner = MountedSignal> {
    /// The state's `enter` hook is about to run.
    Entering(S),
    /// The state's `enter` hook has finished.
    Entered(S),
    /// The state's `exit` hook is about to run.
    Exiting(S),
    /// The state's `exit` hook has finished.
    Exited(S),
    /// A `push` has set the state aside.
    Suspended(S),
    /// A `pop` has brought the state back.
    Resumed(S),
    /// The active leaf changes. Where a transition spans regions, it names the first leaf of each side.
    Transition {
        /// The leaf that was active.
        from: S,
        /// The leaf that is active now.
        to: S,
        /// What set it off.
        cause: Cause,
    },
    /// An event or a delegate call has matched no rule.
    Ignored(Cause),
    /// A `final` state directly in the machine has been entered.
    Finished,
    /// The machine's `fault` hook is about to run, or the machine is about to panic.
    Fault(FaultKind),
    /// An error is lost, since the call has an earlier one to return.
    ErrorDropped,
    /// A state was added to a machine that is built at run time.
    Added(S),
    /// A state was removed from a machine that is built at run time.
    Removed(S),
    /// A runner has been given another host.
    HostChanged {
        /// Whether the machine starts anew on it.
        restarts: bool,
    },
    /// A signal of the machine that this state runs, or of one mounted further inside that.
    Mounted(S, Inner),
}

/// What set a transition off, or was ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// An event, by the name of its variant. With `events = Type;`, one that no rule names is `"_"`.
    Event(&'static str),
    /// A call of this delegate.
    Delegate(&'static str),
    /// The finishing of this state.
    Done(&'static str),
    /// An `always` rule.
    Always,
    /// A `when` rule.
    When,
    /// An `after` rule.
    After,
    /// An `every` rule.
    Every,
    /// An `answer` rule.
    Answer,
    /// An `on error` rule.
    Error,
    /// The answer of `transition`, in a machine that is built at run time.
    Transition,
    /// A call of `go_to` on such a machine.
    GoTo,
    /// The removal of the active state from such a machine.
    Removal,
}

impl<S> Signal<S> {
    /// The fault that it tells of, also one of a mounted machine.
    pub(crate) fn fault(&self) -> Option<FaultKind> {
        match *self {
            Self::Fault(kind)
            | Self::Mounted(_, MountedSignal { signal: Signal::Fault(kind), .. }) => Some(kind),
            _ => None,
        }
    }
}

impl<S, Inner> Signal<S, Inner> {
    /// Converts the states. A signal of a mounted machine is handed back as the error.
    #[inline]
    pub(crate) fn map<T, Other>(self, convert: impl Fn(S) -> T) -> Result<Signal<T, Other>, Inner> {
        Ok(match self {
            Self::Entering(state) => Signal::Entering(convert(state)),
            Self::Entered(state) => Signal::Entered(convert(state)),
            Self::Exiting(state) => Signal::Exiting(convert(state)),
            Self::Exited(state) => Signal::Exited(convert(state)),
            Self::Suspended(state) => Signal::Suspended(convert(state)),
            Self::Resumed(state) => Signal::Resumed(convert(state)),
            Self::Transition { from, to, cause } => {
                Signal::Transition { from: convert(from), to: convert(to), cause }
            }
            Self::Ignored(cause) => Signal::Ignored(cause),
            Self::Finished => Signal::Finished,
            Self::Fault(kind) => Signal::Fault(kind),
            Self::ErrorDropped => Signal::ErrorDropped,
            Self::Added(state) => Signal::Added(convert(state)),
            Self::Removed(state) => Signal::Removed(convert(state)),
            Self::HostChanged { restarts } => Signal::HostChanged { restarts },
            Self::Mounted(_, inner) => return Err(inner),
        })
    }
}

impl<S: fmt::Display, Inner: fmt::Display> fmt::Display for Signal<S, Inner> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entering(state) => write!(f, "entering {state}"),
            Self::Entered(state) => write!(f, "entered {state}"),
            Self::Exiting(state) => write!(f, "exiting {state}"),
            Self::Exited(state) => write!(f, "exited {state}"),
            Self::Suspended(state) => write!(f, "suspended {state}"),
            Self::Resumed(state) => write!(f, "resumed {state}"),
            Self::Transition { from, to, cause } => write!(f, "{from} => {to} ({cause})"),
            Self::Ignored(cause) => write!(f, "ignored ({cause})"),
            Self::Finished => f.write_str("finished"),
            Self::Fault(kind) => write!(f, "fault: {kind}"),
            Self::ErrorDropped => f.write_str("a further error is dropped"),
            Self::Added(state) => write!(f, "added {state}"),
            Self::Removed(state) => write!(f, "removed {state}"),
            Self::HostChanged { restarts: false } => f.write_str("host changed"),
            Self::HostChanged { restarts: true } => f.write_str("host changed, restarting"),
            Self::Mounted(state, inner) => write!(f, "in {state}: {inner}"),
        }
    }
}

/// As the rule is written: `on Jump`, `bind walk`, `after`.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Event(name) => write!(f, "on {name}"),
            Self::Delegate(name) => write!(f, "bind {name}"),
            Self::Done(state) => write!(f, "on done({state})"),
            Self::Always => f.write_str("always"),
            Self::When => f.write_str("when"),
            Self::After => f.write_str("after"),
            Self::Every => f.write_str("every"),
            Self::Answer => f.write_str("answer"),
            Self::Error => f.write_str("on error"),
            Self::Transition => f.write_str("transition"),
            Self::GoTo => f.write_str("go_to"),
            Self::Removal => f.write_str("removal"),
        }
    }
}
