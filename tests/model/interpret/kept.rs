//! The events that `defer` keeps, with or without a deadline.

use statemachine::FaultKind;

use super::select::Choice;
use super::{Kept, Machine, Stimulus};
use crate::chart::Trigger;
use crate::feature::Feature;
use crate::rig::call::Signal;

impl Machine<'_> {
    /// Where `for` has kept an event of the same variant.
    fn rival(&self, event: Signal) -> Option<usize> {
        self.kept.iter().position(|it| it.deadline.is_some() && it.event.name == event.name)
    }

    pub(super) fn has_room(&self, event: Signal, choices: &[Choice]) -> bool {
        self.kept.len() < self.queue_capacity()
            || (limit(choices).is_some() && self.rival(event).is_some())
    }

    pub(super) fn keep(&mut self, event: Signal, choices: &[Choice]) {
        self.world.saw(Feature::Deferred);
        if !self.has_room(event, choices) {
            return self
                .fault(FaultKind::KeptQueueFull { capacity: self.queue_capacity() }, Some(event));
        }
        let deadline = limit(choices).map(|limit| self.now + limit);
        if let Some(rival) = self.rival(event).filter(|_| deadline.is_some()) {
            self.world.saw(Feature::BufferedReplaced);
            self.kept.remove(rival);
        }
        self.kept.push(Kept { event, sent_at: self.now, deadline });
    }

    pub(super) fn pass_time(&mut self, dt: u64) {
        self.now += dt;
        let before = self.kept.len();
        self.kept.retain(|it| it.deadline.is_none_or(|deadline| self.now <= deadline));
        self.world.saw_if(self.kept.len() < before, Feature::BufferedExpired);
    }

    pub(super) fn offer_kept_events(&mut self) {
        let mut place = 0;
        while place < self.kept.len() && !self.must_end_call() {
            let Kept { event, deadline, .. } = self.kept[place];
            let choices = self.select(Stimulus::Event(event));
            if choices.is_empty() && deadline.is_some() {
                self.world.saw(Feature::BufferedSurvived);
                place += 1;
            } else if choices.is_empty() {
                self.world.saw(Feature::KeptEventDropped);
                self.kept.remove(place);
            } else if only_defer(&choices) {
                let first_limit = limit(&choices).filter(|_| deadline.is_none());
                place = first_limit.map_or(place + 1, |limit| self.give_deadline(place, limit));
            } else {
                self.world.saw(if deadline.is_some() {
                    Feature::BufferedTaken
                } else {
                    Feature::KeptEventTaken
                });
                self.world.saw_if(deadline == Some(self.now), Feature::BufferedTakenAtDeadline);
                self.kept.remove(place);
                self.step(&choices, 0);
                self.settle();
                place = 0;
            }
        }
    }

    /// A `for` meets an event that a plain `defer` has kept. Gives the place of the next event.
    fn give_deadline(&mut self, place: usize, limit: u64) -> usize {
        self.world.saw(Feature::BufferedLate);
        let Kept { event, sent_at, .. } = self.kept[place];
        let rival = self.rival(event);
        if self.now > sent_at + limit || rival > Some(place) {
            self.kept.remove(place);
            return place;
        }
        self.kept[place].deadline = Some(sent_at + limit);
        rival.map_or(place + 1, |rival| {
            self.kept.remove(rival);
            place
        })
    }
}

fn limit(choices: &[Choice]) -> Option<u64> {
    choices.iter().find_map(|choice| choice.rule.kept_for).map(u64::from)
}

pub fn only_defer(choices: &[Choice]) -> bool {
    choices.iter().all(|choice| matches!(choice.rule.trigger, Trigger::Defer(_)))
}
