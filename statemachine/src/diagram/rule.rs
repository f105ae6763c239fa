//! The rules of a description, and where they lead.

use core::fmt::{self, Debug, Formatter};

use super::description::{Description, Node};
use super::format::{self, RuleColumn as Column};
use crate::State;

/// Tells a [`Rule`] from the others of its machine. An edit of the definition may change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub(crate) u32);

impl RuleId {
    /// A number for a table. Those of one machine begin at zero and have no gaps.
    #[must_use]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A rule, a conduit's branch, an `initial`, or a [check](Node::checks).
///
/// Its texts are single lines, with spaces where rustfmt would put them.
#[derive(Clone, Copy)]
pub struct Rule<S> {
    pub(super) description: Description<S>,
    pub(super) line: &'static str,
}

/// What a [`Rule`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// It has no target.
    Stay,
    /// It goes to its goals.
    Go,
    /// `reenter`: it exits its own state, and then goes to its goals.
    Reenter,
    /// `push`.
    Push,
    /// `pop`.
    Pop,
    /// `last` or `revert(n)`.
    Revert,
    /// `defer`.
    Defer,
    /// `forward`.
    Forward,
    /// `return`: it answers a query.
    Return,
    /// It is one of [`Node::checks`], and has only a guard.
    Check,
}

/// A state or a conduit that a target names.
#[derive(Clone, Copy, Debug)]
pub struct Goal<S: State> {
    node: Node<S>,
    kind: GoalKind,
    is_fallback: bool,
}

/// How a [`Goal`] is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GoalKind {
    /// `Name`.
    Plain,
    /// `history Name`.
    History,
    /// `deep history Name`.
    DeepHistory,
}

impl<S: State> Rule<S> {
    /// Its id, by which [`Description::rule`] finds it again.
    #[must_use]
    pub fn id(self) -> RuleId {
        RuleId(self.column(Column::Id).and_then(|id| id.parse().ok()).unwrap_or_default())
    }

    /// What comes before the guard, such as `on Hit { damage }`, `after 5s` or `when cx.hp == 0`.
    ///
    /// For a conduit's branch it is `else`, or empty if the branch has a guard.
    #[must_use]
    pub fn trigger(self) -> &'static str {
        self.column(Column::Trigger).unwrap_or_default()
    }

    /// The text of its guard, without the `if`.
    #[must_use]
    pub fn guard(self) -> Option<&'static str> {
        self.column(Column::Guard)
    }

    /// The text of its target without any fields, such as `Run`, `push Stunned` or `last else Idle`.
    #[must_use]
    pub fn target(self) -> Option<&'static str> {
        self.column(Column::Target)
    }

    /// The text after the `return` of a query's binding, or after the `for` of a `defer`.
    #[must_use]
    pub fn value(self) -> Option<&'static str> {
        self.column(Column::Value)
    }

    /// The text of the code after its `try`.
    #[must_use]
    pub fn attempt(self) -> Option<&'static str> {
        self.column(Column::Attempt)
    }

    /// The text of its action, without the `do`.
    #[must_use]
    pub fn action(self) -> Option<&'static str> {
        self.column(Column::Action)
    }

    /// The file that it is written in, as `file!()` gives it.
    #[must_use]
    pub const fn file(self) -> &'static str {
        self.description.chart.file
    }

    /// The line on which it begins.
    #[must_use]
    pub fn line(self) -> u32 {
        self.description.chart.lines.get(self.id().index()).copied().unwrap_or_default()
    }

    /// What it does.
    #[must_use]
    pub fn effect(self) -> Effect {
        format::effect(self.line)
    }

    /// Each state or conduit that its target names, in written order.
    pub fn goals(self) -> impl Iterator<Item = Goal<S>> {
        self.column(Column::Goals).unwrap_or_default().split(' ').filter_map(move |goal| {
            let node = self.description.numbered(goal.trim_start_matches(['?', 'H', 'D']))?;
            Some(Goal { node, kind: GoalKind::of(goal), is_fallback: goal.starts_with('?') })
        })
    }

    /// Its `pop`, `last` or `revert(n)`, without what follows `else`.
    pub(super) fn way_back(self) -> Option<&'static str> {
        self.column(Column::WayBack)
    }

    pub(super) fn is_initial(self) -> bool {
        self.trigger() == "initial"
    }

    fn column(self, which: Column) -> Option<&'static str> {
        which.of(self.line)
    }
}

impl<S: State> Debug for Rule<S> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("Rule")
            .field("trigger", &self.trigger())
            .field("guard", &self.guard())
            .field("target", &self.target())
            .finish_non_exhaustive()
    }
}

impl<S: State> Goal<S> {
    /// The state or the conduit.
    #[must_use]
    pub fn node(self) -> Node<S> {
        self.node
    }

    /// How it is entered.
    #[must_use]
    pub fn kind(self) -> GoalKind {
        self.kind
    }

    /// Whether it follows an `else`, and so counts only if there is nowhere to go back to.
    #[must_use]
    pub fn is_fallback(self) -> bool {
        self.is_fallback
    }
}

impl GoalKind {
    pub(super) fn of(marks: &str) -> Self {
        if marks.contains('D') {
            Self::DeepHistory
        } else if marks.contains('H') {
            Self::History
        } else {
            Self::Plain
        }
    }
}
