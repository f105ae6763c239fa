//! Finds out whether a call has changed anything, for Bevy's change detection.

use statemachine::signals::{Detail, DetailKind, Observer, Signal, Verdict};

/// Notes whether any of the user's code has run but guards and `update`s. All else that a machine does
/// to tell it is optimised away.
#[derive(Default)]
pub(super) struct Activity {
    pub has_acted: bool,
}

impl<S> Observer<S> for Activity {
    #[inline]
    fn signal(&mut self, _: Signal<S>) {}

    #[inline]
    fn detail(&mut self, detail: &Detail<'_>) {
        let is_idle = matches!(
            detail.kind(),
            DetailKind::Began
                | DetailKind::Ended(_)
                | DetailKind::Rule(
                    _,
                    Verdict::GuardFalse
                        | Verdict::NoWay
                        | Verdict::NoWayBack
                        | Verdict::AlreadyThere
                )
        );
        if !is_idle {
            self.has_acted = true;
        }
    }
}
