//! What the inspector costs a call. The margin is 200 ns without data.

use std::hint::black_box;

use statemachine::signals::Observer;
use statemachine::{Machine, Receive, state_machine};
use statemachine_inspector::{Inspector, Settings};

use crate::workload::{Version, Workload};

const CALLS: usize = 200_000;

state_machine! {
    #[derive(Debug)]
    machine Guard(sum: u64) {
        #[derive(Clone, Copy, Debug)]
        events { See(u8), Lose }
        initial Awake;
        parallel Awake {
            state Mind {
                initial Calm;
                state Calm { on See(distance) if distance < 9 => Chasing { distance }; when *sum == 1 => Calm; }
                state Chasing { data distance: u8; enter { *sum += 2 * u64::from(*distance); } on Lose => Calm; }
            }
            state Legs { initial Fresh; state Fresh { after 3600s => Tired; } state Tired; }
        }
    }
}

#[derive(Clone, Copy)]
enum Calls {
    /// Each is a transition.
    Events,
    /// Nothing happens in them.
    Ticks,
}

fn version<O: Observer<GuardState> + 'static>(
    name: &'static str,
    calls: Calls,
    instances: usize,
    observer: fn(&Inspector) -> O,
    settings: Settings,
) -> Version {
    Version::new(name, CALLS, move || {
        let inspector = settings.offline();
        let mut guards: Vec<_> =
            (0..instances).map(|_| (Guard::start(&mut 0), observer(&inspector))).collect();
        let mut job = move || {
            let mut sum = 0;
            for round in 0..CALLS / instances {
                for (guard, observer) in &mut guards {
                    let event = black_box([GuardEvent::See(3), GuardEvent::Lose][round % 2]);
                    match calls {
                        Calls::Events => guard.send_observed(event, &mut sum, observer),
                        Calls::Ticks => guard.tick_observed(black_box(0.001), &mut sum, observer),
                    };
                }
            }
            u64::from(black_box(sum) % 2 == 0)
        };
        // The memory is full from here on, as it soon is in a program.
        (0..3).for_each(|_| _ = job());
        Box::new(job)
    })
}

pub fn workload() -> Workload {
    let (probe, all) = (|inspector: &Inspector| inspector.watch("guard"), Inspector::settings());
    let versions = vec![
        version("a transition, unobserved", Calls::Events, 1, |_| (), all),
        version("a transition, recorded without data", Calls::Events, 1, probe, all.without_data()),
        version("the same in 10,000 instances", Calls::Events, 10_000, probe, all.without_data()),
        version(
            "a quiet tick in 10,000 instances",
            Calls::Ticks,
            10_000,
            probe,
            all.without_data(),
        ),
        version("a transition, recorded with data", Calls::Events, 1, probe, all),
    ];
    Workload { name: "recording", unit: "call", versions }
}
