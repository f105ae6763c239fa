//! The abilities that a character has, and the state of their runs.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use super::{AnyBody, Ending, Inventory, Refusal, Registry, Run, Stats, Tag, Tags, UnknownName};
use crate::__private::Clock;

/// The room that a grant leaves for tags from elsewhere, such as an enemy's stun.
const SPARE_HOLDS: usize = 8;

/// The abilities that are granted to one character. An [`Actor`](super::Actor) starts and ends them.
///
/// It must always be used with the same [`Tags`] and [`Registry`]. Dropping it stops no body.
pub struct Abilities<B: ?Sized = AnyBody> {
    pub(super) granted: Vec<Ability<B>>,
    pub(super) runs_started: u32,
}

/// An ability that was made from a definition for one character, with the state of its run.
pub struct Ability<B: ?Sized = AnyBody> {
    tag: Tag,
    /// Where its rules are in the registry.
    pub(super) place: usize,
    pub(super) body: Option<Box<B>>,
    pub(super) state: Option<RunState>,
}

#[derive(Debug)]
pub(super) struct RunState {
    pub run: Run,
    pub clock: Clock<f32>,
    pub is_committed: bool,
    pub ending: Option<Ending>,
}

impl<B: ?Sized> Abilities<B> {
    /// No abilities.
    #[must_use]
    pub const fn new() -> Self {
        Self { granted: Vec::new(), runs_started: 0 }
    }

    /// Grants `ability`, unless it is granted already. This makes its body and the room for its tags,
    /// so that running it allocates nothing.
    ///
    /// # Errors
    ///
    /// If no ability is defined with this tag.
    pub fn grant(
        &mut self,
        ability: Tag,
        registry: &Registry<B>,
        tags: &mut Tags,
    ) -> Result<(), UnknownName> {
        let unknown = || UnknownName::Ability(registry.names().path(ability).into());
        let place = registry.place_of(ability).ok_or_else(unknown)?;
        if self.get(ability).is_none() {
            let body = registry.make_body(place);
            self.granted.push(Ability { tag: ability, place, body, state: None });
        }
        let (mut adds, mut cooldowns, mut watches) = (0, 0, 0);
        for rules in self.granted.iter().map(|ability| registry.rules(ability.place)) {
            adds += rules.add.len();
            cooldowns += usize::from(rules.cooldown.is_some());
            watches += rules.canceled_by.len();
        }
        tags.promise(adds + cooldowns, watches);
        // A cooldown that is under way looks like any other timer, and must not use up the spare room.
        tags.reserve(cooldowns + SPARE_HOLDS, registry.names());
        Ok(())
    }

    /// Asks whether `ability` could start now, and changes nothing: for a greyed-out button.
    ///
    /// # Errors
    ///
    /// What [`Actor::try_start`](super::Actor::try_start) would answer.
    pub fn check(
        &self,
        ability: Tag,
        registry: &Registry<B>,
        tags: &Tags,
        stats: &dyn Stats,
        inventory: &dyn Inventory,
    ) -> Result<(), Refusal> {
        let ability = self.get(ability).ok_or(Refusal::NotGranted)?;
        if ability.state.is_some() {
            return Err(Refusal::AlreadyRunning);
        }
        let rules = registry.rules(ability.place);
        rules.check_tags(tags)?;
        rules.check_price(registry.names(), tags, stats, inventory)
    }

    /// The ability with exactly this tag, if it is granted.
    #[must_use]
    pub fn get(&self, ability: Tag) -> Option<&Ability<B>> {
        self.position(ability).map(|index| &self.granted[index])
    }

    /// The run of `ability`, if it is running.
    #[must_use]
    pub fn run_of(&self, ability: Tag) -> Option<Run> {
        self.get(ability)?.run()
    }

    /// The abilities in the order of their grants, which is the order in which they are updated.
    #[must_use]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Ability<B>> {
        self.granted.iter()
    }

    /// The index of the first running ability that is not before `start`.
    pub(super) fn running_from(&self, start: usize) -> Option<usize> {
        (start..self.granted.len()).find(|&index| self.granted[index].state.is_some())
    }

    pub(super) fn position(&self, ability: Tag) -> Option<usize> {
        self.granted.iter().position(|granted| granted.tag == ability)
    }
}

impl<B: ?Sized> Ability<B> {
    /// Its own tag.
    #[must_use]
    pub fn tag(&self) -> Tag {
        self.tag
    }

    /// Its run, while it is running.
    #[must_use]
    pub fn run(&self) -> Option<Run> {
        self.state.as_ref().map(|state| state.run)
    }

    /// The seconds since its start, while it is running: for a cast bar.
    #[must_use]
    pub fn elapsed(&self) -> Option<f32> {
        self.state.as_ref().map(|state| state.clock.time())
    }

    /// Whether it is running and has paid.
    #[must_use]
    pub fn is_committed(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.is_committed)
    }
}

impl<B: ?Sized> Default for Abilities<B> {
    fn default() -> Self {
        Self::new()
    }
}

impl<B: ?Sized> fmt::Debug for Abilities<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.granted).finish()
    }
}

impl<B: ?Sized> fmt::Debug for Ability<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ability")
            .field("tag", &self.tag)
            .field("state", &self.state)
            .finish_non_exhaustive()
    }
}
