use statemachine::state_machine;

state_machine! {
    machine WithRegions {
        typestate;
        initial A;
        parallel A { state B; }
    }
}

state_machine! {
    machine External {
        typestate;
        events = char;
        initial A;
        state A { on _; }
    }
}

state_machine! {
    machine Clash {
        typestate;
        initial State;
        state State;
    }
}

fn main() {}
