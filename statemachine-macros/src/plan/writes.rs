//! What a tick can change although no rule fires, for the change detection of an engine.

use super::layout::{Layout, Slot};
use crate::resolve::graph::{Graph, StateId};

/// The runtime's `Writes` has the same bits.
const MACHINE: u8 = 1;
const CONTEXT: u8 = 2;

const MOST_ARMS: usize = 32;

/// The bits of a state include those of all that is around it.
pub enum TickWrites {
    Always(u8),
    /// For each leaf that has any. The optimiser folds a `match` on these into the arms of the tick.
    ByLeaf(Vec<(StateId, u8)>),
    /// For each state but the machine itself, which is quicker to compile.
    Table(Vec<u8>),
}

impl TickWrites {
    pub fn new(graph: &Graph, layout: &Layout) -> Self {
        let mut all: Vec<u8> = Vec::new();
        for state in graph.state_ids() {
            let around = graph[state].parent.map_or(0, |parent| all[parent.0]);
            all.push(around | own_writes(graph, layout, state));
        }
        let leaves = graph.state_ids().filter(|&state| graph[state].children.is_empty());
        let mut leaves: Vec<_> = leaves.map(|leaf| (leaf, all[leaf.0])).collect();
        let first = leaves.first().map_or(0, |&(_, bits)| bits);
        if leaves.iter().all(|&(_, bits)| bits == first) {
            return Self::Always(first);
        }
        leaves.retain(|&(_, bits)| bits != 0);
        if leaves.len() <= MOST_ARMS { Self::ByLeaf(leaves) } else { Self::Table(all.split_off(1)) }
    }
}

fn own_writes(graph: &Graph, layout: &Layout, state: StateId) -> u8 {
    let mut bits = 0;
    for slot in layout.slots(state) {
        bits |= match slot {
            Slot::Clock | Slot::Period(_) | Slot::Updated => MACHINE,
            Slot::Mounted => MACHINE | CONTEXT,
            _ => 0,
        };
    }
    for update in &graph[state].updates {
        let uses = &update.body.uses;
        if !uses.fields.is_empty() {
            bits |= MACHINE;
        }
        if uses.context {
            bits |= CONTEXT;
        }
    }
    bits
}
