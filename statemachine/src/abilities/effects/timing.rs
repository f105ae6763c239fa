//! Time passing for effects. An update goes from one deadline to the next, so what happens and its
//! order do not depend on how the time is cut into frames.

use super::active::StackState;
use super::{ActiveEffects, Effects};
use crate::abilities::timers::Timer;
use crate::abilities::{EffectEnding, Notice};

/// For one stack in one update.
const MOST_TICKS: f32 = 1e7;

/// A little more than the relative rounding of an `f32` step and an `f32` period together.
const ROUNDING: f64 = 1.0 / 4_194_304.0;

/// How far apart two times may be, and still count as one. It stops growing, or an effect that has
/// lasted for days would blur the short ones beside it.
fn slack_at(time: f64) -> f64 {
    time.min(1000.0) * ROUNDING
}

impl Effects<'_> {
    /// Advances the effects, and the timers of the tags. `dt` has been checked.
    #[inline]
    #[track_caller]
    pub(in crate::abilities) fn advance(&mut self, dt: f32) {
        self.catch_up_but_for_pauses();
        let goal = self.active.clock + f64::from(dt);
        if goal >= self.active.wake_at || self.tags.may_have_any(self.active.pausers) {
            self.advance_by_deadlines(dt, goal);
        } else {
            if self.active.wake_at < f64::INFINITY {
                self.active.clock = goal;
            }
            self.tags.advance(dt);
        }
    }

    #[inline(never)]
    #[track_caller]
    fn advance_by_deadlines(&mut self, dt: f32, goal: f64) {
        if dt > MOST_TICKS * super::SHORTEST_PERIOD {
            self.refuse_too_many_ticks(dt);
        }
        let start = self.active.clock;
        let end_of = |timer: &Timer| start + (f64::from(timer.seconds) - timer.elapsed);
        self.settle_if_paused_anew();
        loop {
            if self.tags.has_arrivals() {
                self.end_those_of_canceled_runs();
            }
            let deadline = self.active.next_deadline();
            let mut next = deadline;
            if self.active.is_any_paused() {
                next = self.tags.timers().map(|timer| end_of(&timer)).fold(next, f64::min);
            }
            if next - slack_at(next) > goal {
                if deadline < f64::INFINITY {
                    self.active.clock = goal;
                }
                break;
            }
            let until = next + slack_at(next);
            self.active.clock = self.active.clock.max(next);
            self.tick_all(until);
            self.tags.end_timers(|_, timer| end_of(timer) <= until);
            let has_expired =
                |state: &StackState| state.paused_at.is_none() && state.end() <= until;
            if self.end_where(has_expired, EffectEnding::Expired) > 0 {
                self.settle();
            } else {
                self.settle_if_paused_anew();
            }
        }
        self.tags.advance(dt);
        self.settle_if_paused_anew();
        self.active.set_alarm();
    }

    /// The run itself ends after the effects have advanced, and they must not tick on until then.
    #[cold]
    fn end_those_of_canceled_runs(&mut self) {
        let is_canceled = |state: &&StackState| {
            state.holder.is_some_and(|it| self.tags.arrival_for(it).is_some())
        };
        if let Some(ability) =
            self.active.stacks.iter().find(is_canceled).and_then(|state| state.holder)
        {
            self.end_of_run(ability);
            self.end_those_of_canceled_runs();
        }
    }

    fn tick_all(&mut self, until: f64) {
        for place in 0..self.active.stacks.len() {
            let state = &mut self.active.stacks[place];
            let Some(period) = state.period.filter(|_| state.next_tick() <= until) else {
                continue;
            };
            // On a clock of millions of years, the period alone would change nothing.
            state.last_tick += f64::from(period).max(state.last_tick * f64::EPSILON);
            let StackState { stack, application, is_covered: false, .. } = *state else { continue };
            let (effect, source) = (application.effect, application.source);
            self.notify(Notice::EffectTicked { effect, stack, source });
            self.change_bases(self.book.rules_of(effect), &application);
        }
    }

    #[track_caller]
    fn refuse_too_many_ticks(&self, dt: f32) {
        for state in self.active.stacks.iter() {
            assert!(
                state.period.is_none_or(|period| dt.min(state.duration) / period <= MOST_TICKS),
                "`dt` is {dt}, in which `{}` would tick more than {MOST_TICKS} times",
                self.book.names.path(state.effect())
            );
        }
    }
}

impl ActiveEffects {
    pub(super) fn set_alarm(&mut self) {
        if self.stacks.is_empty() {
            self.clock = 0.0;
        }
        self.pausers = self.stacks.iter().fold(0, |filter, state| filter | state.pausers);
        // The game can remove the tag that has paused a stack at any time.
        let next = if self.is_any_paused() { f64::NEG_INFINITY } else { self.next_deadline() };
        self.wake_at = next - slack_at(next.max(0.0));
    }

    fn is_any_paused(&self) -> bool {
        self.stacks.iter().any(|state| state.paused_at.is_some())
    }

    fn next_deadline(&self) -> f64 {
        let running = self.stacks.iter().filter(|state| state.paused_at.is_none());
        running.map(|state| state.next_tick().min(state.end())).fold(f64::INFINITY, f64::min)
    }
}

impl StackState {
    fn next_tick(&self) -> f64 {
        let (Some(period), None) = (self.period, self.paused_at) else { return f64::INFINITY };
        let (tick, end) = (self.last_tick + f64::from(period), self.end());
        // Seven times `0.1_f32` is more than `0.7_f32`, and still the seventh tick belongs to it.
        let rounding = (f64::from(self.duration) * ROUNDING).min(f64::from(period) / 2.0);
        if tick > end && tick - end <= rounding { end } else { tick }
    }
}
