//! The observer of one step of the explorer.

use super::Coverage;
use crate::__private::details::{Call, Extra};
use crate::diagram::RuleId;
use crate::signals::{Detail, DetailKind, Observer, Signal, Verdict};
use crate::{FaultKind, StateKey};

/// The explorer's own observer. [`Explorer::call`](super::Explorer::call) hands it to a closure, to be passed on.
pub struct Watcher<'a, S> {
    coverage: Option<&'a mut Coverage>,
    guest: Option<&'a mut dyn Observer<S>>,
    /// A mounted machine has gone to another state.
    pub(super) has_inner_moved: bool,
    /// The length of the tick, in seconds or in units.
    pub(super) dt: f64,
    pub(super) fault: Option<FaultKind>,
    /// The last whose code has run. It tells one error from another.
    pub(super) rule: Option<RuleId>,
}

impl<'a, S> Watcher<'a, S> {
    pub(super) const fn alone() -> Self {
        Self {
            coverage: None,
            guest: None,
            has_inner_moved: false,
            dt: 0.0,
            fault: None,
            rule: None,
        }
    }

    pub(super) fn counting(coverage: &'a mut Coverage) -> Self {
        Self { coverage: Some(coverage), ..Self::alone() }
    }

    pub(super) fn telling(guest: &'a mut dyn Observer<S>) -> Self {
        Self { guest: Some(guest), ..Self::alone() }
    }
}

impl<S: StateKey> Observer<S> for Watcher<'_, S> {
    #[inline]
    fn signal(&mut self, signal: Signal<S>) {
        self.fault = self.fault.or(signal.fault());
        if let Signal::Mounted(_, inner) = signal {
            self.has_inner_moved |=
                matches!(inner.signal, Signal::Transition { from, to, .. } if from != to);
        }
        if let Some(coverage) = &mut self.coverage {
            coverage.signal(signal);
        }
        if let Some(guest) = &mut self.guest {
            guest.signal(signal);
        }
    }

    #[inline]
    fn detail(&mut self, detail: &Detail<'_>) {
        if let Extra::Call(Call::Tick(dt), ..) = detail.extra {
            self.dt = dt;
        }
        if let DetailKind::Rule(rule, Verdict::Fired | Verdict::TryFailed) = detail.kind() {
            self.rule = Some(rule);
        }
        if let Some(coverage) = &mut self.coverage {
            coverage.note_detail(detail);
        }
        if let Some(guest) = &mut self.guest {
            guest.detail(detail);
        }
    }
}
