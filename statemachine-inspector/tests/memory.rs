//! The heap stays within the cap, however long and however many.

mod support;

use std::alloc::System;

use statemachine::{Machine, Receive};
use statemachine_inspector::Inspector;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use support::{Hero, HeroEvent};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const CAP: usize = 1 << 20;

/// The counter sees every thread, so this runs without the test harness.
fn main() {
    let mut heroes = Vec::with_capacity(300);
    let region = Region::new(ALLOCATOR);
    let held = || region.change().bytes_allocated - region.change().bytes_deallocated;
    let inspector = Inspector::settings().memory(CAP).offline();
    let mut random = fastrand::Rng::with_seed(1);
    for count in [1, 3, 40, 256, 300, 10] {
        heroes.resize_with(count, || (Hero::start(&mut 0), inspector.watch("x".repeat(500))));
        for _ in 0..20_000 {
            let (hero, probe) = &mut heroes[random.usize(..count)];
            match random.u8(..20) {
                0 => hero.send_observed(
                    HeroEvent::Say("a".repeat(random.usize(..5000))),
                    &mut 1,
                    probe,
                ),
                1..10 => hero.send_observed(HeroEvent::Jump, &mut 1, probe),
                _ => hero.tick_observed(1, &mut 1, probe),
            };
            assert!(held() <= CAP, "{} bytes with {count} instances", held());
        }
        assert!(held() > CAP / 4, "only {} bytes with {count} instances", held());
    }
    println!("memory: 1 passed, 0 failed");
}
