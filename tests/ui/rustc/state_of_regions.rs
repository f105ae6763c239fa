use statemachine::state_machine;

state_machine! {
    machine Body {
        initial Both;
        parallel Both { state Legs; state Arms; }
    }
}

fn main() {
    Body::start().state();
}
