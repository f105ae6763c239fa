use alloc::string::String;
use alloc::vec::Vec;

/// When an ability may start, what stops it and what it costs, all by name.
/// [`Registry::define`](super::Registry::define) checks it.
///
/// ```
/// # use statemachine::abilities::Definition;
/// let dash = Definition::new("Ability.Dash")
///     .blocked_by(["Movement.Blocked"])
///     .add(["Movement.Dashing"])
///     .stat_cost("Stamina", 20.0)
///     .cooldown(1.5);
/// assert_eq!(dash.cooldown, Some(1.5));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Definition {
    /// The ability's own tag. It names the ability, and is held only if it is in `add` too.
    pub tag: String,
    /// All of these must be held at the start.
    pub required: Vec<String>,
    /// None of these may be held at the start.
    pub blocked_by: Vec<String>,
    /// These block the start too, and end a run at the next update.
    pub canceled_by: Vec<String>,
    /// These are held while it runs.
    pub add: Vec<String>,
    /// What a commit takes from the stats. Costs of one stat add up.
    pub stat_costs: Vec<(String, f32)>,
    /// What a commit takes from the inventory. Costs of one item type add up.
    pub item_costs: Vec<(String, u32)>,
    /// The seconds for which a commit holds the cooldown tag.
    pub cooldown: Option<f32>,
    /// The cooldown tag, which abilities may share. Without it, that of `Ability.Dash` is
    /// `Cooldown.Ability.Dash.Own`.
    pub cooldown_tag: Option<String>,
    /// How many uses it stores, from 1 to 255. They come back one at a time, each after the cooldown.
    pub charges: u32,
    /// These effects are applied to the owner at the start, and end with the run.
    pub held_effects: Vec<String>,
    /// These effects are applied to the owner by the commit.
    pub owner_effects: Vec<String>,
    /// These effects are sent to the run's target by the commit.
    pub target_effects: Vec<String>,
    /// The name that its body has in the registry. Without a body it runs until the game ends it.
    pub body: Option<String>,
}

impl Definition {
    /// An ability with no rules, no costs and no body.
    pub fn new(tag: impl Into<String>) -> Self {
        Self {
            tag: tag.into(),
            required: Vec::new(),
            blocked_by: Vec::new(),
            canceled_by: Vec::new(),
            add: Vec::new(),
            stat_costs: Vec::new(),
            item_costs: Vec::new(),
            cooldown: None,
            cooldown_tag: None,
            charges: 1,
            held_effects: Vec::new(),
            owner_effects: Vec::new(),
            target_effects: Vec::new(),
            body: None,
        }
    }

    /// Adds to the tags that must all be held at the start.
    #[must_use]
    pub fn required(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.required.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Adds to the tags that block the start.
    #[must_use]
    pub fn blocked_by(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.blocked_by.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Adds to the tags that block the start and end a run.
    #[must_use]
    pub fn canceled_by(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.canceled_by.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Adds to the tags that are held while it runs.
    #[must_use]
    #[expect(clippy::should_implement_trait, reason = "it is named after its field")]
    pub fn add(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.add.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Adds a cost in a stat.
    #[must_use]
    pub fn stat_cost(mut self, stat: impl Into<String>, amount: f32) -> Self {
        self.stat_costs.push((stat.into(), amount));
        self
    }

    /// Adds a cost in items.
    #[must_use]
    pub fn item_cost(mut self, item: impl Into<String>, count: u32) -> Self {
        self.item_costs.push((item.into(), count));
        self
    }

    /// Sets the cooldown, which begins at the commit.
    #[must_use]
    pub fn cooldown(mut self, seconds: f32) -> Self {
        self.cooldown = Some(seconds);
        self
    }

    /// Sets the tag that is held during the cooldown.
    #[must_use]
    pub fn cooldown_tag(mut self, tag: impl Into<String>) -> Self {
        self.cooldown_tag = Some(tag.into());
        self
    }

    /// Sets how many uses it stores.
    #[must_use]
    pub fn charges(mut self, charges: u32) -> Self {
        self.charges = charges;
        self
    }

    /// Adds to the effects that are on the owner while it runs.
    #[must_use]
    pub fn held_effects(mut self, effects: impl IntoIterator<Item: Into<String>>) -> Self {
        self.held_effects.extend(effects.into_iter().map(Into::into));
        self
    }

    /// Adds to the effects that the commit applies to the owner.
    #[must_use]
    pub fn owner_effects(mut self, effects: impl IntoIterator<Item: Into<String>>) -> Self {
        self.owner_effects.extend(effects.into_iter().map(Into::into));
        self
    }

    /// Adds to the effects that the commit sends to the target.
    #[must_use]
    pub fn target_effects(mut self, effects: impl IntoIterator<Item: Into<String>>) -> Self {
        self.target_effects.extend(effects.into_iter().map(Into::into));
        self
    }

    /// Names the body, as it was given to [`Registry::set_body`](super::Registry::set_body).
    #[must_use]
    pub fn body(mut self, name: impl Into<String>) -> Self {
        self.body = Some(name.into());
        self
    }
}
