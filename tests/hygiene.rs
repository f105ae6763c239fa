//! The expansion minds its own business: under strict lints, beside any names, and wherever it stands.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs)]
#![warn(clippy::pedantic)]

use neighbour::{Countdown, CountdownEvent};
use statemachine::{Outcome, State, state_machine};

#[test]
fn a_reexported_macro_mounts_a_machine_of_another_crate() {
    neighbour::reexported! {
        machine Outer(points: u32) {
            events = CountdownEvent;
            time u32;
            initial Counting;
            state Counting runs Countdown(2) { forward step @ (Move | Tick) if step != CountdownEvent::Tick; on done => Over; }
            final Over;
        }
    }
    let mut points = 0;
    let mut outer = Outer::start(&mut points);
    outer.send(CountdownEvent::Move { by: 1 }, &mut points);
    outer.send(CountdownEvent::Move { by: 1 }, &mut points);
    assert!(outer.is_finished() && points == 1);
}

#[test]
fn every_kind_of_fragment_passes_through_macro_rules() {
    macro_rules! toggle {
        (
            $(#[$attribute:meta])* $visibility:vis $name:ident($cx:ident: $context:ty),
            $events:path, $pattern:pat, $size:literal, $field:ty, $guard:expr, $hook:block
        ) => {
            state_machine! {
                $(#[$attribute])*
                $visibility machine $name($cx: $context) {
                    events = $events;
                    stack $size;
                    initial Off;
                    state Off { on $pattern if !$guard => push On; }
                    state On { data value: $field = Vec::new(); enter $hook exit { value.clear(); } }
                }
            }
        };
    }
    toggle!(
        #[derive(Clone, Debug)] pub(crate) Lamp(log: Vec<u8>),
        std::cmp::Ordering, Less | Equal, 1, Vec<u8>, is_in!(On) || log.len() > 1, { log.push(7); }
    );
    let mut log = Vec::new();
    let mut lamp = Lamp::start(&mut log).clone();
    assert_eq!(lamp.send(std::cmp::Ordering::Greater, &mut log), Outcome::Ignored);
    lamp.send(std::cmp::Ordering::Equal, &mut log);
    assert_eq!(log, [7]);
}

#[test]
fn the_users_items_keep_their_meaning_inside_the_definition() {
    fn enter_idle() -> u8 {
        3
    }
    fn call(value: u8) -> u8 {
        value * 2
    }
    state_machine! {
        machine Plain(event: u8) {
            events { Go(u8) }
            initial Idle;
            state Idle {
                data r#type: u8 = enter_idle();
                on Go(cx) if { let event = 0; cx > event } do *event = call(cx) + *r#type;
                exit { let r#type = 1; *event += r#type; }
            }
        }
    }
    let mut result = 0;
    let mut plain = Plain::start(&mut result);
    plain.send(PlainEvent::Go(2), &mut result);
    plain.stop(&mut result);
    assert_eq!(result, 8);
}

#[test]
fn what_is_allowed_draws_no_warning_from_rustc_either() {
    state_machine! {
        machine Lax {
            events { Go(u8), #[allow(unhandled_event)] Spare }
            delegates { #[allow(unbound_delegate)] idle(); }
            initial First;
            state First {
                on Go(_) => Second;
                #[allow(shadowed_rule)]
                on Go(1) => First;
                #[allow(shadowed_rule, unused_variables)]
                on Go(number) do std::process::exit(1);
            }
            state Second { on _; #[allow(shadowed_rule)] on _ => First; }
            #[allow(unreachable_state)]
            state Island { data size: u8 = 0; enter { *size += 1; } }
        }
    }
    let mut lax = Lax::start();
    assert_eq!([lax.idle(), lax.send(LaxEvent::Spare)], [Outcome::Ignored; 2]);
    lax.send(LaxEvent::Go(1));
    assert_eq!(lax.state(), LaxState::Second);
}

#[test]
fn cfg_decides_what_the_checks_and_the_machine_see() {
    state_machine! {
        #[cfg_attr(test, derive(Debug))]
        machine Build(log: String) {
            events { Go, #[cfg(test)] Cheat, #[cfg(not(test))] Ship(Missing) }
            delegates { #[cfg(test)] probe(); #[cfg(any())] gone(value: Missing); }
            #[cfg(any())]
            initial Release;
            #[cfg(not(any()))]
            initial Main;
            state Main {
                #[cfg(any())]
                data missing: Missing;
                #[cfg(any())]
                on Go => Release;
                on Go do log.push_str("go");
                #[cfg(test)]
                on Cheat => Console;
            }
            #[cfg(test)]
            state Console { bind probe() do log.push_str(" probe"); }
            #[cfg(not(test))]
            state Console;
            #[cfg(any())]
            state Release { on Ship => Nowhere; }
        }
    }
    let mut log = String::new();
    let mut build = Build::start(&mut log);
    build.send(BuildEvent::Go, &mut log);
    build.send(BuildEvent::Cheat, &mut log);
    build.probe(&mut log);
    assert_eq!(log, "go probe");
    assert_eq!(BuildState::ALL, [BuildState::Main, BuildState::Console]);
    assert!(format!("{build:?}").contains("Console"));
}

/// Has lints that no `allow` of ours may overrule.
#[forbid(unused_imports, non_camel_case_types)]
pub mod forbidding {
    /// A key.
    pub enum Key {
        /// Help.
        F1,
    }

    statemachine::state_machine! {
        /// Documented throughout.
        #[deny(missing_docs)]
        pub machine Help {
            events = Key;
            initial Hidden;
            /// Not on screen.
            state Hidden { on F1 => Hidden; }
        }
    }

    statemachine::state_machine! {
        /// Documented throughout.
        #[deny(missing_docs)]
        pub machine Typed {
            typestate;
            initial Only;
            /// All there is.
            state Only;
        }
    }
}
