//! An effect on its way to a character.

use crate::abilities::amounts::finite;
use crate::abilities::rulebook::Rulebook;
use crate::abilities::{Registry, Stats, Tag};

/// An application carries them by value, so that it needs no heap.
pub const MOST_SOURCE_STATS: usize = 4;

/// The game's own number for a character, such as its index in a list or the bits of its entity.
/// The library only carries and compares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Target(pub u64);

/// An effect with its size and its source, ready for [`Effects::apply`](super::Effects::apply).
/// The effect's [`Tag`] alone converts into it.
///
/// ```
/// # use statemachine::abilities::{Application, Character, Effect, Registry, Size, Target};
/// let mut registry: Registry = Registry::new();
/// let strike = Effect::new("Strike").add("Health", Size::of_source("Attack").times(-2.0));
/// let strike = registry.define_effect(strike)?;
/// let names = registry.names();
///
/// let [mut hero, mut goblin] = [Character::new(), Character::new()];
/// hero.stats.set(names["Attack"], 7.0);
/// goblin.stats.set(names["Health"], 20.0);
/// goblin.effects(&registry).apply(Application::new(strike).by(Target(0), &hero.stats, &registry))?;
/// assert_eq!(goblin.stats.get(names["Health"]), 6.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "an application does nothing until it is applied"]
pub struct Application {
    pub(in crate::abilities) effect: Tag,
    pub(in crate::abilities) size: Option<f32>,
    pub(in crate::abilities) source: Option<Target>,
    pub(in crate::abilities) source_stats: [Option<(Tag, f32)>; MOST_SOURCE_STATS],
}

impl Application {
    /// An application whose source is the character that it is applied to.
    pub const fn new(effect: Tag) -> Self {
        Self { effect, size: None, source: None, source_stats: [None; MOST_SOURCE_STATS] }
    }

    /// Gives the number that [`Size::given`](super::Size::given) stands for.
    pub const fn size(mut self, size: f32) -> Self {
        self.size = Some(size);
        self
    }

    /// Names the source, and reads those of its `stats` that the effect uses. `&()` stands for none.
    pub fn by<B: ?Sized>(self, source: Target, stats: &dyn Stats, registry: &Registry<B>) -> Self {
        Self { source: Some(source), ..self.with_stats(stats, &registry.book) }
    }

    /// The effect's tag.
    #[must_use]
    pub const fn effect(&self) -> Tag {
        self.effect
    }

    pub(in crate::abilities) fn with_stats(mut self, stats: &dyn Stats, book: &Rulebook) -> Self {
        let used = book.effect(self.effect).map_or(&[][..], |rules| &rules.source_stats);
        self.source_stats = core::array::from_fn(|place| {
            let stat = *used.get(place)?;
            Some((stat, finite(stats.amount(stat, &book.names))))
        });
        self
    }

    pub(super) fn source_stat(&self, stat: Tag) -> Option<f32> {
        self.source_stats.iter().flatten().find(|&&(own, _)| own == stat).map(|&(_, value)| value)
    }
}

impl From<Tag> for Application {
    fn from(effect: Tag) -> Self {
        Self::new(effect)
    }
}
