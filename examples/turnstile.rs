//! A turnstile that wants a fare of 50, and locks again after one person or five seconds.

use statemachine::state_machine;

state_machine! {
    machine Turnstile(takings: u32) {
        events { Coin(u32), Push }
        initial Locked;

        state Locked {
            data paid: u32 = 0;
            on Coin(value) if *paid + value >= 50 => Open do *takings += *paid + value;
            on Coin(value) do *paid += value;
        }
        state Open {
            on Push => Locked;
            after 5s => Locked;
        }
    }
}

fn main() {
    use TurnstileEvent::{Coin, Push};
    let mut takings = 0;
    let mut gate = Turnstile::start(&mut takings);
    for event in [Push, Coin(20), Coin(30), Push] {
        let outcome = gate.send(event, &mut takings);
        println!("{outcome:?}: {}, takings {takings}", gate.state());
    }
}
