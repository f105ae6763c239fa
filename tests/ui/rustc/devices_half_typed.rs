use statemachine::state_machine;

state_machine! {
    machine Asks(cx: u8) {
        device;
        initial A;
        answer n => B do *cx = n;
        state A { show(_) {} ask cx.; }
        state B { show(_) {} ask Int(0..9); }
    }
}

state_machine! {
    machine Opens(cx: u8) {
        device;
        initial A;
        state A { open cx.; answer n do *cx = n.unwrap_or(0); }
    }
}

fn main() {}
