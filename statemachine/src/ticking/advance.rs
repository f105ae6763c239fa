use super::{Part, Parts};
use crate::__private::merge;
use crate::signals::Observer;
use crate::{Machine, Outcome};

/// Passes time so that timers do the same at any frame rate. Every [`Machine`] has it.
///
/// ```
/// use statemachine::ticking::Advance;
///
/// statemachine::state_machine! {
///     machine Fuse {
///         initial Three;
///         state Three { after 1s => Two; }
///         state Two { after 1s => One; }
///         state One { after 1s => Blown; }
///         final Blown;
///     }
/// }
///
/// let (mut ticked, mut advanced) = (Fuse::start(), Fuse::start());
/// ticked.tick(3.5);
/// advanced.advance(3.5, &mut ());
/// assert_eq!((ticked.state(), advanced.state()), (FuseState::Two, FuseState::Blown));
/// ```
pub trait Advance<Cx: ?Sized = ()>: Machine<Cx> {
    /// Passes `dt` as several ticks, which end at each timer's deadline and add up to `dt`.
    ///
    /// The outcome is the weightiest of theirs. A fault ends the call, and the rest of `dt` is lost. More ticks of no
    /// length in a row than `settle` allows are the fault [`Unsettled`](crate::FaultKind::Unsettled).
    #[inline]
    fn advance(&mut self, dt: Self::Time, cx: &mut Cx) -> Outcome {
        self.advance_observed(dt, cx, &mut ())
    }

    /// [`advance`](Self::advance), with [signals](crate::signals).
    #[inline]
    fn advance_observed(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Outcome {
        let (mut parts, mut outcome) = (Parts::of(dt, Self::__SETTLE), Outcome::Ignored);
        while !self.is_finished() {
            match parts.next(outcome, || self.next_timer(cx)) {
                Part::Tick(dt) => outcome = merge(outcome, self.tick_observed(dt, cx, observer)),
                Part::Unsettled => {
                    self.__give_up(cx, observer);
                    return Outcome::Faulted;
                }
                Part::Over => break,
            }
        }
        outcome
    }
}

impl<M: Machine<Cx>, Cx: ?Sized> Advance<Cx> for M {}
