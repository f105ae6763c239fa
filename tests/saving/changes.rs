//! A save from an earlier definition loads in a later one.

use serde::{Deserialize, Serialize};
use statemachine::state_machine;

use super::reloaded;

state_machine! {
    #[derive(Serialize)]
    machine Before {
        events { Go }
        remember 2;
        initial Idle;
        state Idle { on Go => Moving; }
        state Moving {
            initial history Moving else Walk;
            every 9.0;
            state Walk { on Go => Run { speed: 7 }; }
            state Run { data speed: u8 = 0; on Go => Idle; }
        }
    }
}

state_machine! {
    #[derive(Debug, Deserialize)]
    machine After {
        events { Go }
        time f64;
        remember 3;
        initial Intro;
        state Intro { on Go => Standing; }
        state Moving {
            #[serde(default)]
            data stamina: u8 = 100;
            initial history Moving else Walk;
            state Fast {
                initial Sprint;
                #[serde(alias = "Run")]
                state Sprint {
                    #[serde(default)]
                    data is_tired: bool = true;
                    #[serde(alias = "speed")]
                    data pace: u8 = 0;
                    after 1.0 => Standing;
                }
            }
            state Walk { on Go => Fast; }
        }
        #[serde(rename = "Idle")]
        state Standing { on Go => Moving; }
    }
}

fn saved_after(steps: usize) -> [After; 4] {
    let mut before = Before::start();
    for _ in 0..steps {
        before.tick(0.5);
        before.send(BeforeEvent::Go);
    }
    reloaded(&before)
}

#[test]
fn states_may_be_reordered_added_wrapped_and_renamed_and_gain_fields_and_clocks() {
    for mut after in saved_after(2) {
        assert!(after.is_in(AfterState::Fast));
        let sprint = after.data::<AfterSprintData>().unwrap();
        assert_eq!((sprint.pace, sprint.is_tired), (7, false));
        assert_eq!(after.data::<AfterMovingData>().unwrap().stamina, 0);
        after.tick(0.75);
        assert_eq!(after.state(), AfterState::Sprint, "the new clock starts at zero");
        after.tick(0.25);
        assert_eq!(after.state(), AfterState::Standing);
    }
}

#[test]
fn history_and_rings_follow_a_renamed_state() {
    for mut after in saved_after(3) {
        assert_eq!(
            after.history().collect::<Vec<_>>(),
            [(AfterState::Sprint, 1.0), (AfterState::Standing, 0.5)]
        );
        after.send(AfterEvent::Go);
        assert_eq!(after.state(), AfterState::Sprint);
    }
}
