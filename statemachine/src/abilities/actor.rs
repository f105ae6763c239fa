use core::any::Any;
use core::fmt;

use super::running::CANCELED;
use super::tags::require_step;
use super::{
    Abilities, Body, Effects, Ending, Inventory, Notice, Parcel, Refusal, Registry, Run, Stats,
    Tag, Tags, Target,
};

/// A character's parts and its world, borrowed in order to start, update and end abilities.
///
/// [`Character::actor`](super::Character::actor) makes one. So does [`new`](Self::new), from parts that
/// are kept apart, as the components of an entity are:
///
/// ```
/// # use statemachine::abilities::{Abilities, Actor, Definition, Notice, Registry, Tags};
/// let mut registry: Registry = Registry::new();
/// let crouch = registry.define(Definition::new("Ability.Crouch"))?;
/// let (mut abilities, mut tags) = (Abilities::new(), Tags::new());
/// abilities.grant(crouch, &registry, &mut tags)?;
///
/// let mut heard = Vec::new();
/// let run = Actor::new(&registry, &mut abilities, &mut tags, &mut (), &mut (), &mut ())
///     .observed_by(&mut |notice| heard.push(notice))
///     .try_start(crouch)?;
/// assert_eq!(heard, [Notice::Started(run)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "an actor does nothing until one of its methods is called"]
pub struct Actor<'a, B: ?Sized, W: ?Sized = ()> {
    pub(super) registry: &'a Registry<B>,
    pub(super) abilities: &'a mut Abilities<B>,
    pub(super) tags: &'a mut Tags,
    pub(super) stats: &'a mut dyn Stats,
    pub(super) inventory: &'a mut dyn Inventory,
    pub(super) world: &'a mut W,
    pub(super) observer: Option<&'a mut dyn FnMut(Notice)>,
}

impl<'a, B: Body<W> + ?Sized, W: ?Sized> Actor<'a, B, W> {
    /// Borrows the parts. `&mut ()` stands for no stats, no inventory or no world.
    pub fn new(
        registry: &'a Registry<B>,
        abilities: &'a mut Abilities<B>,
        tags: &'a mut Tags,
        stats: &'a mut dyn Stats,
        inventory: &'a mut dyn Inventory,
        world: &'a mut W,
    ) -> Self {
        Self { registry, abilities, tags, stats, inventory, world, observer: None }
    }

    /// Has `observer`, in place of any earlier one, told of each [`Notice`].
    pub fn observed_by(mut self, observer: &'a mut dyn FnMut(Notice)) -> Self {
        self.observer = Some(observer);
        self
    }

    /// Starts `ability`: holds its `add` tags and starts its body. Costs are checked and not paid.
    ///
    /// If the body finishes as it starts, the run that is returned has ended already.
    ///
    /// # Errors
    ///
    /// The reason why it cannot start. Nothing has changed.
    pub fn try_start(&mut self, ability: Tag) -> Result<Run, Refusal> {
        self.start(ability, None, None)
    }

    /// [`try_start`](Self::try_start), for a run that is aimed at `target`.
    ///
    /// # Errors
    ///
    /// The reason why it cannot start. Nothing has changed.
    pub fn try_start_at(&mut self, ability: Tag, target: Target) -> Result<Run, Refusal> {
        self.start(ability, Some(target), None)
    }

    /// [`try_start`](Self::try_start), with a value of the game's that the body reads by
    /// [`Cast::payload`](super::Cast::payload) as it starts.
    ///
    /// # Errors
    ///
    /// The reason why it cannot start. Nothing has changed.
    pub fn try_start_with(
        &mut self,
        ability: Tag,
        target: Option<Target>,
        payload: &impl Any,
    ) -> Result<Run, Refusal> {
        self.start(ability, target, Some(payload))
    }

    /// Gives `event` to the body of `run` at once, which may end the run.
    ///
    /// # Errors
    ///
    /// If the run has ended or a tag has cancelled it, or its body takes no events of this type.
    pub fn send(&mut self, run: Run, event: impl Any) -> Result<(), Refusal> {
        let index = self.index_of(run).ok_or(Refusal::NotRunning)?;
        if self.end_if_canceled(index) {
            return Err(Refusal::NotRunning);
        }
        let mut event = Some(event);
        self.step(index, None, |body, cx| {
            body.map(|body| body.receive_event(Parcel(&mut event), cx))
        });
        if event.is_none() { Ok(()) } else { Err(Refusal::WrongEvent) }
    }

    /// The character, ready to have effects applied and removed, with this actor's observer.
    #[inline]
    pub fn effects(&mut self) -> Effects<'_> {
        Effects {
            observer: self.observer.as_mut().map(|observer| &mut **observer as _),
            ..self.abilities.effects(self.registry, self.tags, self.stats)
        }
    }

    /// Pays for `run` and begins its cooldown, as [`Cast::commit`](super::Cast::commit) does from inside a body.
    ///
    /// # Errors
    ///
    /// The reason why it cannot. Nothing is paid, and the refusal does not end the run.
    pub fn commit(&mut self, run: Run) -> Result<(), Refusal> {
        self.catch_up();
        if let Some(answer) =
            self.index_of(run).and_then(|index| self.cast(index, |_, cx| cx.commit()))
        {
            return answer;
        }
        self.notify(Notice::CommitRefused(run, Refusal::NotRunning));
        Err(Refusal::NotRunning)
    }

    /// Advances the timers and the effects by `dt` seconds, ends the runs that a tag has cancelled,
    /// and ticks the bodies of the others.
    ///
    /// # Panics
    ///
    /// If `dt` is negative or not finite, or would tick one effect more than ten million times. No time
    /// has passed then.
    #[inline]
    #[track_caller]
    pub fn update(&mut self, dt: f32) {
        require_step(dt);
        if self.registry.book.has_effects() {
            Effects { is_update: true, ..self.effects() }.advance(dt);
        } else {
            self.tags.advance(dt);
        }
        if self.abilities.running > 0 {
            self.update_runs(dt);
        }
    }

    /// Ends `run` as finished, unless a tag has cancelled it since the last update. Returns how it
    /// ended, or `None` if it had ended before.
    pub fn finish(&mut self, run: Run) -> Option<Ending> {
        self.end(self.index_of(run)?, Ending::Finished)
    }

    /// Ends `run` as cancelled. Returns how it ended, or `None` if it had ended before.
    pub fn cancel(&mut self, run: Run) -> Option<Ending> {
        self.end(self.index_of(run)?, CANCELED)
    }

    /// Cancels every run, as before a character is dropped.
    pub fn cancel_all(&mut self) {
        for index in 0..self.abilities.granted.len() {
            self.end(index, CANCELED);
        }
    }

    /// Takes `ability` away, cancelling it if it runs, and tells whether it was granted. Its cooldown
    /// goes on.
    pub fn revoke(&mut self, ability: Tag) -> bool {
        let Some(index) = self.abilities.position(ability) else { return false };
        self.end(index, CANCELED);
        self.abilities.granted.remove(index);
        true
    }
}

impl<B: ?Sized, W: ?Sized> fmt::Debug for Actor<'_, B, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Actor")
            .field("abilities", &self.abilities)
            .field("tags", &self.tags)
            .finish_non_exhaustive()
    }
}
