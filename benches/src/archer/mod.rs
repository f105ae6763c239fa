//! An archer with two regions, which share delegates and tell each other things by raised events.
//!
//! statig and smlang have neither regions nor raised events, so they run two machines and a mailbox.

mod by_hand;
mod generated;
mod with_sml;
mod with_smlang;
mod with_statig;

use crate::workload::Workload;

const DT: f32 = 0.125;
const JUMP_TIME: f32 = 0.375;
const DRAW_TIME: f32 = 0.25;

pub fn workload() -> Workload {
    use Input::{Aim, Jump, Loose, Run, Stride, Tick};
    Workload::of_events(
        "archer",
        &[Stride(1), Stride(2), Run, Jump, Aim, Loose, Tick, Tick],
        &[
            ("hand-written", by_hand::run),
            ("statemachine", generated::run),
            ("statig, as two machines", with_statig::run),
            ("smlang, as two machines", with_smlang::run),
            ("stateforward-sml", with_sml::run),
        ],
    )
}

#[derive(Clone, Copy)]
pub enum Input {
    Stride(u8),
    Run,
    Jump,
    Aim,
    Loose,
    Tick,
}
