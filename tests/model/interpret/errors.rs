//! Errors: offering the first of a step, and returning the first that is left.

use statemachine::{FaultKind, Outcome};

use super::select::Choice;
use super::{Machine, Stimulus};
use crate::chart::Trigger;
use crate::feature::Feature;
use crate::rig::failure::{DROPPED, Failure};
use crate::rig::probe::fault_line;

impl<'a> Machine<'a> {
    /// Runs the `try` of a rule, and tells whether the rule stands.
    pub(super) fn attempt(&mut self, choice: &Choice<'a>) -> bool {
        let before = self.call.errors.len();
        self.run_all(&choice.rule.attempt, choice.n);
        let has_failed = self.call.errors.len() > before;
        self.world.saw_if(has_failed, Feature::TryFailed);
        self.world.saw_if(
            has_failed && matches!(choice.rule.trigger, Trigger::After(_)),
            Feature::TryFailedOnTimer,
        );
        !has_failed
    }

    /// Follows each step. Tells whether a rule made a transition.
    pub(super) fn offer_error(&mut self) -> bool {
        let place = self.call.old_errors;
        let mut outcome = Outcome::Ignored;
        if let Some(n) =
            self.call.errors.get(place).map(|it| it.n).filter(|_| !self.must_end_call())
        {
            let mut choices = self.select(Stimulus::Error(n));
            choices.truncate(1);
            if let [choice] = &choices[..] {
                self.world.saw(Feature::ErrorTaken);
                self.call.errors.remove(place);
                outcome = self.step(&choices, 0);
                self.call.moved.extend((outcome == Outcome::Transitioned).then_some(choice.source));
            }
        }
        self.call.old_errors = self.call.errors.len();
        outcome == Outcome::Transitioned
    }

    /// Ends a call that has met `errors`.
    pub(super) fn give_back(&self, errors: impl IntoIterator<Item = Failure>) {
        let mut errors = errors.into_iter();
        self.world.returned.set(errors.next().map(|first| (first, self.chart.name.clone())));
        for _ in errors {
            self.world.saw(Feature::ErrorDropped);
            if self.world.is_observed && !self.chart.is_mounted && !self.world.panicked.get() {
                self.world.print(DROPPED.into());
            }
        }
    }

    /// Makes one call of `earlier`, which has returned that, and the call that has just ended.
    pub(super) fn join_calls(&self, earlier: Option<(Failure, String)>) {
        self.give_back(earlier.into_iter().chain(self.world.returned.take()).map(|(it, _)| it));
    }

    pub(super) fn stop_if_failed(&mut self) {
        let earlier = self.world.returned.take();
        if earlier.is_some() && !self.world.panicked.get() {
            self.world.saw(Feature::FailedStart);
            self.stop(0);
            self.join_calls(earlier);
        }
    }

    /// What the error of a mounted machine makes of its `outcome`.
    pub(super) fn take_over_error(&mut self, outcome: Outcome) -> Outcome {
        let Some((failure, machine)) = self.world.returned.take() else { return outcome };
        if self.chart.manner.fails {
            self.world.saw(Feature::MountedErrorPassedOn);
            self.call.errors.push(failure);
            return outcome;
        }
        self.world.saw(Feature::MountedErrorFault);
        self.world.print(fault_line(&machine, FaultKind::Error, None));
        Outcome::Faulted
    }
}
