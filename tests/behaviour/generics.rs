//! A generic machine asks of its parameters what a plain struct with the same fields would.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use statemachine::state_machine;

#[test]
fn derives_reach_associated_types_at_any_depth() {
    state_machine! {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        machine Pump<I: Iterator> {
            typestate;
            #[derive(Clone, Debug, PartialEq, Eq, Hash)]
            events { Next, Extra(I::Item) }
            data source: I;
            stack 1;
            initial Idle;
            state Idle { on Next => push Holding { item: source.next() }; defer Extra; }
            state Busy {
                data rounds: u8 = 0;
                initial Holding;
                state Holding {
                    data item: Option<I::Item> = None;
                    on Next if item.is_some() && *rounds == 0 => pop;
                    on Extra(extra) do *item = Some(extra);
                }
            }
        }
    }
    let mut pump = Pump::start(0..3);
    let before = pump.clone();
    pump.send(PumpEvent::Next);
    assert!(pump != before && format!("{pump:?}").contains("item: Some(0)"));
    let typed: PumpTyped<Range<u8>> = pump.into();
    assert_eq!(HashSet::from([typed.clone(), typed]).len(), 1);
}

#[test]
fn a_save_asks_nothing_of_what_it_leaves_out() {
    #[derive(Default)]
    struct Socket;
    #[derive(Default)]
    struct Codec;
    state_machine! {
        #[derive(Serialize, Deserialize)]
        machine Link<T: Default> {
            initial Open;
            state Open { #[serde(skip)] data _socket: T = T::default(); }
        }
    }
    state_machine! {
        #[derive(Serialize, Deserialize)]
        machine Session<'a, T: Default, Unstored> {
            data name: &'a str;
            initial Talking;
            state Talking runs Link<T>;
        }
    }
    let save = serde_json::to_string(&Session::<Socket, Codec>::start("ada")).unwrap();
    let session: Session<Socket, Codec> = serde_json::from_str(&save).unwrap();
    assert_eq!(session.data::<SessionData>().unwrap().name, "ada");
}

#[test]
fn the_arguments_of_runs_are_coerced_as_those_of_start_are() {
    state_machine! {
        machine Inner(out: Vec<u8>) {
            data bytes: &'static [u8];
            data change: Box<dyn Fn(u8) -> u8>;
            data check: fn(u8) -> bool;
            initial Idle;
            state Idle { enter { out.extend(bytes.iter().map(|&byte| change(byte)).filter(|&byte| check(byte))); } }
        }
    }
    state_machine! {
        machine Outer(out: Vec<u8>) {
            initial Running;
            state Running runs Inner(&[1, 2, 3], Box::new(|byte| byte.pow(2)), |byte| matches!(byte, 2..));
        }
    }
    let mut out = Vec::new();
    Outer::start(&mut out);
    assert_eq!(out, [4, 9]);
}

#[test]
fn one_machine_is_mounted_and_saved_with_two_lifetimes() {
    state_machine! {
        #[derive(serde::Serialize, serde::Deserialize)]
        machine Label<'a> { data text: std::borrow::Cow<'a, str>; initial Shown; state Shown; }
    }
    state_machine! {
        #[derive(serde::Serialize, serde::Deserialize)]
        machine Sign<'a, 'b> {
            events { Turn }
            initial Front;
            state Front runs Label<'a>("open".into()) { on Turn => Back; }
            state Back runs Label<'b>("closed".into());
        }
    }
    let mut sign = Sign::start();
    sign.send(SignEvent::Turn);
    let save = serde_json::to_string(&sign).unwrap();
    let sign: Sign = serde_json::from_str(&save).unwrap();
    assert_eq!(sign.mounted::<Label>().unwrap().data::<LabelData>().unwrap().text, "closed");
}

#[test]
fn a_machine_with_an_associated_type_is_covariant_in_its_lifetime() {
    state_machine! {
        #[derive(Clone)]
        machine Named<'a, I: Iterator> {
            data name: &'a str;
            data last: Option<I::Item> = None;
            initial Idle;
            state Idle;
        }
    }
    fn shorten<'a, I: Iterator>(named: Named<'static, I>, _: &'a str) -> Named<'a, I> {
        named
    }
    let named = shorten(Named::<std::ops::Range<u8>>::start("ada"), "").clone();
    assert_eq!(
        named.data::<NamedData<_>>().map(|data| (data.name, data.last)),
        Some(("ada", None))
    );
}
