//! The hierarchy flattened by hand: one `match` for each leaf, with all that it inherits.

use super::{Input, Robot};

#[derive(Clone, Copy)]
enum State {
    Idle,
    Docked,
    Asleep,
    Cruise,
    Detour,
    Crawl,
    Lift,
    Carry,
    Lower,
    Diagnose,
    Repair,
}

#[inline(always)]
fn step(state: State, input: Input, robot: &mut Robot) -> State {
    use Input::{
        Arrive, Block, Bump, Cancel, Charge, Clear, Drain, Honk, Next, Order, Ping, Reset, Scan,
        Steer,
    };
    use State::{
        Asleep, Carry, Crawl, Cruise, Detour, Diagnose, Docked, Idle, Lift, Lower, Repair,
    };
    macro_rules! go {
        ($next:expr $(, $effect:expr)*) => {{
            $($effect;)*
            $next
        }};
    }
    match state {
        Idle => match input {
            Next => go!(Docked, robot.note(3)),
            Ping => go!(Idle, robot.act(1)),
            Honk => go!(Idle, robot.act(2)),
            Scan => go!(Idle, robot.act(5)),
            Reset => go!(Idle, robot.act(6)),
            Order(parcels) => go!(Cruise, robot.load(parcels), robot.note(5)),
            Drain(amount) if robot.is_drained_by(amount) => {
                go!(Diagnose, robot.note(2), robot.act(3), robot.note(10))
            }
            Drain(amount) => go!(Idle, robot.drain(amount)),
            Charge(amount) => go!(Idle, robot.charge(amount)),
            Bump(force) if robot.is_broken_by(force) => {
                go!(Diagnose, robot.note(2), robot.act(4), robot.note(10))
            }
            Bump(force) => go!(Idle, robot.dent(force)),
            _ => Idle,
        },
        Docked => match input {
            Next => go!(Asleep, robot.note(4)),
            Ping => go!(Docked, robot.act(1)),
            Honk => go!(Docked, robot.act(2)),
            Scan => go!(Docked, robot.act(5)),
            Reset => go!(Docked, robot.act(6)),
            Order(parcels) => go!(Cruise, robot.note(4), robot.load(parcels), robot.note(5)),
            Drain(amount) if robot.is_drained_by(amount) => {
                go!(Diagnose, robot.note(4), robot.note(2), robot.act(3), robot.note(10))
            }
            Drain(amount) => go!(Docked, robot.drain(amount)),
            Charge(amount) => go!(Docked, robot.charge(amount)),
            Bump(force) if robot.is_broken_by(force) => {
                go!(Diagnose, robot.note(4), robot.note(2), robot.act(4), robot.note(10))
            }
            Bump(force) => go!(Docked, robot.dent(force)),
            _ => Docked,
        },
        Asleep => match input {
            Ping => go!(Idle, robot.act(7)),
            Honk => go!(Asleep, robot.act(2)),
            Scan => go!(Asleep, robot.act(5)),
            Reset => go!(Asleep, robot.act(6)),
            Order(parcels) => go!(Cruise, robot.load(parcels), robot.note(5)),
            Drain(amount) if robot.is_drained_by(amount) => {
                go!(Diagnose, robot.note(2), robot.act(3), robot.note(10))
            }
            Drain(amount) => go!(Asleep, robot.drain(amount)),
            Charge(amount) => go!(Asleep, robot.charge(amount)),
            Bump(force) if robot.is_broken_by(force) => {
                go!(Diagnose, robot.note(2), robot.act(4), robot.note(10))
            }
            Bump(force) => go!(Asleep, robot.dent(force)),
            _ => Asleep,
        },
        Cruise => match input {
            Next => Crawl,
            Block => go!(Detour, robot.note(7)),
            Arrive if robot.is_loaded() => go!(Lift, robot.note(6), robot.act(8), robot.note(8)),
            Arrive => go!(Idle, robot.note(6), robot.act(9)),
            Cancel => go!(Idle, robot.note(6), robot.parcels = 0),
            Ping => go!(Cruise, robot.act(1)),
            Honk => go!(Cruise, robot.act(2)),
            Scan => go!(Cruise, robot.act(10)),
            Order(parcels) => go!(Cruise, robot.load(parcels)),
            Steer(angle) => go!(Cruise, robot.act(angle.into())),
            Drain(amount) if robot.is_drained_by(amount) => {
                go!(Diagnose, robot.note(6), robot.note(2), robot.act(3), robot.note(10))
            }
            Drain(amount) => go!(Cruise, robot.drain(amount)),
            Bump(force) if robot.is_broken_by(force) => {
                go!(Diagnose, robot.note(6), robot.note(2), robot.act(4), robot.note(10))
            }
            Bump(force) => go!(Cruise, robot.dent(force)),
            _ => Cruise,
        },
        Detour => match input {
            Clear => Cruise,
            Arrive if robot.is_loaded() => go!(Lift, robot.note(6), robot.act(8), robot.note(8)),
            Arrive => go!(Idle, robot.note(6), robot.act(9)),
            Cancel => go!(Idle, robot.note(6), robot.parcels = 0),
            Ping => go!(Detour, robot.act(1)),
            Honk => go!(Detour, robot.act(2)),
            Scan => go!(Detour, robot.act(10)),
            Order(parcels) => go!(Detour, robot.load(parcels)),
            Steer(angle) => go!(Detour, robot.act(angle.into())),
            Drain(amount) if robot.is_drained_by(amount) => {
                go!(Diagnose, robot.note(6), robot.note(2), robot.act(3), robot.note(10))
            }
            Drain(amount) => go!(Detour, robot.drain(amount)),
            Bump(force) if robot.is_broken_by(force) => {
                go!(Diagnose, robot.note(6), robot.note(2), robot.act(4), robot.note(10))
            }
            Bump(force) => go!(Detour, robot.dent(force)),
            _ => Detour,
        },
        Crawl => match input {
            Clear => Cruise,
            Arrive if robot.is_loaded() => go!(Lift, robot.note(6), robot.act(8), robot.note(8)),
            Arrive => go!(Idle, robot.note(6), robot.act(9)),
            Cancel => go!(Idle, robot.note(6), robot.parcels = 0),
            Ping => go!(Crawl, robot.act(1)),
            Honk => go!(Crawl, robot.act(2)),
            Scan => go!(Crawl, robot.act(10)),
            Order(parcels) => go!(Crawl, robot.load(parcels)),
            Steer(angle) => go!(Crawl, robot.act(2 * u64::from(angle))),
            Drain(amount) if robot.is_drained_by(amount) => {
                go!(Diagnose, robot.note(6), robot.note(2), robot.act(3), robot.note(10))
            }
            Drain(amount) => go!(Crawl, robot.drain(amount)),
            Bump(force) if robot.is_broken_by(force) => {
                go!(Diagnose, robot.note(6), robot.note(2), robot.act(4), robot.note(10))
            }
            Bump(force) => go!(Crawl, robot.dent(force)),
            _ => Crawl,
        },
        Lift => match input {
            Next => Carry,
            Block => go!(Lift, robot.act(12)),
            Clear if robot.is_loaded() => go!(Cruise, robot.act(11), robot.note(5)),
            Cancel => go!(Idle, robot.parcels = 0),
            Ping => go!(Lift, robot.act(1)),
            Honk => go!(Lift, robot.act(2)),
            Scan => go!(Lift, robot.act(13)),
            Drain(amount) if robot.is_drained_by(amount) => {
                go!(Diagnose, robot.note(2), robot.act(3), robot.note(10))
            }
            Drain(amount) => go!(Lift, robot.drain(amount)),
            Bump(force) if robot.is_broken_by(force) => {
                go!(Diagnose, robot.note(2), robot.act(4), robot.note(10))
            }
            Bump(force) => go!(Lift, robot.dent(force)),
            _ => Lift,
        },
        Carry => match input {
            Next => go!(Lower, robot.note(9)),
            Block => go!(Carry, robot.act(12)),
            Clear if robot.is_loaded() => go!(Cruise, robot.note(9), robot.act(11), robot.note(5)),
            Cancel => go!(Idle, robot.note(9), robot.parcels = 0),
            Ping => go!(Carry, robot.act(1)),
            Honk => go!(Carry, robot.act(2)),
            Scan => go!(Carry, robot.act(13)),
            Drain(amount) if robot.is_drained_by(amount) => {
                go!(Diagnose, robot.note(9), robot.note(2), robot.act(3), robot.note(10))
            }
            Drain(amount) => go!(Carry, robot.drain(amount)),
            Bump(force) if robot.is_broken_by(force) => {
                go!(Diagnose, robot.note(9), robot.note(2), robot.act(4), robot.note(10))
            }
            Bump(force) => go!(Carry, robot.dent(force)),
            _ => Carry,
        },
        Lower => match input {
            Next if robot.is_loaded() => go!(Lift, robot.parcels -= 1),
            Block => go!(Lower, robot.act(12)),
            Clear if robot.is_loaded() => go!(Cruise, robot.act(11), robot.note(5)),
            Cancel => go!(Idle, robot.parcels = 0),
            Ping => go!(Lower, robot.act(1)),
            Honk => go!(Lower, robot.act(2)),
            Scan => go!(Lower, robot.act(13)),
            Drain(amount) if robot.is_drained_by(amount) => {
                go!(Diagnose, robot.note(2), robot.act(3), robot.note(10))
            }
            Drain(amount) => go!(Lower, robot.drain(amount)),
            Bump(force) if robot.is_broken_by(force) => {
                go!(Diagnose, robot.note(2), robot.act(4), robot.note(10))
            }
            Bump(force) => go!(Lower, robot.dent(force)),
            _ => Lower,
        },
        Diagnose => match input {
            Next => go!(Repair, robot.note(11)),
            Ping => go!(Diagnose, robot.act(14)),
            Scan => go!(Diagnose, robot.act(15)),
            Reset => go!(Idle, robot.mend(), robot.note(1)),
            Charge(amount) => go!(Diagnose, robot.charge(amount)),
            _ => Diagnose,
        },
        Repair => match input {
            Next => Diagnose,
            Ping => go!(Repair, robot.act(14)),
            Scan => go!(Repair, robot.act(15)),
            Reset => go!(Idle, robot.mend(), robot.note(1)),
            Charge(amount) => go!(Repair, robot.charge(amount)),
            _ => Repair,
        },
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut robot = Robot::new();
    robot.note(1);
    let mut state = State::Idle;
    for &input in inputs {
        state = step(state, input, &mut robot);
    }
    robot.result()
}
