use alloc::string::String;

use crate::abilities::lookup::{Flaw, register};
use crate::abilities::{Mistake, Names, Tag};

/// How many stats may bound each other in a row. It also ends the search in a loop.
pub const MOST_LINKS: usize = 8;

/// The least and the most that a stat can be, in every character.
/// [`Registry::define_stat`](crate::abilities::Registry::define_stat) checks it.
///
/// ```
/// # use statemachine::abilities::StatBounds;
/// let health = StatBounds::new("Health").min(0.0).max("MaxHealth");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StatBounds {
    /// The stat.
    pub tag: String,
    /// The least that it can be.
    pub min: Option<Bound>,
    /// The most that it can be. This wins if it is less than `min`.
    pub max: Option<Bound>,
}

/// One end of [`StatBounds`]. A number or a name converts into it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Bound {
    /// The same in every character.
    Number(f32),
    /// The current value of another stat of the character. It is no bound until that has been set.
    Stat(String),
}

impl StatBounds {
    /// A stat that can be anything.
    pub fn new(tag: impl Into<String>) -> Self {
        Self { tag: tag.into(), min: None, max: None }
    }

    /// Sets the least that it can be.
    #[must_use]
    pub fn min(mut self, bound: impl Into<Bound>) -> Self {
        self.min = Some(bound.into());
        self
    }

    /// Sets the most that it can be.
    #[must_use]
    pub fn max(mut self, bound: impl Into<Bound>) -> Self {
        self.max = Some(bound.into());
        self
    }
}

impl From<f32> for Bound {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Bound {
    fn from(stat: &str) -> Self {
        Self::Stat(stat.into())
    }
}

/// [`StatBounds`] with its names looked up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub min: Option<Limit>,
    pub max: Option<Limit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Number(f32),
    Stat(Tag),
}

impl Limits {
    pub(in crate::abilities) fn new(bounds: &StatBounds, names: &mut Names) -> Result<Self, Flaw> {
        let mut limit = |field, bound: &Option<Bound>| match bound {
            None => Ok(None),
            Some(Bound::Number(number)) if number.is_finite() => Ok(Some(Limit::Number(*number))),
            Some(Bound::Number(_)) => Err((field, Mistake::NotFinite(bounds.tag.clone()))),
            Some(Bound::Stat(stat)) => Ok(Some(Limit::Stat(register(field, stat, names)?))),
        };
        match (limit("min", &bounds.min)?, limit("max", &bounds.max)?) {
            (Some(Limit::Number(min)), Some(Limit::Number(max))) if min > max => {
                Err(("min", Mistake::MinAboveMax))
            }
            (min, max) => Ok(Self { min, max }),
        }
    }

    /// The stats that are its bounds, each with its field.
    pub fn stats(self) -> impl Iterator<Item = (&'static str, Tag)> {
        [("min", self.min), ("max", self.max)].into_iter().filter_map(|bound| match bound {
            (field, Some(Limit::Stat(stat))) => Some((field, stat)),
            _ => None,
        })
    }

    pub fn has(self, stat: Tag) -> bool {
        self.min == Some(Limit::Stat(stat)) || self.max == Some(Limit::Stat(stat))
    }
}
