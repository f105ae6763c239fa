use alloc::string::String;
use alloc::vec::Vec;

use super::Size;

/// What an effect does to stats and tags, and for how long, all by name.
/// [`Registry::define_effect`](crate::abilities::Registry::define_effect) checks it.
///
/// An instant or periodic effect changes the bases of stats. Any other modifies their current values
/// while it lasts.
///
/// ```
/// # use statemachine::abilities::Effect;
/// let poison = Effect::new("Effect.Poison").duration(6.0).period(1.0).add("Health", -5.0);
/// let slow = Effect::new("Effect.Slow").duration(3.0).multiply("Speed", 0.5);
/// let cleanse = Effect::new("Effect.Cleanse").removes(["Effect.Poison", "Effect.Slow"]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// The effect's own tag. It names the effect, and is held only if it is in `holds` too.
    pub tag: String,
    /// The seconds for which it lasts. It is instant without one, and lasts until it is removed with
    /// infinity.
    pub duration: Option<f32>,
    /// The seconds between its ticks. The first comes one period after it is applied.
    pub period: Option<f32>,
    /// These are added to stats first.
    pub add: Vec<(String, Size)>,
    /// Then the sum of these percentages is added, down to -100.
    pub percent: Vec<(String, Size)>,
    /// Then stats are multiplied by each of these.
    pub multiply: Vec<(String, Size)>,
    /// These override all of that. Of several, the latest wins.
    pub set: Vec<(String, Size)>,
    /// These tags are held while it lasts.
    pub holds: Vec<String>,
    /// All of these must be held when it is applied.
    pub required: Vec<String>,
    /// None of these may be held when it is applied.
    pub blocked_by: Vec<String>,
    /// While one of these is held, its time stands still, and it holds and modifies nothing.
    pub paused_by: Vec<String>,
    /// Applying it ends the effects that have or hold one of these tags, or a descendant.
    pub removes: Vec<String>,
    /// How many stacks of it there can be. Each application makes one.
    pub stack_limit: Option<u32>,
    /// Which stacks count together, for `stack_limit` and `refresh`.
    pub stack_by: StackBy,
    /// Which stacks a new application gives their whole time again.
    pub refresh: Refresh,
}

/// Which stacks of an [`Effect`] count together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StackBy {
    /// All that are on one character.
    #[default]
    Target,
    /// Those on one character that come from the same source.
    Source,
}

/// What a new application of an [`Effect`] does to the stacks that are there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refresh {
    /// Each stack ends at its own time. At the limit, the new one replaces the oldest.
    #[default]
    Oldest,
    /// As `Oldest`, and the time of all stacks begins again, so that they end together.
    All,
    /// Each stack ends at its own time. At the limit, the new one is refused.
    Never,
}

impl Effect {
    /// An instant effect that does nothing.
    pub fn new(tag: impl Into<String>) -> Self {
        Self { tag: tag.into(), ..Self::default() }
    }

    /// Makes it last for a time.
    #[must_use]
    pub fn duration(mut self, seconds: f32) -> Self {
        self.duration = Some(seconds);
        self
    }

    /// Makes it last until it is removed.
    #[must_use]
    pub fn until_removed(self) -> Self {
        self.duration(f32::INFINITY)
    }

    /// Makes it change the bases of its stats again and again while it lasts.
    #[must_use]
    pub fn period(mut self, seconds: f32) -> Self {
        self.period = Some(seconds);
        self
    }

    /// Adds to a stat.
    #[must_use]
    pub fn add(mut self, stat: impl Into<String>, size: impl Into<Size>) -> Self {
        self.add.push((stat.into(), size.into()));
        self
    }

    /// Adds a percentage to a stat: -30 takes away 30%.
    #[must_use]
    pub fn percent(mut self, stat: impl Into<String>, size: impl Into<Size>) -> Self {
        self.percent.push((stat.into(), size.into()));
        self
    }

    /// Multiplies a stat.
    #[must_use]
    pub fn multiply(mut self, stat: impl Into<String>, size: impl Into<Size>) -> Self {
        self.multiply.push((stat.into(), size.into()));
        self
    }

    /// Overrides a stat.
    #[must_use]
    pub fn set(mut self, stat: impl Into<String>, size: impl Into<Size>) -> Self {
        self.set.push((stat.into(), size.into()));
        self
    }

    /// Adds to the tags that are held while it lasts.
    #[must_use]
    pub fn holds(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.holds.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Adds to the tags that must all be held when it is applied.
    #[must_use]
    pub fn required(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.required.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Adds to the tags that make a character immune to it.
    #[must_use]
    pub fn blocked_by(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.blocked_by.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Adds to the tags that pause it.
    #[must_use]
    pub fn paused_by(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.paused_by.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Adds to the tags whose effects it ends.
    #[must_use]
    pub fn removes(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.removes.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Sets how many stacks of it there can be.
    #[must_use]
    pub fn stack_limit(mut self, limit: u32) -> Self {
        self.stack_limit = Some(limit);
        self
    }

    /// Sets which stacks count together.
    #[must_use]
    pub fn stack_by(mut self, stack_by: StackBy) -> Self {
        self.stack_by = stack_by;
        self
    }

    /// Sets what a new application does to the stacks that are there.
    #[must_use]
    pub fn refresh(mut self, refresh: Refresh) -> Self {
        self.refresh = refresh;
        self
    }
}
