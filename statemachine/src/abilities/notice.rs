//! What comes of trying and running abilities, and of applying effects.

use core::error::Error;
use core::fmt;

use super::{Names, Stack, Tag, Target};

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
    /// An effect has been accepted, and is about to act. An instant one has no further notice.
    EffectApplied {
        /// The effect's tag.
        effect: Tag,
        /// This application of it.
        stack: Stack,
        /// Who applied it, or `None` for the character itself.
        source: Option<Target>,
    },
    /// This effect was refused, and has changed nothing.
    EffectRefused(Tag, Refusal),
    /// A periodic effect is about to change its stats.
    EffectTicked {
        /// The effect's tag.
        effect: Tag,
        /// The application of it that ticks.
        stack: Stack,
        /// Who applied it, or `None` for the character itself.
        source: Option<Target>,
    },
    /// A stack of a lasting effect has ended.
    EffectEnded {
        /// The effect's tag.
        effect: Tag,
        /// The application of it that has ended.
        stack: Stack,
        /// Why it has.
        ending: EffectEnding,
    },
    /// This stat has come down to its `min`.
    StatAtMin(Tag),
    /// This stat has come up to its `max`.
    StatAtMax(Tag),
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

/// How a stack of an effect ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EffectEnding {
    /// Its time was up.
    Expired,
    /// A new stack took its place, at the limit.
    Replaced,
    /// It was cut short.
    Removed {
        /// The effect whose `removes` matched it. `None` if the game or a body removed it, or the run
        /// that held it has ended.
        by: Option<Tag>,
    },
}

/// Why an ability cannot start, commit or take an event, or why an effect cannot be applied. Of several
/// reasons, the first in this list is given.
///
/// It knows tags only by their ids; [`describe`](Self::describe) spells them out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Refusal {
    /// The character does not have the ability.
    NotGranted,
    /// The ability has a run already.
    AlreadyRunning,
    /// The run that was to commit, or to take an event, has ended.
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
    /// The ability has `target_effects`, and the run that was to commit has no target.
    NoTarget,
    /// The run's body does not take events of this type.
    WrongEvent,
    /// The tag that was to be applied names no effect.
    NotAnEffect,
    /// The effect needs a size from its caller, or was given one that is not finite.
    NoSize,
    /// The effect would modify this stat, and the character's [`Stats`](super::Stats) have no
    /// [`Amounts`](super::Amounts) to keep the modifier in.
    Unmodifiable(Tag),
    /// The effect has all the stacks that it can, and its `refresh` is `Never`.
    StackLimit,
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
            Refusal::NoTarget => f.write_str("needs a target"),
            Refusal::WrongEvent => f.write_str(
                "its body takes no event of this type; a `MachineBody` needs `with_events`",
            ),
            Refusal::NotAnEffect => f.write_str("not an effect"),
            Refusal::NoSize => f.write_str("needs a finite size from its caller"),
            Refusal::Unmodifiable(stat) => {
                write!(f, "cannot modify {} without `Stats::as_amounts`", named(stat))
            }
            Refusal::StackLimit => f.write_str("at its limit of stacks"),
        }
    }
}
