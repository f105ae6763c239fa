use statemachine::state_machine;
use statemachine::testing::Explorer;

state_machine! {
    machine NotBool(count: u8) {
        invariant *count;
        initial A;
        state A;
    }
}

state_machine! {
    #[derive(Clone)]
    machine NoHash {
        initial A;
        state A;
    }
}

state_machine! {
    #[derive(Clone)]
    async machine Waiting {
        initial A;
        state A;
    }
}

fn explore(waiting: Waiting) {
    let _ = Explorer::new(NoHash::start(), ()).run();
    let _ = Explorer::new(waiting, ());
}

fn main() {}
