statemachine::state_machine! {
    machine Gate(takings: u32) {
        events { Coin(u32), Push }
        initial Locked;
        state Locked { on Coin(cents) if cents >= 50 => Open do *takings += cents; }
        state Open { on Push => Lokced; after 5s => Locked; }
    }
}

fn main() {
    let mut takings = 0;
    let mut gate = Gate::start(&mut takings);
    gate.send(GateEvent::Coin(50), &mut takings);
    gate.tick(1.0, &mut takings);
    gate.send(GateEvent::Push, &mut takings);
    assert_eq!((gate.state(), takings), (GateState::Locked, 50));
}
