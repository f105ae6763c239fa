//! A CD player with five states, seven events and 13 rules, each with an action.

mod by_hand;
mod generated;
mod with_rust_fsm;
mod with_sml;
mod with_smlang;
mod with_statig;

use crate::workload::Workload;

pub fn workload() -> Workload {
    use Input::{Detect, OpenClose, Pause, Play, Resume, Skip, Stop};
    Workload::of_events(
        "flat",
        &[OpenClose, Detect, Play, Stop, Pause, Resume, Skip],
        &[
            ("hand-written", by_hand::run),
            ("statemachine", generated::run),
            ("statig", with_statig::run),
            ("smlang", with_smlang::run),
            ("stateforward-sml", with_sml::run),
            ("rust-fsm", with_rust_fsm::run),
        ],
    )
}

#[derive(Clone, Copy)]
pub enum Input {
    OpenClose,
    Detect,
    Play,
    Stop,
    Pause,
    Resume,
    Skip,
}
