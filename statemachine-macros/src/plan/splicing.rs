//! Which routines of an async machine are copied into `send`, in place of a call.
//!
//! A future that awaits another stores that one's arguments, and no optimiser takes those stores away.
//! So a small machine's `send` is a single future, as a hand-written one is.

use std::collections::HashSet;

use super::needs::Needs;
use super::size::Size;
use crate::collections::Gather;
use crate::resolve::graph::{Graph, StateId};
use crate::resolve::key;
use crate::resolve::patterns::collect_bindings;

/// The rest are calls. It bounds the code, since a copy may have copies in it.
pub const MOST_SPLICES: usize = 400;

/// What a routine has in it of the code that the user wrote in its state.
#[derive(Clone, Copy)]
pub enum Holding {
    Nothing,
    Rules,
    Hooks,
}

pub struct Splicing<'g> {
    graph: &'g Graph,
    /// What any rule binds, which could hide a name from a hook that is copied into its arm.
    bound: HashSet<String>,
}

impl<'g> Splicing<'g> {
    pub fn new(graph: &'g Graph, needs: &Needs, size: Size) -> Option<Self> {
        if !graph.is_async || size.is_compact || needs.borrows_event_mutably {
            return None;
        }
        let mut bound = HashSet::new();
        for rule in &graph.rules {
            let mut bindings = rule.bindings.clone();
            let pattern = rule.attempt.iter().find_map(|attempt| attempt.pattern.as_deref());
            collect_bindings(pattern.unwrap_or_default(), &mut bindings);
            bound.extend(bindings.iter().map(|binding| key(&binding.name)));
        }
        Some(Self { graph, bound })
    }

    pub fn copies(&self, state: StateId, holding: Holding) -> bool {
        match holding {
            Holding::Nothing => true,
            Holding::Rules => self.copies_rules(state),
            Holding::Hooks => self.copies_hooks(state),
        }
    }

    fn copies_rules(&self, state: StateId) -> bool {
        let rules = self.graph[state].rules.iter().map(|&rule| &self.graph[rule]);
        !rules
            .gather(|rule| rule.deciding_code().chain(rule.acting_code()))
            .any(|code| code.uses.is_unique)
    }

    fn copies_hooks(&self, state: StateId) -> bool {
        self.graph[state].hooks.iter().map(|hook| &hook.body.uses).all(|uses| {
            let is_field =
                |word: &str| uses.fields.iter().any(|&field| key(&self.graph[field].name) == word);
            !uses.is_unique && uses.words.intersection(&self.bound).all(|word| is_field(word))
        })
    }
}
