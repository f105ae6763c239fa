//! Running the rules that were chosen.

pub mod actions;
pub mod attempts;
pub mod choices;
pub mod compact;
pub mod done;
pub mod hooks;
pub mod mounts;
pub mod operations;
pub mod stages;
