//! Each kind of finding, with its shortest path.

use statemachine::state_machine;
use statemachine::testing::Explorer;
use statemachine::testing::FindingKind::{
    CannotReach, Condition, DeadEnd, Error, Fault, Invariant, Panic,
};

use super::{names, summary};

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Zoo(count: u8) {
        error String;
        #[derive(Clone, PartialEq, Eq, Hash)]
        events { Up, Divide, Fail, Later, Break }
        delegates { refuse(); }
        queue 1;
        initial Counting;
        state Counting {
            on Up if *count < 6 do *count += 1;
            on Up => Resting do *count = 0;
            on Divide do { std::hint::black_box(10 / (4 - i32::from(*count))); }
            on Fail if *count >= 2 do Err(format!("failed at {count}"))?;
            bind refuse() if *count == 6 do Err("refused")?;
            on Break if *count == 3 => Broken;
        }
        state Resting { defer Later; on Up => Spent; }
        state Spent { always => Counting; }
        state Broken { invariant *count != 3; }
    }
}

fn zoo() -> Explorer<Zoo, u8> {
    Explorer::new(Zoo::start(&mut 0).unwrap(), 0)
        .call("refuse", |zoo, count, watcher| zoo.refuse_observed(count, watcher))
        .always("not one", |_, &count| count != 1)
        .always("below five", |_, &count| count < 5)
}

#[test]
fn every_violation_is_found_once_and_by_a_shortest_path() {
    let report = zoo().run();
    let ups = |count, last| ("Up, ".repeat(count) + last).trim_end_matches(", ").to_owned();
    assert_eq!(
        summary(&report),
        [
            (Condition, ups(1, "")),
            (Error, ups(2, "Fail")),
            (Invariant, ups(3, "Break")),
            (Condition, ups(5, "")),
            (Panic, ups(4, "Divide")),
            (Error, ups(6, "refuse")),
            (Fault, ups(7, "Later, Later")),
        ]
    );
    assert!(report.is_complete() && !report.is_proved());
    let messages = [
        "\"not one\"",
        "an error that no rule took (the error is \"failed at 2\")",
        "`*count != 3`",
        "five",
        "divide by zero (tests/testing/findings.rs:",
        "refused",
        "`queue 1;`",
    ];
    for (finding, part) in report.findings().iter().zip(messages) {
        assert!(finding.message().contains(part), "{finding}");
    }
}

#[test]
fn a_path_replays_to_its_finding_and_a_shorter_one_to_a_configuration() {
    let explorer = zoo();
    let violation = explorer.replay(explorer.run().violation().unwrap().path()).err().unwrap();
    assert_eq!((violation.kind(), names(violation.path())), (Condition, "Up".to_owned()));

    let explorer = Explorer::new(Zoo::start(&mut 0).unwrap(), 0);
    assert_eq!(explorer.replay(["Up", "wait", "tick", "Up"]).unwrap().1, 2);
    let violation = explorer.replay(["Up", "Up", "Up", "Break", "Up"]).err().unwrap();
    assert_eq!((violation.kind(), violation.path().len()), (Invariant, 4));
    assert_eq!(violation.path()[3].leaves(), [ZooState::Broken]);
}

#[test]
#[should_panic(expected = "the explorer has no step `Down`; its steps are [\"Up\", \"Divide\",")]
fn a_step_that_is_not_there_is_named() {
    let _ = zoo().replay(["Down"]);
}

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Cell(charge: u8) {
        fault(_fault) {}
        invariant *charge < 2;
        initial Charging;
        state Charging;
    }
}

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Pack(parts: (u8, u8)) {
        events { Charge }
        initial Powered;
        state Powered runs Cell with parts.1 { on Charge do parts.1 += 1; }
    }
}

#[test]
fn an_invariant_counts_at_the_start_and_in_a_mounted_machine_that_gets_no_call() {
    let report = Explorer::new(Cell::start(&mut 2), 2).run();
    assert_eq!(summary(&report), [(Invariant, String::new())]);

    let report = Explorer::new(Pack::start(&mut (0, 0)), (0, 0)).run();
    assert_eq!(summary(&report), [(Invariant, "Charge, Charge".to_owned())]);
    assert!(report.to_string().contains("2. Charge    in Powered(Charging)"), "{report}");
}

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Maze(has_key: bool) {
        events { North, South, Drop, Quit }
        initial Hall;
        state Hall { on North => Cellar; on South => Garden; on Quit => Out; }
        state Cellar {
            data is_lit: bool = false;
            every 1s do *is_lit = !*is_lit;
            on Drop do *has_key = false;
            on South if *has_key => Hall;
        }
        state Garden { on South => Pond; }
        state Pond { on North => Garden; }
        final Out;
    }
}

#[test]
fn a_dead_end_may_be_busy_and_a_final_state_is_none() {
    let explorer = Explorer::new(Maze::start(&mut true), true);
    assert_eq!(summary(&explorer.run()), [(DeadEnd, "North, Drop".to_owned())]);
    assert!(explorer.run().violation().is_none());
    assert!(explorer.change("a key is found", |has_key| *has_key = true).run().is_proved());
}

#[test]
fn each_way_to_lose_a_state_for_good_is_found_at_its_first_step() {
    let report =
        Explorer::new(Maze::start(&mut true), true).can_always_reach(MazeState::Hall).run();
    let lost: Vec<_> = summary(&report)
        .into_iter()
        .filter(|(kind, _)| *kind == CannotReach)
        .map(|own| own.1)
        .collect();
    assert_eq!(lost, ["South", "Quit", "North, Drop"]);
}

#[test]
fn nothing_is_called_lost_only_because_the_search_has_stopped() {
    for depth in 0..3 {
        let report = Explorer::new(Maze::start(&mut true), true).max_depth(depth).walks(0, 0).run();
        assert_eq!(summary(&report), [], "at depth {depth}");
    }
}

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Job(is_late: bool) {
        events { Fail, Finish, Quit }
        invariant !*is_late || !is_in!(Gone);
        initial Busy;
        state Busy {
            initial Working;
            state Working { on Fail => Failed; on Finish => Done; on Quit if !*is_late => Gone; }
            state Failed { on Fail => Checking; }
            state Checking { always => Failed; }
            final Done;
        }
        final Gone;
    }
}

#[test]
fn passing_through_a_state_is_no_way_out_and_an_inner_final_is_no_end() {
    let explorer = Explorer::new(Job::start(&mut false), false);
    let report = explorer.change("time runs out", |is_late| *is_late = true).run();
    assert_eq!(summary(&report), [(DeadEnd, "Fail".to_owned()), (DeadEnd, "Finish".to_owned())]);
}

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Sensors {
        error &'static str;
        events { Next }
        initial Near;
        state Near { update(_) { Err("near")?; } on Next => Far; }
        state Far { update(_) { Err("far")?; } on Next => Near; }
    }
}

#[test]
fn errors_outside_any_rule_are_told_apart() {
    let report = Explorer::new(Sensors::start().unwrap(), ()).run();
    assert_eq!(summary(&report), [(Error, "tick".to_owned()), (Error, "Next, tick".to_owned())]);
}
