//! Saves and frames behave as derived types do.

use serde::{Deserialize, Serialize};
use serde_json::json;
use statemachine::devices::Input;
use statemachine::saving::Saved;
use statemachine::state_machine;

use super::knight::{Knight, in_the_thick_of_it};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Slot {
    level: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Message<M> {
    Flat {
        #[serde(flatten)]
        machine: M,
        #[serde(flatten)]
        slot: Slot,
    },
    Ask {
        input: Input,
    },
}

#[test]
fn a_machine_may_be_flattened_into_a_tagged_enum() {
    let message = Message::Flat { machine: in_the_thick_of_it(), slot: Slot { level: 3 } };
    let text = serde_json::to_string(&message).unwrap();
    assert_eq!(serde_json::from_str::<Message<Knight>>(&text).unwrap(), message);
    let Ok(Message::<Saved<Knight>>::Flat { machine, .. }) = serde_json::from_str(&text) else {
        panic!("{text}")
    };
    assert_eq!(machine.restore(&mut Vec::new(), drop).unwrap(), in_the_thick_of_it());
}

#[test]
fn the_limits_of_an_input_may_be_absent_or_come_in_any_form() {
    let read = |input| {
        serde_json::from_str::<Message<()>>(&json!({"type": "Ask", "input": input}).to_string())
            .unwrap()
    };
    assert_eq!(
        read(json!({"text": {"min": 1}})),
        Message::Ask { input: Input::Text { min: 1, max: None } }
    );
    let exact = json!({"int": {"max": {"$serde_json::private::Number": "-4"}}});
    assert_eq!(read(exact), Message::Ask { input: Input::Int { min: None, max: Some(-4) } });
}

#[test]
fn a_later_version_is_named_before_what_follows_from_it() {
    let text = r#"{"future": 1, "states": {"Flying": {"wings": 2}}, "version": 99}"#;
    assert!(
        serde_json::from_str::<Knight>(text).unwrap_err().to_string().contains("format version 99")
    );
}

mod doubled {
    use serde::{Deserialize, Deserializer, Serializer};

    #[expect(clippy::trivially_copy_pass_by_ref)]
    pub fn serialize<S: Serializer>(value: &u8, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(value * 2)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
        u8::deserialize(deserializer).map(|value| value / 2)
    }
}

state_machine! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    machine Fields {
        initial A;
        state A {
            #[serde(with = "doubled", rename = "twice")]
            data half: u8 = 4;
            #[serde(skip_serializing_if = "Option::is_none")]
            data pet: Option<String> = Some("cat".into());
            #[serde(skip)]
            data cache: u8 = 9;
            #[serde(flatten)]
            data slot: Slot = Slot { level: 1 };
        }
    }
}

#[test]
fn the_attributes_of_fields_work() {
    let save = serde_json::to_value(Fields::start()).unwrap();
    assert_eq!(save["states"]["A"]["data"], json!({"twice": 8, "pet": "cat", "level": 1}));
    let expected = |half| FieldsAData { half, pet: None, cache: 0, slot: Slot { level: 2 } };
    let data = json!({"twice": 6, "level": 2});
    let fields: Fields =
        serde_json::from_value(json!({"version": 2, "states": {"A": {"data": data}}})).unwrap();
    assert_eq!(fields.data(), Some(&expected(3)));
    assert_eq!(serde_json::from_value::<FieldsAData>(data).unwrap(), expected(3));
    assert_eq!(
        serde_json::from_value::<FieldsAData>(json!({"level": 2})).unwrap_err().to_string(),
        "missing field `half`"
    );

    let saved: Saved<Fields> =
        serde_json::from_value(json!({"version": 2, "states": {"A": {"data": {"level": 2}}}}))
            .unwrap();
    assert_eq!(saved.restore(&mut (), drop).unwrap().data(), Some(&expected(4)));
}

state_machine! {
    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    machine Strict { initial A; state A { #[serde(alias = "hp")] data _hp: u8 = 1; } }
}

#[test]
fn unknown_fields_and_keys_can_be_denied() {
    let error = |save| serde_json::from_value::<Strict>(save).unwrap_err().to_string();
    assert!(
        error(json!({"version": 2, "states": {"A": {"data": {"hp": 1, "gold": 2}}}}))
            .starts_with("unknown field `gold`")
    );
    assert_eq!(
        error(json!({"version": 2, "extra": 1, "states": {"A": {"data": {"hp": 1}}}})),
        "`extra` is not a key of this version of the save format"
    );
}

#[forbid(unused_imports, missing_debug_implementations, missing_copy_implementations)]
mod forbidding {
    statemachine::state_machine! {
        #[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
        pub machine Plain { initial A; state A; }
    }

    #[test]
    fn no_lint_has_to_be_allowed() {
        assert_eq!(super::super::reloaded::<Plain>(&Plain::start())[0].state(), PlainState::A);
    }
}
