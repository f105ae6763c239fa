use statemachine::state_machine;

state_machine! {
    #[derive(Clone)]
    machine KeepsEvents {
        events { Go }
        initial A;
        state A { defer Go; }
    }
}

state_machine! {
    machine GuardIsNotBool(cx: u8) {
        events { Go }
        initial A;
        state A { on Go if *cx => A; }
    }
}

state_machine! {
    machine GuardChangesContext(cx: Vec<u8>) {
        events { Go }
        initial A;
        state A { on Go if cx.pop().is_some() => A; }
    }
}

state_machine! {
    machine FieldOfWrongType {
        events { Go }
        initial A;
        state A { on Go => B { speed: "fast" }; }
        state B { data speed: f32; }
    }
}

state_machine! {
    machine DefaultOfWrongType {
        initial A;
        state A { data speed: f32 = "fast"; when true => A; }
    }
}

state_machine! {
    machine UnknownType {
        initial A;
        state A { data speed: Sped = 1.0; }
    }
}

state_machine! {
    machine MisspelledField {
        initial A;
        state A { data jumps: u8 = 0; enter { *jumsp += 1; } }
    }
}

state_machine! {
    machine DelayOfWrongType {
        initial A;
        state A { after 5 => A; }
    }
}

state_machine! {
    machine PatternOfWrongType {
        events { Key(char) }
        initial A;
        parallel A { state B { on Key(key @ 1) do drop(key); } state C { on Key; } }
    }
}

state_machine! {
    machine NoSuchVariant {
        events = std::cmp::Ordering;
        initial A;
        state A { on Les => A; }
    }
}

state_machine! {
    machine SharedPayload {
        events { Say(String) }
        initial A;
        parallel A { state B { on Say(text) do drop(text); } state C { on Say(text) do drop(text); } }
    }
}

state_machine! {
    machine UnfinishedGuard(cx: u8) {
        events { Go }
        initial A;
        state A { on Go if cx. => B; }
        state B;
    }
}

fn main() {
    UnfinishedGuard::start(&mut 0);
}
