//! The mistakes of setting up. What goes wrong in play is a `Refusal`.

use alloc::string::String;
use core::error::Error;
use core::fmt;

use super::names::MOST_SEGMENTS;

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
    /// The ability's tag, as it was written.
    pub ability: String,
    /// The field of the [`Definition`](super::Definition).
    pub field: &'static str,
    /// What is wrong with it.
    pub mistake: Mistake,
}

impl fmt::Display for DefinitionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ability `{}`, field `{}`: {}", self.ability, self.field, self.mistake)
    }
}

impl Error for DefinitionError {}

/// What is wrong with a field of a definition.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mistake {
    /// A path is malformed.
    Path(PathError),
    /// Another ability has this tag.
    Duplicate,
    /// A cost of this stat or item is negative or NaN, or their sum is too large for its type.
    Cost(String),
    /// The cooldown is negative or not finite.
    Cooldown(f32),
    /// There is a cooldown tag, and no cooldown.
    NoCooldown,
    /// `canceled_by` matches this tag: the ability's own, one that it adds, or its cooldown tag.
    CancelsItself(String),
    /// The registry has no body of this name.
    UnknownBody(String),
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
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tag(path) => write!(f, "the tag `{path}` is not registered"),
            Self::Ability(path) => write!(f, "no ability `{path}` is defined"),
        }
    }
}

impl Error for UnknownName {}
