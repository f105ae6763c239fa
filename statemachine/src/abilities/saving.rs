//! A save names its tags, because their ids depend on the order of registration.

use alloc::string::String;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::loading::without_mark;
use super::tags::Holder;
use super::timers;
use super::{Abilities, Actor, Body, Character, Names, Registry, Tag, Tags, UnknownName};
use crate::known_version::KnownVersion;
use crate::time::Counting;

/// A character's grants, tags and timers, cooldowns among them, by name. It works with any serde format.
///
/// Runs and effects are not saved, and so neither are the tags that they hold. Stats and items are the
/// game's to save. A [`Snapshot`](super::Snapshot) has all of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Character", deny_unknown_fields)]
pub struct Save {
    version: KnownVersion<1>,
    granted: Vec<String>,
    #[serde(rename = "tags")]
    counts: Vec<Count>,
    #[serde(deserialize_with = "possible_timers")]
    timers: Vec<Timer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Count {
    pub tag: String,
    pub count: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Timer {
    pub tag: String,
    seconds: f32,
    elapsed: f64,
}

impl Save {
    /// Saves the parts of a character that are kept apart; see also [`Character::save`].
    #[must_use]
    pub fn new<B: ?Sized>(registry: &Registry<B>, abilities: &Abilities<B>, tags: &Tags) -> Self {
        let names = registry.names();
        let granted = abilities.iter().map(|ability| names.path(ability.tag()).into()).collect();
        let (counts, timers) = (Count::all(tags, Holder::Game, names), Timer::all(tags, names));
        Self { version: KnownVersion, granted, counts, timers }
    }

    /// Reads a save with the format's function, such as `serde_json::from_str`, which gets the text
    /// without the byte-order mark that an editor may have added.
    ///
    /// # Errors
    ///
    /// The format's error, also if the save is from a later release or has an impossible time.
    pub fn from_text<'t, E>(
        text: &'t str,
        parse: impl FnOnce(&'t str) -> Result<Self, E>,
    ) -> Result<Self, E> {
        parse(without_mark(text))
    }

    /// Leaves out the names that `registry` does not have, and returns them. This is how a save
    /// outlives the removal of an ability or a tag from the game.
    pub fn drop_unknown<B: ?Sized>(&mut self, registry: &Registry<B>) -> Vec<UnknownName> {
        let mut dropped = Vec::new();
        let mut keep = |found: Result<_, _>| found.map_err(|name| dropped.push(name)).is_ok();
        self.granted.retain(|path| keep(find_ability(registry, path)));
        self.counts.retain(|count| keep(find_tag(registry.names(), &count.tag)));
        self.timers.retain(|timer| keep(find_tag(registry.names(), &timer.tag)));
        dropped
    }
}

impl<B: ?Sized, S, I> Character<B, S, I> {
    /// Its grants, tags and cooldowns, which [`Actor::restore`] brings back.
    #[must_use]
    pub fn save(&self, registry: &Registry<B>) -> Save {
        Save::new(registry, &self.abilities, &self.tags)
    }
}

impl<B: Body<W> + ?Sized, W: ?Sized> Actor<'_, B, W> {
    /// Cancels every run, ends every effect, and replaces the grants, tags and timers with those of `save`.
    ///
    /// # Errors
    ///
    /// If the save has a name that the registry does not. Nothing has changed.
    pub fn restore(&mut self, save: &Save) -> Result<(), UnknownName> {
        let registry = self.registry;
        let granted = save.granted.iter().map(|path| find_ability(registry, path));
        let granted = granted.collect::<Result<Vec<_>, _>>()?;
        let (mut tags, names) = (Tags::new(), registry.names());
        Count::restore(&save.counts, Holder::Game, &mut tags, names)?;
        Timer::restore(&save.timers, &mut tags, names)?;

        self.cancel_all();
        self.effects().clear();
        self.abilities.granted.clear();
        self.abilities.effects.outgoing.clear();
        self.tags.take_over(&tags);
        granted.into_iter().try_for_each(|tag| self.abilities.grant(tag, registry, self.tags))
    }
}

impl Count {
    pub fn all(tags: &Tags, holder: Holder, names: &Names) -> Vec<Self> {
        let holds = tags.holds().iter().filter(|hold| hold.holder == holder);
        let saved = holds.map(|hold| Self {
            tag: names.path(hold.tag).into(),
            count: hold.count.try_into().unwrap_or(u32::MAX),
        });
        saved.collect()
    }

    pub fn restore(
        all: &[Self],
        holder: Holder,
        tags: &mut Tags,
        names: &Names,
    ) -> Result<(), UnknownName> {
        for &Self { ref tag, count } in all {
            let tag = find_tag(names, tag)?;
            if count > 0 {
                tags.hold(tag, holder, count.into(), names);
            }
        }
        Ok(())
    }
}

impl Timer {
    pub fn all(tags: &Tags, names: &Names) -> Vec<Self> {
        let save = |timers::Timer { tag, seconds, elapsed }| Self {
            tag: names.path(tag).into(),
            seconds,
            elapsed,
        };
        tags.timers().map(save).collect()
    }

    pub fn restore(all: &[Self], tags: &mut Tags, names: &Names) -> Result<(), UnknownName> {
        for &Self { ref tag, seconds, elapsed } in all {
            tags.start_timer(timers::Timer { tag: find_tag(names, tag)?, seconds, elapsed }, names);
        }
        Ok(())
    }
}

pub(super) fn find_tag(names: &Names, path: &str) -> Result<Tag, UnknownName> {
    names.find(path).ok_or_else(|| UnknownName::Tag(path.into()))
}

pub(super) fn find_ability<B: ?Sized>(
    registry: &Registry<B>,
    path: &str,
) -> Result<Tag, UnknownName> {
    let ability = registry.names().find(path).filter(|&tag| registry.place_of(tag).is_some());
    ability.ok_or_else(|| UnknownName::Ability(path.into()))
}

pub(super) fn possible_timers<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Timer>, D::Error> {
    let timers = Vec::<Timer>::deserialize(deserializer)?;
    match timers.iter().find(|timer| !(timer.seconds.is_step() && timer.elapsed.is_step())) {
        Some(Timer { tag, seconds, elapsed }) => Err(Error::custom(format_args!(
            "the timer on `{tag}` is at {elapsed} of {seconds} seconds; \
             a time must be finite and not negative"
        ))),
        None => Ok(timers),
    }
}
