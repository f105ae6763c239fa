//! Devices among generics, unusual contexts and code, and their keywords as plain names.

use std::fmt::Display;

use statemachine::devices::{Controller, Device};
use statemachine::{Outcome, state_machine};

trait Stock {
    fn names(&self) -> Vec<String>;
}

impl Stock for &str {
    fn names(&self) -> Vec<String> {
        self.split(' ').map(str::to_owned).collect()
    }
}

state_machine! {
    machine Pick<T: Clone + Display> {
        device -> T;
        data among: Vec<T>;
        initial Picking;
        state Picking {
            show(_) {}
            ask Choice(among.iter().map(|item| (item, item.clone())));
            answer item => Picked { item };
        }
        final Picked { data item: T; result item.clone(); }
    }
}

#[test]
fn a_generic_device_is_opened_on_a_trait_object() {
    state_machine! {
        machine Browse(stock: dyn Stock) {
            device -> String;
            initial Counting;
            state Counting {
                show(out) { write!(out, "{}", stock.names().len()) }
                ask Choice(stock.names().iter().map(|name| (format!("{name}!"), name.len())));
                answer _ => Picking;
            }
            state Picking { open Pick::start(stock.names()); answer name => Over { name }; }
            final Over { data name: Option<String>; result name.clone().unwrap_or_default(); }
        }
    }
    let stock: &mut dyn Stock = &mut "axe bow";
    let mut controller = Controller::new();
    controller.open(Browse::start(stock), stock).unwrap();
    controller.input("axe!", stock).unwrap();
    controller.input("bow", stock).unwrap();
    assert_eq!(controller.take_result(), Some(String::from("bow")));
}

#[test]
fn the_context_can_be_a_parameter() {
    state_machine! {
        machine Count<S: Stock>(stock: S) {
            device -> usize;
            time u32;
            initial Asking;
            state Asking { show(_) {} ask Int(..stock.names().len()); answer _ => Over; }
            final Over { result stock.names().len(); }
        }
    }
    let stock = &mut "axe bow";
    let mut count = Count::start(stock);
    count.input("1", stock).unwrap();
    assert_eq!(count.result(stock), Some(2));
}

#[derive(Clone, Copy)]
enum Choice {
    Double,
}

#[test]
fn the_users_own_self_and_choice_keep_their_meanings() {
    state_machine! {
        machine Doubler(this: u8) {
            device;
            initial Asking;
            state Asking {
                show(out) { if *this == 0 { return; } write!(out, "{this}") }
                ask Choice([("double", Choice::Double)]);
                answer Choice::Double do {
                    struct Number(u8);
                    impl Number { fn double(self) -> u8 { self.0 * self::TWO } }
                    *this = Number(*this).double();
                }
            }
        }
    }
    let number = &mut 4;
    Doubler::start(number).input("1", number).unwrap();
    assert_eq!(Doubler::start(number).frame(number).unwrap().content, "8");
}

const TWO: u8 = 2;

#[test]
fn the_keywords_are_still_names_in_any_machine() {
    state_machine! {
        machine Plain(device: u8) {
            events { Ask(Choice) }
            delegates { open(result: u8); cancel(); input(); frame(); }
            data answer: u8 = 0;
            data show: bool = true;
            initial Idle;
            state Idle {
                on Ask(ask) if *show do *answer = ask as u8 + 2;
                bind open(result) if result > *answer do *device = result + *answer;
                bind cancel() do for open in 0..2 { *device += open };
                bind input();
                bind frame() do return;
            }
        }
    }
    let device = &mut 0;
    let mut plain = Plain::start(device);
    plain.send(PlainEvent::Ask(Choice::Double), device);
    plain.open(3, device);
    plain.cancel(device);
    assert_eq!(
        (plain.input(device), plain.frame(device), *device),
        (Outcome::Handled, Outcome::Handled, 6)
    );
}

#[test]
fn a_device_stores_no_more_than_another_machine() {
    state_machine! {
        machine Tiny {
            device;
            initial A;
            state A { show(_) {} ask AnyKey; answer => B; }
            state B { open Tiny::start(); answer _ => A; }
        }
    }
    assert_eq!(size_of_val(&Tiny::start()), 1);
}
