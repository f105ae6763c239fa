//! `sync_to`: a walk over one copy of a machine that runs the hooks of the states that the other lacks.

use proc_macro2::{Ident, TokenStream};

use crate::emit::engine::states::inspect;
use crate::emit::engine::steps::{hooks, mounts};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{ACTIVE, STACK};
use crate::emit::writing::names::Names;
use crate::emit::writing::routines::Function;
use crate::plan::layout::Slot;
use crate::resolve::code::Fact;
use crate::resolve::graph::{HookKind, ROOT, StateId, StateKind};

/// `other` is the other copy, as long as it is in every state on the way here.
fn sync_parameters(w: &Writer) -> TokenStream {
    let Names { support, option, .. } = w.names;
    code!(mut other: #option<&mut Self>, direction: #support::Direction,)
}

pub fn sync(w: &Writer, state: StateId) -> Ident {
    w.routine(state, &["sync", w.names.snake(state)], move |w| {
        let support = &w.names.support;
        let is_in = (state != ROOT).then(|| inspect::fact(w, Fact::IsIn(state))).into_iter();
        let enter = hooks::hooks_with_signals(w, HookKind::Enter, state);
        let exit = hooks::hooks_with_signals(w, HookKind::Exit, state);
        let below = match w.graph[state].kind {
            StateKind::Leaf | StateKind::Final => mounts::sync_mounted(w, state),
            _ if w.graph[state].stack.is_some() => sync_frames(w, state),
            _ => sync_children(w, state),
        };
        let body = code! {
            #(other = other.filter(|other| other.#is_in());)*
            if other.is_none() && direction == #support::Direction::Enter { #enter }
            #below
            if other.is_none() && direction == #support::Direction::Exit { #exit }
        };
        w.method(&sync_parameters(w), body)
    })
}

fn sync_children(w: &Writer, state: StateId) -> TokenStream {
    let child = |child| {
        let call = w.invoke(&sync(w, child), &code!(other.as_deref_mut(), direction,));
        code!(#call;)
    };
    if !w.graph.is_parallel(state) {
        let arm = |inner| {
            let call = (!is_synced_by_value(w, inner)).then(|| child(inner))?;
            Some(code!({ #call }))
        };
        return w.match_below(state, &|_| true, &arm, &sync_leaf_by_value(w, state));
    }
    let support = &w.names.support;
    let regions = &w.graph[state].children;
    let forward = regions.iter().copied().map(child);
    let backward = regions.iter().rev().copied().map(child);
    code!(if direction == #support::Direction::Enter { #(#forward)* } else { #(#backward)* })
}

/// A suspended state has been entered and not exited, so the copies are compared level by level
/// of their stacks, with the active children as the top level.
fn sync_frames(w: &Writer, owner: StateId) -> TokenStream {
    let support = &w.names.support;
    let swap = swap_level(w, owner);
    let count = w.ask_slot(owner, Slot::Stack, &code!(len()));
    let children = sync_children(w, owner);
    code! {
        let (top, mut turn) = (#count, 0);
        while turn <= top {
            let level = if direction == #support::Direction::Enter { turn } else { top - turn };
            turn += 1;
            self.#swap(level);
            let mut other = other.as_deref_mut().and_then(|other| other.#swap(level).then_some(other));
            #children
            other.map(|other| other.#swap(level));
            self.#swap(level);
        }
    }
}

/// Trades a level of the stack with the active children, and tells whether there is such a level.
fn swap_level(w: &Writer, owner: StateId) -> Ident {
    w.routine(owner, &["swap_level_of", w.names.snake(owner)], move |w| {
        let borrow = w.borrow_stack(owner);
        let body = code!(#borrow if level < #STACK.len() { #STACK.swap(level, #ACTIVE); } level <= #STACK.len());
        Function::plain(code!(&mut self, level: usize), body).returning(&code!(bool))
    })
}

/// A routine for each leaf would cost a large machine more to check than all its derives do.
fn is_synced_by_value(w: &Writer, state: StateId) -> bool {
    w.plan.size.is_compact && w.graph[state].children.is_empty() && w.graph[state].mount.is_none()
}

fn sync_leaf_by_value(w: &Writer, parent: StateId) -> TokenStream {
    if !w.graph[parent].children.iter().any(|&child| is_synced_by_value(w, child)) {
        return code!({});
    }
    let Names { support, option, .. } = w.names;
    let active = active_child(w, parent);
    let enter = hooks::of_value(w, HookKind::Enter, &code!(leaf));
    let exit = hooks::of_value(w, HookKind::Exit, &code!(leaf));
    code!({
        let theirs = other.as_deref().and_then(|other| other.#active());
        if let #option::Some(leaf) = self.#active().filter(|&leaf| theirs != #option::Some(leaf)) {
            if direction == #support::Direction::Enter { #enter } else { #exit }
        }
    })
}

fn active_child(w: &Writer, parent: StateId) -> Ident {
    w.routine(parent, &["active_child_of", w.names.snake(parent)], move |w| {
        let Names { option, state, .. } = w.names;
        let arm = |child| {
            let value = w.state_value(child);
            Some(code!(#option::Some(#value)))
        };
        let body = w.match_below(parent, &|_| true, &arm, &code!(#option::None));
        Function::plain(code!(&self), body).returning(&code!(#option<#state>))
    })
}
