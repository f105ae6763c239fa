use statemachine::state_machine;

state_machine! {
    machine Lacking {
        events { Go }
        initial A;
        state A { on Go => B; }
        state B { data speed: f32; data jumps: u8; }
    }
}

state_machine! {
    machine Misspelled {
        events { Go }
        initial A;
        state A { on Go => B { sped: 1.0 }; }
        state B { data speed: f32; }
    }
}

state_machine! {
    machine Undeclared {
        events { Go }
        initial A;
        state A { on Go => B { speed: 1.0 }; }
        state B;
    }
}

state_machine! {
    machine OfAncestor {
        events { Go }
        initial A;
        state A { on Go => C { speed: 1.0 }; }
        state B { data speed: f32; initial C; state C; }
    }
}

state_machine! {
    machine OnTheWay {
        events { Go }
        initial A;
        state A { on Go => C; }
        state B { data speed: f32; initial C; state C; }
    }
}

state_machine! {
    machine ByInitial {
        initial A;
        state A { data speed: f32; }
    }
}

state_machine! {
    machine ByRegion {
        initial Both;
        parallel Both { state A { data speed: f32; } }
    }
}

state_machine! {
    machine ByHistory {
        events { Go }
        initial A;
        on Go => history A;
        state A { initial B { speed: 1.0 }; state B { data speed: f32; } }
    }
}

state_machine! {
    machine ByLast {
        remember 1;
        initial A { speed: 1.0 };
        state A { data speed: f32; when true => last; }
    }
}

state_machine! {
    machine OfConduit {
        events { Go }
        initial A;
        conduit Pick { else => A; }
        state A { on Go => Pick { speed: 1.0 }; }
    }
}

state_machine! {
    machine OfSibling {
        initial A;
        state A { data speed: f32 = 0.0; when true => B; }
        state B { enter { *speed = 1.0; } }
    }
}

state_machine! {
    machine InConduit {
        initial A;
        conduit Pick { if *speed > 1.0 => A; }
        state A { data speed: f32 = 0.0; when true => Pick; }
    }
}

state_machine! {
    machine TakeWithoutTarget {
        events { Go }
        initial A;
        state A { data name: String = String::new(); on Go do drop(take!(name)); }
    }
}

state_machine! {
    machine TakeFromParent {
        events { Go }
        initial A;
        state A { data name: String = String::new(); initial B; state B { on Go => B do drop(take!(name)); } }
    }
}

state_machine! {
    machine TakeFromRegions {
        events { Go }
        initial A;
        parallel A { data name: String = String::new(); state B { on Go => C do drop(take!(name)); } }
        state C;
    }
}

state_machine! {
    machine TakeFromMachine {
        events { Go }
        initial A;
        data name: String = String::new();
        state A { on Go => A do drop(take!(name)); }
    }
}

state_machine! {
    machine TakeInHook {
        initial A;
        state A { data name: String = String::new(); exit { drop(take!(name)); } }
    }
}

state_machine! {
    machine TakeMisspelled {
        events { Go }
        initial A;
        state A { data name: String = String::new(); on Go => A do drop(take!(nmae)); }
    }
}

fn main() {}
