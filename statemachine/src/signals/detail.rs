//! What a machine tells of its rules, beside its signals.

use core::any::TypeId;
use core::fmt;

use crate::__private::details::{Extra, Mounting};
use crate::Outcome;
use crate::diagram::description::{Chart, description};
use crate::diagram::{AnyState, Description, RuleId};

/// One step of a machine's reasoning, which [`Observer::detail`](super::Observer::detail) hears. It may come from a
/// mounted machine.
///
/// It displays as one line, such as ``Air: `on Jump if *jumps < 2`: guard false (src/hero.rs:31)``.
#[derive(Clone, Copy)]
pub struct Detail<'a> {
    pub(crate) kind: DetailKind,
    pub(crate) chart: &'static Chart,
    pub(crate) within: Option<&'a Within<'a>>,
    pub(crate) extra: Extra<'a>,
}

/// A state that runs a machine, and the one inside that on the way to where a detail comes from.
pub(crate) struct Within<'a> {
    pub state: &'a dyn Mounting,
    pub inner: Option<&'a Self>,
}

/// What a [`Detail`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DetailKind {
    /// A rule, or a branch of a conduit, was tried: its trigger matched.
    Rule(RuleId, Verdict),
    /// The time of a kept event, which has this name, is over.
    Expired(&'static str),
    /// A kept event is dropped: a newer one replaces it, no state defers or takes it any more, or the machine has finished.
    Dropped(&'static str),
    /// An event that was raised or kept is on offer now. The rules that follow may be for it.
    Offered(&'static str),
    /// A call begins. The calls to a mounted machine lie inside those of the machine around it.
    Began,
    /// The call returns. One that panics, or whose future is dropped, does not.
    Ended(Outcome),
}

/// What has become of a rule that was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Its guard, or the condition of its `when`, was false.
    GuardFalse,
    /// Its conduit found no way.
    NoWay,
    /// Its `pop` has nothing to go back to, and no `else`.
    NoWayBack,
    /// It is polled, and was passed over since its target is active already.
    AlreadyThere,
    /// Its `try` failed.
    TryFailed,
    /// It lost to a rule of another region.
    Lost,
    /// It deferred the event.
    Deferred,
    /// It fires, with or without a target. This comes before the signals of its transition.
    Fired,
    /// It is the branch that its conduit takes, if the rule that leads there fires.
    Chosen,
}

impl<'a> Detail<'a> {
    /// What it tells.
    #[must_use]
    pub const fn kind(&self) -> DetailKind {
        self.kind
    }

    /// The description of the machine that it comes from, in which its [`RuleId`] counts.
    #[must_use]
    pub const fn description(&self) -> Description<AnyState> {
        description(self.chart)
    }

    /// Whether it comes from a machine whose states are `S`.
    #[must_use]
    pub fn is_of<S: 'static>(&self) -> bool {
        (self.chart.states)() == TypeId::of::<S>()
    }

    /// The states that this machine is mounted in, outermost first. There are none for the observed machine itself.
    pub fn mounted_in(&self) -> impl Iterator<Item = impl fmt::Display + use<'a>> + use<'a> {
        self.mountings()
    }

    pub(crate) fn mountings(&self) -> impl Iterator<Item = &'a dyn Mounting> + use<'a> {
        core::iter::successors(self.within, |within| within.inner).map(|within| within.state)
    }

    /// Whether it tells of a rule or a kept event, and so gets a line in a log.
    #[cfg(any(feature = "alloc", feature = "tracing"))]
    pub(super) const fn is_logged(&self) -> bool {
        matches!(self.kind, DetailKind::Rule(..) | DetailKind::Expired(_) | DetailKind::Dropped(_))
    }
}

impl fmt::Display for Detail<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mounted_in().try_for_each(|state| write!(f, "in {state}: "))?;
        let machine = self.description().root().name();
        match self.kind {
            DetailKind::Rule(id, verdict) => {
                let Some((node, rule)) = self.description().rule(id) else { return Ok(()) };
                write!(f, "{}: `{}", node.name(), rule.trigger())?;
                if let Some(guard) = rule.guard() {
                    write!(f, "{}if {guard}", if rule.trigger().is_empty() { "" } else { " " })?;
                }
                write!(f, "`: {verdict} ({}:{})", rule.file(), rule.line())
            }
            DetailKind::Expired(event) => write!(f, "{machine}: kept `{event}` expired"),
            DetailKind::Dropped(event) => write!(f, "{machine}: kept `{event}` dropped"),
            DetailKind::Offered(event) => write!(f, "{machine}: `{event}` is on offer"),
            DetailKind::Began => write!(f, "{machine}: a call begins"),
            DetailKind::Ended(outcome) => write!(f, "{machine}: the call gives {outcome:?}"),
        }
    }
}

impl fmt::Debug for Detail<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Detail({self})")
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::GuardFalse => "guard false",
            Self::NoWay => "conduit found no way",
            Self::NoWayBack => "nothing to go back to",
            Self::AlreadyThere => "target already active",
            Self::TryFailed => "try failed",
            Self::Lost => "lost to another region",
            Self::Deferred => "deferred",
            Self::Fired => "fired",
            Self::Chosen => "chosen",
        })
    }
}
