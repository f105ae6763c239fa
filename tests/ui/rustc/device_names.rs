use statemachine::state_machine;

#[derive(Clone, Copy)]
enum Verb {
    Buy,
    Leave,
}
use Verb::{Buy, Leave};

state_machine! {
    machine MisspeltOption {
        device;
        initial A;
        state A { show(_) {} ask Choice([("Buy", Buy), ("Leave", Leave)]); answer Buy; answer Laeve; }
    }
}

fn main() {}
