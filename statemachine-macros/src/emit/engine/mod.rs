//! The private core of a machine: its types, and the routines that the public surface calls.
//!
//! From the bottom up: `states` stores and builds the active states, `steps` runs the rules that
//! `selection` chooses, and `calls` has what begins and ends a call from outside.

pub mod call;
pub mod calls;
pub mod conduits;
pub mod details;
pub mod kept;
pub mod patterns;
pub mod selection;
pub mod signals;
pub mod states;
pub mod steps;
pub mod triggers;
pub mod user_code;

use proc_macro2::TokenStream;

use super::writing::Writer;
use crate::resolve::graph::{ConduitId, FieldId, Target, values_in};
use calls::{faults, frame};
use selection::noting;
use states::{build, storage};

pub fn items(w: &Writer) -> Vec<TokenStream> {
    request_unreached_code(w);
    let mut items = storage::storage_types(w);
    items.extend(call::call_type(w));
    items.extend(noting::selection_types(w));
    items.extend(conduits::routes::types(w));
    items.extend(frame::interruptible_impls(w));
    items.push(w.core_impl());
    items
}

/// rustc has to check the user's code even where nothing runs it.
fn request_unreached_code(w: &Writer) {
    for state in w.graph.state_ids() {
        for (index, field) in w.graph[state].fields.iter().enumerate() {
            if field.default.is_some() {
                build::default(w, FieldId { state, index });
            }
        }
        if !values_in(&w.graph[state].initial).is_empty() {
            build::initial(w, state);
        }
    }
    for (index, conduit) in w.graph.conduits.iter().enumerate() {
        let id = ConduitId(index);
        conduits::route(w, id);
        if w.needs.conduits_act {
            conduits::effects::actions(w, id);
        }
        for (index, branch) in conduit.branches.iter().enumerate() {
            for value in branch.target.as_ref().map(Target::values).unwrap_or_default() {
                conduits::effects::field_value(w, id, index, value.number);
            }
        }
    }
    if w.graph.fault.is_some() {
        faults::fault(w);
    }
}
