//! Applying and removing effects.

use core::fmt;

use super::active::StackState;
use super::{ActiveEffects, Application, EffectRules, Refresh, Stack, StackBy};
use crate::abilities::conditions::{forbid, require};
use crate::abilities::rulebook::Rulebook;
use crate::abilities::{EffectEnding, Notice, Refusal, Stats, Tag, Tags};

/// A character's effects, tags and stats, borrowed in order to apply and remove effects.
///
/// [`Character::effects`](crate::abilities::Character::effects) makes one, and so do the methods of
/// that name on [`Actor`](crate::abilities::Actor) and [`Cast`](crate::abilities::Cast). A machine can
/// have it in its context.
#[must_use = "nothing happens until one of its methods is called"]
pub struct Effects<'a> {
    pub(in crate::abilities) book: &'a Rulebook,
    pub(in crate::abilities) active: &'a mut ActiveEffects,
    pub(in crate::abilities) tags: &'a mut Tags,
    pub(in crate::abilities) stats: &'a mut dyn Stats,
    pub(in crate::abilities) observer: Option<&'a mut dyn FnMut(Notice)>,
    /// Outside an update, a bound that is reached without an observer waits for a call that has one.
    pub(in crate::abilities) is_update: bool,
}

const REMOVED: EffectEnding = EffectEnding::Removed { by: None };

impl<'a> Effects<'a> {
    /// Has `observer`, in place of any earlier one, told of what happens to effects and bounds.
    pub fn observed_by(mut self, observer: &'a mut dyn FnMut(Notice)) -> Self {
        self.observer = Some(observer);
        self
    }

    /// The effects that are on the character.
    #[must_use]
    pub fn active(&self) -> &ActiveEffects {
        self.active
    }

    /// The character's tags.
    #[must_use]
    pub fn tags(&self) -> &Tags {
        self.tags
    }

    /// The current value of one of the character's stats.
    #[must_use]
    pub fn stat(&self, stat: Tag) -> f32 {
        self.stats.amount(stat, &self.book.names)
    }

    /// Applies an effect, given by its [`Tag`] or as an [`Application`]. The stack of an instant effect
    /// has ended already.
    ///
    /// # Errors
    ///
    /// The reason why it is refused, such as an immunity. Nothing has changed.
    pub fn apply(&mut self, effect: impl Into<Application>) -> Result<Stack, Refusal> {
        self.apply_for(effect.into(), None)
    }

    /// Ends the effects that have or hold `tag` or a descendant, and tells how many stacks that was.
    pub fn remove(&mut self, tag: Tag) -> usize {
        let book = self.book;
        self.remove_where(|state| book.rules_of(state.effect()).answers_to(tag, &book.names))
    }

    /// Ends one stack, and tells whether it was still there.
    pub fn remove_stack(&mut self, stack: Stack) -> bool {
        self.remove_where(|state| state.stack == stack) > 0
    }

    /// Ends every effect, as for a character that respawns.
    pub fn clear(&mut self) {
        self.remove_where(|_| true);
    }

    /// Makes room for this many stacks at once, and for as many effects that wait for
    /// [`next_outgoing`](crate::abilities::Abilities::next_outgoing). There is room for eight without it.
    pub fn reserve(&mut self, stacks: usize) {
        self.active.stacks.make_room_for(stacks);
        self.active.outgoing.make_room_for(stacks);
        let holds = self.book.tags_held_by(self.active.stacks.capacity());
        self.tags.promise_for_effects(holds, &self.book.names);
    }

    /// `holder` is the ability whose run the stack is to end with.
    pub(in crate::abilities) fn apply_for(
        &mut self,
        mut application: Application,
        holder: Option<Tag>,
    ) -> Result<Stack, Refusal> {
        self.catch_up();
        let (effect, source) = (application.effect, application.source);
        let verdict = self.check(&application);
        let rules = verdict.inspect_err(|&why| self.notify(Notice::EffectRefused(effect, why)))?;
        if source.is_none() {
            application = application.with_stats(self.stats, self.book);
        }

        let stack = Stack(self.active.applied);
        self.active.applied = stack.0.wrapping_add(1);
        self.notify(Notice::EffectApplied { effect, stack, source });
        let book = self.book;
        let is_cleansed = |state: &StackState| {
            let answers_to = |&tag| book.rules_of(state.effect()).answers_to(tag, &book.names);
            rules.removes.iter().any(answers_to)
        };
        let has_cleansed =
            self.end_where(is_cleansed, EffectEnding::Removed { by: Some(effect) }) > 0;
        if rules.duration.is_some() {
            let state = StackState::new(stack, application, self.active.clock);
            self.add_stack(StackState { holder, ..state }, rules);
        }
        if has_cleansed || rules.duration.is_some() {
            self.settle();
        }
        if rules.duration.is_none() {
            self.change_bases(rules, &application);
        }
        Ok(stack)
    }

    /// Follows the end of a run of `ability`.
    pub(in crate::abilities) fn end_of_run(&mut self, ability: Tag) {
        self.remove_where(|state| state.holder == Some(ability));
    }

    fn remove_where(&mut self, is_over: impl Fn(&StackState) -> bool) -> usize {
        self.catch_up();
        let count = self.end_where(is_over, REMOVED);
        if count > 0 {
            self.settle();
        }
        count
    }

    fn check(&self, application: &Application) -> Result<&'a EffectRules, Refusal> {
        let rules = self.book.effect(application.effect).ok_or(Refusal::NotAnEffect)?;
        require(self.tags, &rules.required)?;
        forbid(self.tags, &rules.blocked_by)?;
        if application.size.map_or(rules.needs_a_size, |size| !size.is_finite()) {
            return Err(Refusal::NoSize);
        }
        if let (Some(change), None) = (rules.modifiers().first(), self.stats.as_amounts()) {
            return Err(Refusal::Unmodifiable(change.stat));
        }
        if rules.refresh == Refresh::Never && self.is_at_limit(rules, application) {
            return Err(Refusal::StackLimit);
        }
        Ok(rules)
    }

    fn is_at_limit(&self, rules: &EffectRules, application: &Application) -> bool {
        let group =
            self.active.stacks.iter().filter(|state| count_together(rules, application, state));
        group.count() >= rules.stack_limit
    }

    fn add_stack(&mut self, mut new: StackState, rules: &EffectRules) {
        let (now, application) = (self.active.clock, new.application);
        let is_in_group = |state: &StackState| count_together(rules, &application, state);
        // A stack that a run holds may end at any time, so it replaces none, and none replaces it.
        let can_go = |state: &StackState| is_in_group(state) && state.holder.is_none();
        while new.holder.is_none()
            && self.active.stacks.iter().filter(|it| can_go(it)).count() >= rules.stack_limit
        {
            let place = self.active.stacks.iter().position(can_go).expect("a limit is not 0");
            let oldest = self.end(place, EffectEnding::Replaced);
            // Or a poison that is applied faster than its period would never tick.
            new.last_tick = oldest.last_tick + oldest.paused_at.map_or(0.0, |at| now - at);
        }
        if rules.refresh == Refresh::All {
            for state in self.active.stacks.iter_mut().filter(|state| is_in_group(state)) {
                state.began = state.paused_at.unwrap_or(now);
            }
        }
        // One that is paused from the start must not cancel a run with its tags.
        if self.is_held_up(rules) {
            new.paused_at = Some(now);
        } else {
            self.hold_tags(rules);
        }
        new.follow(rules, now);
        self.active.stacks.push(new);
    }

    pub(super) fn end_where(
        &mut self,
        is_over: impl Fn(&StackState) -> bool,
        ending: EffectEnding,
    ) -> usize {
        let (before, mut place) = (self.active.stacks.len(), 0);
        while let Some(state) = self.active.stacks.get(place) {
            if is_over(state) {
                self.end(place, ending);
            } else {
                place += 1;
            }
        }
        before - place
    }

    fn end(&mut self, place: usize, ending: EffectEnding) -> StackState {
        let state = self.active.stacks.remove(place);
        if state.paused_at.is_none() {
            self.release_tags(self.book.rules_of(state.effect()));
        }
        self.notify(Notice::EffectEnded { effect: state.effect(), stack: state.stack, ending });
        state
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        if let Some(observer) = &mut self.observer {
            observer(notice);
        }
    }
}

pub(super) fn count_together(rules: &EffectRules, new: &Application, old: &StackState) -> bool {
    old.effect() == new.effect
        && (rules.stack_by == StackBy::Target || old.application.source == new.source)
}

impl fmt::Debug for Effects<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.active.iter()).finish()
    }
}
