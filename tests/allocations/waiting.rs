//! Neither do errors, async calls, the futures of states or `run`.

use std::hint::black_box;
use std::task::{Context, Poll};

use neighbour::{Depot, DepotState, Odd, Score};
use statemachine::driving::{Ended, Run, Source, Tokio};
use stats_alloc::Region;

use crate::ALLOCATOR;

/// Gives one event for each round, and then nothing for ever.
struct Numbers<I>(I);

impl<I: Iterator<Item = u32>> Source<u32> for Numbers<I> {
    fn poll_event(&mut self, _: &mut Context<'_>) -> Poll<Option<u32>> {
        self.0.next().map_or(Poll::Pending, |number| Poll::Ready(Some(number)))
    }
}

#[tokio::main(flavor = "current_thread", start_paused = true)]
pub async fn check() {
    let score = &mut Score { points: 0 };
    let numbers = &mut Numbers([4; 1000].into_iter().chain([3, 8]));

    let region = Region::new(ALLOCATOR);
    let mut depot = Depot::start(score).await.unwrap();
    assert_eq!(depot.run(score, &mut *numbers, Tokio).await, Err(Odd(3)));
    assert_eq!(depot.state(), DepotState::Result);
    depot.send(4, score).await.unwrap();
    assert_eq!(depot.run(score, numbers, Tokio).await, Ok(Ended::Finished));
    let during_calls = region.change().allocations;

    black_box(Box::new(0));
    assert_eq!((during_calls, region.change().allocations), (0, 1));
    println!("allocations of async machines: 1 passed, 0 failed");
}
