//! Errors and async calls, and with the feature `driving` the futures of states.

use crate::Score;

/// What the code of these machines fails with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Odd(pub u32);

fn half(number: u32) -> ::core::result::Result<u32, Odd> {
    match number % 2 {
        0 => ::core::result::Result::Ok(number / 2),
        _ => ::core::result::Result::Err(Odd(number)),
    }
}

::charts::state_machine! {
    pub machine Halver(result: u32) {
        error Odd;
        events = u32;
        time Duration;
        fault(_fault) {}
        initial Ok;
        state Ok {
            on value @ _ try let report = half(value)? => Some { call: report };
            on error(Odd(1)) => Err;
        }
        state Some { data call: u32; enter { *result += half(*call)?; } always => Ok; }
        final Err;
    }
}

::charts::state_machine! {
    pub async machine Courier(busy: Score) {
        error Odd;
        events = u32;
        delegates { tip(value: u32); }
        time Duration;
        initial Some;
        state Some runs Halver with busy.points {
            exit { busy.points += ::core::future::ready(100).await; }
            bind tip(value) do busy.points += ::core::future::ready(half(value)).await?;
            forward _;
            on done => None;
        }
        final None;
    }
}

#[cfg(feature = "driving")]
::charts::state_machine! {
    pub async machine Depot(room: Score) {
        error Odd;
        events = u32;
        time Duration;
        initial Option;
        state Option {
            awaits ::core::future::ready(room.points);
            answer 0..=2 do room.points += 1;
            answer _ => Result;
        }
        state Result runs Courier { forward _; on done => None; after 1s => None; }
        final None;
    }
}
