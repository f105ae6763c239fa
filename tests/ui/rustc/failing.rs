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
    machine ForgottenMark(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go try cx.write() => A; }
    }
}

state_machine! {
    machine InField(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go => B { line: cx.dial()? }; }
        state B { data line: Line; exit { _ = line; } }
    }
}

state_machine! {
    machine InDefault(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { data ready: bool = cx.ready()?; on Go if *ready; }
    }
}

state_machine! {
    machine Refutable(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go try let true = cx.ready()? => A; }
    }
}

state_machine! {
    machine NoConversion(cx: Port) {
        error u8; events { Go }
        initial A;
        state A { on Go do cx.write()?; }
    }
}

state_machine! {
    machine Borrowing(cx: Vec<u8>) {
        error Oops; events { Go }
        initial A;
        state A { exit { cx.clear(); } on Go try let first = cx.first().ok_or(Oops)? => A do println!("{first}"); }
    }
}

state_machine! {
    machine Inner(cx: Port) {
        error Oops; events { Go }
        initial A;
        state A { on Go do cx.write()?; }
    }
}

state_machine! {
    machine Outer(cx: Port) {
        error u8; events = InnerEvent;
        initial A;
        state A runs Inner { forward Go; }
    }
}

fn main() {}
