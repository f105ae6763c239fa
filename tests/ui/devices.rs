use statemachine::devices::Device;
use statemachine::state_machine;

state_machine! {
    machine NoSetting {
        initial A;
        state A { show(_) {} ask YesNo; answer yes => B; }
        state B { show(_) {} ask AnyKey; answer => A; }
    }
}

state_machine! {
    machine LacksAll {
        device;
        initial A;
        state A;
    }
}

state_machine! {
    machine LacksShow {
        device;
        initial A;
        show(out) { write!(out, "A heading does not count.") }
        state A { ask AnyKey; answer; }
    }
}

state_machine! {
    machine LacksAsk {
        device;
        initial A;
        state A { show(_) {} answer 1; }
    }
}

state_machine! {
    machine LacksAnswer {
        device;
        initial A;
        state A { show(_) {} ask YesNo; }
    }
}

state_machine! {
    machine OpensWithoutAnswer {
        device;
        initial A;
        state A { open LacksAll::start(); }
    }
}

state_machine! {
    machine NoNo {
        device;
        initial A;
        state A { show(_) {} ask YesNo; answer yes; }
    }
}

state_machine! {
    machine Gap(cx: bool) {
        device;
        initial A;
        state A { show(_) {} ask Int(-1..4); answer -1..=1 | 3; answer 2 if *cx; }
    }
}

state_machine! {
    machine AllGuarded {
        device;
        initial A;
        state A { show(_) {} ask Int; answer n if n > 0; }
    }
}

state_machine! {
    machine EmptyPop {
        device;
        stack 1;
        initial A;
        state A { show(_) {} ask YesNo; answer yes => push A; answer no => pop; }
    }
}

state_machine! {
    machine Shadowed {
        device;
        initial A;
        state A { show(_) {} ask Int; answer _; answer 0; }
    }
}

state_machine! {
    machine Unreachable {
        device;
        initial A;
        state A { show(_) {} ask AnyKey; answer; }
        state B { show(_) {} ask AnyKey; answer => A; }
    }
}

state_machine! {
    machine TwoAsks {
        device;
        initial A;
        state A { show(_) {} ask AnyKey; ask YesNo; answer; }
    }
}

state_machine! {
    machine TwoRegions {
        device;
        initial A;
        parallel A {
            state B { show(_) {} ask AnyKey; answer; }
            state C { show(_) {} ask AnyKey; answer; }
        }
    }
}

state_machine! {
    machine Unheard {
        device;
        initial A;
        ask Text;
        state A { show(_) {} ask AnyKey; answer; }
    }
}

state_machine! {
    machine ShowsInFinal {
        device;
        initial A;
        final A { show(out) { write!(out, "Farewell.") } }
    }
}

state_machine! {
    machine ShowsInPassing {
        device;
        initial A;
        state A { show(out) { write!(out, "Time passes.") } always => B; }
        final B;
    }
}

state_machine! {
    machine AsksInFinal {
        device;
        initial A;
        state A { initial B; final B { ask AnyKey; } }
    }
}

state_machine! {
    machine OpensInParent {
        device;
        initial A;
        state A { initial B; open LacksAll::start(); answer _; state B; }
    }
}

state_machine! {
    machine ShowsWhileOpen {
        device;
        initial A;
        state A { show(_) {} open LacksAll::start(); answer _; }
    }
}

state_machine! {
    machine NoResult {
        device -> u8;
        initial A;
        final A;
    }
}

state_machine! {
    machine NoType {
        device;
        initial A;
        final A { result 1; }
    }
}

state_machine! {
    machine EarlyResult {
        device -> u8;
        initial A;
        state A { show(_) {} ask AnyKey; answer; result 1; }
    }
}

state_machine! {
    machine TwoEndings {
        device -> u8;
        initial A;
        final A { result 1; cancel; }
    }
}

state_machine! {
    machine RaisesInShow {
        device;
        events { Go }
        initial A;
        state A { show(_) { raise!(Go); } ask AnyKey; answer; on Go; }
    }
}

state_machine! {
    machine QuestionMarks {
        device;
        initial A;
        state A { show(out) { write!(out, "a")?; write!(out, "b")?; Ok(()) } ask AnyKey; answer; }
    }
}

state_machine! {
    machine ShowsALiteral {
        device;
        initial A;
        state A { show "Hello"; ask AnyKey; answer; }
    }
}

state_machine! {
    machine Misspelt {
        device;
        initial A;
        state A { show(_) {} ask AnyKey; anwser => A; }
    }
}

state_machine! {
    machine NoSemicolon {
        device;
        initial A;
        state A { show(_) {} ask YesNo answer yes; answer no; }
    }
}

state_machine! {
    machine NoKind {
        device;
        initial A;
        state A { show(_) {} ask; answer; }
    }
}

state_machine! {
    machine HalfAPattern {
        device;
        initial A;
        state A { show(_) {} ask Int; answer 1 | => A; }
    }
}

state_machine! {
    machine UnknownTarget {
        device;
        initial A;
        state A { show(_) {} ask YesNo; answer yes => Nowhere; answer no; }
    }
}

fn main() {
    let _ = NoSetting::start().input("y", &mut ());
    let _ = LacksAll::start().frame(&());
}

state_machine! {
    machine DeadEnd {
        device;
        initial A;
        state A { initial B; final B; }
    }
}
