//! The kinds of step, and the configurations that they lead to.

use statemachine::state_machine;
use statemachine::testing::{Explorer, FindingKind, Step};

use super::{names, summary};

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Gate {
        #[derive(Clone, Debug, PartialEq)]
        events { Coin(u8), Push, Kick }
        initial Locked;
        state Locked {
            data paid: u8 = 0;
            on Coin(value) if *paid + value >= 5 => Open;
            on Coin(value) do *paid += value;
            on Kick => Open;
        }
        state Open { on Push => Locked; }
    }
}

#[test]
fn plain_events_need_no_list_and_samples_add_to_them() {
    let explorer = || Explorer::new(Gate::start(), ());
    let reports = [
        explorer().run(),
        explorer().samples([GateEvent::Coin(2)]).run(),
        explorer().events([GateEvent::Coin(1), GateEvent::Push]).run(),
    ];
    assert_eq!(reports.each_ref().map(statemachine::testing::Report::configurations), [2, 4, 6]);
    assert!(reports[0].to_string().contains("Events that no step sends: Coin\n"));
    assert!(reports[1].to_string().ends_with("The steps: Push, Kick, Coin(2), tick, wait"));
    assert!(reports[2].to_string().contains("never fired: Locked: `on Kick => Open`"));
}

#[test]
fn covering_paths_give_their_events_and_the_states_to_expect() {
    let explorer = Explorer::new(Gate::start(), ()).samples([GateEvent::Coin(2)]);
    let report = explorer.run();
    let paths: Vec<_> = report.covering_paths().collect();
    assert_eq!(
        paths.iter().map(|path| names(path)).collect::<Vec<_>>(),
        ["Coin(2), Coin(2), Coin(2), Push, Kick"]
    );
    let mut gate = Gate::start();
    for step in paths[0] {
        gate.send(explorer.event::<GateEvent>(step).unwrap().clone());
        assert_eq!(step.leaves(), [gate.state()]);
    }
}

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Reader<'a> {
        #[derive(Clone)]
        events { Word(&'a str), End }
        initial Reading;
        state Reading { on Word("stop") => Done; on End => Done; }
        final Done;
    }
}

#[test]
fn events_that_borrow_and_are_not_debug_get_numbers() {
    let samples = ["go", "stop"].map(ReaderEvent::Word);
    let report = Explorer::new(Reader::start(), ()).samples(samples).run();
    assert!(report.to_string().ends_with("The steps: End, Word, Word #2, tick, wait"), "{report}");
}

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Parry {
        time u32;
        events { Press }
        initial Swing;
        state Swing { after 4 => Swing; on Press if time_in!(Swing) == 2 => Glitch; }
        state Glitch { invariant false; }
    }
}

#[test]
fn a_moment_between_two_deadlines_takes_a_chosen_tick() {
    let explorer = Explorer::new(Parry::start(), ());
    assert!(explorer.run().violation().is_none());
    assert!(explorer.run().to_string().contains("the states that count it themselves: Swing\n"));
    assert!(
        explorer.run().coverage().unentered().map(statemachine::diagram::Node::name).eq(["Glitch"])
    );
    let report = explorer.tick(1).run();
    assert_eq!(summary(&report), [(FindingKind::Invariant, "tick 1, tick 1, Press".to_owned())]);
}

macro_rules! blinkers {
    ($name:ident, $time:ident) => {
        state_machine! {
            #[derive(Clone, PartialEq, Eq, Hash)]
            machine $name {
                time $time;
                events { Kick }
                initial Both;
                parallel Both {
                    state Fast { initial A; state A { after 100ms => B; } state B { after 200ms => A; on Kick => A; } }
                    state Slow { initial C; state C { after 700ms => D; } state D { after 300ms => C; } }
                }
            }
        }
    };
}

blinkers!(Exact, Duration);
blinkers!(Single, f32);
blinkers!(Double, f64);

#[test]
fn float_clocks_do_not_drift_without_end_and_are_exact_again_afterwards() {
    let exact = Explorer::new(Exact::start(), ()).run();
    let single = Explorer::new(Single::start(), ()).max_configurations(1000).run();
    let double = Explorer::new(Double::start(), ()).max_configurations(1000).run();
    assert!(exact.is_proved() && single.is_proved() && double.is_proved());
    assert_eq!([single.configurations(), double.configurations()], [exact.configurations(); 2]);
    assert!(single.to_string().contains("Clocks were compared to the nearest 0.0001 s."));

    let mut later = Single::start();
    later.tick(1e-6);
    assert!(later != Single::start());
}

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Beacon {
        time u32;
        initial On;
        state On {
            data is_warm: bool = false;
            after 3 do *is_warm = true;
            initial Lit;
            state Lit { after 1 => Dark; }
            state Dark { after 1 => Lit; }
        }
    }
}

#[test]
fn a_clock_that_only_grows_is_named_and_a_horizon_ends_it() {
    let explorer = Explorer::new(Beacon::start(), ()).max_configurations(100).walks(0, 0);
    assert!(explorer.run().to_string().contains("the clock of On at 99"), "{}", explorer.run());
    let report = explorer.clock_horizon(4).run();
    assert_eq!((report.is_proved(), report.configurations()), (true, 7));
    assert!(report.to_string().contains("All clocks beyond 4 were taken for the same"));
}

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Lift(is_called: bool) {
        delegates { open(); }
        initial Shut;
        state Shut { when *is_called => Moving; bind open() => Opened; }
        state Moving { when !*is_called => Shut; }
        state Opened { bind open() => Shut; }
    }
}

#[test]
fn a_change_is_seen_by_a_tick_of_no_length_and_is_not_checked_before_that() {
    let report = Explorer::new(Lift::start(&mut false), false)
        .change("a call", |is_called| *is_called = !*is_called)
        .always("it answers", |lift, &is_called| lift.is_in(LiftState::Moving) == is_called)
        .run();
    assert_eq!((report.is_proved(), report.configurations()), (true, 4));
}

#[test]
fn a_call_without_the_watcher_still_counts_as_moving() {
    let report = Explorer::new(Lift::start(&mut false), false)
        .call("open", |lift, cx, _| lift.open(cx))
        .run();
    assert_eq!((report.is_proved(), report.configurations()), (true, 2));
}

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Pulse {
        initial Pulsing;
        state Pulsing {
            initial High;
            after 1ms => Burnt;
            state High { after 20us => Low; }
            state Low { after 20us => High; }
        }
        state Burnt { invariant false; }
    }
}

#[test]
fn waits_that_are_shorter_than_the_rounding_still_add_up() {
    let report = Explorer::new(Pulse::start(), ()).run();
    let waited: f32 = report.violation().unwrap().path().iter().filter_map(Step::time).sum();
    assert!((waited - 0.001).abs() < 1e-6, "{report}");
}
