//! The second half of `restore`, in which generated code fills the gaps of a draft and enters what is new.

#![allow(async_fn_in_trait)]

use core::convert::Infallible;

use super::drafts::{Async, Draft, Hole, Plain, Undivided};
use super::findings::{Cause, Remedy};
use super::{SavedState, name};
use crate::__private::mount::Pairing;
use crate::__private::{Mounted, OnError, Report, broken};
use crate::saving::{Repair, Restorable};
use crate::signals::Observer;
use crate::{Inspect, Outcome};

/// One `restore`, of the mounted machines too.
pub struct Mending<R> {
    pub(crate) report: R,
    /// How many times it has entered something.
    pub entries: usize,
    /// The states at hand are in a frame of a stack, so those that are entered are suspended at once.
    pub is_suspended: bool,
}

impl<R: FnMut(Repair)> Mending<R> {
    pub(crate) fn new(report: R) -> Self {
        Self { report, entries: 0, is_suspended: false }
    }

    fn note<S: SavedState>(&mut self, cause: Cause, remedy: Remedy) {
        self.entries += usize::from(remedy != Remedy::GiveValue);
        (self.report)(Repair { machine: S::MACHINE, cause, remedy });
    }

    pub fn fill<S: SavedState, T>(
        &mut self,
        place: &mut super::Field<T>,
        state: Option<S>,
        field: &'static str,
        value: impl FnOnce() -> T,
    ) {
        if place.0.is_none() {
            place.0 = Some(value());
            self.note::<S>(Cause::NoField { state: name(state), field }, Remedy::GiveValue);
        }
    }

    pub fn enter<S: SavedState, Made>(&mut self, hole: &Hole<S, Made>) {
        self.note::<S>(
            hole.cause(),
            if hole.region.is_some() { Remedy::Enter } else { Remedy::EnterInitial },
        );
    }

    pub fn mount<S: SavedState>(&mut self, state: S) {
        self.note::<S>(Cause::NoMounted(state.name()), Remedy::Enter);
    }
}

type StateOf<D> = <<D as Draft>::Machine as Inspect>::State;

/// The draft of a plain machine that runs on `Cx`. It has no obstacle.
#[diagnostic::on_unimplemented(
    message = "the saved machine does not run on the context `{Cx}`",
    label = "cannot be restored on `{Cx}`"
)]
pub trait Mend<Cx: ?Sized>: Draft<Machine: Inspect> {
    type Error;

    fn mend(
        &mut self,
        mending: &mut Mending<impl FnMut(Repair)>,
        on_error: OnError,
        cx: &mut Cx,
        observer: &mut impl Observer<StateOf<Self>>,
    ) -> (Self::Machine, Report<Self::Error>);
}

/// The same for a machine of either `Manner`, where the caller can wait.
#[diagnostic::on_unimplemented(
    message = "the saved machine does not run on the context `{Cx}`",
    label = "cannot be restored on `{Cx}`"
)]
pub trait MendLater<Manner, Cx: ?Sized>: Draft<Machine: Inspect> {
    type Error;

    async fn mend(
        &mut self,
        mending: &mut Mending<impl FnMut(Repair)>,
        on_error: OnError,
        cx: &mut Cx,
        observer: &mut impl Observer<StateOf<Self>>,
    ) -> (Self::Machine, Report<Self::Error>);
}

impl<D: Mend<Cx>, Cx: ?Sized> MendLater<Plain, Cx> for D {
    type Error = D::Error;

    async fn mend(
        &mut self,
        mending: &mut Mending<impl FnMut(Repair)>,
        on_error: OnError,
        cx: &mut Cx,
        observer: &mut impl Observer<StateOf<Self>>,
    ) -> (Self::Machine, Report<D::Error>) {
        Mend::mend(self, mending, on_error, cx, observer)
    }
}

impl<M: Inspect, Cx: ?Sized> Mend<Cx> for Undivided<M> {
    type Error = Infallible;

    fn mend(
        &mut self,
        _: &mut Mending<impl FnMut(Repair)>,
        _: OnError,
        _: &mut Cx,
        _: &mut impl Observer<M::State>,
    ) -> (M, Report<Infallible>) {
        (self.take(), Report::of(Outcome::Handled))
    }
}

impl<M: Inspect, Cx: ?Sized> MendLater<Async, Cx> for Undivided<M> {
    type Error = Infallible;

    async fn mend(
        &mut self,
        _: &mut Mending<impl FnMut(Repair)>,
        _: OnError,
        _: &mut Cx,
        _: &mut impl Observer<M::State>,
    ) -> (M, Report<Infallible>) {
        (self.take(), Report::of(Outcome::Handled))
    }
}

impl<M: Restorable<__Draft: Mend<Cx>>, Cx: ?Sized, T> Pairing<'_, M, Cx, T> {
    pub fn mend(
        self,
        (mounted, draft): (&mut Mounted<M>, &mut M::__Draft),
        mending: &mut Mending<impl FnMut(Repair)>,
        on_error: OnError,
        mut relay: impl Observer<M::State>,
    ) -> Report<<M::__Draft as Mend<Cx>>::Error> {
        let (machine, report) = Mend::mend(draft, mending, on_error, self.0, &mut relay);
        mounted.0 = Some(machine);
        report
    }
}

impl<M: Restorable<__Draft: MendLater<M::__Manner, Cx>>, Cx: ?Sized, T> Pairing<'_, M, Cx, T> {
    pub async fn mend_later(
        self,
        (mounted, draft): (&mut Mounted<M>, &mut M::__Draft),
        mending: &mut Mending<impl FnMut(Repair)>,
        on_error: OnError,
        mut relay: impl Observer<M::State>,
    ) -> Report<<M::__Draft as MendLater<M::__Manner, Cx>>::Error> {
        let (machine, report) = MendLater::mend(draft, mending, on_error, self.0, &mut relay).await;
        mounted.0 = Some(machine);
        report
    }
}

/// Takes the calls above for a machine that cannot be mounted at all, which has its own compile error.
pub trait NoMending: Sized {
    fn mend(self, _: impl Sized, _: impl Sized, _: OnError, _: impl Sized) -> Report<Infallible> {
        broken()
    }

    fn mend_later(
        self,
        _: impl Sized,
        _: impl Sized,
        _: OnError,
        _: impl Sized,
    ) -> Report<Infallible> {
        broken()
    }
}

impl<M, Cx: ?Sized, T> NoMending for Pairing<'_, M, Cx, T> {}
