use statemachine::state_machine;

pub struct World;

state_machine! {
    machine NoType(cx: World) {
        delegates { name() = 0; }
        initial A;
        state A { bind name() return 1; }
    }
}

state_machine! {
    machine NoQuery(cx: World) {
        delegates { name(); }
        initial A;
        state A { bind name() return 1; }
    }
}

state_machine! {
    machine NoValue(cx: World) {
        delegates { name() -> u8 = 0; }
        initial A;
        state A { bind name() => A; }
    }
}

state_machine! {
    machine ValueAndAction(cx: World) {
        delegates { name() -> u8 = 0; }
        initial A;
        state A { bind name() return 1 do drop(0); }
    }
}

state_machine! {
    machine LateGuard(cx: World) {
        delegates { name() -> u8 = 0; }
        initial A;
        state A { bind name() return 1 if true; }
    }
}

state_machine! {
    machine Attempt(cx: World) {
        error ();
        delegates { name() -> u8 = 0; }
        initial A;
        state A { bind name() try {} return 1; }
    }
}

state_machine! {
    machine Raising(cx: World) {
        events { Go }
        delegates { name() -> u8 = 0; }
        initial A;
        state A { on Go; bind name() return { raise!(Go); 1 }; }
    }
}

state_machine! {
    machine Failing(cx: World) {
        delegates { name() -> u8 = 0; }
        initial A;
        state A { bind name() return "1".parse()?; }
    }
}

state_machine! {
    machine Waiting(cx: World) {
        delegates { name() -> u8 = 0; }
        initial A;
        state A { bind name() return async { 1 }.await; }
    }
}

state_machine! {
    machine Finished(cx: World) {
        delegates { name() -> u8 = 0; }
        initial A;
        final A { bind name() return 1; }
    }
}

state_machine! {
    machine ReturnOfEvent(cx: World) {
        events { Go(u8) }
        initial A;
        state A { on Go return 1; }
    }
}

state_machine! {
    machine DryRunWithoutEvents(cx: World) {
        dry_run;
        initial A;
        state A;
    }
}

state_machine! {
    machine DryRunTwice(cx: World) {
        dry_run;
        delegates { dry_run(); }
        events { Go(u8) }
        initial A;
        state A { on Go; bind dry_run(); }
    }
}

state_machine! {
    machine ForOfOwnType(cx: World) {
        events = char;
        initial A;
        state A { defer 'a' for 1s; }
    }
}

state_machine! {
    machine ForBeforeGuard(cx: World) {
        events { Go(u8) }
        initial A;
        state A { defer Go for 1s if true; }
    }
}

state_machine! {
    machine ForOfRule(cx: World) {
        events { Go(u8) }
        initial A;
        state A { on Go for 1s; }
    }
}

state_machine! {
    machine TooFewArguments(cx: World) {
        events { Go(u8) }
        initial A;
        state A { on Go => Pick; }
        conduit Pick(roll: u8) { if roll > 1 => B; }
        state B;
    }
}

state_machine! {
    machine NoParameters(cx: World) {
        events { Go(u8) }
        initial A;
        state A { on Go(roll) => Pick(roll); }
        conduit Pick { else => B; }
        state B;
    }
}

state_machine! {
    machine MisspeltConduit(cx: World) {
        events { Go(u8) }
        initial A;
        state A { on Go(roll) => Pik(roll); }
        conduit Pick(roll: u8) { if roll > 1 => B; }
        state B;
    }
}

state_machine! {
    machine UntypedParameter(cx: World) {
        events { Go(u8) }
        initial A;
        state A { on Go(roll) => Pick(roll); }
        conduit Pick(roll) { if roll > 1 => B; }
        state B;
    }
}

state_machine! {
    machine ReferenceInAction(cx: World) {
        events { Go(u8) }
        initial A;
        state A { on Go(roll) => Pick(&roll); }
        conduit Pick(roll: &u8) { else => B { luck: *roll }; }
        state B { data luck: u8; }
    }
}

state_machine! {
    machine UnknownAlternative(cx: World) {
        initial A;
        state A { when is_in!(A | Bee) => A; }
    }
}

state_machine! {
    machine TriedArgument(cx: World) {
        events { Go(u8) }
        error ();
        initial A;
        state A { on Go(roll) try let roll = roll.checked_add(1).ok_or(())? => Pick(roll); }
        conduit Pick(roll: u8) { if roll > 1 => B; }
        state B;
    }
}

fn main() {}
