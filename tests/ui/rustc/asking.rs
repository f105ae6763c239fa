use statemachine::state_machine;

state_machine! {
    machine WrongValue {
        delegates { name() -> u8 = 0; }
        initial A;
        state A { bind name() return "one"; }
    }
}

state_machine! {
    machine WrongDefault {
        delegates { name() -> u8 = "none"; }
        initial A;
        state A { bind name() return 1; }
    }
}

state_machine! {
    machine WrongTime {
        time u32;
        events { Go(u8) }
        initial A;
        state A { defer Go for 0.5; }
    }
}

state_machine! {
    machine WrongArgument {
        events { Go(u8) }
        initial A;
        state A { on Go(roll) => Pick(roll); }
        conduit Pick(roll: f32) { if roll > 0.5 => A; }
    }
}

state_machine! {
    machine WrongGuardOfDryRun {
        dry_run;
        events { Go(u8) }
        initial A;
        state A { on Go(roll) if roll == "six" => A; }
    }
}

state_machine! {
    machine ChangingArgument(dice: Vec<u8>) {
        events { Go(u8) }
        initial A;
        state A { on Go => Pick(dice.pop()); }
        conduit Pick(roll: Option<u8>) { if roll.is_some() => A; }
    }
}

state_machine! {
    machine MovedTwice {
        events { Go(u8) }
        initial A;
        state A { on Go => Pick(String::new()); }
        conduit Pick(name: String) { else => B { name } do drop(name); }
        state B { data name: String; }
    }
}

fn main() {}
