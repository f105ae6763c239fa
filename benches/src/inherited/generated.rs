use statemachine::state_machine;

use super::{Input, Robot};

state_machine! {
    machine Courier(robot: Robot) {
        events = Input;
        initial Working;

        state Working {
            initial Waiting;
            enter { robot.note(1); }
            exit { robot.note(2); }
            on Ping do robot.act(1);
            on Honk do robot.act(2);
            on Drain(amount) if robot.is_drained_by(amount) => Service do robot.act(3);
            on Drain(amount) do robot.drain(amount);
            on Bump(force) if robot.is_broken_by(force) => Service do robot.act(4);
            on Bump(force) do robot.dent(force);

            state Waiting {
                initial Idle;
                on Order(parcels) => Driving do robot.load(parcels);
                on Charge(amount) do robot.charge(amount);
                on Scan do robot.act(5);
                on Reset do robot.act(6);

                state Idle { on Next => Docked; }
                state Docked {
                    enter { robot.note(3); }
                    exit { robot.note(4); }
                    on Next => Asleep;
                }
                state Asleep { on Ping => Idle do robot.act(7); }
            }
            state Driving {
                initial Cruise;
                enter { robot.note(5); }
                exit { robot.note(6); }
                on Arrive if robot.is_loaded() => Handling do robot.act(8);
                on Arrive => Waiting do robot.act(9);
                on Cancel => Waiting do robot.parcels = 0;
                on Steer(angle) do robot.act(angle.into());
                on Order(parcels) do robot.load(parcels);
                on Scan do robot.act(10);

                state Cruise {
                    on Block => Detour;
                    on Next => Crawl;
                }
                state Detour {
                    enter { robot.note(7); }
                    on Clear => Cruise;
                }
                state Crawl {
                    on Clear => Cruise;
                    on Steer(angle) do robot.act(2 * u64::from(angle));
                }
            }
            state Handling {
                initial Lift;
                enter { robot.note(8); }
                on Clear if robot.is_loaded() => Driving do robot.act(11);
                on Cancel => Waiting do robot.parcels = 0;
                on Block do robot.act(12);
                on Scan do robot.act(13);

                state Lift { on Next => Carry; }
                state Carry {
                    exit { robot.note(9); }
                    on Next => Lower;
                }
                state Lower { on Next if robot.is_loaded() => Lift do robot.parcels -= 1; }
            }
        }
        state Service {
            initial Diagnose;
            enter { robot.note(10); }
            on Reset => Working do robot.mend();
            on Ping do robot.act(14);
            on Charge(amount) do robot.charge(amount);
            on Scan do robot.act(15);

            state Diagnose { on Next => Repair; }
            state Repair {
                enter { robot.note(11); }
                on Next => Diagnose;
            }
        }
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut robot = Robot::new();
    let mut courier = Courier::start(&mut robot);
    for &input in inputs {
        courier.send(input, &mut robot);
    }
    robot.result()
}
