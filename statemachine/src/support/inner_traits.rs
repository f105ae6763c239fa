//! The supertraits that have what this crate alone calls on a machine. Their methods begin with `__`,
//! since a bound on the public trait brings them into scope beside the user's own.

use core::any::Any;

use super::engines::Writes;
use super::viewing::Viewed;
use super::{Charted, Clock, Direction};
use crate::signals::Observer;
use crate::{Describe, Inspect, Invariant, Machine, Outcome, State};

/// Of [`StateKey`](crate::StateKey).
pub trait Bits {
    /// Lets a signal cross into a machine that does not know this type.
    fn __to_bits(self) -> u64;

    fn __from_bits(bits: u64) -> Self;
}

#[diagnostic::do_not_recommend]
#[allow(clippy::cast_possible_truncation)]
impl<S: State> Bits for S {
    fn __to_bits(self) -> u64 {
        super::index_of(self) as u64
    }

    fn __from_bits(bits: u64) -> Self {
        S::ALL[bits as usize]
    }
}

/// Of [`Machine`](crate::Machine).
pub trait Lifecycle<Cx: ?Sized>: Inspect + Sized {
    /// The machine's `settle` setting.
    const __SETTLE: u32 = 1000;

    const __DERIVES_REFLECT: bool = false;

    /// Faults, since the timers have not come to rest. Only a machine with timers has it.
    fn __give_up(&mut self, _: &mut Cx, _: &mut impl Observer<Self::State>) {}

    /// The first that is false now, in this machine or in one mounted in it.
    #[inline]
    fn __broken_invariant(&self, _: &mut Cx) -> Option<&'static Invariant> {
        None
    }

    /// What a tick in the present states can change although no rule fires. Only a machine of the macro's tells.
    #[inline]
    fn __tick_writes(&self) -> Writes {
        Writes::NOTHING
    }

    /// A clone, for code that cannot ask for `Clone`. Only a machine that derives it has one.
    fn __copy(&self) -> Option<Self> {
        None
    }

    /// Runs every `exit` hook, in a tick of `dt`. Only dropping or `__start_anew` may follow.
    fn __exit_all(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    );

    /// The second half of a restart, which may get another context than the first.
    fn __start_anew(&mut self, cx: &mut Cx, observer: &mut impl Observer<Self::State>);

    /// Runs the `suspend` hooks of a mounted machine.
    fn __suspend(&mut self, cx: &mut Cx, observer: &mut impl Observer<Self::State>);

    /// Runs the `resume` hooks of a mounted machine.
    fn __resume(&mut self, cx: &mut Cx, observer: &mut impl Observer<Self::State>) -> Outcome;

    /// Runs the hooks of the states that `other` is not in. Only a machine that is `Clone` has it.
    #[inline]
    fn __sync(
        &mut self,
        _other: Option<&mut Self>,
        _: Direction,
        _: &mut Cx,
        _: &mut impl Observer<Self::State>,
    ) {
    }
}

/// Of [`Start`](crate::Start).
pub trait Launch<Args, Cx: ?Sized>: Inspect + Sized {
    /// Starts with the clocks at `head_start`, and tells whether that faulted.
    fn __start(
        args: Args,
        head_start: Clock<Self::Time>,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> (Self, Outcome);

    /// A clone of the arguments, if the machine derives `Clone`.
    fn __copy_arguments(_: &Args) -> Option<Args> {
        None
    }
}

/// A machine that the explorer takes: one of the macro's that is not async.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be explored on the context `{Cx}`",
    note = "the explorer takes a machine of `state_machine!` and its context, both by value; without a context, pass `()`",
    note = "an `async machine` cannot be explored"
)]
pub trait Explorable<Cx: ?Sized = ()>: Machine<Cx, State: Charted> + Describe + Viewed {
    /// How many of its events have no payload.
    #[doc(hidden)]
    const __PLAIN_EVENTS: usize = 0;
    /// Those events, unless their type is generic.
    #[doc(hidden)]
    const __PLAIN_VALUES: &'static [&'static dyn Any] = &[];

    #[doc(hidden)]
    fn __send_plain(&mut self, _place: usize, _: &mut Cx, _: &mut impl Observer<Self::State>) {}
}
