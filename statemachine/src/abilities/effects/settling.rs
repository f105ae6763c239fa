//! What follows from the stacks for a character's tags and stats.

use super::active::StackState;
use super::applying::count_together;
use super::{Application, EffectRules, Effects};
use crate::abilities::Notice;
use crate::abilities::stats::{Modifier, Side};
use crate::abilities::tags::Holder;

const USUAL_STACKS: usize = 8;

impl Effects<'_> {
    /// Takes in what has happened since the last call: a reload, or a stat or tag that the game has changed.
    #[inline]
    pub(in crate::abilities) fn catch_up(&mut self) {
        self.catch_up_but_for_pauses();
        self.settle_if_paused_anew();
    }

    #[inline]
    pub(super) fn catch_up_but_for_pauses(&mut self) {
        let own = (self.book.revision, self.active.stamp);
        let shaping = self.stats.as_amounts().map(|amounts| &amounts.shaping);
        let (is_stale, has_unheard) =
            shaping.map_or((false, false), |it| ((it.revision, it.stamp) != own, it.has_unheard));
        if is_stale || self.active.revision != self.book.revision {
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
        self.review_limits();
        self.modify_stats(false);
        self.active.set_alarm();
    }

    /// Follows a change of the stacks. It comes once, after all of the change, because a maximum that
    /// dips for a moment would take health with it.
    pub(super) fn settle(&mut self) {
        self.review_pauses();
        self.review_limits();
        self.modify_stats(true);
        self.active.set_alarm();
        self.announce_bounds();
    }

    fn review_limits(&mut self) {
        let stacks = &mut self.active.stacks;
        for place in 0..stacks.len() {
            let (own, newer) = (&stacks[place], &stacks[place + 1..]);
            stacks[place].is_covered = own.limit <= newer.len() && {
                let rules = self.book.rules_of(own.effect());
                newer.iter().filter(|it| count_together(rules, &own.application, it)).count()
                    >= own.limit
            };
        }
    }

    /// Pauses and resumes stacks as the tags demand, and tells whether there were any.
    fn review_pauses(&mut self) -> bool {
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

    pub(super) fn is_held_up(&self, rules: &EffectRules) -> bool {
        rules.paused_by.iter().any(|&tag| self.tags.has(tag))
    }

    pub(super) fn hold_tags(&mut self, rules: &EffectRules) {
        for &tag in &rules.holds {
            self.tags.hold(tag, Holder::Effects, 1, &self.book.names);
        }
    }

    pub(super) fn release_tags(&mut self, rules: &EffectRules) {
        for &tag in &rules.holds {
            self.tags.release(tag, Holder::Effects);
        }
    }

    /// Starts from the bases each time, so that a stack which has ended leaves no rounding behind.
    fn modify_stats(&mut self, is_news: bool) {
        let Some(amounts) = self.stats.as_amounts_mut() else { return };
        self.active.stamp = self.active.stamp.wrapping_add(1);
        amounts.shaping.stamp = self.active.stamp;
        amounts.shaping.clear_modifiers();
        let is_modifying = |state: &&StackState| {
            state.paused_at.is_none() && state.period.is_none() && !state.is_covered
        };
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

    pub(super) fn settle_if_paused_anew(&mut self) {
        if self.review_pauses() {
            self.settle();
        }
    }
}
