use statemachine::state_machine;

struct World;
struct Arena;

state_machine! {
    machine Combat(cx: Arena) {
        events { Strike }
        initial Ready;
        state Ready { on Strike; }
    }
}

state_machine! {
    machine WrongContext(cx: World) {
        initial A;
        state A runs Combat { forward Strike; }
        events = CombatEvent;
    }
}

state_machine! {
    machine NoContext {
        initial A;
        state A runs Combat;
    }
}

state_machine! {
    machine WrongTime(cx: Arena) {
        time u32;
        initial A;
        state A runs Combat;
    }
}

state_machine! {
    machine WrongArguments(cx: Arena) {
        initial A;
        state A runs Combat(3);
    }
}

state_machine! {
    machine WrongEvents(cx: Arena) {
        events { Go }
        initial A;
        state A runs Combat { forward Go; }
    }
}

state_machine! {
    machine NotAMachine(cx: Arena) {
        initial A;
        state A runs World;
    }
}

state_machine! {
    machine Itself {
        initial A;
        state A runs Itself;
    }
}

state_machine! {
    machine WithChildren(cx: Arena) {
        initial A;
        state A runs Combat { initial B; state B; }
    }
}

state_machine! {
    machine FinalRuns(cx: Arena) {
        initial A;
        final A runs Combat;
    }
}

state_machine! {
    machine NameInHook(cx: Arena) {
        initial A;
        state A runs combat: Combat { enter { combat.state(); } }
    }
}

state_machine! {
    machine RaiseInWith(cx: Arena) {
        events { Go }
        initial A;
        state A runs Combat with *{ raise!(Go); cx } { on Go; }
    }
}

state_machine! {
    machine ForwardToNothing {
        events { Go }
        initial A;
        state A { forward Go; }
    }
}

fn main() {}
