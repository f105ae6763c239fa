use statemachine::state_machine;

pub struct Oops;
pub struct Line;
pub struct Port;

impl Port {
    pub fn dial(&self) -> Result<Line, Oops> { Ok(Line) }
    pub fn ready(&self) -> Result<bool, Oops> { Ok(true) }
    pub fn write(&self) -> Result<(), Oops> { Ok(()) }
    pub async fn read(&self) -> Result<u8, Oops> { Ok(0) }
}

pub async fn fetch(_: u8) -> Option<u8> { None }

state_machine! {
    machine NoSetting(cx: Port) {
        events { Go }
        initial A;
        state A { enter { cx.write()?; } on Go do { cx.write()?; cx.write()?; } }
    }
}

state_machine! {
    machine TryWithoutSetting(cx: Port) {
        events { Go }
        initial A;
        state A { on Go try let _line = cx.dial()? => A; }
    }
}

state_machine! {
    machine RuleWithoutSetting(cx: Port) {
        events { Go }
        initial A;
        state A { on Go => A; on error(_) => A; }
    }
}

state_machine! {
    machine InGuard(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go if cx.ready()? => A; }
    }
}

state_machine! {
    machine InFault(cx: Port) {
        error Oops; events { Go }
        initial A;
        fault(_fault) { cx.write()?; }
        state A { on Go => A; }
    }
}

state_machine! {
    machine AlwaysTries(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go; always try cx.write()? => B; }
        state B;
    }
}

state_machine! {
    machine DeferTries(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { defer Go try cx.write()?; }
    }
}

state_machine! {
    machine TryAfterTarget(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go => A try cx.write()?; }
    }
}

state_machine! {
    machine GuardAfterTry(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go try cx.write()? if true => A; }
    }
}

state_machine! {
    machine TryElse(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go try let Ok(_) = cx.dial() else { return; } => A; }
    }
}

state_machine! {
    machine Urgent(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go; priority on error => A; }
    }
}

state_machine! {
    machine Mixed(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on error | Go => A; }
    }
}

state_machine! {
    machine TwoPatterns(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go; on error(a, b) => A; }
    }
}

state_machine! {
    machine Shadowed(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go; on error => A; on error(Oops); }
    }
}

state_machine! {
    machine Assigned(cx: Port) {
        error = Oops;
        initial A;
        state A;
    }
}

state_machine! {
    machine Typed(cx: Port) {
        typestate; error Oops; events { Go }
        initial A;
        state A { on Go => A; }
    }
}

fn main() {}
