//! No call on a machine touches the heap.

use std::hint::black_box;
use std::io::Write;

use neighbour::{
    Boxer, BoxerEvent, BoxerState, Everything, EverythingEvent, EverythingState, Score,
};
use statemachine::asking::AskTimers;
use statemachine::ticking::Advance;
use statemachine::{Describe, State};
use stats_alloc::Region;

use crate::ALLOCATOR;

pub fn check() {
    let mut visited = vec![false; EverythingState::ALL.len()];
    let mut random = fastrand::Rng::with_seed(7);
    let score = &mut Score { points: 0 };

    let region = Region::new(ALLOCATOR);
    let mut machine = Everything::start(score);
    for _ in 0..20_000 {
        let number = random.u32(..6);
        match random.u8(..10) {
            0 => machine.send(EverythingEvent::Hit { event: number, state: 1 }, score),
            1 => machine.send(EverythingEvent::Stun, score),
            2 => machine.send(EverythingEvent::Wake, score),
            3 => machine.send(EverythingEvent::Back, score),
            4 => machine.send(EverythingEvent::Leave, score),
            5 => machine.send(EverythingEvent::Later(number * 5), score),
            6 => machine.add(number, &mut 0, score),
            _ => machine.tick(number, score),
        };
        for &state in EverythingState::ALL {
            visited[state as usize] |= machine.is_in(state);
        }
        black_box((machine.leaves().count(), machine.history().count(), machine.clone()));
        if machine.is_finished() {
            score.points %= 100;
            machine.restart(score);
        }
    }
    for diagram in [Everything::DESCRIPTION.mermaid(), Everything::DESCRIPTION.dot()] {
        let mut buffer = [0; 8192];
        write!(&mut buffer[..], "{}", diagram.with_active(&machine)).unwrap();
    }
    machine.stop(score);
    let mut boxer = Boxer::start(score);
    for _ in 0..2_000 {
        let event = BoxerEvent::Punch(random.u32(..3));
        assert_eq!(boxer.dry_run(event.clone(), score), boxer.send(event, score));
        boxer.advance(random.f32(), score);
        black_box((boxer.routes(1, score), boxer.time_left(BoxerState::Tired, score)));
    }
    let during_calls = region.change().allocations;

    black_box(Box::new(0));
    assert_eq!((during_calls, region.change().allocations), (0, 1));
    assert!(visited.iter().all(|&is_visited| is_visited), "the calls missed a state: {visited:?}");
    println!("allocations: 1 passed, 0 failed");
}
