use statemachine::state_machine;

state_machine! {
    machine TargetMissingAboveState {
        events { Go }
        initial A;
        on Go =>
        state A;
        state B;
    }
}

state_machine! {
    machine EventMissingAboveRule {
        events { Go }
        initial A;
        state A {
            on
            on Go => B;
        }
        state B;
    }
}

state_machine! {
    machine KeywordForState {
        initial A;
        state A { when is_in!(fn) => B; }
        state B;
    }
}

fn main() {
    TargetMissingAboveState::start().is_in(TargetMissingAboveStateState::A);
}
