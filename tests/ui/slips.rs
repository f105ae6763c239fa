use statemachine::state_machine;

state_machine! {
    machine ThinArrow {
        events { Go }
        initial A;
        state A { on Go -> B; }
        state B;
    }
}

state_machine! {
    machine Comma {
        events { Go }
        initial A;
        state A { on Go => B, when true => A; }
        state B;
    }
}

state_machine! {
    machine NoSemicolon(cx: bool) {
        events { Go }
        initial A;
        state A { when *cx => A on Go => B; }
        state B;
    }
}

state_machine! {
    machine CommaAfterState {
        initial A;
        state A { when true => B; },
        state B;
    }
}

state_machine! {
    machine Entre(cx: u8) {
        initial A;
        state A { entre { *cx += 1; } }
    }
}

state_machine! {
    machine Entry {
        initial A;
        state A { entry {} }
    }
}

state_machine! {
    machine NoOn {
        events { Go }
        initial A;
        state A { Go => B; }
        state B;
    }
}

state_machine! {
    machine NoState {
        initial A;
        state A { when true => B; }
        B {}
    }
}

state_machine! {
    machine NoDo(cx: u8) {
        events { Go }
        initial A;
        state A { on Go => A { *cx += 1; } }
    }
}

state_machine! {
    machine BlockAfterArrow(cx: u8) {
        events { Go }
        initial A;
        state A { on Go => { *cx += 1; } }
    }
}

state_machine! {
    machine GuardLast {
        events { Go }
        initial A;
        state A { on Go => B if true; }
        state B;
    }
}

state_machine! {
    machine TargetLast {
        events { Go }
        initial A;
        state A { on Go do {} => B; }
        state B;
    }
}

state_machine! {
    machine WhenWithGuard {
        initial A;
        state A { when true if true => B; }
        state B;
    }
}

state_machine! {
    machine BareIf {
        initial A;
        state A { if true => B; }
        state B;
    }
}

state_machine! {
    machine NoTarget {
        events { Go }
        initial A;
        state A { on Go => ; }
        state B;
    }
}

state_machine! {
    machine NoEvent {
        events { Go }
        initial A;
        state A { on => A; }
    }
}

state_machine! {
    machine QualifiedTarget {
        events { Go }
        initial A;
        state A { on Go => QualifiedTargetState::B; }
        state B;
    }
}

state_machine! {
    machine TupleTarget {
        events { Go }
        initial A;
        state A { on Go => B(1); }
        state B { data speed: u8; }
    }
}

state_machine! {
    machine EqualsInTarget {
        events { Go }
        initial A;
        state A { on Go => B { speed = 1 }; }
        state B { data speed: u8; }
    }
}

state_machine! {
    machine RestInTarget {
        events { Go }
        initial A;
        state A { on Go => B { .. }; }
        state B;
    }
}

state_machine! {
    machine PopInList {
        events { Go }
        initial A;
        stack 1;
        state A { on Go => (A, pop); }
    }
}

state_machine! {
    machine InitialArrow {
        initial => A;
        state A;
    }
}

state_machine! {
    machine HookArguments {
        initial A;
        state A { enter() {} }
    }
}

state_machine! {
    machine UpdateWithoutDt {
        initial A;
        state A { update {} }
    }
}

state_machine! {
    machine UpdateWithType {
        initial A;
        state A { update(dt: f32) { assert!(dt > 0.0); } }
    }
}

state_machine! {
    machine ElseIf {
        events { Go }
        initial A;
        conduit Pick { if false => A; else if true => B; }
        state A { on Go => Pick; }
        state B;
    }
}

state_machine! {
    machine ReenterInBranch {
        events { Go }
        initial A;
        conduit Pick { else => reenter A; }
        state A { on Go => Pick; }
    }
}

fn main() {}
