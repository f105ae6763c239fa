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
    machine NotAsync(cx: Port) {
        events { Go }
        initial A;
        state A { enter { fetch(1).await; } on Go do _ = cx.read().await; }
    }
}

state_machine! {
    machine AwaitsInPlain(cx: Port) {
        time Duration;
        initial A;
        state A { awaits fetch(1); answer _ => A; }
    }
}

state_machine! {
    async machine InGuard(cx: Port) {
        events { Go }
        initial A;
        state A { on Go if fetch(1).await.is_some() => A; }
    }
}

state_machine! {
    async machine InField(cx: Port) {
        events { Go }
        initial A;
        state A { data byte: Option<u8> = None; on Go if byte.is_none() => A { byte: fetch(1).await }; }
    }
}

state_machine! {
    async machine Awaited(cx: Port) {
        time Duration;
        initial A;
        state A { awaits fetch(1).await; answer _; }
    }
}

state_machine! {
    async machine FailingStart(cx: Port) {
        error Oops; time Duration;
        initial A;
        state A { awaits fetch(u8::from(cx.ready()?)); answer _; }
    }
}

state_machine! {
    async machine BorrowingBlock(cx: Port) {
        time Duration;
        initial A;
        state A { awaits async move { cx.read().await }; answer _; }
    }
}

state_machine! {
    async machine Unanswered(cx: Port) {
        time Duration;
        initial A;
        state A { awaits fetch(1); }
    }
}

state_machine! {
    async machine NothingAwaited(cx: Port) {
        time Duration;
        initial A;
        answer _ => A;
        state A { awaits fetch(1); answer _; }
    }
}

state_machine! {
    async machine OnlyGuarded(cx: Port) {
        time Duration;
        initial A;
        state A { awaits fetch(1); answer value if value.is_some(); }
    }
}

state_machine! {
    async machine Twice(cx: Port) {
        time Duration;
        initial A;
        state A { awaits fetch(1); awaits fetch(2); answer _; }
    }
}

state_machine! {
    async machine InFinal(cx: Port) {
        time Duration;
        initial A;
        final A { awaits fetch(1); }
    }
}

state_machine! {
    async machine Seconds(cx: Port) {
        initial A;
        state A { awaits fetch(1); answer _; }
    }
}

state_machine! {
    async machine Raising(cx: Port) {
        events { Go } time Duration;
        initial A;
        state A { awaits { raise!(Go); fetch(1) } answer _; on Go; }
    }
}

state_machine! {
    async machine Device(cx: Port) {
        device;
        initial A;
        state A { show(_out) {} ask AnyKey; answer do _ = fetch(1).await; }
    }
}

state_machine! {
    async machine Asking(cx: Port) {
        initial A;
        state A { ask AnyKey; answer; }
    }
}

state_machine! {
    async machine Typed(cx: Port) {
        typestate; events { Go }
        initial A;
        state A { on Go => A; }
    }
}

fn main() {}
