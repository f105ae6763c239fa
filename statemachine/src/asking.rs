//! Questions about a machine's states and clocks. None changes the machine or runs a hook.
//!
//! ```
//! use statemachine::asking::*;
//!
//! statemachine::state_machine! {
//!     machine Dash(cooldown: u32) {
//!         time u32;
//!         initial Waiting;
//!         state Spent { initial Waiting; state Waiting { after *cooldown => Ready; } }
//!         state Ready;
//!     }
//! }
//!
//! let mut cooldown = 30;
//! let mut dash = Dash::start(&mut cooldown);
//! dash.tick(10, &mut cooldown);
//! assert_eq!(dash.time_in(DashState::Waiting), Some(10));
//! assert_eq!(dash.time_left(DashState::Waiting, &cooldown), Some(20));
//! assert_eq!(dash.leaf_in(DashState::Spent), Some(DashState::Waiting));
//! ```

use crate::Inspect;

/// The questions that need no context.
pub trait AskStates: Inspect {
    /// The clock of `state`, or `None` if it is inactive or has no clock.
    ///
    /// A state has one if it has an `after`, if `time_in!` names it, or if its parent remembers it.
    fn time_in(&self, state: Self::State) -> Option<Self::Time>;

    /// The first active leaf that is `state` or lies inside it.
    fn leaf_in(&self, state: Self::State) -> Option<Self::State>;
}

/// The question that needs the context, in which the lengths of timers may be.
///
/// A machine that declares no context implements this for every `Cx`: pass `&()`.
pub trait AskTimers<Cx: ?Sized = ()>: Inspect {
    /// The time until the next `after` or `every` that is written in `state` itself is due.
    ///
    /// It is `None` if the state is inactive or has no timer that is still waiting, as for
    /// [`next_timer`](crate::Machine::next_timer).
    #[inline]
    fn time_left(&self, _state: Self::State, _cx: &Cx) -> Option<Self::Time> {
        None
    }
}
