#![deny(deprecated)]

use statemachine::state_machine;

state_machine! {
    machine EveryChild {
        events { Go, Stop }
        state Running {
            on Stop => Halted; // Before line 10: Rust versions pad shorter line numbers differently.
            initial Up;
            state Up { on Go => Down; on _; }
            state Down { initial Low; state Low { defer Stop; } }
        }
        state Halted;
        initial Running;
    }
}

state_machine! {
    #[deny(shadowed_rule)]
    machine Priority {
        events { Go }
        initial A;
        priority on Go => A;
        state A { on Go => B; }
        state B;
    }
}

state_machine! {
    #[deny(shadowed_rule)]
    machine OneRegion {
        delegates { jump(); }
        initial Both;
        parallel Both {
            bind jump() => Both;
            state Left { bind jump() => A; initial A; state A; }
            state Right;
        }
    }
}

state_machine! {
    #[deny(shadowed_rule)]
    machine EarlierBinding {
        events = u8;
        initial A;
        state A { on _byte; on 0 => A; }
    }
}

state_machine! {
    #[deny(shadowed_rule)]
    machine ByValue {
        events { Byte(u8), Key(char, u8), Switch(bool), Move { x: i8, y: i8 } }
        initial A;
        on Byte(3 | 30..40) => A;
        on Key('q', _modifiers) => A;
        on Switch(_) => A;
        on Move { y: 0, x: -1 } => A;
        state A {
            on Byte(..=31) | Byte(32..=127);
            on Key('q' | 'Q', _);
            on Switch(true) | Switch(false);
            on Move { x: ..0, .. };
        }
    }
}

const ESC: u8 = 27;

// None of these is hidden.
state_machine! {
    #[deny(shadowed_rule)]
    machine AlmostByValue {
        events { Byte(u8), Pair(bool, bool), Last(u8, u8), Maybe(Option<u8>) }
        initial A;
        on Byte(30..=32) => A;
        on Byte(ESC) => A;
        on Pair(..) => A;
        on Last(.., 1) => A;
        on Maybe(Some(_)) => A;
        state A {
            on Byte(28..=31) | Byte(33..);
            on Pair(true, _) | Pair(_, true);
            on Last(1, ..);
            on Maybe(None | Some(0));
        }
    }
}

fn main() {}
