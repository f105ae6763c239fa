use core::any::Any;
use core::fmt;

use super::granted::RunState;
use super::tags::{Watch, require_step};
use super::{
    Abilities, Body, Cast, Effects, Ending, Inventory, Notice, Parcel, Refusal, Registry, Run,
    Stats, Tag, Tags, Target,
};
use crate::__private::Clock;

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
    stats: &'a mut dyn Stats,
    inventory: &'a mut dyn Inventory,
    world: &'a mut W,
    observer: Option<&'a mut dyn FnMut(Notice)>,
}

const CANCELED: Ending = Ending::Canceled { by: None };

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
    /// [`Cast::payload`] as it starts.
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
        let is_over = self.cast(index, |body, cx| {
            let status = body.map(|body| body.receive_event(Parcel(&mut event), cx));
            cx.is_over_with(status)
        });
        if is_over == Some(true) {
            self.end(index, Ending::Finished);
        }
        self.catch_up();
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

    /// Pays for `run` and begins its cooldown, as [`Cast::commit`] does from inside a body.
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
        if self.has_effects() {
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

    #[inline]
    fn start(
        &mut self,
        ability: Tag,
        target: Option<Target>,
        payload: Option<&dyn Any>,
    ) -> Result<Run, Refusal> {
        self.catch_up();
        match self.abilities.check_with(
            ability,
            self.registry,
            self.tags,
            self.stats,
            self.inventory,
        ) {
            Ok(()) => Ok(self.reborrow().begin_run(ability, target, payload)),
            Err(why) => {
                self.notify(Notice::Refused(ability, why));
                Err(why)
            }
        }
    }

    #[inline(never)]
    fn begin_run(mut self, ability: Tag, target: Option<Target>, payload: Option<&dyn Any>) -> Run {
        let index = self.abilities.position(ability).expect("it has been checked");
        let Abilities { granted, running, runs_started, .. } = &mut *self.abilities;
        let granted = &mut granted[index];
        let maker = self.registry.book.abilities[granted.place].maker;
        if let Some(body) = granted.next_body.take() {
            granted.body = body;
        }
        if granted.maker != maker {
            // A reload has given it another body.
            (granted.maker, granted.body) = (maker, self.registry.make_body(maker));
        }
        let run = Run { ability, serial: *runs_started };
        (*running, *runs_started) = (*running + 1, run.serial.wrapping_add(1));
        granted.state = Some(RunState {
            run,
            place: granted.place,
            clock: Clock::ZERO,
            is_committed: false,
            ending: None,
            target,
        });

        let is_over = self.cast(index, |body, cx| {
            cx.payload = payload;
            let rules = cx.rules();
            rules.add.iter().for_each(|&tag| cx.hold(tag));
            for &watched in &rules.canceled_by {
                cx.tags.watch(Watch { ability, watched, arrived: None });
            }
            cx.notify(Notice::Started(run));
            rules.held_effects.iter().for_each(|&effect| _ = cx.hold_effect(effect));
            let status = body.map(|body| body.start(cx));
            cx.is_over_with(status)
        });
        if is_over == Some(true) {
            self.end(index, Ending::Finished);
        }
        self.catch_up();
        run
    }

    #[inline]
    fn update_runs(&mut self, dt: f32) {
        // No body is to see the tags of a run that was cancelled before this update.
        if self.tags.has_arrivals() {
            self.reborrow().end_canceled_runs();
        }
        // A body cannot start another run.
        let (mut index, mut left) = (0, self.abilities.running);
        while left > 0 {
            let is_over = self.cast(index, |body, cx| {
                left -= 1;
                cx.tags.arrival_for(cx.state.run.ability).is_some() || {
                    cx.state.clock.advance(dt);
                    let status = body.map(|body| body.tick(dt, cx));
                    cx.is_over_with(status)
                }
            });
            if is_over == Some(true) {
                self.reborrow().end(index, Ending::Finished);
            }
            index += 1;
        }
        if self.has_effects() {
            self.reborrow().announce_after_runs();
        }
    }

    /// For a call that is seldom made. Only then do the fields have to be stored in memory.
    #[inline]
    fn reborrow(&mut self) -> Actor<'_, B, W> {
        Actor {
            registry: self.registry,
            abilities: self.abilities,
            tags: self.tags,
            stats: &mut *self.stats,
            inventory: &mut *self.inventory,
            world: self.world,
            observer: self.observer.as_mut().map(|observer| &mut **observer as _),
        }
    }

    /// Whether the registry has any effect or bound.
    #[inline]
    fn has_effects(&self) -> bool {
        self.registry.book.revision != 0
    }

    #[inline]
    fn catch_up(&mut self) {
        if self.has_effects() {
            self.effects().catch_up();
        }
    }

    #[inline(never)]
    fn announce_after_runs(&mut self) {
        Effects { is_update: true, ..self.effects() }.catch_up();
    }

    #[cold]
    fn end_canceled_runs(&mut self) {
        (0..self.abilities.granted.len()).for_each(|index| _ = self.end_if_canceled(index));
    }

    /// Tells whether it has ended the run.
    fn end_if_canceled(&mut self, index: usize) -> bool {
        self.tags.arrival_for(self.abilities.granted[index].tag()).is_some()
            && self.end(index, CANCELED).is_some()
    }

    /// What the body has settled comes first, then a tag that has arrived, then `otherwise`.
    #[inline(never)]
    fn end(&mut self, index: usize, otherwise: Ending) -> Option<Ending> {
        let (run, ending) = self.cast(index, |body, cx| {
            let run = cx.run();
            let by_tag =
                cx.tags.arrival_for(run.ability).map(|tag| Ending::Canceled { by: Some(tag) });
            let ending = *cx.state.ending.get_or_insert(by_tag.unwrap_or(otherwise));
            if let Some(body) = body {
                body.stop(cx);
            }
            (run, ending)
        })?;
        self.tags.forget(run.ability);
        self.abilities.granted[index].state = None;
        self.abilities.running -= 1;
        if self.has_effects() {
            self.effects().end_of_run(run.ability);
        }
        self.notify(Notice::Ended(run, ending));
        Some(ending)
    }

    /// Lends out the body and the cast of an ability, if it is running.
    #[inline]
    fn cast<'s, T>(
        &'s mut self,
        index: usize,
        call: impl FnOnce(Option<&mut B>, &mut Cast<'s, W>) -> T,
    ) -> Option<T> {
        let ability = &mut self.abilities.granted[index];
        let mut cx = Cast {
            state: ability.state.as_mut()?,
            names: self.registry.names(),
            book: &self.registry.book,
            active: &mut self.abilities.effects,
            payload: None,
            world: &mut *self.world,
            tags: &mut *self.tags,
            stats: &mut *self.stats,
            inventory: &mut *self.inventory,
            observer: self.observer.as_mut().map(|observer| &mut **observer as _),
        };
        Some(call(ability.body.as_deref_mut(), &mut cx))
    }

    fn index_of(&self, run: Run) -> Option<usize> {
        self.abilities.iter().position(|ability| ability.run() == Some(run))
    }

    fn notify(&mut self, notice: Notice) {
        if let Some(observer) = &mut self.observer {
            observer(notice);
        }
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
