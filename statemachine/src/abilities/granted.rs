//! The abilities that a character has, and the state of their runs.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use super::room::clone_by_field;
use super::tags::{Promise, SPARE};
use super::{
    ActiveEffects, AnyBody, Application, Charges, Effects, Ending, Inventory, Refusal, Registry,
    Run, Stats, Tag, Tags, Target, UnknownName,
};
use crate::__private::Clock;

/// The abilities that are granted to one character, and the effects that are on it. An
/// [`Actor`](super::Actor) starts and ends them.
///
/// It must always be used with the same [`Tags`], stats and [`Registry`]. Dropping it stops no body.
pub struct Abilities<B: ?Sized = AnyBody> {
    pub(super) granted: Vec<Ability<B>>,
    /// How many of those have a run.
    pub(super) running: u32,
    pub(super) runs_started: u32,
    pub(super) effects: ActiveEffects,
}

/// An ability that was made from a definition for one character, with the state of its run.
pub struct Ability<B: ?Sized = AnyBody> {
    tag: Tag,
    /// Where its rules are in the registry.
    pub(super) place: usize,
    /// Which of the registry's makers made the body.
    pub(super) maker: Option<usize>,
    pub(super) body: Option<Box<B>>,
    /// What takes the place of `body` at the next start, if that came from a snapshot.
    #[expect(clippy::option_option, reason = "a definition may have no body")]
    pub(super) next_body: Option<Option<Box<B>>>,
    pub(super) state: Option<RunState>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct RunState {
    pub run: Run,
    /// That of its ability.
    pub place: usize,
    pub clock: Clock<f32>,
    pub is_committed: bool,
    pub ending: Option<Ending>,
    pub target: Option<Target>,
}

impl<B: ?Sized> Abilities<B> {
    /// No abilities.
    #[must_use]
    pub const fn new() -> Self {
        Self { granted: Vec::new(), running: 0, runs_started: 0, effects: ActiveEffects::new() }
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
            let maker = registry.book.abilities[place].maker;
            let body = registry.make_body(maker);
            self.granted.push(Ability {
                tag: ability,
                place,
                maker,
                body,
                next_body: None,
                state: None,
            });
        }
        self.make_room(registry, tags);
        Ok(())
    }

    /// Has `tags` keep room for all that the granted abilities can add.
    pub(super) fn make_room(&self, registry: &Registry<B>, tags: &mut Tags) {
        let mut promise = Promise::default();
        for rules in self.granted.iter().map(|ability| registry.rules(ability.place)) {
            promise.holds += rules.add.len();
            promise.timers += rules.cooldown.map_or(0, |_| rules.charges as usize);
            promise.watches += rules.canceled_by.len();
        }
        tags.promise(promise);
        // A cooldown that is under way looks like any other timer, and must not use up the spare room.
        tags.reserve(promise.timers + SPARE, registry.names());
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
        self.check_with(ability, registry, tags, stats, inventory)
    }

    /// The charges of `ability`, if it is granted.
    #[must_use]
    pub fn charges(&self, ability: Tag, registry: &Registry<B>, tags: &Tags) -> Option<Charges> {
        Some(Charges::of(registry.rules(self.get(ability)?.place), tags))
    }

    /// The lasting effects that are on the character.
    #[must_use]
    pub fn active_effects(&self) -> &ActiveEffects {
        &self.effects
    }

    /// Borrows the parts that applying and removing effects needs.
    pub fn effects<'a>(
        &'a mut self,
        registry: &'a Registry<B>,
        tags: &'a mut Tags,
        stats: &'a mut dyn Stats,
    ) -> Effects<'a> {
        let (book, active) = (&registry.book, &mut self.effects);
        Effects { book, active, tags, stats, observer: None, is_update: false }
    }

    /// Takes out the oldest effect that an ability has sent to a target, with `me` as its source.
    ///
    /// An actor borrows only its own character, so the game applies these to their targets. They wait
    /// here until it does.
    pub fn next_outgoing(&mut self, me: Target) -> Option<(Target, Application)> {
        let outgoing = &mut self.effects.outgoing;
        let (target, application) = (!outgoing.is_empty()).then(|| outgoing.remove(0))?;
        Some((target, Application { source: Some(me), ..application }))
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

    /// [`check`](Self::check), without a virtual call where the types are known.
    #[inline]
    pub(super) fn check_with(
        &self,
        ability: Tag,
        registry: &Registry<B>,
        tags: &Tags,
        stats: &(impl Stats + ?Sized),
        inventory: &(impl Inventory + ?Sized),
    ) -> Result<(), Refusal> {
        let ability = self.get(ability).ok_or(Refusal::NotGranted)?;
        if ability.state.is_some() {
            return Err(Refusal::AlreadyRunning);
        }
        let conditions = &registry.rules(ability.place).conditions;
        conditions.check_tags(tags)?;
        conditions.check_price(registry.names(), tags, stats, inventory)
    }

    /// Gives the ability at `index` a run that has just begun.
    #[inline]
    pub(super) fn begin(
        &mut self,
        index: usize,
        serial: u32,
        target: Option<Target>,
    ) -> &mut RunState {
        let ability = &mut self.granted[index];
        self.running += u32::from(ability.state.is_none());
        ability.state.insert(RunState {
            run: Run { ability: ability.tag, serial },
            place: ability.place,
            clock: Clock::ZERO,
            is_committed: false,
            ending: None,
            target,
        })
    }

    pub(super) fn position(&self, ability: Tag) -> Option<usize> {
        self.granted.iter().position(|granted| granted.tag == ability)
    }
}

impl<B: ?Sized> Ability<B> {
    /// The same grant without a run or a body.
    pub(super) fn unstarted(&self) -> Self {
        Self { maker: None, body: None, next_body: None, state: None, ..*self }
    }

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

    /// The target of its run, if it is running and has one.
    #[must_use]
    pub fn target(&self) -> Option<Target> {
        self.state.as_ref()?.target
    }
}

impl<B: Clone> Clone for Abilities<B> {
    clone_by_field!(granted, running, runs_started, effects);
}

impl<B: Clone> Clone for Ability<B> {
    clone_by_field!(tag, place, maker, body, next_body, state);
}

impl<B: PartialEq + ?Sized> PartialEq for Abilities<B> {
    fn eq(&self, other: &Self) -> bool {
        (&self.granted, self.runs_started, &self.effects)
            == (&other.granted, other.runs_started, &other.effects)
    }
}

/// Between runs a body does not count, since the next `start` resets it.
impl<B: PartialEq + ?Sized> PartialEq for Ability<B> {
    fn eq(&self, other: &Self) -> bool {
        (self.tag, &self.state) == (other.tag, &other.state)
            && (self.state.is_none() || self.body == other.body)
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
