//! Two devices that know nothing of the game, so that any other can open them.

use serde::{Deserialize, Serialize};
use statemachine::state_machine;

state_machine! {
    /// Asks for a number of at least one. Zero cancels.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub machine HowMany {
        device -> u32;
        data most: u32;
        initial Asking;

        state Asking {
            show(out) { writeln!(out, "How many? 0 takes none.") }
            ask Int(0..=*most);
            answer 0 => Nothing;
            answer count => Counted { count };
        }
        final Counted { data count: u32; result *count; }
        final Nothing { cancel; }
    }
}

state_machine! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub machine Confirm {
        device -> bool;
        data question: String;
        initial Asking;

        state Asking {
            show(out) { writeln!(out, "{question}") }
            ask YesNo;
            answer yes => Agreed;
            answer no => Declined;
        }
        final Agreed { result true; }
        final Declined { result false; }
    }
}
