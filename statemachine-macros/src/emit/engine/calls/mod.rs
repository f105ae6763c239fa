//! The calls from outside other than events and delegates, and how every call ends.

pub mod faults;
pub mod frame;
pub mod invariants;
pub mod lifecycle;
pub mod settling;
pub mod sync;
pub mod tick;
pub mod timers;
