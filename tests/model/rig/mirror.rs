//! An observer that works out the active states from signals alone.

use std::cell::RefCell;
use std::collections::BTreeSet;

use statemachine::State;
use statemachine::signals::{Observer, Signal};

use super::failure::DROPPED;
use super::output::say;

thread_local! {
    static KNOWN: RefCell<Known> = RefCell::default();
}

#[derive(Default)]
struct Known {
    active: BTreeSet<&'static str>,
    /// A state can be in several frames at once.
    suspended: Vec<&'static str>,
}

/// Prints only what is amiss and dropped errors, so an observed machine must give the trace of a plain one.
pub struct Mirror;

impl Mirror {
    pub fn clear() {
        KNOWN.take();
    }

    pub fn expect_active<S: State>(is_in: &dyn Fn(S) -> bool) {
        expect(&S::ALL.iter().filter(|&&it| is_in(it)).map(|it| it.name()).collect());
    }

    pub fn expect_stopped() {
        expect(&BTreeSet::new());
        let suspended = KNOWN.take().suspended;
        if !suspended.is_empty() {
            println!("the signals leave {suspended:?} suspended");
        }
    }
}

fn expect(active: &BTreeSet<&str>) {
    let signalled = KNOWN.with_borrow(|known| known.active.clone());
    if signalled != *active {
        println!("the signals leave {signalled:?} active, not {active:?}");
    }
}

impl<S: State> Observer<S> for Mirror {
    fn signal(&mut self, signal: Signal<S>) {
        let (change, state): (fn(&mut Known, _) -> bool, _) = match signal {
            Signal::Entered(state) => (Known::enter, state),
            Signal::Exited(state) => (Known::exit, state),
            Signal::Suspended(state) => (Known::suspend, state),
            Signal::Resumed(state) => (Known::resume, state),
            Signal::ErrorDropped => return say(DROPPED),
            _ => return,
        };
        if !apply(change, state.name()) {
            println!("`{signal}` does not follow from the signals before it");
        }
    }
}

fn apply(change: fn(&mut Known, &'static str) -> bool, state: &'static str) -> bool {
    KNOWN.with_borrow_mut(|known| change(known, state))
}

/// Each change tells whether it was possible.
impl Known {
    fn enter(&mut self, state: &'static str) -> bool {
        self.active.insert(state)
    }

    /// When a stack is unwound, its states exit without being resumed.
    fn exit(&mut self, state: &'static str) -> bool {
        self.active.remove(state) || self.take_suspended(state)
    }

    fn suspend(&mut self, state: &'static str) -> bool {
        self.suspended.push(state);
        self.active.remove(state)
    }

    fn resume(&mut self, state: &'static str) -> bool {
        self.take_suspended(state) && self.active.insert(state)
    }

    fn take_suspended(&mut self, state: &str) -> bool {
        let place = self.suspended.iter().rposition(|&it| it == state);
        place.map(|place| self.suspended.remove(place)).is_some()
    }
}
