use statemachine::state_machine;

state_machine! {
    NoKeyword {
        initial A;
        state A;
    }
}

state_machine! {
    machine First { initial A; state A; }
    machine Second { initial A; state A; }
}

state_machine! {
    machine Let {
        initial A;
        state A { let count: u8 = 0; enter { *count += 1; } }
    }
}

state_machine! {
    machine NoData {
        initial A;
        state A { count: u8 = 0; enter { *count += 1; } }
    }
}

state_machine! {
    machine Nameless {
        initial A;
        state { when true => A; }
    }
}

state_machine! {
    machine MutableData {
        initial A;
        state A { data mut count: u8 = 0; }
    }
}

state_machine! {
    machine DataWithoutType {
        initial A;
        state A { data count = 0; enter { *count += 1; } }
    }
}

state_machine! {
    machine UnclosedType {
        initial A;
        state A { data names: Vec<String; }
    }
}

state_machine! {
    machine UnfinishedType {
        initial A;
        state A { data name: std::; }
    }
}

state_machine! {
    machine StateWithParentheses {
        initial A { count: 1 };
        state A(count: u8) { enter { *count += 1; } }
    }
}

state_machine! {
    machine FinalState {
        initial A;
        final state A;
    }
}

state_machine! {
    machine EventsWithSemicolons {
        events { Go; Stop }
        initial A;
        state A { on Go | Stop; }
    }
}

state_machine! {
    machine EventsWithoutComma {
        events { Go Stop }
        initial A;
        state A { on Go | Stop; }
    }
}

state_machine! {
    machine DelegateWithFn {
        delegates { fn jump(); }
        initial A;
        state A { bind jump(); }
    }
}

state_machine! {
    machine DelegateWithoutParentheses {
        delegates { jump; }
        initial A;
        state A { bind jump(); }
    }
}

state_machine! {
    machine DelegateWithResult {
        delegates { jump() -> bool; }
        initial A;
        state A { bind jump(); }
    }
}

state_machine! {
    machine UnknownTime {
        time i32;
        initial A;
        state A { after 5 => A; }
    }
}

state_machine! {
    machine EmptyQueue {
        queue 0;
        initial A;
        state A;
    }
}

state_machine! {
    machine NamedSize {
        stack DEPTH;
        initial A;
        state A { when true => pop; }
    }
}

state_machine! {
    machine ContextAsReference(cx: &mut u8) {
        initial A;
        state A { enter { *cx += 1; } }
    }
}

state_machine! {
    machine TwoContexts(cx: u8, other: u8) {
        initial A;
        state A;
    }
}

state_machine! {
    machine InnerAttribute {
        #![allow(unreachable_state)]
        initial A;
        state A;
    }
}

state_machine! {
    machine EmptyCfg {
        initial A;
        #[cfg()]
        state A;
    }
}

fn main() {
    NoKeyword::start();
    First::start();
    DelegateWithFn::start().jump();
}
