//! Machines that use every feature of the language, in the least helpful surroundings.

#![no_std]
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused, nonstandard_style, rust_2018_idioms, unused_qualifications)]

pub use ::charts::state_machine as reexported;

/// Names that generated code must not mistake for the standard ones.
pub mod core {}
#[allow(missing_docs)]
mod decoys {
    pub struct Option;
    pub struct Result;
    pub struct Some;
    pub struct None;
    pub struct Outcome;
    pub trait Iterator {}
    pub trait Clone {}
    pub trait Default {}
    pub trait Sized {}
    pub trait From {}
}
pub use decoys::*;

mod further;
pub use further::*;
mod waiting;
pub use waiting::*;

/// The context.
pub struct Score {
    /// Grows with each thing that happens.
    pub points: u32,
}

::charts::state_machine! {
    #[derive(Clone, Debug, PartialEq)]
    pub machine Countdown(points: u32) {
        typestate;
        #[derive(PartialEq)]
        events { Move { by: u32 }, Loop(u32, u32), Tick }
        delegates { skip(); }
        time u32;
        pub data left: u32;
        initial Default;
        state Default {
            on Move { by } | Loop(by, _) if by < *left do { *left -= by; *points += by; }
            on Move | Loop | Tick => None;
            bind skip() => None;
        }
        final None;
    }
}

::charts::state_machine! {
    #[derive(Clone, Debug, PartialEq)]
    pub machine Everything(call: Score) {
        #[derive(Clone, Debug, PartialEq)]
        events { Hit { event: u32, state: u32 }, Stun, Wake, Back, Leave, Later(u32) }
        delegates { add(cx: u32, outcome: &mut u32); }
        time u32;
        queue 4;
        settle 20;
        stack 1;
        remember 2;
        initial Some;
        conduit Option if call.points > 0 {
            if is_in!(Result) => revert(2) else Some do call.points += 1;
            if call.points > 1000 => pop;
            else => Result { step: call.points };
        }
        fault(fault) { call.points = if fault.event().is_some() { 2 } else { 1 }; }
        priority on Stun => push Vacant;
        on Wake => pop else Ok;

        parallel Some {
            suspend | resume { call.points += 1; }
            on done => Option;
            bind add(amount, _) if amount == 0 => Ok;
            state Left runs active: Countdown(3) with call.points {
                forward Hit { event, state } if event > state => CountdownEvent::Move { by: event };
                bind add(1 | 2, _) do active.skip(&mut call.points);
            }
            state Right {
                initial deep history Right else Clone;
                data data: u32 = 0;
                defer Later(delay) if delay > time_in!(Right);
                bind add(cx, outcome) do *outcome += cx + *data;
                state Clone {
                    always_update;
                    update(dt) { *data += dt; }
                    every 5 if !is_done!(Left) do raise!(Later(1));
                    on Hit { mut event, .. } => None do { event += 1; call.points += event; }
                }
                final None;
            }
        }
        state Result {
            data step: u32 = 0;
            on Back => last;
            on Leave => Err { clock: take!(step) };
            after 10 if *step > 0 => history Some;
        }
        #[forget]
        state Err { data clock: u32; when let 1..=9 = *clock => Option; always if *clock == 0 => Ok; }
        state Vacant;
        final Ok;
    }
}

::charts::state_machine! {
    pub machine Keypad(turn: u32) {
        device -> u32;
        time u32;
        initial Some;
        state Some {
            show(value) { ::core::write!(value, "{turn} tries") }
            ask Int(0..=9999);
            answer 0 => None;
            answer speaker if speaker > *turn => Ok { request: speaker };
            answer _ do *turn -= 1;
        }
        final Ok { data request: u32; result *request; }
        final None { cancel; }
    }
}

::charts::state_machine! {
    pub machine Safe(this: Score) {
        device;
        time u32;
        initial Option;
        parallel Option {
            state Left runs Keypad with this.points { on done => Result; }
            state Right { show(_) {} }
        }
        state Result {
            show(_) {}
            ask Choice([("again", true), ("leave", false)]);
            answer yes => Option;
            answer no => Err;
        }
        final Err;
    }
}
