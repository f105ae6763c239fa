//! A save names its tags, because their ids depend on the order of registration.

use alloc::string::String;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::loading::without_mark;
use super::tags::{Hold, Holder};
use super::{Abilities, Actor, Body, Character, Registry, Tag, Tags, UnknownName};
use crate::record::{KnownVersion, record};
use crate::time::Counting;

const VERSION: u32 = 1;

record!(SavedCharacter as "Character" {
    version: Version,
    granted: Granted,
    tags: Counts,
    timers: Timers,
});

record!(SavedCount as "Count" { tag: Path, count: Count });

record!(SavedTimer as "Timer" { tag: Path, seconds: Seconds, elapsed: Elapsed });

/// A character's grants, tags and timers, cooldowns among them, by name. It works with any serde format.
///
/// Runs are not saved, and so neither are the tags that they hold. Stats and items are the game's to save.
#[derive(Clone, Debug, PartialEq)]
pub struct Save {
    granted: Vec<String>,
    counts: Vec<(String, u32)>,
    timers: Vec<(String, f32, f64)>,
}

impl Save {
    /// Saves the parts of a character that are kept apart; see also [`Character::save`].
    #[must_use]
    pub fn new<B: ?Sized>(registry: &Registry<B>, abilities: &Abilities<B>, tags: &Tags) -> Self {
        let path = |tag| String::from(registry.names().path(tag));
        let granted = abilities.iter().map(|ability| path(ability.tag())).collect();
        let mut save = Self { granted, counts: Vec::new(), timers: Vec::new() };
        for &Hold { tag, holder, count } in tags.holds() {
            match holder {
                Holder::Game => save.counts.push((path(tag), count.try_into().unwrap_or(u32::MAX))),
                Holder::Timer { seconds, elapsed } => {
                    save.timers.push((path(tag), seconds, elapsed));
                }
                Holder::Ability(_) => {}
            }
        }
        save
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
        self.counts.retain(|(path, _)| keep(find_tag(registry, path)));
        self.timers.retain(|(path, ..)| keep(find_tag(registry, path)));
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
    /// Cancels every run, and replaces the grants, tags and timers with those of `save`.
    ///
    /// # Errors
    ///
    /// If the save has a name that the registry does not. Nothing has changed.
    pub fn restore(&mut self, save: &Save) -> Result<(), UnknownName> {
        let registry = self.registry;
        let granted = save.granted.iter().map(|path| find_ability(registry, path));
        let granted = granted.collect::<Result<Vec<_>, _>>()?;
        let counts = save.counts.iter().map(|(path, count)| (path, Holder::Game, (*count).into()));
        let timers = save
            .timers
            .iter()
            .map(|&(ref path, seconds, elapsed)| (path, Holder::Timer { seconds, elapsed }, 1));
        let holds = counts.chain(timers).map(|(path, holder, count)| {
            find_tag(registry, path).map(|tag| Hold { tag, holder, count })
        });
        let holds = holds.collect::<Result<Vec<_>, _>>()?;

        self.cancel_all();
        self.abilities.granted.clear();
        self.tags.clear();
        for hold in holds.into_iter().filter(|hold| hold.count > 0) {
            self.tags.hold(hold, registry.names());
        }
        granted.into_iter().try_for_each(|tag| self.abilities.grant(tag, registry, self.tags))
    }
}

fn find_tag<B: ?Sized>(registry: &Registry<B>, path: &str) -> Result<Tag, UnknownName> {
    registry.names().find(path).ok_or_else(|| UnknownName::Tag(path.into()))
}

fn find_ability<B: ?Sized>(registry: &Registry<B>, path: &str) -> Result<Tag, UnknownName> {
    let ability = registry.names().find(path).filter(|&tag| registry.place_of(tag).is_some());
    ability.ok_or_else(|| UnknownName::Ability(path.into()))
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let counts = self.counts.iter().map(|(tag, count)| SavedCount { tag, count });
        let timers =
            self.timers.iter().map(|(tag, seconds, elapsed)| SavedTimer { tag, seconds, elapsed });
        let saved = SavedCharacter {
            version: VERSION,
            granted: &self.granted,
            tags: counts.collect::<Vec<_>>(),
            timers: timers.collect::<Vec<_>>(),
        };
        saved.serialize(serializer)
    }
}

type Loaded = SavedCharacter<
    KnownVersion<VERSION>,
    Vec<String>,
    Vec<SavedCount<String, u32>>,
    Vec<SavedTimer<String, f32, f64>>,
>;

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedCharacter { granted, tags, timers, .. } = Loaded::deserialize(deserializer)?;
        let timers = timers.into_iter().map(|SavedTimer { tag, seconds, elapsed }| {
            if seconds.is_step() && elapsed.is_step() {
                return Ok((tag, seconds, elapsed));
            }
            Err(Error::custom(format_args!(
                "the timer on `{tag}` is at {elapsed} of {seconds} seconds; \
                 a time must be finite and not negative"
            )))
        });
        let counts = tags.into_iter().map(|SavedCount { tag, count }| (tag, count)).collect();
        Ok(Self { granted, counts, timers: timers.collect::<Result<_, D::Error>>()? })
    }
}
