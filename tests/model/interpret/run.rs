//! A call from beginning to end: its own step, settling, kept events and faults.

use statemachine::{FaultKind, Outcome};

use super::entry::Arrival;
use super::kept::only_defer;
use super::select::Choice;
use super::{Datum, Fault, Machine, Progress, Stimulus};
use crate::chart::{Data, ROOT};
use crate::feature::Feature;
use crate::rig::call::{Name, Signal};
use crate::rig::driver::ARGUMENT_TAG;
use crate::rig::probe::fault_line;

const DEFAULT_QUEUE: usize = 16;
const DEFAULT_SETTLE: u32 = 1000;

impl<'a> Machine<'a> {
    pub(super) fn start(&mut self, head_start: u64) -> Outcome {
        self.start_with(Datum { tag: ARGUMENT_TAG, bumps: 0 }, head_start)
    }

    fn start_with(&mut self, argument: Datum, head_start: u64) -> Outcome {
        let mut arrival = Arrival::default();
        if matches!(self.chart.states[ROOT].data, Some(Data::Required)) {
            self.world.saw(Feature::StartArgument);
            arrival.given.insert(ROOT, argument);
        }
        self.descend(ROOT, &mut arrival);
        self.arrive(arrival, head_start);
        self.call.matched = true;
        self.complete(Some(Outcome::Handled))
    }

    /// Exits every state, and hands back the machine's own datum.
    pub(super) fn stop(&mut self, dt: u64) -> Option<Datum> {
        self.call.dt = dt;
        self.exit(ROOT);
        let datum = self.live(ROOT).datum;
        let errors = std::mem::take(&mut self.call.errors);
        self.give_back(errors);
        *self = Self::new(self.chart, self.world);
        datum
    }

    pub(super) fn restart(&mut self) {
        self.world.saw(Feature::Restart);
        let argument = self.stop(0);
        let earlier = self.world.returned.take();
        match argument {
            Some(argument) => self.start_with(argument, 0),
            None => self.start(0),
        };
        self.join_calls(earlier);
    }

    pub(super) fn signal(&mut self, signal: Signal) -> Outcome {
        if self.is_finished() {
            return Outcome::Ignored;
        }
        let is_delegate = Name::DELEGATES.contains(&signal.name);
        let stimulus =
            if is_delegate { Stimulus::Delegate(signal) } else { Stimulus::Event(signal) };
        let choices = self.select(stimulus);
        let outcome = self.take(stimulus, &choices);
        self.complete(Some(outcome))
    }

    fn take(&mut self, stimulus: Stimulus, choices: &[Choice<'a>]) -> Outcome {
        if choices.is_empty() {
            return Outcome::Ignored;
        }
        self.call.matched = true;
        match stimulus {
            Stimulus::Event(event) if only_defer(choices) => {
                self.keep(event, choices);
                Outcome::Deferred
            }
            _ => self.step(choices, 0),
        }
    }

    /// Ends a call. A tick has no `outcome` of its own, and answers for all that happened in it.
    pub(super) fn complete(&mut self, outcome: Option<Outcome>) -> Outcome {
        self.settle();
        if self.call.matched {
            self.offer_kept_events();
        }
        if self.is_finished() {
            self.world.saw(Feature::MachineFinished);
            self.kept.clear();
        }
        let Progress { fault, transitioned, errors, .. } = std::mem::take(&mut self.call);
        self.world.saw_if(fault.is_some() && !errors.is_empty(), Feature::ErrorAfterFault);
        let outcome = match fault {
            None if transitioned => outcome.unwrap_or(Outcome::Transitioned),
            None => outcome.unwrap_or(Outcome::Handled),
            Some(Fault::Mounted) => {
                self.world.saw(Feature::MountedFault);
                Outcome::Faulted
            }
            Some(Fault::Own(kind, event)) => {
                self.report(kind, event);
                Outcome::Faulted
            }
        };
        self.give_back(errors);
        outcome
    }

    pub(super) fn settle(&mut self) {
        let limit = self.settle_limit();
        loop {
            self.offer_error();
            if self.must_end_call() {
                return;
            }
            let always = self.select(Stimulus::Always);
            if always.is_empty() && self.call.raised.is_empty() {
                return;
            }
            if self.call.steps == limit {
                return self.fault(FaultKind::Unsettled { steps: limit }, None);
            }
            let (stimulus, choices) = if always.is_empty() {
                let raised = self.call.raised.pop_front().expect("one is pending");
                (raised, self.select(raised))
            } else {
                (Stimulus::Always, always)
            };
            if self.take(stimulus, &choices) != Outcome::Ignored {
                self.call.steps += 1;
                self.world
                    .saw_if(matches!(stimulus, Stimulus::Event(_)), Feature::RaisedEventTaken);
            }
        }
    }

    pub(super) fn raise(&mut self, event: Signal) {
        let capacity = self.queue_capacity();
        let events = self.call.raised.iter().filter(|it| matches!(it, Stimulus::Event(_)));
        if events.count() == capacity {
            self.fault(FaultKind::RaisedQueueFull { capacity }, Some(event));
        } else {
            self.call.raised.push_back(Stimulus::Event(event));
        }
    }

    /// Each machine reports the first of its own faults, even after that of a mounted one.
    pub(super) fn fault(&mut self, kind: FaultKind, event: Option<Signal>) {
        if !matches!(self.call.fault, Some(Fault::Own(..))) {
            self.call.fault = Some(Fault::Own(kind, event));
        }
    }

    /// Makes what a mounted machine did a part of this call.
    pub(super) fn absorb(&mut self, mounted: Outcome) {
        let mounted = self.take_over_error(mounted);
        self.call.transitioned |= mounted == Outcome::Transitioned;
        if mounted == Outcome::Faulted {
            self.call.fault.get_or_insert(Fault::Mounted);
        }
    }

    pub(super) fn report(&mut self, kind: FaultKind, event: Option<Signal>) {
        self.world.saw(match kind {
            FaultKind::RaisedQueueFull { .. } => Feature::RaisedQueueFull,
            FaultKind::KeptQueueFull { .. } => Feature::KeptQueueFull,
            FaultKind::StackFull { .. } => Feature::StackFull,
            FaultKind::Unsettled { .. } => Feature::Unsettled,
            _ => Feature::InvalidDt,
        });
        if self.chart.has_fault_hook {
            self.world.print(fault_line(&self.chart.name, kind, event.map(|it| it.to_string())));
        } else {
            self.world.saw(Feature::FaultPanic);
            self.world.print(format!("panic {kind}"));
            self.world.panicked.set(true);
        }
    }

    pub(super) fn must_end_call(&self) -> bool {
        self.call.fault.is_some() || self.is_finished()
    }

    pub(super) fn is_finished(&self) -> bool {
        self.is_done(ROOT, &self.active_ids())
    }

    pub(super) fn settle_limit(&self) -> u32 {
        self.chart.settle.unwrap_or(DEFAULT_SETTLE)
    }

    pub(super) fn queue_capacity(&self) -> usize {
        self.chart.queue.unwrap_or(DEFAULT_QUEUE)
    }
}
