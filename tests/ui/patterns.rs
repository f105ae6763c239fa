use statemachine::state_machine;

state_machine! {
    machine MisspelledField {
        events { Hit { damage: u32, source: u8 }, Key(char), Go }
        initial A;
        on _;
        state A { on Hit { damge, .. } if damage > 1 => B; }
        state B;
    }
}

state_machine! {
    machine FieldLeftOut {
        events { Hit { damage: u32, source: u8 }, Key(char), Go }
        initial A;
        on _;
        state A { on Hit { damage } do drop(damage); }
    }
}

state_machine! {
    machine WrongBrackets {
        events { Hit { damage: u32, source: u8 }, Key(char), Go }
        initial A;
        on _;
        state A { on Hit(damage) do drop(damage); }
    }
}

state_machine! {
    machine TooManyValues {
        events { Hit { damage: u32, source: u8 }, Key(char), Go }
        initial A;
        on _;
        state A { on Key(first, second) do drop((first, second)); }
    }
}

state_machine! {
    machine NoPayload {
        events { Hit { damage: u32, source: u8 }, Key(char), Go }
        initial A;
        on _;
        state A { on Go(speed) do drop(speed); }
    }
}

state_machine! {
    machine BareValue {
        events { Hit { damage: u32, source: u8 }, Key(char), Go }
        initial A;
        on _;
        state A { on 'q' => A; }
    }
}

state_machine! {
    machine Qualified {
        events { Hit { damage: u32, source: u8 }, Key(char), Go }
        initial A;
        on _;
        state A { on QualifiedEvent::Go => A; }
    }
}

state_machine! {
    machine OnForDelegate {
        events { Go }
        delegates { walk(axis: f32); }
        initial A;
        state A { on Go; on walk(axis) do drop(axis); }
    }
}

state_machine! {
    machine BindForEvent {
        events { Go }
        initial A;
        state A { bind Go => A; }
    }
}

state_machine! {
    machine BindForEventWithParentheses {
        events { Go }
        initial A;
        state A { bind Go() => A; }
    }
}

state_machine! {
    machine Arguments {
        delegates { walk(x: f32, y: f32); }
        initial A;
        state A { bind walk(x) do drop(x); }
    }
}

state_machine! {
    machine NoParentheses {
        delegates { jump(); }
        initial A;
        state A { bind jump => A; }
    }
}

state_machine! {
    machine DoneAsAlternative {
        events { Go }
        initial A;
        state A { initial B; final B; on Go | done => A; }
    }
}

state_machine! {
    machine DoneOfTwo {
        initial A;
        state A { initial B; final B; on done(A, B) => A; }
    }
}

fn main() {}
