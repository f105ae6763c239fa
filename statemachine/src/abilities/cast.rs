use core::any::Any;
use core::fmt;

use super::amounts::spendable;
use super::granted::RunState;
use super::rulebook::Rulebook;
use super::rules::Rules;
use super::tags::Holder;
use super::timers::Timer;
use super::{
    ActiveEffects, Application, Effects, Ending, Inventory, Names, Notice, Refusal, Run, Stack,
    Stats, Status, Tag, Tags, Target,
};

/// What a [`Body`](super::Body) works on: its own run, its character and the game's world.
pub struct Cast<'a, W: ?Sized = ()> {
    /// What the game lent to the [`Actor`](super::Actor).
    pub world: &'a mut W,
    /// The character's tags.
    pub tags: &'a mut Tags,
    /// The character's stats.
    pub stats: &'a mut dyn Stats,
    /// The character's items.
    pub inventory: &'a mut dyn Inventory,
    /// The registered tags.
    pub names: &'a Names,
    pub(super) book: &'a Rulebook,
    pub(super) active: &'a mut ActiveEffects,
    pub(super) payload: Option<&'a dyn Any>,
    pub(super) state: &'a mut RunState,
    pub(super) observer: Option<&'a mut dyn FnMut(Notice)>,
}

impl<'a, W: ?Sized> Cast<'a, W> {
    /// The run that this body belongs to.
    #[must_use]
    pub fn run(&self) -> Run {
        self.state.run
    }

    /// The seconds since the start, with the present update's.
    #[must_use]
    pub fn elapsed(&self) -> f32 {
        self.state.clock.time()
    }

    /// Whether this run has paid.
    #[must_use]
    pub fn is_committed(&self) -> bool {
        self.state.is_committed
    }

    /// How the run ends, once that is settled. `exit` hooks tell a cancel from a finish by it.
    #[must_use]
    pub fn ending(&self) -> Option<Ending> {
        self.state.ending
    }

    /// Whom the run is aimed at.
    #[must_use]
    pub fn target(&self) -> Option<Target> {
        self.state.target
    }

    /// Aims the run anew, as a projectile does when it hits.
    pub fn set_target(&mut self, target: Option<Target>) {
        self.state.target = target;
    }

    /// What the game gave to [`try_start_with`](super::Actor::try_start_with), if that was a `T`.
    ///
    /// It is there only while the body starts, so a body copies what it needs later.
    #[must_use]
    pub fn payload<T: Any>(&self) -> Option<&T> {
        self.payload?.downcast_ref()
    }

    /// Checks the cooldown and the costs again, then pays every cost, begins the cooldown, and applies
    /// `owner_effects` and `target_effects`.
    ///
    /// # Errors
    ///
    /// If one of those checks fails, the run has committed before, or it is being cancelled. Nothing
    /// is paid, and the refusal does not end the run.
    pub fn commit(&mut self) -> Result<(), Refusal> {
        let run = self.run();
        self.check_commit().inspect_err(|&why| self.notify(Notice::CommitRefused(run, why)))?;
        for &(stat, cost) in &self.rules().stat_costs {
            // The check forgives rounding, which must not leave a debt.
            let paid = cost.min(spendable(self.stats, stat, self.names));
            self.stats.add(stat, -paid, self.names);
        }
        for &(item, cost) in &self.rules().item_costs {
            self.inventory.remove(item, cost, self.names);
        }
        if let Some((tag, seconds)) = self.rules().cooldown.filter(|&(_, seconds)| seconds > 0.0) {
            // Charges come back one after another.
            let seconds = (seconds + self.tags.time_left(tag).unwrap_or(0.0)).min(f32::MAX);
            self.tags.start_timer(Timer { tag, seconds, elapsed: 0.0 }, self.names);
        }
        self.state.is_committed = true;
        self.notify(Notice::Committed(run));
        if self.book.has_effects() {
            self.apply_effects_of_commit();
        }
        Ok(())
    }

    /// Ends the run as cancelled, as soon as the body returns.
    pub fn cancel(&mut self) {
        self.state.ending.get_or_insert(Ending::Canceled { by: None });
    }

    /// Holds `tag` until [`release`](Self::release) or the end of the run. Unlike a tag from
    /// [`Tags::add`], it is saved only where the run is: in a snapshot, and not in a `Save`.
    pub fn hold(&mut self, tag: Tag) {
        self.tags.hold(tag, Holder::Ability(self.state.run.ability), 1, self.names);
    }

    /// Lets go of a tag that this run holds, by [`hold`](Self::hold) or by `add`, and tells whether
    /// it held it.
    pub fn release(&mut self, tag: Tag) -> bool {
        self.tags.release(tag, Holder::Ability(self.state.run.ability))
    }

    /// The owner, ready to have effects applied and removed.
    pub fn effects(&mut self) -> Effects<'_> {
        Effects {
            book: self.book,
            active: self.active,
            tags: self.tags,
            stats: &mut *self.stats,
            observer: self.observer.as_mut().map(|observer| &mut **observer as _),
            is_update: false,
        }
    }

    /// Applies an effect to the owner, until [`release_effect`](Self::release_effect) or the end of the
    /// run, if its own time is not up before.
    ///
    /// # Errors
    ///
    /// The reason why it is refused.
    pub fn hold_effect(&mut self, effect: impl Into<Application>) -> Result<Stack, Refusal> {
        let holder = Some(self.state.run.ability);
        self.effects().apply_for(effect.into(), holder)
    }

    /// Ends the latest stack of `effect` that this run holds, and tells whether there was one.
    pub fn release_effect(&mut self, effect: Tag) -> bool {
        let own = (effect, Some(self.state.run.ability));
        let latest = self.active.stacks.iter().rfind(|state| (state.effect(), state.holder) == own);
        latest.map(|state| state.stack).is_some_and(|stack| self.effects().remove_stack(stack))
    }

    /// Sends an effect to `target`, with the owner's stats as they are now. It arrives when the game
    /// takes it from [`next_outgoing`](super::Abilities::next_outgoing) and applies it.
    pub fn send_effect(&mut self, target: Target, effect: impl Into<Application>) {
        self.active.outgoing.push((target, effect.into().with_stats(self.stats, self.book)));
    }

    /// Whether the run is to end, after its body, if it has one, has given `status`.
    #[inline]
    pub(super) fn is_over_with(&mut self, status: Option<Status>) -> bool {
        if status == Some(Status::Finished) {
            // A body that got to its end has finished, whatever tags it added on the way.
            self.state.ending.get_or_insert(Ending::Finished);
        }
        self.state.ending.is_some()
    }

    pub(super) fn rules(&self) -> &'a Rules {
        self.book.ability(self.state.place)
    }

    fn apply_effects_of_commit(&mut self) {
        let rules = self.rules();
        self.effects().catch_up();
        for &effect in &rules.owner_effects {
            // The observer hears of a refusal, and the commit stands.
            _ = self.effects().apply(effect);
        }
        if let Some(target) = self.state.target {
            rules.target_effects.iter().for_each(|&effect| self.send_effect(target, effect));
        }
    }

    fn check_commit(&self) -> Result<(), Refusal> {
        if matches!(self.state.ending, Some(Ending::Canceled { .. })) {
            Err(Refusal::NotRunning)
        } else if self.state.is_committed {
            Err(Refusal::AlreadyCommitted)
        } else if let Some(canceler) = self.tags.arrival_for(self.state.run.ability) {
            Err(Refusal::Blocked(canceler))
        } else {
            self.rules().conditions.check_price(
                self.names,
                self.tags,
                self.stats,
                self.inventory,
            )?;
            let is_aimless = self.state.target.is_none() && !self.rules().target_effects.is_empty();
            if is_aimless { Err(Refusal::NoTarget) } else { Ok(()) }
        }
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        if let Some(observer) = &mut self.observer {
            observer(notice);
        }
    }
}

impl<W: ?Sized> fmt::Debug for Cast<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cast").field("state", &self.state).finish_non_exhaustive()
    }
}
