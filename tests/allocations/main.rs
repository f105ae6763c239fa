//! What must leave the heap alone.

mod abilities;
mod dynamic;
mod machines;
mod saves;
mod waiting;

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The counter sees every thread, so this runs without the test harness and its threads.
fn main() {
    abilities::check();
    dynamic::check();
    machines::check();
    saves::check();
    waiting::check();
}
