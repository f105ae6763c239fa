//! The observer that counts what a test has fired.

use statemachine::diagram::Rule;
use statemachine::testing::Coverage;
use statemachine::{Describe, Machine, Receive, state_machine};

state_machine! {
    machine Drill {
        events { Press }
        initial Idle;
        state Idle { on Press => Turning; }
        state Turning { after 1s => Idle; }
    }
}

state_machine! {
    machine Robot(charge: u8) {
        events { Go, Work, Halt }
        delegates { is_busy() -> bool = false; }
        initial Docked;
        state Docked { on Go => Choose; defer Work; }
        conduit Choose if *charge > 0 {
            if *charge > 5 => Working;
            else => Crawling;
        }
        state Working runs Drill {
            bind is_busy() return true;
            forward Work => DrillEvent::Press;
            when *charge == 0 => Docked;
        }
        state Crawling { on Halt if *charge > 0 => Docked; }
    }
}

fn drive(mut charge: u8, events: impl IntoIterator<Item = RobotEvent>) -> Coverage {
    let mut coverage = Coverage::new(Robot::DESCRIPTION);
    let mut robot = Robot::start(&mut charge);
    for event in events {
        robot.send_observed(event, &mut charge, &mut coverage);
    }
    for mut charge in [charge, 0] {
        robot.tick_observed(1.0, &mut charge, &mut coverage);
        robot.send_observed(RobotEvent::Halt, &mut 0, &mut coverage);
    }
    coverage
}

#[test]
fn the_gaps_are_listed_by_file_and_line() {
    let expected = "\
Robot: 2 of 3 states were active, 2 of 7 rules fired, and 2 of 4 guards were false.
  never active in Robot: Working
  tests/testing/coverage.rs:21: never fired: Docked: `defer Work`
  tests/testing/coverage.rs:23: never fired: Choose: `if *charge > 5 => Working`
  tests/testing/coverage.rs:28: never fired: Working: `forward Work`
  tests/testing/coverage.rs:29: never fired: Working: `when *charge == 0 => Docked`
  tests/testing/coverage.rs:31: never fired: Crawling: `on Halt if *charge > 0 => Docked`
  tests/testing/coverage.rs:22: never false: Choose: `if *charge > 0`
  tests/testing/coverage.rs:29: never false: Working: `when *charge == 0 => Docked`";
    assert_eq!(drive(3, [RobotEvent::Go]).to_string(), expected);
}

#[test]
fn merged_tests_count_both_outcomes_of_each_guard_and_the_mounted_machine() {
    use RobotEvent::{Go, Halt, Work};
    let mut coverage = drive(3, [Go, Halt, Go]);
    coverage.merge(&drive(9, [Work, Go]));
    assert!(coverage.unfired().next().is_none() && !coverage.is_complete(), "{coverage}");
    assert!(coverage.unrefused().map(Rule::line).eq([22]));
    coverage.merge(&drive(0, [Go]));
    assert!(
        coverage.is_complete() && coverage.to_string().starts_with("Robot, Drill: 5 of 5 states"),
        "{coverage}"
    );

    let halt = Robot::DESCRIPTION.node(RobotState::Crawling).rules().next().unwrap().id();
    assert_eq!((coverage.times_fired(halt), coverage.times_refused(halt)), (1, 2));
}

state_machine! {
    machine Rivals {
        events { Go }
        initial Both;
        parallel Both {
            state First { on Go => Left; }
            state Second { on Go => Way; }
        }
        conduit Way { else => Right; }
        state Left;
        state Right;
    }
}

#[test]
fn the_branch_of_a_rule_that_loses_has_not_fired() {
    let mut coverage = Coverage::new(Rivals::DESCRIPTION);
    Rivals::start().send_observed(RivalsEvent::Go, &mut (), &mut coverage);
    assert!(coverage.unfired().map(Rule::target).eq([Some("Way"), Some("Right")]), "{coverage}");
}
