//! The order in which an actor starts, ticks and ends a run.

use core::any::Any;

use super::tags::Watch;
use super::{Actor, Body, Cast, Effects, Ending, Notice, Refusal, Run, Status, Tag, Target};

pub(super) const CANCELED: Ending = Ending::Canceled { by: None };

impl<B: Body<W> + ?Sized, W: ?Sized> Actor<'_, B, W> {
    #[inline]
    pub(super) fn start(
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
        let granted = &mut self.abilities.granted[index];
        let maker = self.registry.book.abilities[granted.place].maker;
        if let Some(body) = granted.next_body.take() {
            granted.body = body;
        }
        if granted.maker != maker {
            // A reload has given it another body.
            (granted.maker, granted.body) = (maker, self.registry.make_body(maker));
        }
        let serial = self.abilities.runs_started;
        self.abilities.runs_started = serial.wrapping_add(1);
        let run = self.abilities.begin(index, serial, target).run;

        self.step(index, payload, |body, cx| {
            let rules = cx.rules();
            rules.add.iter().for_each(|&tag| cx.hold(tag));
            for &watched in &rules.canceled_by {
                cx.tags.watch(Watch { ability, watched, arrived: None });
            }
            cx.notify(Notice::Started(run));
            rules.held_effects.iter().for_each(|&effect| _ = cx.hold_effect(effect));
            body.map(|body| body.start(cx))
        });
        run
    }

    /// Calls the body of a running ability outside an update, and ends the run if the body says so.
    #[inline]
    pub(super) fn step(
        &mut self,
        index: usize,
        payload: Option<&dyn Any>,
        call: impl FnOnce(Option<&mut B>, &mut Cast<'_, W>) -> Option<Status>,
    ) {
        let is_over = self.cast(index, |body, cx| {
            cx.payload = payload;
            let status = call(body, cx);
            cx.is_over_with(status)
        });
        if is_over == Some(true) {
            self.end(index, Ending::Finished);
        }
        self.catch_up();
    }

    #[inline]
    pub(super) fn update_runs(&mut self, dt: f32) {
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
        if self.registry.book.has_effects() {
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

    #[inline]
    pub(super) fn catch_up(&mut self) {
        if self.registry.book.has_effects() {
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
    pub(super) fn end_if_canceled(&mut self, index: usize) -> bool {
        self.tags.arrival_for(self.abilities.granted[index].tag()).is_some()
            && self.end(index, CANCELED).is_some()
    }

    /// What the body has settled comes first, then a tag that has arrived, then `otherwise`.
    #[inline(never)]
    pub(super) fn end(&mut self, index: usize, otherwise: Ending) -> Option<Ending> {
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
        if self.registry.book.has_effects() {
            self.effects().end_of_run(run.ability);
        }
        self.notify(Notice::Ended(run, ending));
        Some(ending)
    }

    /// Lends out the body and the cast of an ability, if it is running.
    #[inline]
    pub(super) fn cast<'s, T>(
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

    pub(super) fn index_of(&self, run: Run) -> Option<usize> {
        self.abilities.iter().position(|ability| ability.run() == Some(run))
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        if let Some(observer) = &mut self.observer {
            observer(notice);
        }
    }
}
