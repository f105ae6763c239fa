use statemachine::state_machine;

state_machine! {
    machine OneRegion {
        events { Go }
        initial A;
        state A { on Go => (B, C); }
        state B;
        state C;
    }
}

state_machine! {
    machine NamedTwice {
        events { Go }
        initial A;
        state A { on Go => (A, A); }
    }
}

state_machine! {
    machine HistoryAndChild {
        events { Go }
        initial A;
        state A { initial B; state B; on Go => (history A, B); }
    }
}

state_machine! {
    machine SiblingRegion {
        events { Go }
        initial A;
        parallel A {
            state Left { initial L1; state L1 { on Go => R2; } state L2; when true => L2; }
            state Right { initial R1; state R1; state R2; when true => R2; }
        }
    }
}

state_machine! {
    machine ReenterMachine {
        events { Go }
        initial A;
        on Go => reenter A;
        state A;
    }
}

state_machine! {
    machine ReenterOwner {
        events { Go }
        initial A;
        state A { stack 1; initial B; state B; on Go => reenter pop; }
    }
}

state_machine! {
    machine HistoryOfLeaf {
        events { Go }
        initial A;
        state A { on Go => history A; }
    }
}

state_machine! {
    machine ElseOutside {
        events { Go }
        initial A;
        state A { initial B; state B; on Go => history A else C; }
        state C;
    }
}

state_machine! {
    machine LastWithoutRemember {
        events { Go }
        initial A;
        state A { on Go => last; }
    }
}

state_machine! {
    machine PushWithoutStack {
        events { Go }
        initial A;
        state A { on Go => push B; }
        state B { on Go => pop; }
    }
}

state_machine! {
    machine PushOutside {
        events { Go }
        initial A;
        state A { stack 1; initial B; state B { on Go => push C; } }
        state C;
    }
}

state_machine! {
    machine ConduitCycle {
        events { Go }
        initial A;
        conduit First { if true => Second; else => B; }
        conduit Second { else => First; }
        state A { on Go => First; }
        state B;
    }
}

state_machine! {
    machine EmptyConduit {
        events { Go }
        initial A;
        conduit Pick {}
        state A { on Go => Pick; }
    }
}

state_machine! {
    machine AlwaysCycle {
        initial A;
        state A { always => B; }
        state B { always => A; }
    }
}

state_machine! {
    machine AlwaysAgain {
        initial A;
        state A { always do (); }
    }
}

fn main() {}
