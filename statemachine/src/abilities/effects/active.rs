//! The effects that are on one character, as plain data.

use super::{Application, EffectRules, Target};
use crate::abilities::Tag;
use crate::abilities::room::{Roomy, clone_by_field};
use crate::abilities::tallies::filter_of;

/// One application of an effect. Once it has ended, it does not stand for a later one.
///
/// It has a meaning only for the character that it was applied to. A machine can keep it in its data,
/// in a save too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Stack(pub(in crate::abilities) u32);

/// The lasting effects on a character, for a UI or a guard to read. [`Effects`](super::Effects)
/// changes them.
#[derive(Debug)]
pub struct ActiveEffects {
    /// In the order of their applications.
    pub(in crate::abilities) stacks: Roomy<StackState>,
    /// The times in `stacks` are on this clock. It runs only while one of them has something due.
    pub(in crate::abilities) clock: f64,
    /// Until the clock is here, or a tag of the filter `pausers` is held, an update has nothing else to do.
    pub(super) wake_at: f64,
    pub(super) pausers: u64,
    pub(in crate::abilities) applied: u32,
    /// That of the rulebook which `stacks` follows.
    pub(in crate::abilities) revision: u32,
    /// Counts the times that the modifiers were worked out, to tell stats that were swapped for others.
    pub(super) stamp: u32,
    /// What the character's abilities have for others.
    pub(in crate::abilities) outgoing: Roomy<(Target, Application)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StackState {
    pub stack: Stack,
    pub application: Application,
    /// The ability whose run it ends with.
    pub holder: Option<Tag>,
    pub began: f64,
    pub last_tick: f64,
    pub paused_at: Option<f64>,
    /// Newer stacks fill the limit, so this one neither modifies nor ticks.
    pub is_covered: bool,
    /// This and the rest are copies from the effect's rules.
    pub duration: f32,
    pub period: Option<f32>,
    pub limit: usize,
    /// The filter of `paused_by`.
    pub pausers: u64,
}

/// One stack of a lasting effect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveEffect {
    /// The effect's tag.
    pub effect: Tag,
    /// What [`Effects::apply`](super::Effects::apply) returned.
    pub stack: Stack,
    /// Who applied it, or `None` for the character itself.
    pub source: Option<Target>,
    /// The seconds until it ends, which are infinite if it lasts until it is removed.
    pub time_left: f32,
    /// Whether a tag of `paused_by` is held.
    pub is_paused: bool,
}

impl ActiveEffects {
    pub(in crate::abilities) const fn new() -> Self {
        Self {
            stacks: Roomy::new(),
            clock: 0.0,
            wake_at: f64::INFINITY,
            pausers: 0,
            applied: 0,
            revision: 0,
            stamp: 0,
            outgoing: Roomy::new(),
        }
    }

    /// How many stacks of this very effect there are, paused ones included, up to its limit.
    #[must_use]
    pub fn stacks(&self, effect: Tag) -> usize {
        self.stacks.iter().filter(|state| state.effect() == effect && !state.is_covered).count()
    }

    /// The seconds until the last stack of this very effect ends, if there is one.
    #[must_use]
    pub fn time_left(&self, effect: Tag) -> Option<f32> {
        self.iter().filter(|it| it.effect == effect).map(|it| it.time_left).reduce(f32::max)
    }

    /// Every stack, the oldest first.
    #[must_use]
    #[expect(clippy::cast_possible_truncation)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ActiveEffect> {
        self.stacks.iter().map(|state| ActiveEffect {
            effect: state.effect(),
            stack: state.stack,
            source: state.application.source,
            time_left: (state.end() - state.paused_at.unwrap_or(self.clock)).max(0.0) as f32,
            is_paused: state.paused_at.is_some(),
        })
    }
}

impl Clone for ActiveEffects {
    clone_by_field!(stacks, clock, wake_at, pausers, applied, revision, stamp, outgoing);
}

impl PartialEq for ActiveEffects {
    fn eq(&self, other: &Self) -> bool {
        (&self.stacks, self.clock, self.applied, &self.outgoing)
            == (&other.stacks, other.clock, other.applied, &other.outgoing)
    }
}

impl StackState {
    pub fn new(stack: Stack, application: Application, now: f64) -> Self {
        Self {
            stack,
            application,
            holder: None,
            began: now,
            last_tick: now,
            paused_at: None,
            is_covered: false,
            duration: 0.0,
            period: None,
            limit: usize::MAX,
            pausers: 0,
        }
    }

    pub fn effect(&self) -> Tag {
        self.application.effect
    }

    pub fn end(&self) -> f64 {
        self.began + f64::from(self.duration)
    }

    /// Takes on the times of `rules`. Ticks that they would have had in the past are not made up for.
    pub fn follow(&mut self, rules: &EffectRules, clock: f64) {
        let now = self.paused_at.unwrap_or(clock);
        let duration = rules.duration.unwrap_or(0.0);
        if self.duration.is_infinite() && duration.is_finite() {
            // The clock may have stood still since it was applied.
            self.began = now;
        }
        self.duration = duration;
        (self.period, self.limit) = (rules.period, rules.stack_limit);
        self.pausers = filter_of(rules.paused_by.iter().copied());
        if let Some(period) = rules.period.map(f64::from) {
            if self.last_tick + period < now {
                self.last_tick = now - period;
            }
        }
    }
}
