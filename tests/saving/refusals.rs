//! A save that does not fit is an error that names the cause, and never a broken machine.

use serde_json::{Value, json};
use statemachine::State;
use statemachine::saving::Saved;

use super::knight::{Knight, KnightEvent, KnightState, in_the_thick_of_it};

/// The error after putting `value` at `path` in a good save. `null` removes what is there.
fn error(path: &str, value: Value) -> String {
    let mut save = serde_json::to_value(in_the_thick_of_it()).unwrap();
    let (parent, key) = path.rsplit_once('/').unwrap();
    let parent = save.pointer_mut(parent).unwrap().as_object_mut().unwrap();
    drop(if value.is_null() { parent.remove(key) } else { parent.insert(key.into(), value) });
    serde_json::from_value::<Knight>(save).unwrap_err().to_string()
}

#[test]
fn each_fault_of_a_save_is_named() {
    let frame = |rest: &str| format!("/machine/stack/0/{rest}");
    let ring = |state| json!([state, 1.0]);
    for (path, value, expected) in [
        (
            "/version".into(),
            json!(3),
            "the save has format version 3, and this build reads only versions 1 to 2",
        ),
        ("/version".into(), Value::Null, "the save has no `version`"),
        ("/states".into(), Value::Null, "the save has no `states`"),
        (
            "/time".into(),
            json!("units"),
            "the save counts time in units, and the machine in seconds",
        ),
        (
            "/states/Flying".into(),
            json!({}),
            "machine `Knight` has no state `Flying`; if it was renamed, give it `#[serde(alias = \"Flying\")]`",
        ),
        (
            "/states/Resting".into(),
            json!({}),
            "the save has both `Resting` and `Stunned`, which cannot be active together",
        ),
        ("/states".into(), json!({}), "the save has none of the states in `Knight`"),
        (
            "/states/Stunned/data".into(),
            json!({}),
            "the save has `data` for `Stunned`, which has no place for it",
        ),
        (
            "/states/Stunned/colour".into(),
            json!(1),
            "`colour` is not something that a state stores",
        ),
        (
            "/machine/data".into(),
            Value::Null,
            "the save has no data for `Knight`; give its new fields `#[serde(default)]`",
        ),
        (frame("Arms"), Value::Null, "the save has parallel `Active` without its region `Arms`"),
        (frame("Air"), Value::Null, "the save has none of the states in `Legs`"),
        (frame("Arms/mounted"), Value::Null, "the save lacks the machine that `Arms` runs"),
        (frame("Air/clock"), json!(-1), "the time -1.0 is negative or not finite"),
        (frame("Air/after 1"), json!("late"), "`late` is not `waiting`, `held back` or `fired`"),
        (
            frame("Legs/remembered"),
            json!([ring("Air"), ring("Air"), ring("Air")]),
            "the save has more entries in the ring of `Legs` than the 2 it remembers",
        ),
        (
            frame("Legs/remembered"),
            json!([ring("Resting")]),
            "the save has `Resting` in the ring of `Legs`, which cannot go back to it",
        ),
        (
            "/machine/stack".into(),
            json!([{"Resting": {}}, {"Resting": {}}]),
            "the save has more frames on the stack of `Knight` than the 1 it holds",
        ),
        (
            "/history/Legs".into(),
            json!(["Resting"]),
            "the save has `Resting` among the states of `Legs`, which it is not inside",
        ),
        (
            "/deep history/Active".into(),
            json!(["Ground"]),
            "the save has parallel `Active` without its region `Arms`",
        ),
        (
            "/kept".into(),
            json!(["Jump", "Jump", "Jump"]),
            "the save has more kept events than the 2 that the machine keeps",
        ),
    ] {
        assert_eq!(error(&path, value), expected);
    }
    let twice = r#"{"version": 1, "states": {"Resting": {}, "Resting": {}}}"#;
    assert!(
        serde_json::from_str::<Knight>(twice)
            .unwrap_err()
            .to_string()
            .starts_with("the save has `Resting` twice")
    );
}

/// Puts a machine through everything that it can do, and checks its configuration on the way.
fn exercise(mut knight: Knight) {
    use KnightEvent::{Back, Jump, Rest, Rise, Wake};
    use KnightState::{Active, Air, Arms, Ground, Resting, Stunned};
    let log = &mut Vec::new();
    for event in [Wake, Back, Rise, Jump, Rest, Rise, Back] {
        let leaves: Vec<_> = knight.leaves().collect();
        assert!(matches!(leaves[..], [Ground | Air, Arms] | [Resting | Stunned]), "{leaves:?}");
        assert_eq!(knight.is_in(Active), leaves.len() == 2);
        knight.send(event, log);
        knight.tick(0.25, log);
    }
    knight.stop(log);
}

#[test]
fn a_damaged_save_is_refused_or_gives_a_sound_machine() {
    let random = &mut fastrand::Rng::with_seed(1);
    let (bytes, text) = (
        postcard::to_stdvec(&in_the_thick_of_it()).unwrap(),
        serde_json::to_string(&in_the_thick_of_it()).unwrap(),
    );
    let (mut loaded, mut refused, mut restored) = (0, 0, 0);
    for _ in 0..3000 {
        let mut bytes = bytes.clone();
        let place = random.usize(..bytes.len());
        if random.bool() {
            bytes[place] = random.u8(..);
        } else {
            bytes.truncate(place);
        }

        let mut name =
            || format!("\"{}\"", KnightState::ALL[random.usize(..KnightState::ALL.len())]);
        let [first, second, third, fourth] = [(); 4].map(|()| name());
        let text = text.replacen(&first, &second, 1).replace(&third, &fourth);
        for saved in
            [postcard::from_bytes::<Saved<Knight>>(&bytes).ok(), serde_json::from_str(&text).ok()]
                .into_iter()
                .flatten()
        {
            restored += saved.restore(&mut Vec::new(), drop).map(exercise).iter().count();
        }
        for result in [postcard::from_bytes(&bytes).ok(), serde_json::from_str(&text).ok()] {
            *if result.map(exercise).is_some() { &mut loaded } else { &mut refused } += 1;
        }
    }
    assert!(loaded > 100 && refused > 100, "{loaded} loaded and {refused} were refused");
    assert!(restored > loaded + 100, "{restored} were restored");
}
