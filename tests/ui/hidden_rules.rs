#![deny(deprecated)]

use statemachine::state_machine;

state_machine! {
    machine EveryChild {
        events { Go, Stop }
        initial Running;
        state Running {
            initial Up;
            on Stop => Halted;
            state Up { on Go => Down; on _; }
            state Down { initial Low; state Low { defer Stop; } }
        }
        state Halted;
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

fn main() {}
