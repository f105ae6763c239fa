use statemachine::Outcome::{Handled, Ignored, Transitioned};
use statemachine::state_machine;

use crate::log::{Log, leaves};

state_machine! {
    machine Pad(cx: Log) {
        delegates {
            press(strength: u8);
            describe(text: &mut String, separator: &str);
            quit();
        }
        initial Playing;
        bind describe(text, _) do text.push_str("pad");

        parallel Playing {
            bind press(_) do { cx.say("playing"); cx.open = true; }
            bind press(9) if cx.asks("outer", true) => Menu;
            bind quit() => Menu;

            state Legs {
                initial Stand;
                bind describe(text, separator) if text.len() < 9 do *text += separator;
                state Stand {
                    exit { cx.say("-stand"); }
                    bind press(strength @ 1..=5) if cx.asks("legs", true) => Jump { strength };
                    bind press(strength) if cx.asks("stand", !cx.open) do cx.say(format!("stand:{strength}"));
                    bind describe(text, ..) do text.push_str("stand");
                }
                state Jump { data strength: u8; enter { cx.say(format!("+jump:{strength}")); } }
            }
            state Arms {
                initial Rest;
                state Rest {
                    exit { cx.say("-rest"); }
                    bind press(1..=5) => Swing do cx.say("swing");
                    bind press(_) do cx.say("rest");
                }
                state Swing;
            }
        }
        state Menu;
    }
}

#[test]
fn guards_run_first_then_every_plain_binding_then_the_transitions() {
    let log = &mut Log::default();
    let mut pad = Pad::start(log);
    assert_eq!(pad.press(3, log), Transitioned);
    assert_eq!(log.take(), "stand? legs? playing stand:3 rest -rest -stand swing +jump:3");
    assert_eq!(leaves(&pad), "Jump Swing");
}

#[test]
fn an_outer_target_wins_only_if_no_inner_one_matched() {
    let log = &mut Log::default();
    let mut pad = Pad::start(log);
    assert_eq!(pad.press(7, log), Handled);
    log.take();
    assert_eq!(pad.press(9, log), Transitioned);
    assert_eq!(log.take(), "stand? outer? playing rest -rest -stand");
}

#[test]
fn a_mutable_argument_goes_to_each_binding_in_turn() {
    let (log, mut text) = (&mut Log::default(), String::new());
    Pad::start(log).describe(&mut text, "/", log);
    assert_eq!(text, "pad/stand");
}

#[test]
fn a_binding_ends_with_its_state() {
    let log = &mut Log::default();
    let mut pad = Pad::start(log);
    assert_eq!(pad.quit(log), Transitioned);
    assert_eq!([pad.press(3, log), pad.quit(log)], [Ignored; 2]);
}
