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
    async machine Uncovered(cx: Port) {
        time Duration;
        initial A;
        state A { awaits fetch(1); answer Some(_); }
    }
}

state_machine! {
    async machine BorrowsContext(cx: Port) {
        time Duration;
        initial A;
        state A { awaits cx.read(); answer _; }
    }
}

async fn count(_: &u8) {}

state_machine! {
    async machine BorrowsData(cx: Port) {
        time Duration;
        initial A;
        state A { data item: u8 = 0; awaits count(item); answer; }
    }
}

state_machine! {
    async machine NoFuture(cx: Port) {
        time Duration;
        initial A;
        state A { awaits cx.ready(); answer _; }
    }
}

state_machine! {
    async machine Inner(cx: Port) {
        events { Go } time Duration;
        initial A;
        state A { awaits fetch(1); answer _; on Go; }
    }
}

state_machine! {
    machine Plain(cx: Port) {
        events = InnerEvent; time Duration;
        initial A;
        state A runs Inner { forward Go; }
    }
}

state_machine! {
    async machine WrongContext(cx: u8) {
        time Duration;
        initial A;
        state A runs Inner;
    }
}

fn ticked(_: impl statemachine::Machine<Port>) {}

async fn in_a_runner() {
    ticked(Inner::start(&mut Port).await);
}

fn main() {}
