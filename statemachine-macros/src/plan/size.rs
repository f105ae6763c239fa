//! What a machine's size decides about the form of its code.

use crate::resolve::graph::Graph;

/// Counted as one for each leaf, and one more for each rule that it has or inherits.
const LARGEST_FLATTENED: usize = 1024;
const MOST_STATES_SPELT_OUT: usize = 100;
/// How many hooks or actions of a compact machine stand in one function. The time to check a
/// function grows faster than its length.
pub const ARMS_IN_GROUP: usize = 64;

#[derive(Clone, Copy)]
pub struct Size {
    /// A parent's rules are inlined into each leaf, as a hand-written `match` repeats them. In a larger
    /// machine the copies would cost more build time and space than the calls cost time.
    pub is_flattened: bool,
    /// Hooks are arms of one `enter` and one `exit`, and plain transitions share their code, which
    /// rustc checks in about half the time.
    pub is_compact: bool,
}

impl Size {
    pub fn of(graph: &Graph) -> Self {
        let mut flattened = 0;
        for leaf in graph.state_ids().filter(|&state| graph[state].children.is_empty()) {
            flattened +=
                1 + graph.lineage(leaf).map(|state| graph[state].rules.len()).sum::<usize>();
        }
        Self {
            is_flattened: flattened <= LARGEST_FLATTENED,
            is_compact: graph.states.len() - 1 > MOST_STATES_SPELT_OUT,
        }
    }
}
