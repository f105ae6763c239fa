//! Which routines of an async machine are async: those that await, or call one that does.
//!
//! A routine is written after its callers, which have to know. So such a machine is written twice, and
//! the first time only finds that out.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};

use super::Writer;
use crate::plan::splicing::MOST_SPLICES;

#[derive(Default)]
pub struct Waiting {
    async_routines: HashSet<String>,
    /// The routine that is being written.
    pub(super) current: Option<Ident>,
    awaiting: Vec<String>,
    /// Each caller with what it calls.
    calls: Vec<(String, String)>,
    copies: usize,
}

impl Waiting {
    /// What the second writing starts from.
    pub fn learned(self) -> Self {
        let mut async_routines: HashSet<String> = self.awaiting.into_iter().collect();
        let mut known = 0;
        while known < async_routines.len() {
            known = async_routines.len();
            for (caller, callee) in self.calls.iter().rev() {
                if async_routines.contains(callee) {
                    async_routines.insert(caller.clone());
                }
            }
        }
        Self { async_routines, ..Self::default() }
    }

    /// Whether one more copy of `routine` is worth its room.
    pub(super) fn takes_copy(&mut self, routine: &Ident) -> bool {
        let is_taken = self.copies < MOST_SPLICES && self.is_async(routine);
        self.copies += usize::from(is_taken);
        is_taken
    }

    pub(super) fn is_async(&self, routine: &Ident) -> bool {
        !self.async_routines.is_empty() && self.async_routines.contains(&routine.to_string())
    }
}

impl Writer<'_> {
    /// `.await`, in an async machine. It makes the routine that is being written async.
    pub fn wait(&self) -> Option<TokenStream> {
        let Waiting { current, awaiting, .. } = &mut *self.waiting.borrow_mut();
        self.graph.is_async.then(|| {
            awaiting.extend(current.as_ref().map(Ident::to_string));
            code!(.await)
        })
    }

    /// What follows a call of `routine`.
    pub fn wait_for(&self, routine: &Ident) -> Option<TokenStream> {
        let waiting = &mut *self.waiting.borrow_mut();
        if let Some(caller) = waiting.current.as_ref().filter(|_| self.graph.is_async) {
            waiting.calls.push((caller.to_string(), routine.to_string()));
        }
        waiting.is_async(routine).then(|| code!(.await))
    }
}

/// The output and the body of a function that is async. An `async fn` would store its arguments twice,
/// and keep `inline` from the code that is polled. To force that code inline would gain little but size.
pub fn as_future(output: &TokenStream, body: &TokenStream) -> (TokenStream, TokenStream) {
    (code!(impl ::core::future::Future<Output = #output>), code!(#[inline] async move { #body }))
}
