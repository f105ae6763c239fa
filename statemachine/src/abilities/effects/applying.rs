//! Applying and removing effects, and what follows from that for tags and stats.

use core::fmt;

use super::active::StackState;
use super::{ActiveEffects, Application, EffectRules, Refresh, Stack, StackBy};
use crate::abilities::conditions::{forbid, require};
use crate::abilities::rulebook::Rulebook;
use crate::abilities::stats::{Modifier, Side};
use crate::abilities::tags::Holder;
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
const USUAL_STACKS: usize = 8;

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

    /// Follows the end of a run of `ability`. Its own tags may have paused other stacks.
    pub(in crate::abilities) fn end_of_run(&mut self, ability: Tag) {
        self.remove_where(|state| state.holder == Some(ability));
        self.settle_if_paused_anew();
    }

    fn remove_where(&mut self, is_over: impl Fn(&StackState) -> bool) -> usize {
        self.catch_up();
        let count = self.end_where(is_over, REMOVED);
        if count > 0 {
            self.settle();
        }
        count
    }

    /// Takes in what has happened since the last call: a reload, or a stat that the game has set.
    #[inline]
    pub(in crate::abilities) fn catch_up(&mut self) {
        let revision = self.book.revision;
        let shaping = self.stats.as_amounts().map(|amounts| &amounts.shaping);
        let (is_stale, has_unheard) =
            shaping.map_or((false, false), |it| (it.revision != revision, it.has_unheard));
        if is_stale || self.active.revision != revision {
            self.follow_the_rulebook();
            self.announce_bounds();
        } else if has_unheard {
            self.announce_bounds();
        }
    }

    /// Works out anew all that follows from the stacks.
    #[cold]
    pub(in crate::abilities) fn follow_the_rulebook(&mut self) {
        let (book, clock) = (self.book, self.active.clock);
        self.active.revision = book.revision;
        if book.effects().next().is_some() {
            self.reserve(USUAL_STACKS);
        }
        self.tags.release_all(Holder::Effects);
        for place in 0..self.active.stacks.len() {
            let state = &mut self.active.stacks[place];
            let rules = book.rules_of(state.effect());
            state.follow(rules, clock);
            if state.paused_at.is_none() {
                self.hold_tags(rules);
            }
        }
        if let Some(amounts) = self.stats.as_amounts_mut() {
            amounts.learn(book);
        }
        self.review_pauses();
        self.modify_stats(false);
        self.active.set_alarm();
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
        if self.is_at_limit(rules, &application) {
            let place = self.active.stacks.iter().position(is_in_group).expect("a limit is not 0");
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

    /// Follows a change of the stacks. It comes once, after all of the change, because a maximum that
    /// dips for a moment would take health with it.
    pub(super) fn settle(&mut self) {
        self.review_pauses();
        self.modify_stats(true);
        self.active.set_alarm();
        self.announce_bounds();
    }

    /// Pauses and resumes stacks as the tags demand, and tells whether there were any.
    pub(super) fn review_pauses(&mut self) -> bool {
        let mut has_changed = false;
        // It ends because the rulebook refuses effects that pause each other.
        while let Some(place) = self.next_to_switch() {
            let (state, now) = (&mut self.active.stacks[place], self.active.clock);
            let rules = self.book.rules_of(state.effect());
            if let Some(paused_at) = state.paused_at.take() {
                state.began += now - paused_at;
                state.last_tick += now - paused_at;
                self.hold_tags(rules);
            } else {
                state.paused_at = Some(now);
                self.release_tags(rules);
            }
            has_changed = true;
        }
        has_changed
    }

    fn next_to_switch(&self) -> Option<usize> {
        self.active.stacks.iter().position(|state| {
            let is_held_up = self.tags.may_have_any(state.pausers)
                && self.is_held_up(self.book.rules_of(state.effect()));
            is_held_up != state.paused_at.is_some()
        })
    }

    fn is_held_up(&self, rules: &EffectRules) -> bool {
        rules.paused_by.iter().any(|&tag| self.tags.has(tag))
    }

    fn hold_tags(&mut self, rules: &EffectRules) {
        for &tag in &rules.holds {
            self.tags.hold(tag, Holder::Effects, 1, &self.book.names);
        }
    }

    fn release_tags(&mut self, rules: &EffectRules) {
        for &tag in &rules.holds {
            self.tags.release(tag, Holder::Effects);
        }
    }

    /// Starts from the bases each time, so that a stack which has ended leaves no rounding behind.
    fn modify_stats(&mut self, is_news: bool) {
        let Some(amounts) = self.stats.as_amounts_mut() else { return };
        amounts.shaping.clear_modifiers();
        let is_modifying =
            |state: &&StackState| state.paused_at.is_none() && state.period.is_none();
        for state in self.active.stacks.iter().filter(is_modifying) {
            for change in self.book.rules_of(state.effect()).modifiers() {
                if let Some(size) = change.size_in(&state.application) {
                    amounts.shaping.modify(change.stat, change.operation, size);
                }
            }
        }
        amounts.settle(is_news);
    }

    pub(super) fn change_bases(&mut self, rules: &EffectRules, application: &Application) {
        for changes in rules.changes.chunk_by(|one, next| one.stat == next.stat) {
            let (stat, mut modifier) = (changes[0].stat, Modifier::NONE);
            for change in changes {
                if let Some(size) = change.size_in(application) {
                    modifier.include(change.operation, size);
                }
            }
            if let Some(amounts) = self.stats.as_amounts_mut() {
                amounts.write(stat, modifier.apply(amounts.base(stat)));
                amounts.shaping.touch(stat);
            } else {
                self.stats.add(stat, modifier.change_to(self.stat(stat)), &self.book.names);
            }
        }
        // Only now, so that an effect can raise health together with its maximum.
        if let Some(amounts) = self.stats.as_amounts_mut() {
            amounts.settle(true);
        }
        self.announce_bounds();
    }

    fn announce_bounds(&mut self) {
        let has_unheard = self.stats.as_amounts().is_some_and(|it| it.shaping.has_unheard);
        if !has_unheard || (self.observer.is_none() && !self.is_update) {
            return;
        }
        let Some(amounts) = self.stats.as_amounts_mut() else { return };
        if let Some(observer) = &mut self.observer {
            amounts.shaping.unheard().for_each(|(stat, side)| match side {
                Side::Min => observer(Notice::StatAtMin(stat)),
                Side::Max => observer(Notice::StatAtMax(stat)),
            });
        }
        amounts.shaping.mark_all_heard();
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        if let Some(observer) = &mut self.observer {
            observer(notice);
        }
    }
}

fn count_together(rules: &EffectRules, new: &Application, old: &StackState) -> bool {
    old.effect() == new.effect
        && (rules.stack_by == StackBy::Target || old.application.source == new.source)
}

impl fmt::Debug for Effects<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.active.iter()).finish()
    }
}
