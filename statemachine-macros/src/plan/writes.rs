//! What a tick can change although no rule fires, for the change detection of an engine.

use super::layout::{Layout, Slot};
use crate::resolve::graph::{Graph, StateId};

/// The runtime's `Writes` has the same bits.
const MACHINE: u8 = 1;
const CONTEXT: u8 = 2;

pub enum TickWrites {
    Always(u8),
    /// For each state but the machine itself, with all that is around it.
    ByState(Vec<u8>),
}

impl TickWrites {
    pub fn new(graph: &Graph, layout: &Layout) -> Self {
        let mut all: Vec<u8> = Vec::new();
        for state in graph.state_ids() {
            let around = graph[state].parent.map_or(0, |parent| all[parent.0]);
            all.push(around | own_writes(graph, layout, state));
        }
        let leaves = graph.state_ids().filter(|&state| graph[state].children.is_empty());
        let mut of_leaves = leaves.map(|leaf| all[leaf.0]);
        let first = of_leaves.next().unwrap_or(0);
        if of_leaves.all(|bits| bits == first) {
            Self::Always(first)
        } else {
            Self::ByState(all.split_off(1))
        }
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
