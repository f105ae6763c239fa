use statemachine::state_machine;

mod ascii {
    pub const CAN: u8 = 0x18;
}

state_machine! {
    machine ConstantNotInScope(seen: Vec<u8>) {
        events = u8;
        initial A;
        state A { on CAN => A do seen.push(CAN); }
    }
}

state_machine! {
    machine InPayload {
        events { Key(u8) }
        initial Both;
        parallel Both {
            state Left { on Key(ESC); }
            state Right { on Key; }
        }
    }
}

state_machine! {
    machine InBindingAndWhen(cx: Option<u8>) {
        delegates { key(code: u8); }
        initial A;
        state A { bind key(ENTER); when let Some(Full) = *cx => A; }
    }
}

fn main() {}
