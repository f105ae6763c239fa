use statemachine::Outcome::{Faulted, Handled};
use statemachine::{FaultKind, state_machine};

use crate::log::{Log, leaves};

state_machine! {
    machine Brittle(cx: Log) {
        #[derive(Debug)]
        events { Flood, Note(u8), Hold(u8), Spin(u32), Interrupt }
        queue 2;
        settle 5;
        stack 1;
        data last: Option<FaultKind> = None;
        initial Calm;
        fault(fault) {
            *last = Some(fault.kind());
            cx.say(format!("fault:{:?}", fault.into_event()));
        }
        on Interrupt => push Aside do cx.say("push");
        on Note(number) do cx.say(number);
        defer Hold(1..);

        state Calm {
            on Flood => Flooded do for number in 1..=4 { raise!(Note(number)); };
            on Spin(times) do cx.count = times;
            always if cx.count > 0 do { cx.count -= 1; cx.say("spin"); }
            update(_) { cx.say("update"); }
        }
        state Flooded { enter { cx.say("+flooded"); } }
        state Aside { suspend { cx.say("suspend"); } }
    }
}

fn last_fault(machine: &Brittle) -> Option<FaultKind> {
    machine.data::<BrittleData>().unwrap().last
}

#[test]
fn a_full_queue_faults_once_the_step_is_complete_and_drops_what_was_raised() {
    let log = &mut Log::default();
    let mut brittle = Brittle::start(log);
    assert_eq!(brittle.send(BrittleEvent::Flood, log), Faulted);
    assert_eq!(log.take(), "+flooded fault:Some(Note(3))");
    assert_eq!(last_fault(&brittle), Some(FaultKind::RaisedQueueFull { capacity: 2 }));
    assert_eq!(brittle.send(BrittleEvent::Note(9), log), Handled);
    assert_eq!(log.take(), "9");
}

#[test]
fn the_kept_event_that_does_not_fit_goes_to_the_hook() {
    let log = &mut Log::default();
    let mut brittle = Brittle::start(log);
    let outcomes = [1, 2, 3].map(|number| brittle.send(BrittleEvent::Hold(number), log));
    assert_eq!(outcomes[2], Faulted);
    assert_eq!(log.take(), "fault:Some(Hold(3))");
    assert_eq!(last_fault(&brittle), Some(FaultKind::KeptQueueFull { capacity: 2 }));
}

#[test]
fn settle_allows_exactly_its_number_of_steps() {
    let log = &mut Log::default();
    let mut brittle = Brittle::start(log);
    assert_eq!(brittle.send(BrittleEvent::Spin(5), log), Handled);
    log.take();
    assert_eq!(brittle.send(BrittleEvent::Spin(6), log), Faulted);
    assert_eq!(log.take(), "spin spin spin spin spin fault:None");
    assert_eq!(last_fault(&brittle), Some(FaultKind::Unsettled { steps: 5 }));
}

#[test]
fn a_full_stack_faults_before_anything_runs() {
    let log = &mut Log::default();
    let mut brittle = Brittle::start(log);
    brittle.send(BrittleEvent::Interrupt, log);
    assert_eq!(brittle.send(BrittleEvent::Interrupt, log), Faulted);
    assert_eq!(log.take(), "push fault:None");
    assert_eq!(last_fault(&brittle), Some(FaultKind::StackFull { owner: "Brittle", capacity: 1 }));
    assert_eq!(leaves(&brittle), "Aside");
}

#[test]
fn a_bad_dt_faults_before_anything_runs() {
    let log = &mut Log::default();
    let mut brittle = Brittle::start(log);
    for dt in [-0.1, f32::NAN, f32::INFINITY] {
        assert_eq!(brittle.tick(dt, log), Faulted);
        assert_eq!(log.take(), "fault:None");
    }
    assert_eq!(last_fault(&brittle), Some(FaultKind::InvalidDt));
    assert_eq!(brittle.tick(-0.0, log), Handled);
}

#[test]
#[should_panic = "machine `Echo` in `Left`, `Right`: no rest after 1000 steps; break the loop of `always` rules or raised events, or increase `settle 1000;`"]
fn without_a_hook_a_fault_is_a_panic_that_names_the_states_and_the_setting() {
    state_machine! {
        machine Echo {
            events { Ping }
            initial Both;
            parallel Both { state Left { on Ping do raise!(Ping); } state Right; }
        }
    }
    Echo::start().send(EchoEvent::Ping);
}

#[test]
fn a_machine_that_a_panic_left_without_states_says_so_until_it_is_restarted() {
    state_machine! {
        machine Upload(is_fine: bool) {
            events { Send, Poll }
            delegates { cancel(); }
            initial Open;
            on Poll;
            state Open {
                data tries: u8 = 0;
                initial Holding;
                bind cancel() do *tries += 1;
                state Holding {
                    data file: String = "map".into();
                    on Send => Sent { _copy: take!(file) } do assert!(*is_fine);
                }
                state Sent { data _copy: String; }
            }
        }
    }
    let mut upload = Upload::start(&mut false);
    let mut panic_of = |call: fn(&mut Upload, &mut bool) -> statemachine::Outcome| {
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            call(&mut upload, &mut false)
        }));
        result.unwrap_err().downcast::<String>().map(|text| *text).unwrap_or_default()
    };
    panic_of(|upload, cx| upload.send(UploadEvent::Send, cx));
    for text in [
        panic_of(|upload, cx| upload.send(UploadEvent::Poll, cx)),
        panic_of(|upload, cx| upload.tick(1.0, cx)),
        panic_of(Upload::cancel),
    ] {
        assert!(text.starts_with("machine `Upload` has no active state"), "{text}");
    }
    upload.restart(&mut true);
    assert_eq!(upload.send(UploadEvent::Send, &mut true), statemachine::Outcome::Transitioned);
}

#[test]
fn a_panic_in_the_start_of_a_mounted_machine_is_reported_until_a_restart() {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    state_machine! {
        machine Bomb { initial Lit; state Lit { enter { panic!("boom") } } }
    }
    state_machine! {
        machine Crate {
            events { Open }
            initial Shut;
            state Shut { on Open => Opened; }
            state Opened runs Bomb;
        }
    }
    let mut machine = Crate::start();
    catch_unwind(AssertUnwindSafe(|| machine.send(CrateEvent::Open))).unwrap_err();
    let text = catch_unwind(AssertUnwindSafe(|| machine.send(CrateEvent::Open))).unwrap_err();
    assert!(text.downcast::<String>().unwrap().starts_with("machine `Crate` has no active state"));
    catch_unwind(AssertUnwindSafe(|| machine.is_finished())).unwrap_err();
    machine.restart();
    assert_eq!(machine.state(), CrateState::Shut);
}
