//! What comes of trying and running abilities.

use core::error::Error;
use core::fmt;

use super::{Names, Tag};

/// One run of an ability. Once it has ended, it does not stand for a later run.
///
/// It has a meaning only for the character that started it: another's run may be equal to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub(super) ability: Tag,
    pub(super) serial: u32,
}

impl Run {
    /// The tag of the ability.
    #[must_use]
    pub fn ability(self) -> Tag {
        self.ability
    }
}

/// What an [observer](super::Actor::observed_by) hears.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// A run holds its tags, and its body is about to start.
    Started(Run),
    /// A try of this ability was refused.
    Refused(Tag, Refusal),
    /// A run has paid its costs and begun its cooldown.
    Committed(Run),
    /// A commit was refused, and has paid nothing.
    CommitRefused(Run, Refusal),
    /// A run has stopped its body and let go of its tags.
    Ended(Run, Ending),
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// Its body finished, or the game said that it had.
    Finished,
    /// It was cut short.
    Canceled {
        /// The tag that arrived, which `canceled_by` names or has an ancestor of. `None` if the game
        /// or the body cancelled the run, or the ability was revoked.
        by: Option<Tag>,
    },
}

/// Why an ability cannot start or commit. Of several reasons, the first in this list is given.
///
/// It knows tags only by their ids; [`describe`](Self::describe) spells them out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Refusal {
    /// The character does not have the ability.
    NotGranted,
    /// The ability has a run already.
    AlreadyRunning,
    /// The run that was to commit has ended.
    NotRunning,
    /// The run has committed before.
    AlreadyCommitted,
    /// This tag of `required` is not held.
    Missing(Tag),
    /// This held tag matches `blocked_by` or `canceled_by`, or holds the cooldown without a timer.
    Blocked(Tag),
    /// The cooldown has not run out.
    Cooldown {
        /// The seconds until it has.
        left: f32,
    },
    /// A stat does not meet its cost.
    StatShort {
        /// The stat.
        stat: Tag,
        /// How much more it takes.
        by: f32,
    },
    /// There are too few of an item.
    ItemShort {
        /// The item type.
        item: Tag,
        /// How many more it takes.
        by: u32,
    },
}

impl Refusal {
    /// The reason as text with the paths of its tags, such as ``short of `Mana` by 5``.
    #[must_use]
    pub fn describe(self, names: &Names) -> impl fmt::Display {
        Named(self, Some(names))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Named(*self, None).fmt(f)
    }
}

impl Error for Refusal {}

struct Named<'a, T>(T, Option<&'a Names>);

impl fmt::Display for Named<'_, Tag> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1 {
            Some(names) => write!(f, "`{}`", names.path(self.0)),
            None => write!(f, "{:?}", self.0),
        }
    }
}

impl fmt::Display for Named<'_, Refusal> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |tag: Tag| Named(tag, self.1);
        match self.0 {
            Refusal::NotGranted => f.write_str("not granted"),
            Refusal::AlreadyRunning => f.write_str("already running"),
            Refusal::NotRunning => f.write_str("not running"),
            Refusal::AlreadyCommitted => f.write_str("already committed"),
            Refusal::Missing(tag) => write!(f, "needs {}", named(tag)),
            Refusal::Blocked(tag) => write!(f, "blocked by {}", named(tag)),
            Refusal::Cooldown { left } => write!(f, "{:.2} s of cooldown left", left.max(0.01)),
            Refusal::StatShort { stat, by } => write!(f, "short of {} by {by}", named(stat)),
            Refusal::ItemShort { item, by } => write!(f, "short of {} by {by}", named(item)),
        }
    }
}
