//! What a probe records, wherever it is put.

mod support;

use std::time::Duration;

use serde_json::json;
use statemachine::devices::Controller;
use statemachine::dynamic::{Behaviour, DynamicMachine, StateSet};
use statemachine::runner::Runner;
use statemachine::testing::Explorer;
use statemachine::ticking::TickLoop;
use statemachine::{Machine, Receive, Start, state_machine};
use statemachine_inspector::Inspector;
use support::{Hero, HeroEvent, calls, read_file, recording, scratch_file};

#[test]
fn quiet_ticks_fold_and_a_call_has_its_steps_and_what_it_leaves() {
    let inspector = Inspector::offline();
    let (probe, stamina) = (&mut inspector.watch("Al"), &mut 1);
    let mut hero = Hero::start_observed((), stamina, probe);
    for frame in 0..10 {
        hero.tick_observed(1, stamina, probe);
        if let 2 | 3 = frame {
            hero.send_observed(HeroEvent::Jump, stamina, probe);
        }
    }
    let log = &recording(&inspector)["logs"][0];
    assert_eq!(
        calls(log),
        [
            "start ×1 handled",
            "tick ×3 handled",
            "Jump ×1 transitioned",
            "tick ×1 handled",
            "Jump ×1 deferred",
            "tick ×2 handled",
            "tick ×1 handled",
            "tick ×1 transitioned",
            "tick ×2 handled",
        ]
    );
    assert_eq!(
        log["records"][2]["steps"],
        json!([
            {"is": "argument", "text": "Jump"},
            {"is": "rule", "rule": 2, "verdict": "fired"},
            {"is": "exited", "node": 1},
            {"is": "transition", "from": 1, "to": 2},
            {"is": "entered", "node": 2},
        ])
    );
    assert_eq!(
        log["records"][4]["after"],
        json!([
            {"is": "leaf", "node": 2},
            {"is": "clock", "node": 2, "time": 1.0},
            {"is": "data", "node": 2, "text": "HeroAirData { height: 3 }"},
            {"is": "kept", "text": "Jump"},
            {"is": "left", "time": 2.0},
        ])
    );
    assert_eq!(log["records"][6]["steps"][0], json!({"is": "expired", "text": "Jump"}));
    assert_eq!(log["records"][8]["frame"], 10);
}

#[test]
fn values_are_recorded_as_the_settings_say_and_cut_short() {
    let steps = |inspector: Inspector| {
        let words = HeroEvent::Say("é".repeat(100_000));
        Hero::start(&mut 7).send_observed(words, &mut 7, &mut inspector.watch(""));
        recording(&inspector)["logs"][0]["records"][0]["steps"].as_array().unwrap().clone()
    };
    assert_eq!(steps(Inspector::settings().without_data().offline()).len(), 1);
    assert_eq!(steps(Inspector::offline()).len(), 2);
    let [payload, context, _] = &steps(Inspector::settings().with_context().offline())[..] else {
        panic!()
    };
    assert_eq!(payload["text"], format!("Say(\"{}…", "é".repeat(1021)));
    assert_eq!(*context, json!({"is": "context", "text": "7"}));
}

#[test]
fn a_test_that_fails_saves_the_call_that_panicked() {
    let test = |event: HeroEvent, file: &str| {
        let inspector = Inspector::offline();
        let _recording = inspector.save_on_panic(file);
        Hero::start(&mut 0).send_observed(event, &mut 0, &mut inspector.watch("Al"));
    };
    let file = &scratch_file();
    test(HeroEvent::Jump, file);
    assert!(!std::fs::exists(file).unwrap());
    assert!(std::panic::catch_unwind(|| test(HeroEvent::Trip, file)).is_err());
    assert_eq!(calls(&read_file(file)["logs"][0]), ["Trip ×1 null"]);
}

#[test]
fn a_file_that_cannot_be_written_is_named() {
    let error = Inspector::offline().save("Cargo.toml/recording.html").unwrap_err().to_string();
    assert!(error.starts_with("cannot write the recording Cargo.toml/recording.html: "), "{error}");
}

#[test]
fn it_says_what_it_had_no_room_for() {
    let inspector = Inspector::settings().memory(8192).offline();
    let [first, second, mut third] = [1, 2, 3].map(|label| inspector.watch(label));
    let mut hero = Hero::start_observed((), &mut 0, &mut third);
    drop((first, third));
    let mut fourth = inspector.watch(4);
    for _ in 0..100 {
        hero.send_observed(HeroEvent::Jump, &mut 0, &mut fourth);
    }
    let recording = recording(&inspector);
    let (overview, log) = (&recording["overview"], &recording["logs"][1]);
    assert_eq!([&overview["total"], &overview["refused"], &overview["forgotten"]], [2, 1, 1]);
    assert_eq!(log["dropped"], 100 - calls(log).len());
    assert!((3..20).contains(&calls(log).len()));
    drop(second);
}

#[test]
fn it_watches_a_runner_a_controller_and_a_machine_that_is_built_at_run_time() {
    state_machine! {
        machine Door { device; initial Shut; state Shut { show(_) {} ask YesNo; answer yes => Open; answer no; } final Open; }
    }
    struct Idle;
    impl Behaviour for Idle {}

    let inspector = Inspector::offline();
    let mut runner: Runner<Hero, u32, _> =
        Runner::start((), 0, inspector.watch("runner"), TickLoop::fixed(1, 10).unwrap());
    runner.advance(4).unwrap();
    let mut controller = Controller::new().with_observer(inspector.watch("controller"));
    controller.open(Door::start(), &mut ()).unwrap();
    for line in ["no", "yes"] {
        controller.input(line, &mut ()).unwrap();
    }
    let mut dynamic: DynamicMachine<Idle> =
        DynamicMachine::start(StateSet::new("idle", Box::new(Idle)), 0, &mut ());
    dynamic.restart_observed(&mut (), &mut inspector.watch("dynamic"));

    let logs = &recording(&inspector)["logs"];
    assert_eq!(calls(&logs[0]), ["start ×1 handled", "tick ×4 handled"]);
    assert_eq!(
        calls(&logs[1]),
        ["run on ×1 handled", "answer ×1 handled", "answer ×1 transitioned", "stop ×1 handled"]
    );
    assert_eq!(calls(&logs[2]), ["signal ×1 handled"; 4]);
}

#[tokio::test]
async fn it_watches_run_with_the_answer_to_a_mounted_machine() {
    state_machine! {
        async machine Fetch { time Duration; initial Asking; state Asking { awaits async { 7 }; answer _ => Got; } final Got; }
    }
    state_machine! {
        async machine Client { time Duration; initial Busy; state Busy runs Fetch { on done => Over; } final Over; }
    }
    use statemachine::driving::{Run, Tokio};

    let inspector = Inspector::start().unwrap();
    let (_sender, mut inbox) = tokio::sync::mpsc::channel::<std::convert::Infallible>(1);
    let (mut client, probe) = (Client::start().await, &mut inspector.watch("client"));
    tokio::time::timeout(
        Duration::from_secs(10),
        client.run_observed(&mut (), &mut inbox, Tokio, probe),
    )
    .await
    .unwrap();
    let recording = recording(&inspector);
    let last = recording["logs"][0]["records"].as_array().unwrap().last().unwrap();
    let instance = &recording["overview"]["instances"][0];
    assert_eq!([&instance["chart"], &instance["leaves"]], [&json!(0), &json!([2])]);
    assert_eq!(last["steps"][0], json!({"is": "into", "node": 1, "chart": 1}));
    assert!(
        calls(&recording["logs"][0])
            .iter()
            .filter(|call| call.starts_with("answer"))
            .eq(["answer ×1 transitioned"])
    );
}

state_machine! {
    machine Kettle(ticks: u32) {
        events { Beep, Heat }
        fault(_fault) {}
        initial Cold;
        state Cold {
            update(_dt) { *ticks += 1; if *ticks == 2 { raise!(Beep); } }
            on Heat => Hot;
        }
        state Hot { on Beep => Done; }
        final Done;
    }
}

#[test]
fn no_tick_is_lost_that_ignores_an_event_or_is_refused() {
    let inspector = Inspector::offline();
    let (probe, ticks) = (&mut inspector.watch("kettle"), &mut 0);
    let mut kettle = Kettle::start(ticks);
    for dt in [1.0, 1.0, 1.0, f32::NAN] {
        kettle.tick_observed(dt, ticks, probe);
    }
    kettle.send(KettleEvent::Heat, ticks);
    kettle.send(KettleEvent::Beep, ticks);
    kettle.tick_observed(1.0, ticks, probe);
    let log = &recording(&inspector)["logs"][0];
    assert_eq!(calls(log)[2..], ["tick ×1 handled", "tick ×1 faulted", "tick ×1 ignored"]);
    assert_eq!(log["records"][1]["steps"][1], json!({"is": "ignored", "text": "Beep"}));
    assert_eq!(log["records"][4]["time"], 4.0);
}

#[test]
fn a_file_opens_on_the_last_call_before_a_panic_however_many_instances_there_are() {
    let path = scratch_file() + ".folder/crowd.html";
    let test = std::panic::catch_unwind(|| {
        let inspector = Inspector::offline();
        let _recording = inspector.save_on_panic(&path);
        let mut probes: Vec<_> = (1..=400).map(|number| inspector.watch(number)).collect();
        Kettle::start_observed((), &mut 0, &mut probes[149]);
        panic!("as a test does that fails");
    });
    assert!(test.is_err());
    let saved = read_file(&path);
    assert_eq!([&saved["selected"], &saved["logs"][100]["instance"]], [150, 150]);
}

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Fuse {
        events { Light }
        initial Cold;
        state Cold { on Light => Burning; }
        state Burning { after 3s => Blown; }
        state Blown { enter { panic!("bang"); } }
    }
}

#[test]
fn a_finding_of_the_explorer_becomes_a_recording_up_to_its_panic() {
    let (explorer, inspector) = (Explorer::new(Fuse::start(), ()), Inspector::offline());
    let (report, mut probe) = (explorer.run(), inspector.watch("finding"));
    assert!(explorer.replay_observed(report.violation().unwrap().path(), &mut probe).is_err());
    drop(probe);
    let log = &recording(&inspector)["logs"][0];
    assert_eq!(calls(log)[0], "Light ×1 transitioned");
    assert_eq!(
        [&log["records"][1]["dt"], &log["records"][1]["outcome"]],
        [&json!(3.0), &json!(null)]
    );
}
