use statemachine::state_machine;

state_machine! {
    machine Hen {
        initial A;
        state A runs Egg;
    }
}

state_machine! {
    machine Egg {
        initial A;
        state A runs Hen;
    }
}

fn main() {}
