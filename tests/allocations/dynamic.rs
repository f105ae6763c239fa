//! Neither a runner nor the transitions of a dynamic machine touch the heap.

use std::collections::HashSet;
use std::hint::black_box;

use statemachine::dynamic::{Behaviour, DynamicMachine, Nested, Next, StateSet, View};
use statemachine::runner::{Runner, Swap};
use statemachine::signals::{Cause, Signal};
use statemachine::ticking::TickLoop;
use statemachine::{Machine, state_machine};
use stats_alloc::Region;

use crate::ALLOCATOR;

state_machine! {
    machine Fuse {
        initial Burning;
        state Burning { after 2s => Blown; }
        final Blown;
    }
}

struct Obey;

impl Behaviour<Next> for Obey {
    fn transition(&mut self, order: &Next, view: View<'_>) -> Next {
        black_box(view.find("fuse"));
        *order
    }
}

pub fn check() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut states = StateSet::<dyn Behaviour<Next>>::new("first", Box::new(Obey));
    let targets = [
        states.default_state(),
        states.add("second", Box::new(Obey)).unwrap(),
        states.add("fuse", Box::new(Nested::<Fuse>::new(()))).unwrap(),
        states.add("removed", Box::new(Obey)).unwrap(),
    ];
    let mut machine = DynamicMachine::start(states, 5, &mut Next::Stay);
    machine.remove(targets[3], &mut Next::Stay).unwrap();
    let mut heard = HashSet::with_capacity(1000);

    let region = Region::new(ALLOCATOR);
    let observer = |signal| _ = heard.insert(signal);
    let mut runner = Runner::new(machine, Next::Stay, observer, TickLoop::fixed(1.0, 4).unwrap());
    for _ in 0..20_000 {
        let target = targets[random.usize(..targets.len())];
        let order = [Next::Stay, Next::To(target), Next::Last, Next::Revert(random.usize(..7))];
        let swap = if random.u8(..50) == 0 { Swap::Restart } else { Swap::Keep };
        runner.set_host(order[random.usize(..order.len())], swap);
        runner.advance(random.f32() * 3.0).unwrap();
        runner.call(|machine, cx, observer| {
            black_box((machine.history().count(), machine.next_timer(cx)));
            black_box(machine.go_to_observed(target, cx, observer)).ok();
        });
    }
    _ = runner.stop();
    let during_calls = region.change();

    black_box(Box::new(0));
    assert_eq!(
        (during_calls.allocations, during_calls.reallocations, region.change().allocations),
        (0, 0, 1)
    );
    for (&from, &to) in
        targets[..3].iter().flat_map(|from| targets[..3].iter().map(move |to| (from, to)))
    {
        assert!(
            heard.contains(&Signal::Transition { from, to, cause: Cause::Transition }),
            "missed {from} => {to}"
        );
    }
    println!("dynamic_allocations: 1 passed, 0 failed");
}
