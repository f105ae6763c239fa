use core::fmt;

use super::granted::RunState;
use super::{
    Abilities, Body, Cast, Ending, Inventory, Notice, Refusal, Registry, Run, Stats, Status, Tag,
    Tags,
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

    /// Has `observer`, in place of any earlier one, told of each start, refusal, commit and end.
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
        let verdict =
            self.abilities.check(ability, self.registry, self.tags, self.stats, self.inventory);
        verdict.inspect_err(|&why| self.notify(Notice::Refused(ability, why)))?;
        let index = self.abilities.position(ability).ok_or(Refusal::NotGranted)?;

        let run = Run { ability, serial: self.abilities.runs_started };
        self.abilities.runs_started = run.serial.wrapping_add(1);
        self.abilities.granted[index].state =
            Some(RunState { run, clock: Clock::ZERO, is_committed: false, ending: None });
        self.step(index, |body, cx| {
            let rules = cx.rules;
            rules.add.iter().for_each(|&tag| cx.hold(tag));
            rules.canceled_by.iter().for_each(|&tag| cx.tags.watch(ability, tag));
            cx.notify(Notice::Started(run));
            body.map_or(Status::Running, |body| body.start(cx))
        });
        Ok(run)
    }

    /// Pays for `run` and begins its cooldown, as [`Cast::commit`] does from inside a body.
    ///
    /// # Errors
    ///
    /// The reason why it cannot. Nothing is paid, and the refusal does not end the run.
    pub fn commit(&mut self, run: Run) -> Result<(), Refusal> {
        if let Some((_, mut cx)) = self.index_of(run).and_then(|index| self.cast(index)) {
            return cx.commit();
        }
        self.notify(Notice::CommitRefused(run, Refusal::NotRunning));
        Err(Refusal::NotRunning)
    }

    /// Advances the timers by `dt` seconds, ends the runs that a tag has cancelled, and ticks the
    /// bodies of the others.
    ///
    /// # Panics
    ///
    /// If `dt` is negative or not finite, before anything has changed.
    #[track_caller]
    pub fn update(&mut self, dt: f32) {
        self.tags.update(dt);
        // No body is to see the tags of a run that was cancelled before this update.
        if self.tags.has_arrivals() {
            (0..self.abilities.granted.len()).for_each(|index| self.end_if_canceled(index));
        }
        let mut next = 0;
        while let Some(index) = self.abilities.running_from(next) {
            next = index + 1;
            self.end_if_canceled(index);
            self.step(index, |body, cx| {
                cx.state.clock.advance(dt);
                body.map_or(Status::Running, |body| body.tick(dt, cx))
            });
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

    /// Calls the body of a running ability, and ends the run if the body says so.
    #[inline]
    fn step(
        &mut self,
        index: usize,
        call: impl FnOnce(Option<&mut B>, &mut Cast<'_, W>) -> Status,
    ) {
        let Some((body, mut cx)) = self.cast(index) else { return };
        let status = call(body, &mut cx);
        if status == Status::Finished || cx.state.ending.is_some() {
            // A body that got to its end has finished, whatever tags it added on the way.
            cx.state.ending.get_or_insert(Ending::Finished);
            self.end(index, Ending::Finished);
        }
    }

    #[inline]
    fn end_if_canceled(&mut self, index: usize) {
        let run = self.abilities.granted[index].run();
        if run.is_some_and(|run| self.tags.arrival_for(run.ability).is_some()) {
            self.end(index, CANCELED);
        }
    }

    /// What the body has settled comes first, then a tag that has arrived, then `otherwise`.
    fn end(&mut self, index: usize, otherwise: Ending) -> Option<Ending> {
        let (body, mut cx) = self.cast(index)?;
        let run = cx.run();
        let by_tag = cx.tags.arrival_for(run.ability).map(|tag| Ending::Canceled { by: Some(tag) });
        let ending = *cx.state.ending.get_or_insert(by_tag.unwrap_or(otherwise));
        if let Some(body) = body {
            body.stop(&mut cx);
        }
        self.tags.forget(run.ability);
        self.abilities.granted[index].state = None;
        self.notify(Notice::Ended(run, ending));
        Some(ending)
    }

    #[inline]
    fn cast(&mut self, index: usize) -> Option<(Option<&mut B>, Cast<'_, W>)> {
        let ability = &mut self.abilities.granted[index];
        let cx = Cast {
            state: ability.state.as_mut()?,
            rules: self.registry.rules(ability.place),
            names: self.registry.names(),
            world: &mut *self.world,
            tags: &mut *self.tags,
            stats: &mut *self.stats,
            inventory: &mut *self.inventory,
            observer: self.observer.as_mut().map(|observer| &mut **observer as _),
        };
        Some((ability.body.as_deref_mut(), cx))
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
