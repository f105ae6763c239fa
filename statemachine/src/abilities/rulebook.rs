//! The part of a registry that does not depend on the type of its bodies: names, and the rules of abilities, effects and stats.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::effects::EffectRules;
use super::rules::Rules;
use super::stats::{Limits, MOST_LINKS};
use super::{Definition, Effect, Names, StatBounds, Tag};

pub(super) struct Rulebook {
    pub names: Names,
    /// In the order in which they were defined.
    pub abilities: Vec<Entry>,
    pub effects: BTreeMap<Tag, (Effect, EffectRules)>,
    pub stats: BTreeMap<Tag, (StatBounds, Limits)>,
    /// Counts the changes to effects and stats, so that a character can tell when it is behind.
    pub revision: u32,
}

pub(super) struct Entry {
    pub definition: Definition,
    pub rules: Rules,
    pub maker: Option<usize>,
}

impl Rulebook {
    pub const fn new() -> Self {
        Self {
            names: Names::new(),
            abilities: Vec::new(),
            effects: BTreeMap::new(),
            stats: BTreeMap::new(),
            revision: 0,
        }
    }

    /// Whether it has any effect or bound.
    #[inline]
    pub fn has_effects(&self) -> bool {
        self.revision != 0
    }

    #[inline]
    pub fn ability(&self, place: usize) -> &Rules {
        &self.abilities.get(place).expect("the ability was granted from another registry").rules
    }

    pub fn effect(&self, tag: Tag) -> Option<&EffectRules> {
        self.effects.get(&tag).map(|(_, rules)| rules)
    }

    /// For an effect that has been applied.
    pub fn rules_of(&self, tag: Tag) -> &EffectRules {
        self.effect(tag).expect("the effect was applied with another registry")
    }

    pub fn effects(&self) -> impl Iterator<Item = &EffectRules> {
        self.effects.values().map(|(_, rules)| rules)
    }

    pub fn limits_of(&self, stat: Tag) -> Limits {
        self.stats.get(&stat).map(|&(_, limits)| limits).unwrap_or_default()
    }

    /// The stats that some effect changes. One may come more than once.
    pub fn changed_stats(&self) -> impl Iterator<Item = Tag> {
        self.effects().flat_map(|rules| &rules.changes).map(|change| change.stat)
    }

    /// The stats that have bounds or can be modified, each after those that bound it.
    pub fn shaped_stats(&self) -> impl Iterator<Item = (Tag, Limits)> {
        let modified = self.effects().flat_map(EffectRules::modifiers).map(|change| change.stat);
        let stats = modified.chain(self.stats.keys().copied());
        let sorted: BTreeSet<_> =
            stats.map(|stat| (self.links_from(stat, MOST_LINKS), stat)).collect();
        sorted.into_iter().map(|(_, stat)| (stat, self.limits_of(stat)))
    }

    /// The longest chain of bounds that begins at `stat`, or `None` if it has more than `most` links.
    pub fn links_from(&self, stat: Tag, most: usize) -> Option<usize> {
        self.limits_of(stat).stats().try_fold(0, |longest, (_, bound)| {
            Some(longest.max(1 + self.links_from(bound, most.checked_sub(1)?)?))
        })
    }

    /// The most different tags that this many stacks can hold.
    pub fn tags_held_by(&self, stacks: usize) -> usize {
        let counts = || self.effects().map(|rules| rules.holds.len());
        stacks.saturating_mul(counts().max().unwrap_or(0)).min(counts().sum())
    }

    /// An effect that pauses itself, by its own tags or through other effects. It could never settle.
    pub fn effect_in_a_loop_of_pauses(&self) -> Option<Tag> {
        let can_loop =
            |rules: &&EffectRules| !rules.paused_by.is_empty() && !rules.holds.is_empty();
        let mut left: Vec<_> = self.effects().filter(can_loop).collect();
        loop {
            let is_linked = |own: &&EffectRules| {
                left.iter().any(|other| other.pauses(own, &self.names))
                    && left.iter().any(|other| own.pauses(other, &self.names))
            };
            let linked: Vec<_> = left.iter().copied().filter(is_linked).collect();
            if linked.len() == left.len() {
                return left.first().map(|rules| rules.tag);
            }
            left = linked;
        }
    }
}
