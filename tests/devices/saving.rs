//! Saving a controller's stack. The golden file is a save from a release, and is never rewritten.

use statemachine::devices::{Controller, Error, SavedStack};

type Log = Vec<&'static str>;

macro_rules! devices {
    ($module:ident, $log:ident, { $($waiting:tt)* }, { $($fields:tt)* }) => {
        mod $module {
            statemachine::state_machine! {
                #[derive(serde::Serialize, serde::Deserialize)]
                pub machine Inn($log: super::Log) {
                    device;
                    initial Waiting;
                    state Waiting { exit { $log.push("exit"); } $($waiting)* }
                }
            }
            statemachine::state_machine! {
                #[derive(serde::Serialize, serde::Deserialize)]
                pub machine Sum {
                    device -> u8;
                    data total: u8 = 0;
                    initial Adding;
                    state Adding { show(out) { write!(out, "{total}") } ask Int(0..=9); answer 0 => Done; answer more do *total += more; }
                    $($fields)*
                    final Done { result *total; }
                }
            }
        }
    };
}

devices!(old, log, { open Sum::start(); answer Some(7) do log.push("seven"); answer _; }, {});
devices!(asking, log, { show(_) {} ask AnyKey; answer; }, {});
devices!(demanding, log, { show(_) {} ask AnyKey; answer; }, { data _key: u8; });

type Old = (old::Inn, (old::Sum,));

const GOLDEN: &str = include_str!("stack.v1.json");

fn halfway() -> Controller<Log> {
    let (mut controller, log) = (Controller::new(), &mut Log::new());
    controller.open(old::Inn::start(log), log).unwrap();
    controller.input("3", log).unwrap();
    controller
}

#[test]
fn a_stack_goes_on_where_it_was_saved() {
    let controller = halfway();
    let saves = crate::saving::reloaded::<SavedStack<Old>>(&controller.save::<Old>());
    for saved in saves.into_iter().chain([serde_json::from_str(GOLDEN).unwrap()]) {
        let (mut loaded, log) = (halfway(), &mut Log::new());
        loaded.input("1", log).unwrap();
        loaded.restore(saved, log, |repair| panic!("{repair}")).unwrap();
        assert_eq!((loaded.depth(), loaded.frame(log)), (2, controller.frame(log)));
        loaded.input("4", log).unwrap();
        loaded.input("0", log).unwrap();
        assert_eq!(*log, ["seven"]);
    }
}

#[test]
fn a_device_that_is_not_waited_for_is_left_out() {
    let saved: SavedStack<(asking::Inn, asking::Sum)> = serde_json::from_str(GOLDEN).unwrap();
    let (mut controller, mut repairs) = (Controller::new(), Vec::new());
    controller.restore(saved, &mut Log::new(), |repair| repairs.push(repair.to_string())).unwrap();
    assert_eq!(
        repairs,
        ["machine `Sum`: the device that opened it no longer waits for it; left that out"]
    );
    assert_eq!(controller.depth(), 1);
}

#[test]
fn a_device_that_is_gone_is_opened_anew() {
    let saved: SavedStack<Old> = serde_json::from_str(&GOLDEN.replace("Sum", "Abacus")).unwrap();
    let (mut controller, log, mut repairs) = (Controller::new(), &mut Log::new(), Vec::new());
    controller.restore(saved, log, |repair| repairs.push(repair.to_string())).unwrap();
    assert_eq!(
        repairs,
        ["machine `Controller`: the save has `Abacus`, which is gone; left that out"]
    );
    assert_eq!(controller.frame(log).unwrap().content, "0");
}

#[test]
fn a_save_that_cannot_be_restored_changes_nothing() {
    let (mut controller, log) = (halfway(), &mut Log::new());
    let saved: SavedStack<(demanding::Inn, demanding::Sum)> = serde_json::from_str(GOLDEN).unwrap();
    assert!(
        controller
            .restore(saved, log, drop)
            .unwrap_err()
            .to_string()
            .starts_with("machine `Sum`: missing field `_key`")
    );
    controller = controller.with_max_depth(1);
    let saved: SavedStack<Old> = serde_json::from_str(GOLDEN).unwrap();
    assert!(matches!(controller.restore(saved, log, drop), Err(Error::Unrestorable(_))));
    assert_eq!((controller.frame(log).unwrap().content, log.len()), ("3".into(), 0));
}

#[test]
fn the_list_has_to_tell_each_device_apart() {
    let controller = halfway();
    let error = serde_json::to_string(&controller.save::<old::Inn>()).unwrap_err();
    assert_eq!(error.to_string(), "device `Sum` is not in the list that `save` was given; add it");
    let error = serde_json::to_string(&controller.save::<(Old, asking::Sum)>()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "two types in the list of devices are called `Sum`; rename one of them"
    );
}
