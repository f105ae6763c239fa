//! The executor of async machines, which can drop a call at any point where it waits.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

thread_local! {
    static DICE: Cell<u64> = const { Cell::new(0) };
    static WAITS: Cell<u32> = const { Cell::new(0) };
    static FATAL_WAIT: Cell<Option<u32>> = const { Cell::new(None) };
}

/// Begins a script. The call that comes to `fatal_wait`, counted from 1, is dropped there.
pub fn reset(fatal_wait: Option<u32>) {
    DICE.set(0);
    WAITS.set(0);
    FATAL_WAIT.set(fatal_wait);
}

pub fn waits() -> u32 {
    WAITS.get()
}

/// Yields not at all, once or several times.
pub fn pause() -> impl Future<Output = ()> {
    poll_fn(|_| {
        DICE.set(DICE.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
        if DICE.get() >> 63 == 0 { Poll::Ready(()) } else { Poll::Pending }
    })
}

/// `None` if the call was dropped.
pub fn drive<T>(call: impl Future<Output = T>) -> Option<T> {
    let mut call = pin!(call);
    loop {
        if let Poll::Ready(output) = call.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return Some(output);
        }
        WAITS.set(WAITS.get() + 1);
        if FATAL_WAIT.get() == Some(WAITS.get()) {
            return None;
        }
    }
}
