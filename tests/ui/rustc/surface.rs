//! What the generated items say for themselves.

#![deny(missing_docs)]

use statemachine::state_machine;

state_machine! {
    pub machine Quiet {
        events { Go }
        initial A;
        state A { pub data count: u8 = 0; on Go; }
    }
}

state_machine! {
    /// It asks for the check.
    #[deny(missing_docs)]
    pub machine Checked {
        events {
            /// Documented.
            Go,
            Stop,
        }
        delegates { jump(); }
        initial A;
        /// Documented.
        state A { pub data count: u8 = 0; on _ => B; bind jump(); }
        state B;
    }
}

fn main() {}
