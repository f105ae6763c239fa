use statemachine::state_machine;

state_machine! {
    machine States {
        initial A;
        state A { initial Idle; state Idle; when true => B; }
        state B { initial Idle; state Idle; }
    }
}

state_machine! {
    machine StateAndConduit {
        initial A;
        state A { when true => Pick; }
        state Pick;
        conduit Pick { else => A; }
    }
}

state_machine! {
    machine Events {
        events { Go, Go }
        initial A;
        state A { on Go; }
    }
}

state_machine! {
    machine Delegates {
        delegates { walk(); walk(); }
        initial A;
        state A { bind walk(); }
    }
}

state_machine! {
    machine BuiltIn {
        delegates { stop(); }
        initial A;
        state A { bind stop(); }
    }
}

state_machine! {
    machine Fields {
        initial A;
        state A { data count: u8 = 0; data count: u8 = 1; }
    }
}

state_machine! {
    machine AncestorField {
        data count: u8 = 0;
        initial A;
        state A { data count: f32 = 1.0; enter { *count += 0.5; } }
    }
}

state_machine! {
    machine LikeContext(cx: u8) {
        initial A;
        state A { data cx: u8 = 0; }
    }
}

state_machine! {
    machine GivenTwice {
        initial A { count: 1, count: 2 };
        state A { data count: u8; }
    }
}

state_machine! {
    machine Setting {
        time u32;
        time u64;
        initial A;
        state A;
    }
}

state_machine! {
    machine Stacks {
        stack 1;
        stack 2;
        initial A;
        state A;
    }
}

state_machine! {
    machine Hooks {
        initial A;
        state A { enter | enter {} }
    }
}

fn main() {
    BuiltIn::start().stop();
}
