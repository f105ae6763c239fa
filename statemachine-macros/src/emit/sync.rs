//! `sync_to`: a walk over one copy of a machine that runs the hooks of the states that the other lacks.

use proc_macro2::TokenStream;

use super::Emitter;
use super::routines::{Function, Routine};
use crate::plan::layout::Slot;
use crate::resolve::code::Query;
use crate::resolve::graph::{HookKind, ROOT, StateId, StateKind};

impl Emitter<'_> {
    /// `other` is the other copy, as long as it is in every state on the way here.
    fn sync_parameters(&self) -> TokenStream {
        let (support, option) = (&self.names.support, &self.names.option);
        code!(mut other: #option<&mut Self>, direction: #support::Direction,)
    }

    fn run_sync(&self, routine: Routine) -> TokenStream {
        let call = self.invoke(routine, &code!(other.as_deref_mut(), direction,));
        code!(#call;)
    }

    pub(super) fn sync(&self, state: StateId) -> Function {
        let support = &self.names.support;
        let is_in =
            (state != ROOT).then(|| self.name_of(Routine::Query(Query::IsIn(state)))).into_iter();
        let (enter, exit) = (
            self.hooks_with_signals(HookKind::Enter, state),
            self.hooks_with_signals(HookKind::Exit, state),
        );
        let below = match self.graph[state].kind {
            StateKind::Leaf | StateKind::Final => self.sync_mounted(state),
            _ if self.graph[state].stack.is_some() => self.sync_frames(state),
            _ => self.sync_children(state),
        };
        let body = code! {
            #(other = other.filter(|other| other.#is_in());)*
            if other.is_none() && direction == #support::Direction::Enter { #enter }
            #below
            if other.is_none() && direction == #support::Direction::Exit { #exit }
        };
        self.method(&self.sync_parameters(), body)
    }

    fn sync_children(&self, state: StateId) -> TokenStream {
        let child = |child| self.run_sync(Routine::Sync(child));
        if !self.graph.is_parallel(state) {
            return self.match_below(
                state,
                |_| true,
                |inner| Some(child(inner)).map(|call| code!({ #call })),
                &code!({}),
            );
        }
        let (support, regions) = (&self.names.support, &self.graph[state].children);
        let (forward, backward) =
            (regions.iter().copied().map(child), regions.iter().rev().copied().map(child));
        code!(if direction == #support::Direction::Enter { #(#forward)* } else { #(#backward)* })
    }

    /// A suspended state has been entered and not exited, so the copies are compared level by level
    /// of their stacks, with the active children as the top level.
    fn sync_frames(&self, owner: StateId) -> TokenStream {
        let (support, swap) = (&self.names.support, self.name_of(Routine::SwapLevel(owner)));
        let (count, children) =
            (self.ask_slot(owner, Slot::Stack, &code!(len())), self.sync_children(owner));
        code! {
            let (top, mut step) = (#count, 0);
            while step <= top {
                let level = if direction == #support::Direction::Enter { step } else { top - step };
                step += 1;
                self.#swap(level);
                let mut other = other.as_deref_mut().and_then(|other| other.#swap(level).then_some(other));
                #children
                other.map(|other| other.#swap(level));
                self.#swap(level);
            }
        }
    }

    /// Trades a level of the stack with the active children, and tells whether there is such a level.
    pub(super) fn swap_level(&self, owner: StateId) -> Function {
        let borrow = self.borrow_stack(owner);
        let body = code!(#borrow if level < stack.len() { stack.swap(level, active); } level <= stack.len());
        Function::plain(code!(&mut self, level: usize), body).returning(&code!(bool))
    }
}
