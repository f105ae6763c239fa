//! The abilities and the tags of a character by name, each on its own, for the scenes of an engine.
//! The structs here are formats too, so their fields never change.

#![allow(missing_docs, clippy::missing_errors_doc, clippy::must_use_candidate)]

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{SavedStack, time};
use crate::abilities::saving::{Count, Timer, find_ability, possible_timers};
use crate::abilities::tags::Holder;
use crate::abilities::{Abilities, Ability, Names, Registry, Tag, Tags, UnknownName};
use crate::known_version::KnownVersion;

/// The grants, and the effects that no run holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "Grants", deny_unknown_fields)]
pub struct SavedGrants {
    version: KnownVersion<1>,
    granted: Vec<String>,
    #[serde(default, deserialize_with = "time")]
    effect_clock: f64,
    #[serde(default)]
    effects: Vec<SavedStack>,
    #[serde(default)]
    effects_applied: u32,
}

/// What the game holds, and the timers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "Tags", deny_unknown_fields)]
pub struct SavedTags {
    version: KnownVersion<1>,
    #[serde(default)]
    tags: Vec<Count>,
    #[serde(default, deserialize_with = "possible_timers")]
    timers: Vec<Timer>,
}

impl SavedGrants {
    /// The abilities in `promised` are saved as granted too.
    pub fn new<B: ?Sized>(abilities: &Abilities<B>, promised: &[Tag], names: &Names) -> Self {
        let effects = &abilities.effects;
        let granted = abilities.granted.iter().map(Ability::tag).chain(promised.iter().copied());
        let stacks = effects.stacks.iter().filter(|state| state.holder.is_none());
        Self {
            version: KnownVersion,
            granted: granted.map(|tag| names.path(tag).into()).collect(),
            effect_clock: effects.clock,
            effects: stacks.map(|state| SavedStack::of(state, names)).collect(),
            effects_applied: effects.applied,
        }
    }

    /// Leaves out, and reports, what the registry does not have.
    pub fn restore<B: ?Sized>(
        &self,
        registry: &Registry<B>,
        mut report: impl FnMut(UnknownName),
    ) -> Abilities<B> {
        let (mut abilities, mut tags) = (Abilities::new(), Tags::new());
        for path in &self.granted {
            find_ability(registry, path)
                .and_then(|ability| abilities.grant(ability, registry, &mut tags))
                .unwrap_or_else(&mut report);
        }
        let active = &mut abilities.effects;
        (active.clock, active.applied) = (self.effect_clock, self.effects_applied);
        for saved in self.effects.iter().filter(|saved| saved.held_by.is_none()) {
            saved.restore(registry).map_or_else(&mut report, |state| active.stacks.push(state));
        }
        abilities
    }
}

impl SavedTags {
    pub fn new(tags: &Tags, names: &Names) -> Self {
        let (counts, timers) = (Count::all(tags, Holder::Game, names), Timer::all(tags, names));
        Self { version: KnownVersion, tags: counts, timers }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let timed = self.timers.iter().map(|timer| timer.tag.as_str());
        self.tags.iter().map(|count| count.tag.as_str()).chain(timed)
    }

    /// Leaves out the paths that `names` does not have.
    pub fn restore(&self, names: &Names) -> Tags {
        let mut tags = Tags::new();
        for count in self.tags.chunks(1) {
            _ = Count::restore(count, Holder::Game, &mut tags, names);
        }
        for timer in self.timers.chunks(1) {
            _ = Timer::restore(timer, &mut tags, names);
        }
        tags
    }
}
