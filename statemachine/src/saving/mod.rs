//! Loading a save into a definition that has changed since.
//!
//! `Deserialize` has no context, so it refuses a save that does not fit. A [`Saved`] is read from the same bytes,
//! and its `restore` repairs what no longer fits.
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use statemachine::saving::Saved;
//!
//! statemachine::state_machine! {
//!     #[derive(Serialize, Deserialize)]
//!     machine Guard(shouts: u32) {
//!         initial Alert;
//!         state Alert { initial Shouting; state Shouting { enter { *shouts += 1; } } }
//!     }
//! }
//!
//! // `Alert` had no states inside it then.
//! let saved: Saved<Guard> = serde_json::from_str(r#"{"version":1,"states":{"Alert":{}}}"#)?;
//! let mut shouts = 0;
//! let guard = saved.restore(&mut shouts, |repair| println!("{repair}"))?;
//! assert_eq!((guard.state(), shouts), (GuardState::Shouting, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The repository's `docs/saving.md` is the manual.

mod repair;

use core::fmt;
use core::marker::PhantomData;

use serde::{Deserialize, Deserializer};

pub use repair::{Repair, RepairKind, RestoreError};

use crate::__private::OnError;
use crate::__private::saving::findings::{Cause, Remedy};
use crate::__private::saving::{Async, Draft, Mend, MendLater, Mending, Plain, ReadDraft, Reading};
use crate::Inspect;
use crate::signals::Observer;

/// How many different things that were left out a [`Saved`] can name. It counts the rest.
const NOTED_REPAIRS: usize = 32;

/// A machine that has a [`Saved`] form. Every machine is one.
pub trait Restorable: Inspect + Sized {
    #[doc(hidden)]
    type __Draft: Draft<Machine = Self>;
    #[doc(hidden)]
    type __Manner;
}

/// The bound for generic code that restores a machine on `Cx`, unless that is an `async machine`.
pub trait Restore<Cx: ?Sized>: Restorable<__Manner = Plain, __Draft: Mend<Cx>> {}

impl<M: Restorable<__Manner = Plain, __Draft: Mend<Cx>>, Cx: ?Sized> Restore<Cx> for M {}

/// The save of a machine `M` as it was read, which may not fit the definition yet. It needs no heap.
///
/// Leave the second parameter out. It is why `restore` returns a future for an `async machine`.
pub struct Saved<M: Restorable, Manner = <M as Restorable>::__Manner> {
    draft: M::__Draft,
    /// Those that reading it has made.
    repairs: [Option<Repair>; NOTED_REPAIRS],
    count: usize,
    pub(crate) obstacle: Option<RestoreError>,
    manner: PhantomData<Manner>,
}

impl<'de, M: Restorable<__Draft: ReadDraft<'de>>, Manner> Deserialize<'de> for Saved<M, Manner> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut draft = M::__Draft::new();
        let mut repairs = [None; NOTED_REPAIRS];
        let mut reading = Reading::new(&mut repairs);
        reading.read(&mut draft, deserializer)?;
        let Reading { count, obstacle, .. } = reading;
        Ok(Self { draft, repairs, count, obstacle, manner: PhantomData })
    }
}

impl<M: Restorable, Manner> Saved<M, Manner> {
    fn begin<R: FnMut(Repair)>(&self, mut report: R) -> Result<Mending<R>, RestoreError> {
        self.obstacle.map_or(Ok(()), Err)?;
        self.repairs.iter().flatten().copied().for_each(&mut report);
        if let (Some(last), others @ 1..) =
            (self.repairs[NOTED_REPAIRS - 1], self.count.saturating_sub(NOTED_REPAIRS))
        {
            report(Repair { cause: Cause::Others(others), remedy: Remedy::LeaveOut, ..last });
        }
        Ok(Mending::new(report))
    }
}

impl<M: Restorable> Saved<M, Plain> {
    /// Makes the machine, and gives each repair to `report`. It runs hooks, and settles, only if it enters something.
    ///
    /// # Errors
    /// If the save lacks a field that has no default of either kind.
    pub fn restore<Cx: ?Sized>(
        mut self,
        cx: &mut Cx,
        report: impl FnMut(Repair),
    ) -> Result<M, RestoreError>
    where
        M::__Draft: Mend<Cx>,
    {
        // To hand `self` to `restore_observed` would cost a debug build one more copy of it.
        let mending = &mut self.begin(report)?;
        Ok(Mend::mend(&mut self.draft, mending, OnError::Fault, cx, &mut ()).0)
    }

    /// [`restore`](Self::restore), with [signals](crate::signals).
    ///
    /// # Errors
    /// As for `restore`.
    pub fn restore_observed<Cx: ?Sized>(
        mut self,
        cx: &mut Cx,
        report: impl FnMut(Repair),
        observer: &mut impl Observer<M::State>,
    ) -> Result<M, RestoreError>
    where
        M::__Draft: Mend<Cx>,
    {
        let mending = &mut self.begin(report)?;
        Ok(Mend::mend(&mut self.draft, mending, OnError::Fault, cx, observer).0)
    }
}

impl<M: Restorable> Saved<M, Async> {
    /// The same for an `async machine`.
    ///
    /// # Errors
    /// If the save lacks a field that has no default of either kind.
    pub async fn restore<Cx: ?Sized>(
        self,
        cx: &mut Cx,
        report: impl FnMut(Repair),
    ) -> Result<M, RestoreError>
    where
        M::__Draft: MendLater<Async, Cx>,
    {
        self.restore_observed(cx, report, &mut ()).await
    }

    /// The same, with [signals](crate::signals).
    ///
    /// # Errors
    /// As for `restore`.
    pub async fn restore_observed<Cx: ?Sized>(
        mut self,
        cx: &mut Cx,
        report: impl FnMut(Repair),
        observer: &mut impl Observer<M::State>,
    ) -> Result<M, RestoreError>
    where
        M::__Draft: MendLater<Async, Cx>,
    {
        let mending = &mut self.begin(report)?;
        Ok(MendLater::mend(&mut self.draft, mending, OnError::Fault, cx, observer).await.0)
    }
}

impl<M: Restorable, Manner> fmt::Debug for Saved<M, Manner> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Saved").field("obstacle", &self.obstacle).finish_non_exhaustive()
    }
}
