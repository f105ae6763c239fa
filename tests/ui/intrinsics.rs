use statemachine::state_machine;

state_machine! {
    machine RaiseInGuard {
        events { Go }
        initial A;
        state A { on Go if { raise!(Go); true }; }
    }
}

state_machine! {
    machine RaiseInFault {
        events { Go }
        initial A;
        fault(_) { raise!(Go); }
        state A { on Go; }
    }
}

state_machine! {
    machine RaiseNothing {
        events { Go }
        initial A;
        state A { on Go do raise!(); }
    }
}

state_machine! {
    machine NoBang {
        events { Go }
        initial A;
        state A { on Go if is_in(A); }
    }
}

state_machine! {
    machine QueryWithPath {
        initial A;
        state A { when is_in!(QueryWithPathState::A) do (); }
    }
}

state_machine! {
    machine QueryInDefault {
        initial A;
        state A { data was: bool = is_in!(A); }
    }
}

state_machine! {
    machine ClockOfSibling {
        initial A;
        state A { when time_in!(B) > 1.0 => B; }
        state B;
    }
}

state_machine! {
    machine SelfInHook(cx: u32) {
        initial A;
        state A { data count: u8 = 0; enter { self.count += 1; self.count *= 2; } }
    }
}

state_machine! {
    machine UnitWithTicks {
        time u32;
        initial A;
        state A { after 800ms => A; }
    }
}

state_machine! {
    machine UnknownUnit {
        initial A;
        state A { after 2min => A; }
    }
}

state_machine! {
    machine TooFine {
        initial A;
        state A { after 0.0000001ms => A; }
    }
}

state_machine! {
    machine LetInGuard(cx: Option<u8>) {
        events { Go }
        initial A;
        state A { on Go if let Some(speed) = cx => B; }
        state B;
    }
}

fn main() {}
