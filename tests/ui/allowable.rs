use statemachine::state_machine;

state_machine! {
    machine Unreachable {
        initial A;
        state A;
        state Later { when true => A; }
        state Island { initial Inner; state Inner { when true => Later; } }
    }
}

state_machine! {
    machine Shadowed {
        events { Hit(u8) }
        initial A;
        state A { on Hit(damage) do drop(damage); on Hit(0) => B; }
        state B;
    }
}

state_machine! {
    machine ShadowedByWildcard {
        events { Go }
        initial A;
        state A { on _; on Go => A; }
    }
}

state_machine! {
    machine ShadowedBinding {
        delegates { jump(); }
        initial A;
        state A { bind jump() => A; bind jump() if true => A; }
    }
}

state_machine! {
    machine ShadowedBranch {
        events { Go }
        initial A;
        conduit Pick { else => A; if true => A; }
        state A { on Go => Pick; }
    }
}

state_machine! {
    machine Unhandled {
        events { Go, Stop }
        initial A;
        state A { on Go; }
    }
}

state_machine! {
    machine Unbound {
        delegates { jump(); }
        initial A;
        state A;
    }
}

fn main() {}
