//! A game with deep history, and a stack on which a stun and a pause interrupt it.
//!
//! No peer has deep history or a stack, so they keep what was interrupted in their context.

mod by_hand;
mod generated;
mod with_sml;
mod with_smlang;
mod with_stack;
mod with_statig;

use crate::workload::Workload;

pub fn workload() -> Workload {
    use Input::{Act, Back, Leave, Next, Pause, Stun};
    Workload::of_events(
        "quest",
        &[Next, Next, Act, Stun, Pause, Back, Back, Back, Leave],
        &[
            ("hand-written", by_hand::run),
            ("hand-written, with a stack", with_stack::run),
            ("statemachine", generated::run),
            ("statig, with a stack by hand", with_statig::run),
            ("smlang, a rule for each way back", with_smlang::run),
            ("stateforward-sml, a rule for each way back", with_sml::run),
        ],
    )
}

#[derive(Clone, Copy)]
pub enum Input {
    Next,
    Act,
    Stun,
    Pause,
    Back,
    Leave,
}
