use std::fmt::Write;
use std::time::Duration;

use statemachine::Machine;
use statemachine::dynamic::{Behaviour, DynamicMachine, StateSet};

struct Frame<'a> {
    total: &'a mut u32,
}

struct Count;

impl Behaviour<Frame<'_>, u32> for Count {
    fn update(&mut self, dt: u32, frame: &mut Frame<'_>) {
        *frame.total += dt;
    }
}

impl<W: Write + ?Sized> Behaviour<W, Duration> for Count {
    fn update(&mut self, dt: Duration, out: &mut W) {
        write!(out, "{dt:?} ").unwrap();
    }
}

#[test]
fn a_context_can_borrow_anew_for_each_call_and_the_machine_can_be_send() {
    type Object = dyn for<'a> Behaviour<Frame<'a>, u32> + Send;
    let states = StateSet::<Object>::new("count", Box::new(Count));
    let mut machine = DynamicMachine::start(states, 0, &mut Frame { total: &mut 0 });
    let thread = std::thread::spawn(move || {
        [3, 4].map(|dt| {
            let mut total = 10;
            machine.tick(dt, &mut Frame { total: &mut total });
            total
        })
    });
    assert_eq!(thread.join().unwrap(), [13, 14]);
}

#[test]
fn a_context_can_be_a_trait_object_that_borrows() {
    type Object = dyn for<'a> Behaviour<dyn Write + 'a, Duration>;
    let mut text = String::new();
    let states = StateSet::<Object>::new("count", Box::new(Count));
    let mut machine = DynamicMachine::start(states, 0, &mut text as &mut dyn Write);
    for seconds in [1, 2] {
        let mut borrowing = &mut text;
        machine.tick(Duration::from_secs(seconds), &mut borrowing as &mut dyn Write);
    }
    assert_eq!(text, "1s 2s ");
}
