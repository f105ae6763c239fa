//! `after` and `every`, whose lengths may change while they wait.

use statemachine::Outcome;

use super::{Machine, Meanwhile, Timer};
use crate::chart::{Id, Length, Reading, Rule, Target, Trigger};
use crate::feature::Feature;

impl Machine<'_> {
    pub(super) fn run_after(&mut self, id: Id, place: usize) -> Option<Outcome> {
        let rule = &self.chart.states[id].rules[place];
        let (delay, Timer { fired, held_back, last_length, meanwhile, .. }) = self.look(id, place);
        if fired {
            return None;
        }
        let (clock, dt) = (self.live(id).clock, self.call.dt);
        // A delay that grows past the clock makes the rule wait afresh.
        self.timer(id, place).held_back = clock >= delay;
        if clock < delay {
            self.world.saw_if(held_back, Feature::DelayGrewPastClock);
            return None;
        }
        let choice = self.try_rule(id, rule, None)?;
        let faults = choice.route.as_ref().is_some_and(|route| self.overflow(route).is_some());
        self.timer(id, place).fired = !faults;

        let fell_due_at = match last_length {
            // It cannot have been due before this tick began, unless the old delay was over too.
            Some(old) if delay < old => delay.max(old.min(clock - dt)),
            _ => delay,
        };
        let excess = clock - fell_due_at;
        if choice.route.is_some() {
            let feature = if held_back { Feature::AfterHeldBack } else { Feature::Overshoot };
            self.world.saw_if(excess > 0, feature);
            if !held_back && fell_due_at > delay {
                self.world.saw(Feature::HeadStartLimited);
                self.world.saw_if(excess > dt, Feature::HeadStartOfSkippedTick);
                self.world.saw_if(delay == 0, Feature::DelayShrankToZero);
                self.tally_shrinking(id, rule, meanwhile);
            }
        }
        Some(self.step(&[choice], if held_back { 0 } else { excess }))
    }

    pub(super) fn run_every(&mut self, id: Id, place: usize) -> Option<Outcome> {
        let rule = &self.chart.states[id].rules[place];
        let (period, Timer { mut unspent, last_length, meanwhile, .. }) = self.look(id, place);
        match last_length {
            _ if period == 0 => {
                self.world.saw_if(unspent > 0, Feature::PeriodOfZero);
                unspent = 0;
            }
            Some(old) if period < old => {
                let earlier = unspent - self.call.dt;
                let (owed, begun) = (earlier / old, earlier % old);
                unspent = owed * period + begun.min(period) + self.call.dt;
                self.world.saw_if(owed > 0, Feature::OwedPeriodsShrank);
                if begun > period {
                    self.world.saw(Feature::PeriodCapped);
                    self.tally_shrinking(id, rule, meanwhile);
                }
            }
            Some(old) => self.world.saw_if(period > old && unspent >= old, Feature::PeriodGrew),
            None => self.world.saw_if(meanwhile.was_zero, Feature::PeriodGrewFromZero),
        }
        self.timer(id, place).unspent = unspent;
        if unspent < period {
            return None;
        }

        let has_backlog = period > 0 && unspent >= 2 * period;
        let Some(choice) = self.try_rule(id, rule, None) else {
            self.timer(id, place).unspent = unspent.checked_rem(period).unwrap_or(0);
            if has_backlog {
                self.tally_lost_backlog(rule);
            }
            return None;
        };
        self.world.saw_if(has_backlog, Feature::EveryBacklog);
        self.timer(id, place).unspent = unspent - period;
        Some(self.step(&[choice], 0))
    }

    /// Notes the timer's present length. Returns that, and the timer as it was.
    fn look(&mut self, id: Id, place: usize) -> (u64, Timer) {
        let length = self.length_of(&self.chart.states[id].rules[place]).expect("it is a timer");
        let timer = self.timer(id, place);
        let before = *timer;
        timer.last_length = (length > 0).then_some(length);
        timer.meanwhile = Meanwhile { was_zero: length == 0, ..Meanwhile::default() };
        (length, before)
    }

    pub(super) fn length_of(&self, rule: &Rule) -> Option<u64> {
        rule.trigger.length().map(|length| self.length(length))
    }

    pub(super) fn timer(&mut self, id: Id, place: usize) -> &mut Timer {
        &mut self.live(id).timers[place]
    }

    /// Where and when a length shrank so far that time was cut off.
    fn tally_shrinking(&self, id: Id, rule: &Rule, meanwhile: Meanwhile) {
        let Self { chart, world, .. } = self;
        if let Some(Length::Changing { by, .. }) = rule.trigger.length() {
            world
                .saw_if(matches!(by, Reading::Bit(_) | Reading::AllBits), Feature::ShrankByContext);
            world.saw_if(matches!(by, Reading::Datum(_)), Feature::ShrankByData);
        }
        world.saw_if(meanwhile.changed_within_tick, Feature::ShrankWithinTick);
        world.saw_if(meanwhile.skipped, Feature::ShrankWhileSkipped);
        world.saw_if(meanwhile.suspended, Feature::ShrankWhileSuspended);
        let is_in_region = chart.lineage(id).skip(1).any(|outer| chart.is_parallel(outer));
        world.saw_if(is_in_region, Feature::ShrankInRegion);
        world.saw_if(chart.is_mounted, Feature::ShrankInMounted);
        let is_after = matches!(rule.trigger, Trigger::After(_));
        let saved = if is_after { Feature::SavedDelay } else { Feature::SavedPeriod };
        world.saw_if(meanwhile.saved, saved);
    }

    fn tally_lost_backlog(&mut self, rule: &Rule) {
        let guard_holds = self.passes(rule.guard.as_ref(), self.world.bits.get());
        self.world.saw(match rule.target {
            Some(Target::Conduit(_)) if guard_holds => Feature::BacklogLostToConduit,
            Some(Target::Pop(_)) if guard_holds => Feature::BacklogLostToPop,
            _ => Feature::BacklogLostToGuard,
        });
    }
}
