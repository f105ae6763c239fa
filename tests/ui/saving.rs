#![deny(deprecated)]

use serde::Serialize;
use statemachine::state_machine;

state_machine! {
    #[derive(Serialize)]
    #[serde(rename_all = "snake_case", deny_unknown_fields)] // Before line 10, as in `hidden_rules.rs`.
    machine Renamed {
        initial A;
        state A;
    }
}

state_machine! {
    #[derive(Serialize)]
    #[serde(tag = "type")]
    #[allow(ineffective_serde)]
    machine Allowed {
        initial A;
        state A;
    }
}

state_machine! {
    machine OtherSetting {
        initial A;
        state A { #[serde(skip)] after 1s; }
    }
}

state_machine! {
    machine NamedTwice {
        initial A;
        state A { #[serde(rename = "pay")] after 1s; #[serde(rename = "pay")] every 2s; }
    }
}

fn main() {}
