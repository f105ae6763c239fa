//! The mistakes of setting up. What goes wrong in play is a `Refusal`.

use alloc::string::String;
use core::error::Error;
use core::fmt;

use super::effects::{MOST_SOURCE_STATS, SHORTEST_PERIOD};
use super::lookup::Flaw;
use super::names::MOST_SEGMENTS;
use super::stats::MOST_LINKS;

/// Why a path cannot be a tag.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathError {
    /// This path is blank, or has nothing on one side of a dot.
    EmptySegment(String),
    /// It has more than 64 segments.
    TooDeep,
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EmptySegment(path) => write!(f, "the path `{path}` has an empty segment"),
            Self::TooDeep => write!(f, "a path has at most {MOST_SEGMENTS} segments"),
        }
    }
}

impl Error for PathError {}

/// A mistake in a definition. The registry is as it was.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DefinitionError {
    /// The tag of the ability, or of the effect or stat, as it was written.
    pub ability: String,
    /// Which of those it is.
    pub kind: DefinitionKind,
    /// The field of its definition.
    pub field: &'static str,
    /// What is wrong with it.
    pub mistake: Mistake,
}

impl fmt::Display for DefinitionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ability, kind, field, mistake } = self;
        write!(f, "{kind} `{ability}`, field `{field}`: ")?;
        match (mistake, kind) {
            (Mistake::Duplicate, DefinitionKind::Effect | DefinitionKind::Stat) => {
                write!(f, "this {kind} is defined already")
            }
            _ => mistake.fmt(f),
        }
    }
}

impl Error for DefinitionError {}

/// What a definition defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DefinitionKind {
    /// A [`Definition`](super::Definition).
    Ability,
    /// An [`Effect`](super::Effect).
    Effect,
    /// [`StatBounds`](super::StatBounds).
    Stat,
}

impl DefinitionKind {
    pub(super) fn blame(self, tag: &str) -> impl Fn(Flaw) -> DefinitionError {
        move |(field, mistake)| DefinitionError { ability: tag.into(), kind: self, field, mistake }
    }
}

impl fmt::Display for DefinitionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ability => "ability",
            Self::Effect => "effect",
            Self::Stat => "stat",
        })
    }
}

/// What is wrong with a field of a definition.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mistake {
    /// A path is malformed.
    Path(PathError),
    /// Another definition of its kind has this tag.
    Duplicate,
    /// A cost of this stat or item is negative or NaN, or their sum is too large for its type.
    Cost(String),
    /// The cooldown is negative or not finite.
    Cooldown(f32),
    /// There is a cooldown tag or `charges`, and no cooldown.
    NoCooldown,
    /// `canceled_by` matches this tag: the ability's own, one that it adds, or its cooldown tag.
    CancelsItself(String),
    /// The registry has no body of this name.
    UnknownBody(String),
    /// The registry has no effect with this tag.
    UnknownEffect(String),
    /// This effect has a size that its caller gives, and a definition has none to give.
    NeedsASize(String),
    /// A count is zero or too large.
    Count {
        /// The largest that it can be.
        most: u32,
    },
    /// A size or a bound of this stat is infinite or NaN.
    NotFinite(String),
    /// The duration is not more than zero.
    Duration(f32),
    /// The period is shorter than a millisecond, or longer than the duration.
    Period(f32),
    /// The field is for effects that last, and this one is instant.
    NoDuration,
    /// The sizes use more than four different stats of the source.
    TooManySourceStats,
    /// The effect holds a tag that pauses it, or pauses other effects that in turn pause it.
    PausesItself,
    /// `min` is more than `max`.
    MinAboveMax,
    /// The stats that bound each other form a loop, or a chain of more than eight links.
    BoundsItself,
    /// The field refuses this tag, which `required` demands.
    BlocksRequired(String),
    /// The cost in this stat is more than its `max`.
    CostAboveMax(String),
    /// A run holds this tag, which counts as its cooldown.
    HoldsItsCooldown(String),
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(error) => error.fmt(f),
            Self::Duplicate => f.write_str("there is an ability with this tag already"),
            Self::Cost(kind) => {
                write!(f, "the cost in `{kind}` must not be negative, NaN or too large")
            }
            Self::Cooldown(seconds) => {
                write!(f, "it is {seconds}; a time must be finite and not negative")
            }
            Self::NoCooldown => f.write_str("it needs a `cooldown` too"),
            Self::CancelsItself(tag) => write!(f, "the ability cancels itself with its `{tag}`"),
            Self::UnknownBody(name) => {
                write!(f, "there is no body `{name}`; call `Registry::set_body` first")
            }
            Self::UnknownEffect(tag) => {
                write!(f, "there is no effect `{tag}`; define it in the same file, or earlier")
            }
            Self::NeedsASize(tag) => {
                write!(f, "`{tag}` needs a size from its caller; apply it from a body")
            }
            Self::Count { most } => write!(f, "it must be from 1 to {most}"),
            Self::NotFinite(stat) => write!(f, "the number for `{stat}` must be finite"),
            Self::Duration(seconds) => write!(
                f,
                "it is {seconds}, and must be more than 0; an instant effect has no `duration`"
            ),
            Self::Period(seconds) => write!(
                f,
                "it is {seconds}, and must be at least {SHORTEST_PERIOD} and at most the `duration`"
            ),
            Self::NoDuration => f.write_str("it needs a `duration` too, or the effect is instant"),
            Self::TooManySourceStats => {
                write!(f, "an effect uses at most {MOST_SOURCE_STATS} stats of its source")
            }
            Self::PausesItself => f.write_str(
                "the effect pauses itself, by a tag that it holds or through other effects",
            ),
            Self::MinAboveMax => f.write_str("it is more than `max`"),
            Self::BoundsItself => write!(
                f,
                "the stats that bound each other form a loop, or a chain of more than {MOST_LINKS} links"
            ),
            Self::BlocksRequired(tag) => {
                write!(f, "it refuses `{tag}`, which is `required`, so every try is refused")
            }
            Self::CostAboveMax(stat) => {
                write!(f, "the cost is more than the `max` of `{stat}`, so it can never start")
            }
            Self::HoldsItsCooldown(tag) => {
                write!(
                    f,
                    "a run holds `{tag}`, which counts as its cooldown, so it can never commit"
                )
            }
        }
    }
}

/// A name that the registry does not have. The character is as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownName {
    /// No tag has this path.
    Tag(String),
    /// No ability is defined with this tag.
    Ability(String),
    /// No effect is defined with this tag.
    Effect(String),
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tag(path) => write!(f, "the tag `{path}` is not registered"),
            Self::Ability(path) => write!(f, "no ability `{path}` is defined"),
            Self::Effect(path) => write!(f, "no effect `{path}` is defined"),
        }
    }
}

impl Error for UnknownName {}
