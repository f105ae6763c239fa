use core::fmt;

use super::room::clone_by_field;
use super::{
    Abilities, ActiveEffects, Actor, Amounts, AnyBody, Application, Body, Charges, Effects,
    Inventory, Refusal, Registry, Stats, Tag, Tags, Target, UnknownName,
};

/// The four parts of a character in one value. A game that keeps them apart uses [`Actor::new`].
///
/// It is `Clone` and `PartialEq` if its bodies are; see [`bodies!`](super::bodies).
#[non_exhaustive]
pub struct Character<B: ?Sized = AnyBody, S = Amounts<f32>, I = Amounts<u32>> {
    /// What it can do and is doing, and the effects that are on it.
    pub abilities: Abilities<B>,
    /// What it holds.
    pub tags: Tags,
    /// What stat costs are paid from.
    pub stats: S,
    /// What item costs are paid from.
    pub inventory: I,
}

impl<B: ?Sized> Character<B> {
    /// A character that has nothing, with the default stats and inventory.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }
}

impl<B: ?Sized, S: Stats, I: Inventory> Character<B, S, I> {
    /// A character with the game's own stats and inventory.
    pub const fn with(stats: S, inventory: I) -> Self {
        Self { abilities: Abilities::new(), tags: Tags::new(), stats, inventory }
    }

    /// [`Abilities::grant`].
    ///
    /// # Errors
    ///
    /// If no ability is defined with this tag.
    pub fn grant(&mut self, ability: Tag, registry: &Registry<B>) -> Result<(), UnknownName> {
        self.abilities.grant(ability, registry, &mut self.tags)?;
        // This makes the room for effects.
        self.effects(registry).catch_up();
        Ok(())
    }

    /// Asks whether `ability` could start now, and changes nothing: for a greyed-out button.
    ///
    /// # Errors
    ///
    /// What [`Actor::try_start`] would answer.
    pub fn check(&self, ability: Tag, registry: &Registry<B>) -> Result<(), Refusal> {
        let Self { abilities, tags, stats, inventory } = self;
        abilities.check_with(ability, registry, tags, stats, inventory)
    }

    /// The charges of `ability`, if it is granted.
    #[must_use]
    pub fn charges(&self, ability: Tag, registry: &Registry<B>) -> Option<Charges> {
        self.abilities.charges(ability, registry, &self.tags)
    }

    /// The lasting effects that are on it.
    #[must_use]
    pub fn active_effects(&self) -> &ActiveEffects {
        self.abilities.active_effects()
    }

    /// The character, ready to have effects applied and removed. That needs no world.
    pub fn effects<'a>(&'a mut self, registry: &'a Registry<B>) -> Effects<'a> {
        self.abilities.effects(registry, &mut self.tags, &mut self.stats)
    }

    /// [`Abilities::next_outgoing`].
    pub fn next_outgoing(&mut self, me: Target) -> Option<(Target, Application)> {
        self.abilities.next_outgoing(me)
    }

    /// The character in `world`, ready to start, update and end abilities.
    pub fn actor<'a, W: ?Sized>(
        &'a mut self,
        registry: &'a Registry<B>,
        world: &'a mut W,
    ) -> Actor<'a, B, W>
    where
        B: Body<W>,
    {
        let Self { abilities, tags, stats, inventory } = self;
        Actor::new(registry, abilities, tags, stats, inventory, world)
    }
}

impl<B: ?Sized, S: Stats + Default, I: Inventory + Default> Default for Character<B, S, I> {
    fn default() -> Self {
        Self::with(S::default(), I::default())
    }
}

impl<B: Clone, S: Clone, I: Clone> Clone for Character<B, S, I> {
    clone_by_field!(abilities, tags, stats, inventory);
}

impl<B: PartialEq + ?Sized, S: PartialEq, I: PartialEq> PartialEq for Character<B, S, I> {
    fn eq(&self, other: &Self) -> bool {
        (&self.abilities, &self.tags, &self.stats, &self.inventory)
            == (&other.abilities, &other.tags, &other.stats, &other.inventory)
    }
}

impl<B: ?Sized, S: fmt::Debug, I: fmt::Debug> fmt::Debug for Character<B, S, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Character")
            .field("abilities", &self.abilities)
            .field("effects", &self.abilities.effects)
            .field("tags", &self.tags)
            .field("stats", &self.stats)
            .field("inventory", &self.inventory)
            .finish()
    }
}
