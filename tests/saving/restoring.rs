//! `Saved` and `restore`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use statemachine::saving::{RepairKind, Restore, Saved};
use statemachine::state_machine;

use super::reloaded;

type Log = Vec<&'static str>;

state_machine! {
    #[derive(Debug, Serialize, Deserialize)]
    machine Lamp(log: Log) {
        initial On;
        state On {
            initial Dim;
            state Dim { enter { log.push("dim"); } suspend { log.push("dim waits"); } }
        }
    }
}

state_machine! {
    #[derive(Debug, Serialize, Deserialize)]
    machine Hero(log: Log) {
        #[derive(Debug, Serialize, Deserialize)]
        events { Stun, Wake, Greet(u8) }
        queue 2;
        stack 1;
        remember 2;
        initial Awake;
        on Stun => push Stunned;
        parallel Awake {
            state Legs {
                data pace: usize = log.len() + 7;
                initial history Legs else Standing;
                state Standing { enter { log.push("stand"); } suspend { log.push("stand waits"); } always if log.contains(&"go") => Walking; }
                state Walking { data steps: u8 = 0; enter { log.push("walk"); } }
            }
            state Hand runs Lamp { enter { log.push("hand"); } suspend { log.push("hand waits"); } }
        }
        state Stunned { on Wake => pop; on Greet(0) => Carried { by: 1 }; defer Greet; }
        state Carried { data by: u8; }
    }
}

/// The machine, the hooks that ran, and the repairs.
fn restore<M: Restore<Log>>(mut save: Value, mut log: Log) -> (M, Log, Vec<String>)
where
    Saved<M>: for<'de> Deserialize<'de>,
{
    save["version"] = json!(2);
    let mut repairs = Vec::new();
    let saved: Saved<M> = serde_json::from_value(save).unwrap();
    (saved.restore(&mut log, |repair| repairs.push(repair.to_string())).unwrap(), log, repairs)
}

fn awake() -> Value {
    json!({"Awake": {}, "Legs": {"data": {"pace": 1}}, "Walking": {"data": {"steps": 5}}, "Hand": {"mounted": {"version": 1, "states": {"Dim": {}}}}})
}

fn without(mut value: Value, path: &str) -> Value {
    let (parent, key) = path.rsplit_once('/').unwrap();
    value.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(key).unwrap();
    value
}

#[test]
fn only_what_is_new_is_entered() {
    for (lacking, hooks, repair) in [
        (
            "/Walking",
            &["stand"][..],
            "machine `Hero`: the save has none of the states in `Legs`; entered its `initial`",
        ),
        (
            "/Hand",
            &["hand", "dim"],
            "machine `Hero`: the save has parallel `Awake` without its region `Hand`; entered it",
        ),
        (
            "/Hand/mounted",
            &["dim"],
            "machine `Hero`: the save lacks the machine that `Hand` runs; entered it",
        ),
        (
            "/Legs/data/pace",
            &[],
            "machine `Hero`: missing field `pace` in the data of `Legs`; gave it its default",
        ),
    ] {
        let save = json!({"version": 2, "states": without(awake(), lacking)});
        assert!(serde_json::from_value::<Hero>(save.clone()).is_err());
        let (hero, log, repairs) = restore::<Hero>(save, Log::new());
        assert_eq!((&log[..], &repairs[..]), (hooks, &[repair.to_owned()][..]));
        assert_eq!(hero.data::<HeroLegsData>().unwrap().pace, if hooks.is_empty() { 7 } else { 1 });
        assert_eq!(
            hero.data::<HeroWalkingData>().map(|data| data.steps),
            (lacking != "/Walking").then_some(5)
        );
    }
}

#[test]
fn a_mounted_machine_is_repaired_too() {
    let mut states = awake();
    states["Hand"]["mounted"]["states"] = json!({"On": {}, "Bright": {"data": {"watts": 60}}});
    let (_, log, repairs) = restore::<Hero>(json!({"states": states}), Log::new());
    assert_eq!(log, ["dim"]);
    assert_eq!(
        repairs,
        [
            "machine `Lamp`: the save has `Bright`, which is gone; left that out",
            "machine `Lamp`: the save has none of the states in `On`; entered its `initial`",
        ]
    );
}

#[test]
fn it_settles_only_if_it_has_entered_something() {
    let mut states = without(awake(), "/Walking");
    assert_eq!(restore::<Hero>(json!({"states": states}), vec!["go"]).1, ["go", "stand", "walk"]);
    states["Standing"] = json!({});
    assert_eq!(
        restore::<Hero>(json!({"states": without(states, "/Legs/data")}), vec!["go"]).1,
        ["go"]
    );
}

#[test]
fn an_initial_that_asks_for_history_gets_it() {
    let save = json!({"states": without(awake(), "/Walking"), "history": {"Legs": ["Walking"]}});
    assert_eq!(restore::<Hero>(save, Log::new()).1, ["walk"]);
}

#[test]
fn what_is_new_in_a_frame_is_entered_and_suspended() {
    let frame = without(without(awake(), "/Walking"), "/Hand");
    let (mut hero, log, _) = restore::<Hero>(
        json!({"machine": {"stack": [frame]}, "states": {"Stunned": {}}}),
        Log::new(),
    );
    assert_eq!(log, ["stand", "stand waits", "hand", "dim", "dim waits", "hand waits"]);
    assert!(hero.is_in(HeroState::Stunned));
    hero.send(HeroEvent::Wake, &mut Log::new());
    assert_eq!(hero.leaves().collect::<Vec<_>>(), [HeroState::Standing, HeroState::Hand]);
}

#[test]
fn what_is_gone_is_forgotten_and_the_newest_are_kept() {
    let save = json!({
        "machine": {
            "stack": [{"Stunned": {}}, awake(), {"Flying": {}}],
            "remembered": [["Stunned", 1], ["Stunned", 2], ["Flying", 3], ["Awake", 4]],
        },
        "states": {"Stunned": {}},
        "history": {"Legs": ["Flying"]},
        "kept": [{"Greet": 1}, {"Greet": 2}, {"Greet": 3}],
    });
    let (hero, log, repairs) = restore::<Hero>(save, Log::new());
    assert_eq!(log, [""; 0]);
    assert_eq!(
        repairs,
        [
            "machine `Hero`: the save has `Flying`, which is gone; forgot that history",
            "machine `Hero`: the save has more kept events than the 2 that the machine keeps; kept the newest",
            "machine `Hero`: the save has `Flying`, which is gone; forgot it in the ring of `Hero`",
            "machine `Hero`: the save has more entries in the ring of `Hero` than the 2 it remembers; kept the newest",
            "machine `Hero`: the save has more frames on the stack of `Hero` than the 1 it holds; kept the newest",
            "machine `Hero`: the save has `Flying`, which is gone; forgot its frame on the stack of `Hero`",
        ]
    );
    let save = serde_json::to_value(&hero).unwrap();
    assert_eq!(save["kept"], json!([{"Greet": 2}, {"Greet": 3}]));
    assert_eq!(save["machine"]["remembered"], json!([["Stunned", 2.0], ["Awake", 4.0]]));
    assert_eq!(save["machine"]["stack"][0]["Walking"]["data"]["steps"], 5);
}

#[test]
fn history_and_rings_go_on_into_a_leaf_that_has_gained_children() {
    state_machine! {
        #[derive(Deserialize)]
        machine Rover(log: Log) {
            events { Last, Back }
            remember 1;
            initial Out;
            state Out {
                initial Roads;
                state Roads { on Last => Woods; }
                state Woods { initial Edge; state Edge { enter { log.push("edge"); } on Last => Home; } }
            }
            state Home { on Last => last; on Back => deep history Out; }
        }
    }
    for event in [RoverEvent::Last, RoverEvent::Back] {
        let save = json!({"states": {"Home": {}}, "machine": {"remembered": [["Woods", 1]]}, "deep history": {"Out": ["Woods"]}});
        let (mut rover, mut log, repairs) = restore::<Rover>(save, Log::new());
        assert_eq!(
            repairs[0],
            "machine `Rover`: the save has none of the states in `Woods`; remembered its `initial` instead"
        );
        rover.send(event, &mut log);
        assert_eq!((log, repairs.len()), (vec!["edge"], 2));
    }
}

#[test]
fn a_field_without_any_default_is_an_error_and_runs_no_hook() {
    let save = json!({"version": 2, "machine": {"stack": [without(awake(), "/Hand")]}, "states": {"Carried": {}}});
    let log = &mut Log::new();
    let error = serde_json::from_value::<Saved<Hero>>(save)
        .unwrap()
        .restore(log, |repair| panic!("{repair}"))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "machine `Hero`: missing field `by` in the data of `Carried`; give it a `= value` or `#[serde(default)]`"
    );
    assert_eq!(*log, [""; 0]);
}

#[test]
fn damage_is_not_repaired() {
    for (rest, cause) in [
        (r#""states": {}"#, "the save has none of the states in `Hero`"),
        (r#""states": {"Stunned": {}, "Stunned": {}}"#, "the save has `Stunned` twice"),
        (r#""states": {"Stunned": {"clock": -1}}"#, "the time -1.0 is negative or not finite"),
        (r#""states": {"Carried": {"data": {"by": "Al"}}}"#, "invalid type: string"),
        (
            r#""active in order": ["Stunned"], "states": {"Stunned": {}, "Awake": {}}"#,
            "the save has both `Awake` and `Stunned`",
        ),
    ] {
        let error = serde_json::from_str::<Saved<Hero>>(&format!(r#"{{"version": 2, {rest}}}"#))
            .unwrap_err();
        assert!(error.to_string().starts_with(cause), "{error}");
    }
}

#[test]
fn beyond_its_room_for_repairs_it_counts_them() {
    let gone = (0..40).map(|number| (format!("Gone{number}"), json!({}))).collect::<Value>();
    let repairs = restore::<Lamp>(json!({"states": gone}), Log::new()).2;
    assert_eq!(
        (repairs.len(), &*repairs[32]),
        (34, "machine `Lamp`: the save has 8 more things that no longer fit; left that out")
    );
}

state_machine! {
    #[derive(Serialize)]
    machine OldLink { initial Up; state Up; }
}

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Dialer(log: String) {
        error char;
        fault(_) { log.push_str("fault"); }
        initial Up;
        state Up { initial Dialing; state Dialing { enter { log.push_str("dial "); Err('!')?; } } }
    }
}

state_machine! {
    #[derive(Serialize, Deserialize)]
    async machine Link(log: String) {
        error char;
        initial Up;
        parallel Up {
            on error(why) => Down do log.push(why);
            state Line runs Dialer;
            state Watch { enter { tokio::task::yield_now().await; log.push_str("watch"); } }
        }
        state Down;
    }
}

#[tokio::test]
async fn an_async_machine_awaits_its_hooks_and_hears_the_errors_of_a_mounted_one() {
    let old = serde_json::to_value(OldLink::start()).unwrap();
    let save = json!({"version": 2, "states": {"Up": {}, "Line": {"mounted": old}}});
    let saved: Saved<Link> = serde_json::from_value(save).unwrap();
    let task = tokio::spawn(async {
        let mut log = String::new();
        (saved.restore(&mut log, drop).await.unwrap().is_in(LinkState::Down), log)
    });
    assert_eq!(task.await.unwrap(), (true, "dial watch!".into()));
}

#[test]
fn an_error_that_no_rule_takes_is_a_fault() {
    for saved in reloaded::<Saved<Dialer>>(&OldLink::start()) {
        let (mut log, mut repairs) = (String::new(), Vec::new());
        let dialer = saved
            .restore(&mut log, |repair| repairs.push((repair.machine(), repair.kind())))
            .unwrap();
        assert_eq!((dialer.state(), log), (DialerState::Dialing, "dial fault".into()));
        assert_eq!(repairs, [("Dialer", RepairKind::Entered)]);
    }
}

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Pocket<T: Default>(log: Log) {
        initial Holding;
        state Holding runs Lamp with *log { data _thing: T = T::default(); }
    }
}

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Coat<T: Default>(log: Log) { initial Worn; state Worn runs Pocket<T>; }
}

#[test]
fn generic_machines_are_restored_too() {
    let save = json!({"states": {"Worn": {"mounted": {"version": 1, "states": {"Holding": {}}}}}});
    let (coat, log, repairs) = restore::<Coat<u8>>(save, Log::new());
    assert_eq!((log, repairs.len()), (vec!["dim"], 2));
    assert!(serde_json::to_string(&coat).unwrap().contains(r#"{"_thing":0}"#));
}
