//! A washer whose door and water are controlled apart. Water must never run while the door is open.

use std::time::Duration;

use statemachine::state_machine;
use statemachine::testing::Explorer;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Plant {
    pub is_valve_open: bool,
    pub is_drum_full: bool,
}

state_machine! {
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    #[deny(dead_end)]
    pub machine Washer(plant: Plant) {
        time Duration;
        events { Start, Stop, OpenDoor, CloseDoor }
        /// Turns on the one rule that the first draft lacks.
        data is_mended: bool;
        initial Powered;

        parallel Powered {
            state Door {
                initial Unlocked;
                state Unlocked { on OpenDoor => Open; on Start => Locked; }
                state Open { invariant !plant.is_valve_open; on CloseDoor => Unlocked; }
                state Locked { on Stop => Releasing; }
                // It stays locked for longer than the valve takes to close.
                state Releasing { after 3s => Unlocked; on Start if *is_mended => Locked; }
            }
            state Water {
                initial Shut;
                state Shut { on Start if !is_in!(Open) => Priming; }
                state Priming { after 2s => Filling; on Stop => Shut; }
                state Flowing {
                    enter { plant.is_valve_open = true; }
                    exit { plant.is_valve_open = false; }
                    initial Filling;
                    state Filling { when plant.is_drum_full => Closing; on Stop => Closing; }
                    state Closing { after 2s => Shut; }
                }
            }
        }
    }
}

/// All that the user, the water and time can do to it.
pub fn explorer(is_mended: bool) -> Explorer<Washer, Plant> {
    let mut plant = Plant::default();
    Explorer::new(Washer::start(is_mended, &mut plant), plant)
        .change("the drum is full", |plant| plant.is_drum_full = true)
        .change("the drum is empty", |plant| plant.is_drum_full = false)
        .tick(Duration::from_millis(500))
        .always("water runs only behind a locked door", |washer, plant| {
            !plant.is_valve_open
                || washer.is_in(WasherState::Locked)
                || washer.is_in(WasherState::Releasing)
        })
        .can_always_reach(WasherState::Open)
}
