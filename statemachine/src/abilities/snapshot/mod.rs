//! A whole character by name. The structs here are the format, so their fields never change.

pub(super) mod apart;
mod restoring;
mod taking;

use alloc::string::String;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::effects::MOST_SOURCE_STATS;
use super::loading::without_mark;
use super::saving::{Count, Timer, possible_timers};
use super::{Stack, Target};
use crate::known_version::KnownVersion;

/// All of a character, by name: its grants, runs and their bodies, tags, timers, stats, items and
/// effects. It works with any serde format, if `B` does.
///
/// ```
/// # use statemachine::abilities::{Character, Effect, NoBody, Registry, Snapshot};
/// let mut registry = Registry::<NoBody>::new();
/// let slow = registry.define_effect(Effect::new("Slow").duration(3.0).multiply("Speed", 0.5))?;
///
/// let mut hero = Character::new();
/// hero.stats.set(registry.names()["Speed"], 6.0);
/// hero.effects(&registry).apply(slow)?;
/// let text = serde_json::to_string(&hero.snapshot(&registry))?;
///
/// let loaded = Snapshot::from_text(&text, serde_json::from_str)?.restore(&registry)?;
/// assert_eq!(loaded, hero);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot<B> {
    version: KnownVersion<1>,
    granted: Vec<String>,
    runs: Vec<SavedRun<B>>,
    runs_started: u32,
    tags: Vec<Count>,
    #[serde(deserialize_with = "possible_timers")]
    timers: Vec<Timer>,
    stats: Vec<Value>,
    unheard_min: Vec<String>,
    unheard_max: Vec<String>,
    items: Vec<Count>,
    #[serde(deserialize_with = "time")]
    effect_clock: f64,
    effects: Vec<SavedStack>,
    effects_applied: u32,
    outgoing: Vec<Outgoing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Run", deny_unknown_fields)]
struct SavedRun<B> {
    ability: String,
    serial: u32,
    #[serde(deserialize_with = "time")]
    elapsed: f64,
    is_committed: bool,
    target: Option<Target>,
    holds: Vec<Count>,
    canceled_by: Vec<Canceler>,
    body: Option<SavedBody<B>>,
}

/// JSON could not tell a bare unit struct from `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Body", deny_unknown_fields)]
struct SavedBody<B> {
    state: B,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Canceler {
    tag: String,
    arrived: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Value {
    stat: String,
    value: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Stack", deny_unknown_fields)]
struct SavedStack {
    stack: Stack,
    application: SavedApplication,
    held_by: Option<String>,
    #[serde(deserialize_with = "moment")]
    began: f64,
    #[serde(deserialize_with = "moment")]
    last_tick: f64,
    #[serde(default, deserialize_with = "optional_moment")]
    paused_at: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Application", deny_unknown_fields)]
struct SavedApplication {
    effect: String,
    size: Option<f32>,
    source: Option<Target>,
    #[serde(deserialize_with = "source_stats")]
    source_stats: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Outgoing {
    target: Target,
    application: SavedApplication,
}

impl<B> Snapshot<B> {
    /// Reads a snapshot with the format's function, such as `serde_json::from_str`, which gets the text
    /// without the byte-order mark that an editor may have added.
    ///
    /// # Errors
    ///
    /// The format's error, also if the snapshot is from a later release or has an impossible time.
    pub fn from_text<'t, E>(
        text: &'t str,
        parse: impl FnOnce(&'t str) -> Result<Self, E>,
    ) -> Result<Self, E> {
        parse(without_mark(text))
    }
}

fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        seconds if seconds.is_finite() && seconds >= 0.0 => Ok(seconds),
        seconds => Err(Error::custom(format_args!(
            "a time is {seconds} seconds; it must be finite and not negative"
        ))),
    }
}

/// A time on the clock of the effects, which rounding can put just before its zero.
fn moment<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    finite(f64::deserialize(deserializer)?)
}

fn optional_moment<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    Option::deserialize(deserializer)?.map(finite).transpose()
}

fn finite<E: Error>(seconds: f64) -> Result<f64, E> {
    let refuse = || E::custom(format_args!("a time is {seconds} seconds; it must be finite"));
    seconds.is_finite().then_some(seconds).ok_or_else(refuse)
}

fn source_stats<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Value>, D::Error> {
    let stats = Vec::deserialize(deserializer)?;
    match stats.len() {
        ..=MOST_SOURCE_STATS => Ok(stats),
        count => Err(Error::custom(format_args!(
            "an effect has {count} `source_stats`, and can have at most {MOST_SOURCE_STATS}"
        ))),
    }
}
