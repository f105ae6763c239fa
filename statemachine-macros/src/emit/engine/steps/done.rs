//! Queues the `done` of a state that has finished.

use proc_macro2::{Ident, TokenStream};

use crate::emit::engine::call;
use crate::emit::engine::states::inspect;
use crate::emit::writing::Writer;
use crate::emit::writing::locals::CALL;
use crate::resolve::code::Fact;
use crate::resolve::graph::StateId;

/// Queues the `done` of a state that has just finished, if any rule can learn of it.
pub fn announcement(w: &Writer, state: StateId) -> Option<TokenStream> {
    w.needs.is_watched(w.graph, state).then(|| w.run(&announce(w, state)))
}

pub fn announce(w: &Writer, state: StateId) -> Ident {
    w.routine(state, &["announce", w.names.snake(state), "done"], move |w| {
        let value = w.state_value(state);
        let waiting = call::raised_count(w);
        let own = w.needs.awaited.contains(&state).then(|| {
            if w.graph.is_parallel(state) {
                code!(#CALL.done.push_parallel(#value, #waiting);)
            } else {
                code!(#CALL.done.push(#value, #waiting);)
            }
        });
        let parallel = w.graph[state].parent.filter(|&parent| w.graph.is_parallel(parent));
        let outer = parallel.and_then(|parallel| {
            let announcement = announcement(w, parallel)?;
            let is_done = inspect::ask(w, Fact::IsDone(parallel));
            Some(code!(if #is_done { #announcement }))
        });
        w.method(&code!(), code!(#own #outer))
    })
}
